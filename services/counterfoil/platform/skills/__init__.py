"""Skills that run: as tools of an attempt, and on their own to be tested."""
