"""Deliverables, their immutable revisions, and the reports on them."""
