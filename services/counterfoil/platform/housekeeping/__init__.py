"""Putting away and renaming what other features may still use: artifacts and sources."""
