"""Pieces of generated Python. Names reach it only through `repr`, so they stay text."""

from string import Template

import numpy as np

from svmplayground.assets import resource


def from_template(name: str, **pieces: object) -> str:
    return Template(resource("templates", name).read_text(encoding="utf-8")).substitute(pieces)


def table_source(rows: np.ndarray) -> str:
    """An expression for a matrix. Python reads a block of text far faster than as many literals."""
    lines = "".join(" ".join(map(repr, row.tolist())) + "\n" for row in rows)
    return f'np.array("""\n{lines}""".split(), dtype=float).reshape(-1, {rows.shape[1]})'
