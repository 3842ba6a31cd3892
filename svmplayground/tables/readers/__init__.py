"""One reader for each format, and one for data frames. Start at `files.py`."""
