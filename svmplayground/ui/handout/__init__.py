"""Plays a lesson where nobody sees it, to take the pictures for its hand-out."""
