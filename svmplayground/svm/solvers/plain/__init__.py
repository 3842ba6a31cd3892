"""SMO in plain numpy: the reference that the compiled solver is held to. Start at `smo.py`."""
