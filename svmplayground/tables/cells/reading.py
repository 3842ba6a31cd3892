"""Reads the cells of a data frame or of mixed rows as the table reader would have read their file.

Exports carry these functions' source, so they use only numpy, the standard library and each other.
"""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.tables.cells.words import GUARD, clean, is_missing, is_placeholder


def column_names(X: Any) -> tuple[str, ...] | None:
    """A data frame's column names, where they are distinct texts."""
    names = tuple(getattr(X, "columns", ()))
    distinct = all(isinstance(name, str) for name in names) and len(set(names)) == len(names)
    return names if names and distinct else None


def places_by_name(names: Sequence[str], wanted: Sequence[str]) -> list[int | None]:
    """Return where each wanted name is, or None. Case and spacing may differ, if that leaves no doubt."""

    def key(name: str) -> str:
        return re.sub(r"^#|[\s_]", "", name.casefold())  # a header may be written as a comment

    exact, alike = {name: at for at, name in enumerate(names)}, {}
    for name in exact.keys() - set(wanted):
        alike[key(name)] = None if key(name) in alike else exact[name]
    return [exact[name] if name in exact else alike.get(key(name)) for name in wanted]


def in_order(X: Any, features: Sequence[str]) -> Any:
    """Return the model's columns of a data frame, found by name. Rows without names go by position."""
    if (names := column_names(X)) is None:
        return X
    places = places_by_name(names, features)
    if lacking := [name for at, name in enumerate(features) if places[at] is None]:
        raise ValueError(
            f"X has no column {', '.join(map(repr, lacking))}. Its columns are {list(names)[:20]}."
        )
    return X[[names[at] for at in places if at is not None]]


def columns_of(X: Any, count: int | None = None) -> list[np.ndarray]:
    """Return the columns of X, each in its own type."""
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
            raise ValueError(f"Column {name!r} has a gap in row {row}, and the model does not fill gaps.")
    return values


def positions_in(cells: Iterable[Any], values: Sequence[str]) -> Ints:
    """Return where each cell of a text column is among the values, or -1."""
    exact = {value: at for at, value in enumerate(values)}
    spelt = {text_of(value): at for at, value in enumerate(values) if text_of(value)} | exact
    spelt = {GUARD + value: at for value, at in exact.items() if value} | spelt
    numbered: dict[float | None, int] = {}  # other programs turn 007 into 7 or 7.0, and TRUE into True
    for value, at in exact.items():
        numbered[number_of(value)] = -1 if number_of(value) in numbered else at

    def position(cell: Any) -> int:
        if isinstance(cell, str) and cell in exact:
            return exact[cell]
        word = text_of(cell)
        if word in spelt or not word or number_of(cell) is None:
            return spelt.get(word, -1)
        return numbered.get(number_of(cell), -1)

    return np.array([position(cell) for cell in cells], dtype=np.int64)
