"""Sources, their versioned table definitions, and their documents."""
