"""What may be sent to a warehouse as a read-only query, and in what form. Start at `guard.guard`."""
