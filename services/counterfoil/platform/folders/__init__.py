"""A folder of SQL files and their `jobs.yaml`: plan it, release it, and export what it would hold."""
