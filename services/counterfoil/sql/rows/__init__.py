"""A few rows that satisfy the DDL and pass a script's joins and filters. Start at `generate`.

The rows are a best effort. Nothing is concluded from them until the script has been run on them.
"""
