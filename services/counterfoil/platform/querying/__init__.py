"""The one read-only query path, for people and agents alike."""
