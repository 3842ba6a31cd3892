"""The open table's columns and their roles."""
