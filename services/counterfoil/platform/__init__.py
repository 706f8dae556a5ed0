"""Business facts, one folder a feature."""
