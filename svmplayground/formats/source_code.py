"""Pieces of generated Python. Names reach it only through `repr`, so they stay text."""

from string import Template

import numpy as np

from svmplayground.assets import resource
from svmplayground.svm.outcome import Pause, pausing


def from_template(name: str, **pieces: object) -> str:
    return Template(resource("templates", name).read_text(encoding="utf-8")).substitute(pieces)


def table_source(rows: np.ndarray, pause: Pause = lambda: None) -> str:
    """An expression for a matrix. Python reads a block of text far faster than as many literals."""
    lines = "".join(" ".join(map(repr, row.tolist())) + "\n" for row in pausing(rows, pause))
    return f'np.array("""\n{lines}""".split(), dtype=float).reshape(-1, {rows.shape[1]})'
