"""From rows and settings to a model. Start at `problem.py`."""
