"""What one cell means: a number, a gap or a word."""
