"""From a table's own columns to the numbers that the kernel sees: gaps filled, text as indicators, and scaling."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import cast

import numpy as np

from svmplayground.arrays import Bools, Floats
from svmplayground.errors import InputError
from svmplayground.svm.base.sparse import SparseRows, csr, is_sparse
from svmplayground.svm.encoding.preparation import Levels, Number, Preparation, Text, fitted_preparation
from svmplayground.svm.encoding.scaling import fitted_scaling
from svmplayground.svm.encoding.sparse_columns import Sparse, SparseColumn

MOST_ENCODED_CELLS = 200_000_000


@dataclass(frozen=True, eq=False)
class Encoder:
    """A numeric column becomes (x − shift) / spread. Indicators are not scaled."""

    scale: str  # none, standard or minmax
    shift: Floats  # for each of the table's columns
    spread: Floats
    columns: tuple[Preparation, ...] = ()  # none where all are numeric and no gap is filled

    @classmethod
    def none(cls, features: int) -> "Encoder":
        return cls("none", np.zeros(features), np.ones(features))

    @classmethod
    def fitted(cls, scale: str, X: Floats, levels: Levels = (), fills: bool = False) -> "Encoder":
        """To training rows only."""
        if not (fills or any(own is not None for own in levels)):
            return cls(*fitted_scaling(scale, X))
        by_column = zip(X.T, levels or [None] * X.shape[1], strict=True)
        columns = tuple(fitted_preparation(values, own, fills, scale) for values, own in by_column)
        encoder = cls("none", np.zeros(X.shape[1]), np.ones(X.shape[1]), columns)
        if not encoder.is_sparse and len(X) * encoder.width > MOST_ENCODED_CELLS:
            raise InputError(
                f"With their indicators the {len(X):,} rows have {encoder.width:,} columns, which is over the "
                f"limit of {MOST_ENCODED_CELLS:,} cells. Choose fewer text columns."
            )
        numeric = [at for at, column in enumerate(columns) if isinstance(column, Number)]
        if not numeric:
            is_divided = any(isinstance(own, Sparse) and own.spreads is not None for own in columns)
            return replace(encoder, scale=scale) if is_divided else encoder
        if scale == "auto" and encoder.width > len(numeric):  # or their units would drown the indicators
            scale = "standard"
        numbers = encoder.filled(X).take(numeric, axis=1)
        scale, encoder.shift[numeric], encoder.spread[numeric] = fitted_scaling(scale, numbers)
        return cls(scale, encoder.shift, encoder.spread, columns)

    @cached_property
    def keeps_columns(self) -> bool:
        """Whether it makes just one number of each column, so that the kernel's space is the table's, scaled."""
        return all(isinstance(column, Number) and column.width == 1 for column in self.columns)

    @cached_property
    def is_sparse(self) -> bool:
        """Whether it makes `SparseRows`, as it does of words."""
        return any(isinstance(column, SparseColumn) for column in self.columns)

    def reading(self, levels: Levels) -> "Encoder":
        """Return an encoder for rows whose words, or sparse rows, are positions among these levels."""
        if not self.is_sparse or all(map(operator.is_, levels, self.levels)):
            return self
        columns = (
            replace(own, levels=new) if isinstance(own, SparseColumn) and new is not own.levels else own  # type: ignore[arg-type]
            for own, new in zip(self.columns, levels, strict=True)
        )
        return replace(self, columns=tuple(columns))

    @property
    def fills_gaps(self) -> bool:
        return any(column.levels is None and column != Number() for column in self.columns)

    @property
    def levels(self) -> Levels:
        """What the numbers in each text column stand for."""
        return tuple(column.levels for column in self.columns)

    def is_text(self, column: int) -> bool:
        return bool(self.columns) and self.columns[column].levels is not None

    @cached_property
    def starts(self) -> list[int]:
        """Where each column's numbers start among those made, and then their count."""
        return list(accumulate([column.width for column in self.columns] or [1] * len(self.shift), initial=0))

    @property
    def width(self) -> int:
        """A column of zeros stands in where nothing at all is made."""
        return max(self.starts[-1], 1)

    def names(self, columns: Sequence[str]) -> list[str]:
        """Return the names of what it makes."""
        if not self.columns:
            return list(columns)
        return [name for own, column in zip(self.columns, columns, strict=True) for name in own.names(column)]

    def filled(self, X: Floats) -> Floats:
        """Return X with its gaps filled, in the table's own columns and units."""
        if not self.columns or not np.isnan(X).any():
            return X
        return np.stack([own.filled(X[..., at]) for at, own in enumerate(self.columns)], axis=-1)

    def apply(self, X: Floats) -> Floats:
        """The columns are along the last axis. A sparse encoder takes a matrix, and returns `SparseRows`."""
        if self.keeps_columns:
            X = self.filled(X)
            return X if self.scale == "none" else (X - self.shift) / self.spread
        rows = X.reshape(-1, X.shape[-1])
        if self.is_sparse:
            return cast(Floats, self._sparse_rows(rows))
        encoded = np.zeros((len(rows), self.width))
        for at, column, made in self._parts():
            assert not isinstance(column, SparseColumn)
            column.encode(rows[:, at], self.shift[at], self.spread[at], encoded[:, made])
        return encoded.reshape(*X.shape[:-1], self.width)

    def _sparse_rows(self, X: Floats) -> SparseRows:
        from scipy.sparse import hstack

        blocks = []
        for at, column in enumerate(self.columns):
            if isinstance(column, SparseColumn):
                blocks.append(column.rows(X[:, at]))
            else:
                column.encode(
                    X[:, at], self.shift[at], self.spread[at], made := np.zeros((len(X), column.width))
                )
                blocks.append(csr(made))
        blocks += [] if self.starts[-1] else [csr((len(X), 1))]
        return SparseRows(blocks[0] if len(blocks) == 1 else csr(hstack(blocks, format="csr")))

    def undo(self, encoded: Floats) -> Floats:
        """Back in the table's own columns and units."""
        if self.keeps_columns:
            return encoded if self.scale == "none" else encoded * self.spread + self.shift
        if is_sparse(encoded):  # a text cannot be made again from its words' weights
            narrow = [
                (at, own, slice(0) if isinstance(own, SparseColumn) else made)
                for at, own, made in self._parts()
            ]
            return np.column_stack(
                [own.decode(encoded.dense(made), self.shift[at], self.spread[at]) for at, own, made in narrow]
            )
        rows = encoded.reshape(-1, self.width)
        parts = [
            own.decode(rows[:, made], self.shift[at], self.spread[at]) for at, own, made in self._parts()
        ]
        return np.column_stack(parts).reshape(*encoded.shape[:-1], len(self.columns))

    def unseen(self, X: Floats) -> Bools:
        """The cells of text that have no indicator."""
        unseen = np.zeros(X.shape, dtype=bool)
        for at, column in enumerate(self.columns):
            if isinstance(column, Text):
                unseen[:, at] = ~np.isin(X[:, at], column.seen)
        return unseen

    def of_columns(self, chosen: Sequence[int]) -> "Encoder":
        columns = tuple(self.columns[at] for at in chosen) if self.columns else ()
        return Encoder(self.scale, self.shift.take(chosen), self.spread.take(chosen), columns)

    def _parts(self) -> Iterator[tuple[int, Preparation, slice]]:
        for at, column in enumerate(self.columns):
            yield at, column, slice(self.starts[at], self.starts[at + 1])
