"""Inspect the solution: multipliers, slack, objectives, the KKT conditions and the two programs."""
