"""The scheduler that is always there. It runs jobs on the workers, through a source's `write_url`."""
