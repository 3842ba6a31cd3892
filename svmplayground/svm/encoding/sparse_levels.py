"""The levels of a column in which each cell stands for a whole sparse row: a text of words, or index:value pairs.

A table holds such a column as it holds categories, by each cell's position among the levels.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import count
from typing import Any, ClassVar

import numpy as np

from svmplayground.errors import InputError
from svmplayground.phrases import quoted
from svmplayground.svm.base.sparse import check_sparse_size, csr
from svmplayground.svm.encoding.words import words_of

SPARSE_NAME = "sparse rows"  # of the column that holds them


class SparseLevels(tuple[str, ...]):
    kind: ClassVar[str]

    def __bool__(self) -> bool:
        """Even with no level, it marks a column that is not plain numbers."""
        return True


class Sentences(SparseLevels):
    kind = "words"

    @cached_property
    def counts(self) -> tuple[list[str], Any]:
        """Every word, and how often each level has it."""
        number: dict[str, int] = defaultdict(count().__next__)
        places, starts = list[int](), [0]
        for text in self:
            places += map(number.__getitem__, words_of(text))
            starts.append(len(places))
        check_sparse_size(len(number), len(places))
        matrix = csr((np.ones(len(places)), np.array(places, np.int32), starts), (len(self), len(number)))
        matrix.sum_duplicates()
        return list(number), matrix


class Pairs(SparseLevels):
    """Each level is spelt as in a LIBSVM file, with indices from 1."""

    kind = "sparse"

    @classmethod
    def of_matrix(cls, matrix: Any, spelt: Iterable[str] | None = None) -> "Pairs":
        """Return a level for each row. A Python caller's rows are never shown, so they need not be `spelt`."""
        pairs = cls(("a sparse row",) * matrix.shape[0] if spelt is None else spelt)
        pairs.matrix = matrix
        return pairs

    @cached_property
    def matrix(self) -> Any:
        blocks = [_parsed(self[first : first + 2000]) for first in range(0, len(self) + 1, 2000)]
        sizes, columns, values = map(np.concatenate, zip(*blocks, strict=True))
        check_sparse_size(width := int(columns.max(initial=0)) + 1, len(values))
        matrix = csr((values, columns.astype(np.int32), np.r_[0, sizes.cumsum()]), (len(self), width))
        matrix.sum_duplicates()
        return matrix


SPARSE_KINDS: dict[str, type[SparseLevels]] = {own.kind: own for own in (Sentences, Pairs)}


def levels_like(levels: tuple[str, ...] | None, texts: Iterable[str]) -> tuple[str, ...]:
    """Return these texts as levels of the same kind."""
    return type(levels)(texts) if isinstance(levels, SparseLevels) else tuple(texts)


def spelt_pairs(columns: Iterable[int], values: Iterable[float], first_index: int = 1) -> str:
    pairs = zip(columns, values, strict=True)
    return " ".join(f"{column + first_index}:{repr(value).removesuffix('.0')}" for column, value in pairs)


def _parsed(rows: tuple[str, ...]) -> tuple[Any, Any, Any]:
    sizes = np.array([row.count(":") for row in rows], np.int64)
    try:
        parts = " ".join(rows).replace(":", " ").split()
        columns, values = np.array(parts[::2], np.int64) - 1, np.array(parts[1::2], np.float64)
        if len(parts) == 2 * sizes.sum() and (columns >= 0).all() and np.isfinite(values).all():
            return sizes, columns, values
    except (ValueError, OverflowError):
        pass
    for row in rows if len(rows) > 1 else ():
        _parsed((row,))
    raise InputError(
        f"{quoted(rows[0])} is not a sparse row, which has pairs such as 3:0.5 with indices from 1."
    )
