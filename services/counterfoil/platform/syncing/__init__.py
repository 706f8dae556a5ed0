"""Syncs: the second source in a check, a preview and a run."""
