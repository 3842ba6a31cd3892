"""A table from a format that stores numbers and texts by column, with nothing to split."""

from collections.abc import Iterable, Sequence

import numpy as np

from svmplayground.errors import InputError
from svmplayground.formats.tables.columns import ColumnBuilder, described, unique_names
from svmplayground.formats.tables.decimal_mark import guess_marks
from svmplayground.formats.tables.table import Column, Kind, Progress, ReadOptions, Table
from svmplayground.formats.tables.words import LARGEST_EXACT

_BATCH = 2000


def stored_table(
    name: str, format_name: str, header: Sequence[str], arrays: Iterable[np.ndarray], progress: Progress
) -> Table:
    """Each array is a column. None, NaN and infinities are gaps."""
    names, notes = unique_names(list(header))
    columns = []
    for index, cells in enumerate(arrays):
        progress(index / len(names))
        if not len(cells):
            break
        if cells.dtype.kind in "iuf" and (np.abs(values := cells.astype(np.float64)) < LARGEST_EXACT).all():
            column, mark = Column(names[index], Kind.NUMBER, values), "."
        else:
            typed = ((row, [cell]) for row, cell in enumerate(cells[:_BATCH], 1) if isinstance(cell, str))
            marks = guess_marks(typed, None)
            builder = ColumnBuilder(marks.usual)
            for start in range(0, len(cells), _BATCH):
                progress((index + start / len(cells)) / len(names))
                builder.extend([*map(_spelt, cells[start : start + _BATCH].tolist())])
            column, mark = builder.column(names[index]), marks.usual
            notes += marks.notes
        columns.append(described(column, mark, header[index], index))
    if not columns:
        raise InputError("There are no rows of data.")
    lines = np.arange(1, len(columns[0].values) + 1)
    return Table(name, format_name, ReadOptions(), tuple(columns), lines, True, tuple(notes))


def _spelt(cell: object) -> str:
    if isinstance(cell, float):
        return "" if np.isnan(cell) else repr(cell).removesuffix(".0")
    return "" if cell is None else str(cell)
