"""Sparse rows as one column of a table."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from svmplayground.svm.base.sparse import SparseRows
from svmplayground.svm.encoding.readings import Reading
from svmplayground.svm.encoding.sparse_levels import SPARSE_NAME, Pairs, spelt_pairs
from svmplayground.tables.columns.table import Column, Kind
from svmplayground.tables.refusals import MAX_CELLS, MAX_COLUMNS

_WIDE, _MOSTLY_ZEROS = 100, 0.15  # columns, and the share of cells that are not zero


def stays_sparse(rows: int, columns: int, non_zeros: int) -> bool:
    """Whether it is wide and mostly zeros, or else too large for a table."""
    is_too_large = columns > MAX_COLUMNS or rows * columns > MAX_CELLS
    return non_zeros < rows * columns * (0.5 if is_too_large else _MOSTLY_ZEROS * (columns > _WIDE))


def sparse_column(matrix: Any, spelt: Sequence[str] | None = None, names: Sequence[str] = ()) -> Column:
    """Return the column of a CSR array. `spelt` has its rows as pairs with indices from 1, where they are at hand."""
    if spelt is None:
        rows = SparseRows(matrix)
        spelt = [spelt_pairs(*(part.tolist() for part in rows.row(at))) for at in range(len(rows))]
    place: dict[str, int] = {}
    codes = np.array([place.setdefault(row, len(place)) for row in spelt], np.int32)
    distinct = matrix if len(place) == len(codes) else matrix[np.unique(codes, return_index=True)[1]]
    levels, values = Pairs.of_matrix(distinct, place), np.full(len(codes), np.nan)
    return Column(
        SPARSE_NAME, Kind.SPARSE, values, codes, levels, False, True, reading=Reading(parts=tuple(names))
    )
