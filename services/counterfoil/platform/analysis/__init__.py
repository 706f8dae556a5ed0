"""Analysis: what is computed from stored results, and what is written about them."""
