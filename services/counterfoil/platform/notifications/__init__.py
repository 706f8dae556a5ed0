"""Telling people, by webhook, what needs them."""
