"""Dumps to table definitions (`reader`), and definitions back to SQL (`render`)."""
