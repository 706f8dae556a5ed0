"""Syncs: a kind of artifact whose job copies rows to a second source."""
