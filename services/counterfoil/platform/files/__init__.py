"""Uploaded files, as tables of a DuckDB source."""
