"""Draw your own line: guess the best hyperplane, and see the geometry of w and b."""
