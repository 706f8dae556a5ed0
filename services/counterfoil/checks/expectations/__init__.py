"""Expectations are checked like other SQL when they are set."""
