"""What the reader is told and what it finds."""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from svmplayground.arrays import Bools, Floats, Ints
from svmplayground.notes import Note
from svmplayground.svm.base.labels import class_name
from svmplayground.tables.cells.words import is_missing, is_truth

PREVIEW_ROWS = 100

Progress = Callable[[float], object]
SuggestedRole = Literal["label", "weight", "carried", "ignored"]
Row = tuple[int, list[str]]  # the line on which a row starts, and its cells
Batch = tuple[Sequence[int], Sequence[Sequence[str]]]  # the lines of some rows, and their cells by column


class Spelling:
    """One string for each batch of cells: a string for each cell would take several times the memory."""

    def __init__(self) -> None:
        self._batches: list[str] = []
        self._starts = array("q", [0])

    def extend(self, cells: Sequence[str]) -> str:
        """Gives the cells joined by NULs, for whoever else would join them."""
        joined = "\0".join(cells)
        if joined.count("\0") >= len(cells):
            joined = "\0".join(cell.replace("\0", "") for cell in cells)
        self._batches.append(joined)
        self._starts.append(self._starts[-1] + len(cells))
        return joined

    def coded(self) -> tuple[list[str], Ints]:
        """The distinct cells, and which of them each row holds."""
        distinct: dict[str, int] = {}
        codes = array("q")
        for batch in self._batches:
            cells = batch.split("\0")
            own = {cell: distinct.setdefault(cell.strip(), len(distinct)) for cell in dict.fromkeys(cells)}
            codes.extend(map(own.__getitem__, cells))
        return list(distinct), np.frombuffer(codes, np.int64)

    def at(self, rows: Ints) -> list[str]:
        """Each batch is split once, in whatever order the rows come."""
        starts = np.frombuffer(self._starts, np.int64)
        batches = np.searchsorted(starts, rows, side="right") - 1
        order = np.argsort(batches, kind="stable")
        found = np.empty(len(rows), dtype=object)
        for places in np.split(order, np.flatnonzero(np.diff(batches[order])) + 1) if len(rows) else ():
            batch = batches[places[0]]
            cells = self._batches[batch].split("\0")
            found[places] = [cells[row].strip() for row in (rows[places] - starts[batch]).tolist()]
        return found.tolist()


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None means guess. In a `Table`, None means that the format has no such choice."""

    separator: str | None = None  # a key of SEPARATORS, or any one character
    decimal: str | None = None  # "." or ","
    header: bool | None = None
    skip_lines: int | None = None  # above the header, or above the data where there is none
    encoding: str | None = None
    sheet: str | None = None  # a worksheet, a file in an archive, or a MATLAB matrix
    index_base: int | None = None  # 0 or 1, for LIBSVM data
    expected_names: frozenset[str] = frozenset()  # a top row with all these is the header, even of numbers
    na_is_class: bool = False  # the label NA is a class, such as North America, and not a gap
    purpose: Literal["train", "test"] = "train"  # of several tables, one with this word in its name is read


class Kind(StrEnum):
    NUMBER = "number"
    TEXT = "text"
    ID = "id"
    EMPTY = "empty"


@dataclass(frozen=True, eq=False)
class Column:
    name: str  # unique in its table; the position from 1 where the file gives none
    kind: Kind
    values: Floats  # NaN where a cell is not a number
    codes: NDArray[np.int32] | None = None  # an index into words, or −1 for a plain number
    words: tuple[str, ...] = ()  # the distinct cells that are not plain numbers
    numeric: bool = True  # can be a feature; true of most ids too
    named: bool = False
    notes: tuple[Note, ...] = ()  # for whoever uses it as a feature
    spelling: Spelling | None = None  # None where the file stores numbers, not their text
    declared: frozenset[str] = frozenset()  # as labels, these are classes exactly as they are spelt
    suggested_role: SuggestedRole | None = None  # where the file itself says what the column is for
    is_category: bool = False  # a data frame says so, which makes it a feature whatever its count of values

    def rows_with(self, test: Callable[[str], bool]) -> Bools:
        """The rows that hold a word which passes the test."""
        if self.codes is None:
            return np.zeros(len(self.values), dtype=bool)
        return np.array([*map(test, self.words), False])[self.codes]

    def is_gap(self, word: str) -> bool:
        return is_missing(word) and word not in self.declared

    @cached_property
    def worded(self) -> bool:
        """Whether the cells are words, even if they count as numbers, as True and False do."""
        return not self.numeric or (
            any(map(is_truth, self.words)) and bool(self.rows_with(is_truth).mean() > 0.5)
        )

    @cached_property
    def missing(self) -> int:
        return int((np.isnan(self.values) if self.numeric else self.rows_with(self.is_gap)).sum())

    @cached_property
    def frequencies(self) -> Ints:
        """How often each distinct value occurs, missing ones aside."""
        if self.numeric or self.codes is None:
            return np.unique(self.values[~np.isnan(self.values)], return_counts=True)[1]
        numbers = np.unique(self.values[self.codes < 0], return_counts=True)[1]
        words = np.bincount(self.codes[(self.codes >= 0) & ~self.rows_with(self.is_gap)])
        return np.concatenate([numbers, words[words > 0]])

    @cached_property
    def whole(self) -> bool:
        """Whether no cell is a fraction."""
        return not (np.floor(self.values) < self.values).any()

    def text(self, row: int) -> str:
        if self.codes is not None and self.codes[row] >= 0:
            return self.words[self.codes[row]]
        return class_name(self.values[row])

    def spelt(self, rows: Sequence[int] | Ints | None = None) -> list[str]:
        """The cells of these rows, or of all, as the file spells them. Ask for many at once."""
        count = len(self.values)
        wanted = np.arange(count) if rows is None else np.asarray(rows, dtype=np.int64)
        if wanted.size and not -count <= wanted.min() <= wanted.max() < count:
            raise IndexError(f"The column has {count} rows.")
        if self.spelling is not None:
            return self.spelling.at(wanted % count)
        return ["" if (cell := self.text(row)) == "nan" else cell for row in wanted.tolist()]


@dataclass(frozen=True, eq=False)
class Table:
    source: str  # what messages call the file
    format: str  # "text", "xlsx", "xls", "ods", "arff", "libsvm", "matlab", "parquet" or "frame"
    options: ReadOptions  # as used
    columns: tuple[Column, ...]
    lines: Ints  # where each row is in the file, from 1
    named: bool  # whether the file names its columns
    notes: tuple[Note, ...] = ()
    head: tuple[list[str], ...] = ()  # the first rows as the file spells them
    sheets: tuple[str, ...] = ()
    fixed_label: int | None = None  # where the format itself says which column is the label
    trimmed: int = 0  # empty, nameless columns cut from the right

    @property
    def n_rows(self) -> int:
        return len(self.lines)

    @property
    def row_word(self) -> str:
        """What messages call the place of a row."""
        return "row" if self.format == "frame" else "line"

    def place(self, row: int) -> str:
        return f"{self.row_word} {self.lines[row]}"

    @cached_property
    def blank(self) -> Bools:
        """Rows of bare separators. They get a line from `predict`, but are not lost data."""
        blank = np.ones(self.n_rows, dtype=bool)
        for column in self.columns:
            blank &= column.rows_with(lambda word: not word)
            if not blank.any():
                break
        return blank

    def preview(self, n: int = 20) -> list[list[str]]:
        """The cells of the first n rows."""
        spelled = [[cell.strip() for cell in cells[: len(self.columns)]] for cells in self.head[:n]]
        rest = range(len(spelled), min(n, self.n_rows))
        return spelled + [[column.text(row) for column in self.columns] for row in rest]
