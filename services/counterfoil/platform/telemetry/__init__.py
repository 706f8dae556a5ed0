"""Prometheus metrics and OpenTelemetry traces. They hold names, ids and counts, and never a user's text."""
