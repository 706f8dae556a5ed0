"""A database in memory that runs a script on a few rows, never on the warehouse. Start at `database.Scratch`."""
