"""The database, its transactions, and the queue that lives in it."""
