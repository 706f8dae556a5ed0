"""The time zone of a session, and where SQL depends on it."""
