"""Reads the cells of a data frame or of mixed rows as the table reader would have read their file.

Exports carry these functions' source, so they use only numpy, the standard library and each other.
"""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.labels import TRUTHS
from svmplayground.tables.cells.dates import orders_that_fit, parse_moment
from svmplayground.tables.cells.numbers import amount, marks_that_fit, parse_dressed, parse_number, unit_key
from svmplayground.tables.cells.words import GUARD, clean, folded, is_missing, is_placeholder


def column_names(X: Any) -> tuple[str, ...] | None:
    """Return a data frame's column names. Columns 0, 1, … have none."""
    names = list(X.column_names if hasattr(X, "num_rows") else getattr(X, "columns", ()))
    return None if names == list(range(len(names))) else tuple(map(str, names))


def places_by_name(names: Sequence[str], wanted: Sequence[str]) -> list[int | None]:
    """Return where each wanted name is, or None. Case and spacing may differ, if that leaves no doubt."""

    def key(name: str) -> str:
        return re.sub(r"^#|[\s_]", "", name.casefold())  # a header may be written as a comment

    exact, alike = {name: at for at, name in reversed(list(enumerate(names)))}, {}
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
    return (
        X.iloc[:, places] if hasattr(X, "iloc") else X.select([names[at] for at in places if at is not None])
    )


def columns_of(X: Any, count: int | None = None) -> list[np.ndarray]:
    """Return the columns of X, each in its own type."""
    if hasattr(X, "iloc") and X.ndim == 2 and X.shape[1]:
        columns = [np.asarray(column) for _, column in X.items()]
    elif names := column_names(X):
        columns = [np.asarray(X[name]) for name in names]
    else:
        table = np.asarray(X) if isinstance(X, np.ndarray) else np.array(X, dtype=object)
        if table.ndim == 1 and count in (None, 1) and any(isinstance(cell, str) for cell in table[:100]):
            table = table[:, None]  # sentences, one a row
        if np.ma.is_masked(X):
            table = np.where(X.mask, np.array(None), table)
        if table.ndim != 2 or not table.shape[1]:
            raise ValueError(f"X must be rows of equal length, but its shape is {table.shape}.")
        columns = list(table.T)
    if count not in (None, len(columns)):
        raise ValueError(f"X has {len(columns)} features, but the model takes {count}.")
    return [column.astype(str) if column.dtype.kind == "S" else column for column in columns]


def text_of(cell: Any) -> str:
    """Without stray spaces. A gap is the empty text, and a whole number has no decimal point."""
    if isinstance(cell, float | np.floating) and float(cell).is_integer():
        return str(int(cell))
    word = clean(cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell))
    return "" if cell is None or word == "NaT" or is_missing(word) else word


def number_of(cell: Any) -> float | None:
    """Return NaN for a gap, and None for text. True and False are 1 and 0."""
    if isinstance(cell, float):
        return cell
    word = text_of(cell)
    if is_placeholder(word):
        return math.nan
    try:
        return float(TRUTHS.get(word.lower(), word))
    except ValueError:
        return None


def days_of(moments: np.ndarray) -> Floats:
    """Return numpy's dates as days since 1970, and its durations as days."""
    spans = moments.astype("M8[us]") - np.datetime64(0, "us") if moments.dtype.kind == "M" else moments
    return spans / np.timedelta64(1, "D")


def numbers_in(
    cells: np.ndarray, name: str, fills: bool, kind: str = "number", unit: str = "", decimal: str = "",
    order: str = "", gaps: Sequence[str] = (), whole_percent: bool = False,
) -> Floats:  # fmt: skip
    """Return a column of numbers or dates, read as in training unless a cell proves another spelling."""
    texts = (
        set() if cells.dtype.kind in "biufmM" else {text_of(cell) for cell in cells if isinstance(cell, str)}
    )
    marks, orders = {fit[0] for fit in map(marks_that_fit, texts) if len(fit) == 1}, orders_that_fit(texts)
    mark, order = (
        marks.pop() if len(marks) == 1 else decimal or ".",
        min(orders) if len(orders) == 1 else order,
    )
    if kind == "date" and orders and not order:
        raise ValueError(
            f"In column {name!r} the day and the month cannot be told apart. Write dates as 2021-12-31."
        )

    has_percent_signs = any(text.endswith("%") for text in texts)

    def value(cell: Any) -> float:
        word, spelt = text_of(cell), mark if isinstance(cell, str) else "."
        if word in gaps or is_placeholder(word):
            return math.nan
        if kind != "number" and (moment := parse_moment(word, order)) and moment[1] == kind:
            return moment[0]
        number, own = parse_number(word, spelt), ""
        if number is None:
            number, own = parse_dressed(word, spelt) or (TRUTHS.get(word.lower()), "")
        if number is None or (kind != "number" and isinstance(cell, str)):
            raise ValueError(f"Column {name!r} must hold {kind}s, but has {word!r}.")
        if own and unit and unit_key(own) != unit_key(unit):
            raise ValueError(f"Column {name!r} is in {own}, and the model was trained on {unit}.")
        lacks_its_sign = has_percent_signs and not own and abs(number) > 1
        return number if whole_percent else amount(number, "%" if lacks_its_sign else own)

    if cells.dtype.kind in "mM":
        values = days_of(cells)
    else:
        is_plain = cells.dtype.kind in "biuf" and (kind != "date" or not (cells > 1e7).any())
        values = np.array(cells if is_plain else list(map(value, cells)), dtype=float)
    values[np.isin(values, [own for own in map(parse_number, gaps) if own is not None])] = math.nan
    for row in np.flatnonzero(np.isinf(values) if fills else ~np.isfinite(values)):
        raise ValueError(
            f"Column {name!r} has {str(cells[row])!r} in row {row}, where the model needs a number."
        )
    return values


def positions_in(cells: Iterable[Any], values: Sequence[str], gaps: Sequence[str] = ()) -> Ints:
    """Return where each cell of a text column is among the values, or -1."""
    exact = {value: at for at, value in enumerate(values)}
    spelt = {text_of(value): at for at, value in enumerate(values) if text_of(value)} | exact
    spelt = {GUARD + value: at for value, at in exact.items() if value} | spelt
    alike: dict[float | str, int] = {}

    def key(word: str) -> float | str:
        """Other programs turn 007 into 7 or 7.0, and people type YES for Yes."""
        number = number_of(word.replace(",", ".", 1))
        return folded(word) if number is None or math.isnan(number) else number

    for value, at in exact.items():
        alike[key(value)] = -1 if key(value) in alike else at

    def position(cell: Any) -> int:
        if isinstance(cell, str) and cell in exact:
            return exact[cell]
        word = "" if text_of(cell) in gaps else text_of(cell)
        return spelt.get(word, -1) if word in spelt or not word else alike.get(key(word), -1)

    return np.array([position(cell) for cell in cells], dtype=np.int64)
