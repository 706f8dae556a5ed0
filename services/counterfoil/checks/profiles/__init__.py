"""Profiles: facts about a table's rows, which its warehouse computes."""
