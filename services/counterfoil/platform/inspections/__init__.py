"""Schedules that check metrics, or have a report written again."""
