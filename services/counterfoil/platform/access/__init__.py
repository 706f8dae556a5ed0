"""What an actor may do: roles, grants, masks and row filters."""
