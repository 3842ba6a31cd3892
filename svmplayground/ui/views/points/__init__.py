"""The points as a table that can be typed into."""
