"""The `data` level: run the SQL on the warehouse's real rows, writing only to private copies of its targets."""
