"""What the user edits: points, settings and view, as immutable values."""
