"""Which segments account for the change of a sum or a rate between two periods."""
