"""The picture: one painter for the screen, exports and small copies, and the tools that edit on it."""
