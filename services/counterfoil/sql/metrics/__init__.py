"""Registered metrics: compile a request for them, and tell what a query computes."""
