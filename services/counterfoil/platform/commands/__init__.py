"""Conversations, their commands and attempts, and the journal of each command."""
