"""A model's f over a grid, and the planes on which it is drawn."""
