"""Rows that are mostly zeros, in place of a matrix of points. Importing this does not import scipy."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NoReturn, TypeGuard

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.errors import InputError

MOST_COLUMNS, MOST_NON_ZEROS = 5_000_000, 200_000_000
NOT_FOR_SPARSE = "This needs a number in every column, and cannot serve words or sparse rows."

_HARMLESS_SQUARE = 1e4  # up to this ‖x‖², a distance loses under 1e-11 to rounding


def csr(*arguments: Any, **keywords: Any) -> Any:
    from scipy.sparse import csr_array

    return csr_array(*arguments, **keywords)


def check_sparse_size(columns: int, non_zeros: int) -> None:
    for size, limit, unit in ((columns, MOST_COLUMNS, "columns"), (non_zeros, MOST_NON_ZEROS, "non-zeros")):
        if size > limit:
            raise InputError(f"The sparse rows have {size:,} {unit} or more, and the limit is {limit:,}.")


class SparseRows:
    """It answers what the solvers and the models ask of an array of points, and refuses to become one."""

    __array_ufunc__ = None  # so that numpy leaves `coef @ rows` to this class

    def __init__(self, matrix: Any) -> None:
        """`matrix` is a float64 CSR array, in which no place is given twice."""
        self.matrix = matrix
        self.shape: tuple[int, int] = matrix.shape
        self.size: int = matrix.nnz + matrix.shape[0]  # stands for the work of a pass over it

    def __len__(self) -> int:
        return self.shape[0]

    def __array__(self, *_: Any, **__: Any) -> NoReturn:
        raise InputError(NOT_FOR_SPARSE)

    def __getitem__(self, rows: Any) -> Any:
        if not (isinstance(rows, slice) or (isinstance(rows, np.ndarray | list) and np.ndim(rows) == 1)):
            raise InputError(NOT_FOR_SPARSE)
        return SparseRows(self.matrix[rows])

    def take(self, rows: Ints, axis: int) -> Any:
        return self[rows]

    def __matmul__(self, weights: Floats) -> Floats:
        return np.asarray(self.matrix @ weights)

    def __rmatmul__(self, coef: Any) -> Floats:
        return np.asarray(coef @ self.matrix)

    def mean(self, axis: int) -> Floats:
        return np.ones(len(self)) @ self / max(len(self), 1)

    def row(self, at: int) -> tuple[Ints, Floats]:
        """Return one row's columns and values."""
        own = slice(*self.matrix.indptr[at : at + 2])
        return self.matrix.indices[own].astype(np.int64), self.matrix.data[own]

    def dense(self, columns: Ints | slice = slice(None)) -> Floats:
        """Return a few of its columns as an array."""
        return np.ascontiguousarray(self.matrix[:, columns].toarray())

    def with_rest(self, columns: Ints) -> Floats:
        """Return these columns, and the length of what is left of each row.

        That keeps every inner product with, and distance from, a point that is 0 in the other columns.
        """
        is_left = np.ones(self.shape[1])
        is_left[columns] = 0.0
        return np.column_stack([self.dense(columns), np.sqrt(self.matrix.power(2) @ is_left)])

    @cached_property
    def squares(self) -> Floats:
        """Each row's ‖x‖²."""
        with np.errstate(over="ignore"):
            return np.asarray(self.matrix.power(2) @ np.ones(self.shape[1]))

    def variances(self) -> Floats:
        """Return each column's variance, with the divisor n."""
        mean, columns, count = self.mean(0), self.matrix.indices, max(len(self), 1)
        filled = np.bincount(columns, minlength=len(mean))
        with np.errstate(over="ignore", invalid="ignore"):
            given = np.bincount(columns, np.square(self.matrix.data - mean[columns]), len(mean))
            return np.asarray((given + (len(self) - filled) * mean**2) / count)

    def products(self, other: "SparseRows") -> Floats:
        """Return xᵀz for each of its rows and each of the other's. The longer of the two is indexed by column, once."""
        if len(self) > len(other):
            return other.products(self).T
        return np.asarray((self.matrix @ other._by_column).toarray())

    def squared_distances(self, other: "SparseRows") -> Floats:
        lengths = self.squares[:, None] + other.squares
        values = lengths - 2 * self.products(other)
        if (
            lengths.max(initial=0.0) > _HARMLESS_SQUARE
        ):  # near pairs far from the origin are done by differences
            rows, others = np.nonzero((values < 1e-6 * lengths) & (lengths > _HARMLESS_SQUARE))
            step = 4_000_000 * len(self) // self.size + 1
            for some in (slice(first, first + step) for first in range(0, len(rows), step)):
                values[rows[some], others[some]] = SparseRows(
                    self.matrix[rows[some]] - other.matrix[others[some]]
                ).squares
        return np.maximum(values, 0.0, out=values)

    @cached_property
    def _by_column(self) -> Any:
        return self.matrix.T.tocsr()


def is_sparse(points: object) -> TypeGuard[SparseRows]:
    return isinstance(points, SparseRows)


def cells_a_row(points: Floats | SparseRows) -> int:
    """Return a row's width, or of sparse rows their usual count of non-zeros."""
    return points.size // max(len(points), 1) if is_sparse(points) else points.shape[1]


def row_keys(points: Floats | SparseRows) -> Iterator[bytes]:
    """Yield bytes that are the same for equal rows, dense or sparse."""
    if isinstance(points, SparseRows):
        return (b"".join(part.tobytes() for part in points.row(at)) for at in range(len(points)))
    return map(np.ndarray.tobytes, points + 0.0)
