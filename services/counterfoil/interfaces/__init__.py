"""Thin doors onto the platform."""
