"""The background jobs of the drawer's views."""
