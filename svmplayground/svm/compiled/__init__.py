"""The loops that numba compiles. Start at `smo.py`."""
