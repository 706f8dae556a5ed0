"""What SQL means. Pure functions on sqlglot; no I/O."""
