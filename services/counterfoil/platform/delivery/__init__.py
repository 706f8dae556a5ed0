"""One attempt, from its snapshot to the gate."""
