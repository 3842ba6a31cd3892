"""What the reader is told and what it finds."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from svmplayground.arrays import Bools, Floats, Ints
from svmplayground.notes import Note
from svmplayground.svm.base.labels import class_name
from svmplayground.svm.encoding.readings import PLAIN, Reading
from svmplayground.tables.cells.words import is_missing, is_truth

PREVIEW_ROWS = 100

Progress = Callable[[float], object]
SuggestedRole = Literal["label", "weight", "carried", "ignored"]
Row = tuple[int, list[str]]  # the line on which a row starts, and its cells


class Parsed(NamedTuple):
    """Some cells of one column, of which a library has read the plain numbers."""

    values: Floats  # NaN for the other cells
    codes: NDArray[np.int32] | None  # for those an index into `others`, and else −1
    others: list[str]
    spelt: Callable[[], list[str]]


Batch = tuple[
    Ints | Sequence[int], Iterable[Sequence[str] | Parsed]
]  # the lines of some rows, and their cells by column


Coded = tuple[list[str], Ints]  # distinct cells, and which of them each row holds


class Spelling:
    """A column's cells as the file spells them, which their values cannot tell: 007, 1.10.

    A batch is one joined string, or a function that finds it in the file again: most are never asked for.
    """

    def __init__(self) -> None:
        self._batches: list[str | Callable[[], list[str]]] = []
        self._starts = array("q", [0])
        self._last: tuple[int, list[str]] = -1, []
        self._kept: Ints | None = None

    def keep(self, rows: Ints) -> None:
        """From now on, count only these rows."""
        self._kept = rows

    def extend(self, cells: Sequence[str]) -> str:
        """Return the cells joined by NULs, for whoever else would join them."""
        joined = "\0".join(cells)
        if joined.count("\0") >= len(cells):
            joined = "\0".join(cell.replace("\0", "") for cell in cells)
        self.add(joined, len(cells))
        return joined

    def add(self, batch: str | Callable[[], list[str]], count: int) -> None:
        self._batches.append(batch)
        self._starts.append(self._starts[-1] + count)

    def coded(self) -> Coded:
        distinct: dict[str, int] = {}
        codes = array("q")
        for cells in map(self._cells, range(len(self._batches))):
            own = {cell: distinct.setdefault(cell.strip(), len(distinct)) for cell in dict.fromkeys(cells)}
            codes.extend(map(own.__getitem__, cells))
        held = np.frombuffer(codes, np.int64)
        return list(distinct), held if self._kept is None else held[self._kept]

    def at(self, rows: Ints) -> list[str]:
        """Return the cells of these rows, in whatever order they come."""
        starts, rows = np.frombuffer(self._starts, np.int64), rows if self._kept is None else self._kept[rows]
        batches = np.searchsorted(starts, rows, side="right") - 1
        order = np.argsort(batches, kind="stable")
        found = np.empty(len(rows), dtype=object)
        for places in np.split(order, np.flatnonzero(np.diff(batches[order])) + 1) if len(rows) else ():
            cells = self._cells(batch := batches[places[0]])
            found[places] = [cells[row].strip() for row in (rows[places] - starts[batch]).tolist()]
        return found.tolist()

    def _cells(self, at: int) -> list[str]:
        if (last := self._last)[0] != at:
            batch = self._batches[at]
            self._last = last = at, batch.split("\0") if isinstance(batch, str) else batch()
        return last[1]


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
    gaps: tuple[str, ...] = ()  # more spellings of a missing value
    date_order: str | None = None  # "dmy" or "mdy"
    expected_decimal: str = ""  # a model's, which holds unless a cell proves the other
    expects_one_text: bool = False  # the model takes one column of sentences
    sparse: bool | None = None  # whether the rows of a LIBSVM or an ARFF file stay sparse
    purpose: Literal["train", "test"] = "train"  # of several tables, one with this word in its name is read


class Kind(StrEnum):
    NUMBER = "number"
    TEXT = "text"
    DATE = "date"  # or a time
    ID = "id"
    EMPTY = "empty"
    SPARSE = "sparse"  # each cell is a whole row of index:value pairs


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

    reading: Reading = PLAIN
    is_order_unknown: bool = False  # its dates could have the day or the month first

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
        return not any((np.floor(own) < own).any() for own in (self.values[:100], self.values))

    def text(self, row: int) -> str:
        if self.codes is not None and self.codes[row] >= 0:
            return self.words[self.codes[row]]
        value = self.values[row]
        return self.reading.moment_text(value) if self.reading.is_moment else class_name(value)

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
