"""Profiles: measured as their reader, kept for a while, and read ahead for the model."""
