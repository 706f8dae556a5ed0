"""Copy a query's rows from one engine into a table of another. Only approved runs come here."""
