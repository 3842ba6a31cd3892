"""Reads the cells of a data frame or of mixed rows as the table reader would have read their file.

Exports carry these functions' source, so they use only numpy, the standard library and each other.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.formats.tables.words import GUARD, clean, is_missing, is_placeholder


def column_names(X: Any) -> tuple[str, ...] | None:
    """A data frame's column names, where they are distinct texts."""
    names = tuple(getattr(X, "columns", ()))
    distinct = all(isinstance(name, str) for name in names) and len(set(names)) == len(names)
    return names if names and distinct else None


def in_order(X: Any, features: Sequence[str]) -> Any:
    """By name where a data frame has all the names, and otherwise by position, unless a name contradicts that."""
    names = column_names(X)
    if names is None:
        return X
    lacking = sorted(set(features).difference(names), key=features.index)
    if not lacking:
        return X[list(features)]
    if len(names) != len(features) or any(
        a != b and a in features for a, b in zip(names, features, strict=True)
    ):
        raise ValueError(f"X has no column {lacking[0]!r}, which the model needs.")
    return X


def columns_of(X: Any, count: int | None = None) -> list[np.ndarray]:
    """Each in its own type."""
    if names := column_names(X):
        columns = [np.asarray(X[name]) for name in names]
    else:
        table = np.asarray(X) if isinstance(X, np.ndarray) else np.array(X, dtype=object)
        if np.ma.is_masked(X):
            table = np.where(X.mask, np.array(None), table)
        if table.ndim != 2 or not table.shape[1]:
            raise ValueError(f"X must be rows of equal length, but its shape is {table.shape}.")
        columns = list(table.T)
    if count not in (None, len(columns)):
        raise ValueError(f"X has {len(columns)} features, but the model takes {count}.")
    return [column.astype(str) if column.dtype.kind in "mMS" else column for column in columns]


def text_of(cell: Any) -> str:
    """Without stray spaces. A gap is the empty text, and a whole number has no decimal point."""
    if isinstance(cell, float | np.floating) and float(cell).is_integer():
        return str(int(cell))
    word = clean(cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell))
    return "" if cell is None or word == "NaT" or is_missing(word) else word


def number_of(cell: Any) -> float | None:
    """NaN for a gap, and None for text. True and False are 1 and 0."""
    if isinstance(cell, float):
        return cell
    word = text_of(cell)
    if is_placeholder(word):
        return math.nan
    try:
        return float({"true": "1", "false": "0"}.get(word.lower(), word))
    except ValueError:
        return None


def numbers_in(cells: np.ndarray, name: str, gaps: bool) -> Floats:
    """A numeric column, in which a gap is NaN if `gaps` allows one."""
    values = np.array(cells if cells.dtype.kind in "biuf" else list(map(number_of, cells)), dtype=float)
    for row in np.flatnonzero(~np.isfinite(values)):
        if np.isinf(values[row]) or number_of(cells[row]) is None:
            raise ValueError(
                f"Column {name!r} must hold real numbers, but row {row} has {str(cells[row])!r}."
            )
        if not gaps:
            raise ValueError(
                f'Column {name!r} has a gap in row {row}. To fill gaps, train with missing="fill".'
            )
    return values


def positions_in(cells: np.ndarray, values: Sequence[str]) -> Ints:
    """Where each cell of a text column is among the values, or -1."""
    exact = {value: at for at, value in enumerate(values)}
    spelt = {text_of(value): at for at, value in enumerate(values) if text_of(value)} | exact
    spelt = {GUARD + value: at for value, at in exact.items() if value} | spelt
    numbered = {number_of(value): at for value, at in reversed(exact.items())}

    def position(cell: Any) -> int:
        if isinstance(cell, str) and cell in exact:
            return exact[cell]
        word = text_of(cell)
        if word in spelt or isinstance(cell, str) or number_of(cell) is None:
            return spelt.get(word, -1)
        return numbered.get(number_of(cell), -1) if word else -1  # pandas reads 007 as 7, and TRUE as True

    return np.array([position(cell) for cell in cells], dtype=np.int64)
