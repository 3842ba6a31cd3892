"""Which column is the label, which are features, and what the task is. Start at `guess.py`."""
