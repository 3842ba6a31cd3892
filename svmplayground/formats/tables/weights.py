"""A column of row weights."""

from dataclasses import replace

import numpy as np

from svmplayground.arrays import Bools
from svmplayground.errors import InputError
from svmplayground.formats.tables.phrases import counted, quoted
from svmplayground.formats.tables.table import Column, Kind, Table
from svmplayground.formats.tables.words import is_placeholder


def require_weights(table: Table, column: Column) -> None:
    """Stray text is a gap in a feature, but here it is refused: "inf" or "high" marks a row that matters most."""
    place = f"{table.source}: Column {quoted(column.name)}"
    if (rows := np.flatnonzero(_not_weights(column))).size:
        others = f", and {counted(len(rows) - 1, 'more such cell')}" if len(rows) > 1 else ""
        raise InputError(
            f"{place} has {quoted(column.text(rows[0]))} on line {table.lines[rows[0]]}{others}. "
            "A weight must be a finite number, 0 or more."
        )
    if not column.numeric:
        raise InputError(f"{place} holds categories. A weight must be a finite number, 0 or more.")


def could_be_weights(column: Column) -> bool:
    return column.numeric and not _not_weights(column).any()


def _not_weights(column: Column) -> Bools:
    usable = np.isfinite(column.values) & (column.values >= 0)
    return ~(usable | column.rows_with(is_placeholder))


def with_columns_hidden(table: Table, hidden: set[int]) -> Table:
    """These columns are blank and nameless, so no guess sees them, and the others keep their numbers."""
    blank = Column("", Kind.EMPTY, np.full(table.n_rows, np.nan))
    return replace(table, columns=tuple(blank if i in hidden else c for i, c in enumerate(table.columns)))
