"""Statistics on rows, by DuckDB and SciPy. Pure functions: rows in, a status and a table of numbers out."""
