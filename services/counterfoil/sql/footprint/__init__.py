"""Which tables SQL touches, and how it may reach past them. Start at `trace.trace`."""
