"""Several agents on the one loop: a pipeline, a supervisor with workers, or a planned graph."""
