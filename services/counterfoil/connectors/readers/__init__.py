"""Run one guarded query, read-only, within its limits. Start at `reading.read_rows`."""
