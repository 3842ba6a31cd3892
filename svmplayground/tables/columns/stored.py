"""Makes a table of columns that are stored with their types, as in Parquet, MATLAB and data frames."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import timedelta

import numpy as np

from svmplayground.errors import InputError
from svmplayground.svm.encoding.readings import PLAIN, Reading
from svmplayground.tables.cells.reading import days_of
from svmplayground.tables.cells.words import LARGEST_EXACT
from svmplayground.tables.columns.building import ColumnBuilder, unique_names
from svmplayground.tables.columns.decimal_mark import Marks, guess_marks
from svmplayground.tables.columns.kinds import described
from svmplayground.tables.columns.table import Column, Kind, Progress, ReadOptions, Table

_BATCH = 20_000


def stored_table(
    name: str,
    format_name: str,
    header: Sequence[str] | None,
    arrays: Iterable[np.ndarray],
    progress: Progress,
    expected_decimal: str = "",
) -> Table:
    """Return the table, in which None, NaN and infinities are gaps."""
    arrays = arrays if header else list(arrays)
    names, notes = unique_names(list(header or ["" for _ in arrays]))
    columns = []
    for index, cells in enumerate(arrays):
        progress(index / len(names))
        if not len(cells):
            break
        title, marks = header[index] if header else None, Marks(".")
        if cells.dtype.kind == "M":
            dates = replace(
                _of_numbers(names[index], days_of(cells)), kind=Kind.DATE, reading=Reading("date")
            )
            columns.append(replace(dates, named=bool(title)))
            continue
        cells = days_of(cells) if cells.dtype.kind == "m" else cells
        if cells.dtype.kind in "iuf" and not (np.abs(cells) >= LARGEST_EXACT).any():
            column = _of_numbers(names[index], cells.astype(np.float64))
        else:
            typed = ((row, [cell]) for row, cell in enumerate(cells[:2000], 1) if isinstance(cell, str))
            marks = guess_marks(typed, None, expected_decimal)
            builder = ColumnBuilder(marks.usual, len(cells))
            for start in range(0, len(cells), _BATCH):
                progress((index + start / len(cells)) / len(names))
                some = cells[start : start + _BATCH].tolist()
                builder.extend([cell if type(cell) is str else spelt(cell, marks.usual) for cell in some])
            column = replace(builder.column(names[index]), reading=marks.reading(0))
            notes += marks.notes
        columns.append(described(column, marks.usual, title, index))
    if not columns:
        raise InputError("There are no rows of data.")
    lines = np.arange(1, len(columns[0].values) + 1)
    return Table(name, format_name, ReadOptions(), tuple(columns), lines, bool(header), tuple(notes))


def _of_numbers(name: str, values: np.ndarray) -> Column:
    if not (is_gap := np.isnan(values)).any():
        return Column(name, Kind.NUMBER, values)
    return Column(name, Kind.NUMBER, values, is_gap.astype(np.int32) - 1, ("",))


def spelt(cell: object, mark: str) -> str:
    """Return a stored value as a file with this decimal mark would spell it."""
    if isinstance(cell, float):
        return "" if np.isnan(cell) else repr(float(cell)).removesuffix(".0").replace(".", mark)
    if isinstance(cell, timedelta):
        return PLAIN._replace(kind="time").moment_text(cell / timedelta(days=1))
    word = cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)
    return "" if cell is None or (word in ("<NA>", "NaT") and not isinstance(cell, str)) else word
