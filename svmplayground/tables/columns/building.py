"""Gathers cells into compact columns."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from svmplayground.arrays import Floats, Ints
from svmplayground.errors import InputError
from svmplayground.notes import Note
from svmplayground.phrases import quoted
from svmplayground.tables.cells.guards import unguard_header
from svmplayground.tables.cells.numbers import parse_number, parse_plain
from svmplayground.tables.cells.words import clean, is_summary
from svmplayground.tables.columns.decimal_mark import Marks
from svmplayground.tables.columns.kinds import described
from svmplayground.tables.columns.table import PREVIEW_ROWS, Batch, Column, Kind, Parsed, Progress, Spelling
from svmplayground.tables.refusals import check_size


@dataclass(frozen=True)
class Gathered:
    columns: tuple[Column, ...]
    lines: Ints
    head: tuple[list[str], ...]
    notes: tuple[Note, ...]
    trimmed: int


class ColumnBuilder:
    """Holds a float for each cell, and each distinct word only once."""

    def __init__(self, mark: str, most: int) -> None:
        self.mark, self._count = mark, 0
        self._values = np.empty(most)
        self._codes: NDArray[np.int32] | None = None  # until there is a word
        self._words: dict[str, int] = {}
        self._spelling = Spelling()

    def extend(self, cells: Sequence[str] | Parsed) -> None:
        if isinstance(cells, Parsed):
            self._spelling.add(cells.spelt, len(cells.values))
            self._add(*cells[:3])
        elif (plain := parse_plain(cells, self.mark, self._spelling.extend(cells))) is not None:
            self._add(plain, None, [])
        else:
            place = {cell: at for at, cell in enumerate(dict.fromkeys(cells))}
            codes = np.fromiter(map(place.__getitem__, cells), np.int32, len(cells))
            self._add(np.full(len(cells), np.nan), codes, list(place))

    def _add(self, values: Floats, which: NDArray[np.int32] | None, others: list[str]) -> None:
        """`which` has, for each cell that is not among the values yet, its place in `others`."""
        rows, self._count = slice(self._count, self._count + len(values)), self._count + len(values)
        self._values[rows] = values
        if which is not None:
            numbers, codes, words = [], [], self._words
            for word in map(clean, others):
                number = None if word in words else parse_number(word, self.mark)
                numbers.append(np.nan if number is None else number)
                codes.append(words.setdefault(word, len(words)) if number is None else -1)
            np.copyto(self._values[rows], np.array([*numbers, 0.0]).take(which), where=which >= 0)
            if self._codes is None:
                self._codes = np.full(len(self._values), -1, dtype=np.int32)
            self._codes[rows] = np.array([*codes, -1], dtype=np.int32).take(which)

    def column(self, name: str) -> Column:
        """Return the column so far, not yet classified."""
        codes = self._codes[: self._count] if self._codes is not None and self._words else None
        return Column(
            name, Kind.NUMBER, self._values[: self._count], codes, tuple(self._words), spelling=self._spelling
        )


def gather(
    batches: Iterable[Batch],
    most_rows: int,
    width: int,
    header: Sequence[str] | None,
    marks: Marks,
    progress: Progress,
) -> Gathered:
    check_size(1, width)
    builders = [ColumnBuilder(marks.by_column.get(index, marks.usual), most_rows) for index in range(width)]
    lines = array("q")
    head: list[list[str]] = []
    for numbers, cells in batches:
        lines.frombytes(np.asarray(numbers, dtype=np.int64).tobytes())
        check_size(len(lines), width)
        if len(head) == len(lines) - len(numbers) < PREVIEW_ROWS and isinstance(cells, list):
            head += map(list, zip(*(own[: PREVIEW_ROWS - len(head)] for own in cells), strict=True))
        for builder, column_cells in zip(builders, cells, strict=True):
            builder.extend(column_cells)
    if not lines:
        raise InputError("There are no rows of data below the header.")

    given = [unguard_header(word) for word in header] if header else [""] * width
    names, notes = unique_names(given)
    columns = [builder.column(name) for builder, name in zip(builders, names, strict=True)]
    kept = np.frombuffer(lines, dtype=np.int64)
    if (total := _total_row(columns)) is not None:
        notes.append(Note("skipped_lines", f"Skipped line {lines[total]}, which sums up the rows above it."))
        columns = [_first_rows(column, total) for column in columns]
        kept, head = kept[:total], head[:total]
    for index, column in enumerate(columns):
        progress(1.0)
        column = replace(column, reading=marks.reading(index))
        columns[index] = described(column, builders[index].mark, given[index] if header else None, index)
    while len(columns) > 1 and not columns[-1].named and _is_blank(columns[-1]):
        columns.pop()
    return Gathered(tuple(columns), kept, tuple(head), tuple(notes), width - len(columns))


def _is_blank(column: Column) -> bool:
    return column.kind == Kind.EMPTY and not any(column.words)


def unique_names(given: list[str]) -> tuple[list[str], list[Note]]:
    taken = set(given)
    seen: set[str] = set()
    copies: dict[str, int] = {}
    names, notes = [], []
    for position, wanted in enumerate(given, 1):
        name = stem = wanted or str(position)
        if not wanted or wanted in seen:
            while name in taken:
                copies[stem] = copies.get(stem, 1) + 1
                name = f"{stem} ({copies[stem]})"
            if wanted:
                notes.append(
                    Note(
                        "repeated_name",
                        f"Column {position} repeats the name {quoted(wanted)}, so it is {quoted(name)}.",
                    )
                )
        seen.add(wanted)
        taken.add(name)
        names.append(name)
    return names, notes


def _total_row(columns: list[Column]) -> int | None:
    """The last row, if it alone says "Total" or the like, and its numbers add up or it cannot be a row of data."""
    last = len(columns[0].values) - 1
    while last > 1 and not any(column.text(last) for column in columns):
        last -= 1
    marked = [column for column in columns if last > 1 and is_summary(column.text(last))]
    if not marked or marked[0].rows_with(is_summary).sum() > 1:
        return None
    others = [described(own, ".", None, 1) for own in columns if own is not marked[0]]
    numbers = [own.values for own in others if own.numeric and not np.isnan(own.values[last])]
    with np.errstate(all="ignore"):
        sums = [(np.nansum(own[:last]), (~np.isnan(own[:last])).sum(), own[last]) for own in numbers]
        is_mean = marked[0].text(last).lower().startswith(("mean", "average"))
        add_up = sum(
            np.isclose(total / (count if is_mean else 1), said, 0.005, 0) for total, count, said in sums
        )
    stands_among_numbers = np.isnan(marked[0].values[:last]).mean() < 0.5
    lacks_its_texts = (texts := [own for own in others if not own.numeric]) and not any(
        own.text(last) for own in texts
    )
    return last if 2 * add_up >= max(len(numbers), 1) or stands_among_numbers or lacks_its_texts else None


def _first_rows(column: Column, count: int) -> Column:
    codes = None if column.codes is None else column.codes[:count]
    words = () if codes is None else column.words[: codes.max() + 1]  # words are in order of appearance
    return replace(column, values=column.values[:count], codes=codes, words=words)
