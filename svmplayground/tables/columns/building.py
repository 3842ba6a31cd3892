"""Gathers cells into compact columns."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import starmap

import numpy as np
from numpy.typing import NDArray

from svmplayground.arrays import Floats, Ints
from svmplayground.errors import InputError
from svmplayground.notes import Note
from svmplayground.phrases import counted, on_lines, quoted
from svmplayground.tables.cells.guards import unguard_header
from svmplayground.tables.cells.numbers import parse_number, parse_plain
from svmplayground.tables.cells.words import clean
from svmplayground.tables.columns.decimal_mark import Marks
from svmplayground.tables.columns.kinds import described
from svmplayground.tables.columns.summaries import rows_without_data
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
    plain = [builder.column(name) for builder, name in zip(builders, names, strict=True)]

    def classified(index: int, column: Column) -> Column:
        progress(1.0)
        column = replace(column, reading=marks.reading(index))
        return described(column, builders[index].mark, given[index] if header else None, index)

    columns, kept = [*starmap(classified, enumerate(plain))], np.frombuffer(lines, dtype=np.int64)
    summaries, rest = rows_without_data(columns)
    if summaries or rest:
        footers = [lines[row] for row in rest if any(own.text(row) for own in plain)]
        notes += _skipped([lines[row] for row in summaries], footers)
        rows = np.setdiff1d(np.arange(len(lines)), [*summaries, *rest])
        columns = [classified(index, _only(own, rows)) for index, own in enumerate(plain)]
        kept, head = kept[rows], [head[row] for row in rows[rows < len(head)]]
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


def _only(column: Column, rows: Ints) -> Column:
    """Return these rows of a column that is not yet classified."""
    assert column.spelling is not None
    column.spelling.keep(rows)
    if column.codes is None:
        return replace(column, values=column.values[rows])
    used, codes = np.unique(np.r_[-1, column.codes[rows]], return_inverse=True)
    words = tuple(column.words[code] for code in used[1:])
    return replace(
        column,
        values=column.values[rows],
        codes=(codes[1:] - 1).astype(np.int32) if words else None,
        words=words,
    )


def _skipped(summaries: list[int], footers: list[int]) -> list[Note]:
    sentences = (
        (
            summaries,
            f"Skipped {on_lines(summaries)}, which {'sums' if len(summaries) == 1 else 'sum'} up other rows.",
        ),
        (footers, f"Skipped {counted(len(footers), 'line')} below the data ({on_lines(footers)})."),
    )
    return [Note("skipped_lines", sentence) for lines, sentence in sentences if lines]
