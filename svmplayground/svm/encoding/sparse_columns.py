"""What a column of words or of sparse rows becomes. `preparation.py` has the other kinds."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.sparse import SparseRows, csr
from svmplayground.svm.encoding.readings import Reading
from svmplayground.svm.encoding.sparse_levels import Pairs, Sentences, SparseLevels


@dataclass(frozen=True, eq=False)
class SparseColumn:
    """A cell that is no position among the levels makes zeros."""

    levels: SparseLevels

    @property
    def width(self) -> int:
        raise NotImplementedError

    @cached_property
    def of_levels(self) -> Any:
        """What it makes of each level."""
        raise NotImplementedError

    def filled(self, values: Floats) -> Floats:
        return values

    def rows(self, values: Floats) -> Any:
        """Return what it makes of these cells, as a CSR array."""
        return rows_at(self.of_levels, values)

    def decode(self, encoded: Floats, shift: float, spread: float) -> Floats:
        return np.full(len(encoded), -1.0)

    why_not_onnx = "ONNX takes only dense rows."


@dataclass(frozen=True, eq=False)
class Words(SparseColumn):
    """TF-IDF: each word's count times its `rarity`, in a row of length 1. A word unseen in training is left out."""

    levels: Sentences
    words: tuple[str, ...]  # sorted
    rarity: Floats  # ln((1 + rows) / (1 + rows with the word)) + 1

    why_not_onnx = "ONNX cannot split a text into words as the model does, so its labels would differ."

    @classmethod
    def fitted(cls, values: Floats, levels: Sentences) -> "Words":
        known, counts = levels.counts
        rows_with = np.bincount(rows_at(counts, values).indices, minlength=len(known))
        present = sorted(np.flatnonzero(rows_with).tolist(), key=known.__getitem__)
        rarity = np.log((1 + len(values)) / (1 + rows_with[present])) + 1
        return cls(levels, tuple(known[at] for at in present), rarity)

    @property
    def width(self) -> int:
        return len(self.words)

    @cached_property
    def of_levels(self) -> Any:
        (known, counts), place = self.levels.counts, dict(zip(self.words, range(self.width), strict=True))
        own = np.array([place.get(word, -1) for word in known], np.int64)
        found = np.flatnonzero(own >= 0)
        rows = counts @ csr((self.rarity[own[found]], (found, own[found])), (len(known), self.width))
        rows.sort_indices()  # a text then has the same bits whatever texts come with it
        rows.data /= np.sqrt(SparseRows(rows).squares).repeat(np.diff(rows.indptr))
        return rows

    def names(self, column: str) -> list[str]:
        return [f"{column} has “{word}”" for word in self.words]

    def saved(self) -> dict[str, Any]:
        return {"kind": "words", "words": self.words, "rarity": self.rarity}

    def python_source(
        self, cells: str, name: str, shift: float, spread: float, reading: Reading
    ) -> list[str]:
        words = {
            word: (at, own)
            for at, (word, own) in enumerate(zip(self.words, self.rarity.tolist(), strict=True))
        }
        return [f"x = _tf_idf({cells}, {words!r})  # {name!r}", f"made.append((x, {self.width}))"]


@dataclass(frozen=True, eq=False)
class Sparse(SparseColumn):
    """Sparse rows as they are, or divided by `spreads`. Columns past those of the training rows are left out."""

    levels: Pairs
    columns: int
    spreads: Floats | None = None

    @classmethod
    def fitted(cls, values: Floats, levels: Pairs, scale: str) -> "Sparse":
        """A shift would fill the zeros in, so scaling only divides."""
        if scale not in ("standard", "minmax") or not len(values):
            return cls(levels, levels.matrix.shape[1])
        rows = rows_at(levels.matrix, values)
        largest = abs(rows).max(axis=0).toarray().ravel()
        spreads = np.sqrt(SparseRows(rows).variances()) if scale == "standard" else largest
        return cls(
            levels, len(spreads), np.where((spreads > 5e-15 * largest) & np.isfinite(spreads), spreads, 1.0)
        )

    @property
    def width(self) -> int:
        return self.columns

    @cached_property
    def of_levels(self) -> Any:
        rows = self.levels.matrix
        rows = rows[:, : self.width] if rows.shape[1] > self.width else rows
        values = rows.data if self.spreads is None else rows.data / self.spreads[rows.indices]
        return csr((values, rows.indices, rows.indptr), (rows.shape[0], self.width))

    def names(self, column: str) -> list[str]:
        return [f"feature {at}" for at in range(1, self.width + 1)]

    def saved(self) -> dict[str, Any]:
        return {"kind": "sparse", "columns": self.columns, "spreads": self.spreads}

    def python_source(
        self, cells: str, name: str, shift: float, spread: float, reading: Reading
    ) -> list[str]:
        spreads = "" if self.spreads is None else f", np.array({self.spreads.tolist()})"
        return [f"x = _pairs({cells}, {self.width}{spreads})  # {name!r}", f"made.append((x, {self.width}))"]


def rows_at(matrix: Any, codes: Floats | Ints) -> Any:
    """Return these rows of a CSR array, and an empty one for a code that is no row of it."""
    count, is_known = matrix.shape[0], (codes >= 0) & (codes < matrix.shape[0])
    if len(codes) == count and (codes == np.arange(count)).all():
        return matrix
    rows = matrix[codes[is_known].astype(np.int64)]
    starts = rows.indptr[np.r_[0, is_known.cumsum()]]
    return csr((rows.data, rows.indices, starts), (len(codes), matrix.shape[1]))
