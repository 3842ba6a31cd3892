"""Finds a model's columns in another table."""
