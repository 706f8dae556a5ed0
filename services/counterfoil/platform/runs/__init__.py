"""Runs: each execution of a job's SQL for one bizdate, on any scheduler, and how it ended."""
