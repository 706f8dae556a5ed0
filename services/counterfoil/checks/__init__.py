"""The six levels, assembled into a report. No store, so the command line and the service share it."""
