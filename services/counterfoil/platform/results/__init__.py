"""Stored results: immutable rows, with where they came from and who may see them."""
