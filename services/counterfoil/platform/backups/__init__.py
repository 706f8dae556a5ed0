"""Back a home up, restore it, and move its store to PostgreSQL."""
