"""Playing a lesson in the window."""
