"""SMO, one step at a time."""
