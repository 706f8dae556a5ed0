"""What the levels add for a sync, whose query they check like any other."""
