"""Users, their tokens and sessions, and the grants that make each of them an actor."""
