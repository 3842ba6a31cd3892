"""Held-out and cross-validated scores, with a confusion matrix."""
