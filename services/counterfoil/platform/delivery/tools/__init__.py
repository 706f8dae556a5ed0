"""The tools of the SQL agent. Each acts as its caller, with or without an attempt."""
