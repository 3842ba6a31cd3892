"""The kernel itself: around the cursor, and as a Gram matrix."""
