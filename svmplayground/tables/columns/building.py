"""Gathers cells into compact columns, and tells what kind each is."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from svmplayground.arrays import Ints
from svmplayground.errors import InputError
from svmplayground.notes import Note
from svmplayground.phrases import quoted
from svmplayground.tables.cells.guards import unguard_header
from svmplayground.tables.cells.numbers import parse_dressed, parse_number, parse_plain
from svmplayground.tables.cells.words import (
    LARGEST_EXACT,
    clean,
    is_missing,
    is_placeholder,
    is_summary,
    is_truth,
)
from svmplayground.tables.columns.decimal_mark import Marks, guess_marks
from svmplayground.tables.columns.ids import is_id
from svmplayground.tables.columns.table import (
    PREVIEW_ROWS,
    Batch,
    Column,
    Kind,
    Progress,
    ReadOptions,
    Spelling,
    Table,
)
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

    def __init__(self, mark: str = ".") -> None:
        self.mark = mark
        self._values = array("d")
        self._codes = array("i")  # stays empty until there is a word
        self._words: dict[str, int] = {}
        self._spelling = Spelling()

    def extend(self, cells: Sequence[str]) -> None:
        joined = self._spelling.extend(cells)
        if (plain := parse_plain(cells, self.mark, joined)) is not None:
            self._values.frombytes(plain.tobytes())
            return
        values, codes = {}, {}
        for cell in dict.fromkeys(cells):
            word = clean(cell)
            value = None if word in self._words else parse_number(word, self.mark)
            values[cell] = np.nan if value is None else value
            codes[cell] = self._words.setdefault(word, len(self._words)) if value is None else -1
        self._pad_codes()
        self._values.extend(map(values.__getitem__, cells))
        self._codes.extend(map(codes.__getitem__, cells))

    def _pad_codes(self) -> None:
        self._codes.extend(array("i", [-1]) * (len(self._values) - len(self._codes)))

    def column(self, name: str) -> Column:
        """Return the column so far, not yet classified."""
        values = np.frombuffer(self._values, dtype=np.float64)
        if not self._words:
            return Column(name, Kind.NUMBER, values, spelling=self._spelling)
        self._pad_codes()
        codes = np.frombuffer(self._codes, np.int32)
        return Column(name, Kind.NUMBER, values, codes, tuple(self._words), spelling=self._spelling)


def gather(
    batches: Iterable[Batch], width: int, header: Sequence[str] | None, marks: Marks, progress: Progress
) -> Gathered:
    check_size(1, width)
    builders = [ColumnBuilder(marks.by_column.get(index, marks.usual)) for index in range(width)]
    lines = array("q")
    head: list[list[str]] = []
    for numbers, cells in batches:
        lines.extend(numbers)
        check_size(len(lines), width)
        if wanted := PREVIEW_ROWS - len(head):
            head += map(list, zip(*(column_cells[:wanted] for column_cells in cells), strict=True))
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
        columns[index] = described(column, builders[index].mark, given[index] if header else None, index)
    while len(columns) > 1 and not columns[-1].named and _is_blank(columns[-1]):
        columns.pop()
    return Gathered(tuple(columns), kept, tuple(head), tuple(notes), width - len(columns))


def described(column: Column, mark: str, header: str | None, index: int) -> Column:
    """Return the column with its kind. The header is None in a file without names."""
    column = replace(column, named=bool(header))
    if truths := _as_truths(column):
        return truths
    column = _classified(_undressed(column, mark))
    return (
        replace(column, kind=Kind.ID)
        if column.kind != Kind.EMPTY and is_id(column, header, index)
        else column
    )


def _as_truths(column: Column) -> Column | None:
    """True and False as 1 and 0. The words stay, to name classes."""
    if not all(is_truth(word) or is_missing(word) for word in column.words) or all(
        map(is_missing, column.words)
    ):
        return None
    values = np.where(
        column.rows_with(is_truth), column.rows_with(lambda word: word.lower() == "true"), column.values
    )
    return replace(column, values=values) if np.isin(values[~np.isnan(values)], (0, 1)).all() else None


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
    """The last row, if it alone says "Total" or the like, in first place or beside a true sum."""
    filled = np.zeros(len(columns[0].values), dtype=bool)
    for column in columns:
        filled |= ~column.rows_with(lambda word: not word)
    last = int(np.flatnonzero(filled).max(initial=0))
    marked = [column for column in columns if last > 1 and is_summary(column.text(last))]
    if not marked or marked[0].rows_with(is_summary).sum() > 1:
        return None
    with np.errstate(all="ignore"):
        sums = any(np.isclose(np.nansum(c.values[:last]), c.values[last], atol=0) for c in columns)
    return last if sums or marked[0] is columns[0] or not np.isnan(marked[0].values).all() else None


def _first_rows(column: Column, count: int) -> Column:
    codes = None if column.codes is None else column.codes[:count]
    words = () if codes is None else column.words[: codes.max() + 1]  # words are in order of appearance
    return replace(column, values=column.values[:count], codes=codes, words=words)


def _undressed(column: Column, mark: str) -> Column:
    """Reads $5 or (4) as a number, provided that the column has one unit throughout."""
    if column.codes is None:
        return column
    values = np.full(len(column.words) + 1, np.nan)
    units, failures = set(), 0
    for code, word in enumerate(column.words):
        if found := parse_dressed(word, mark):
            values[code] = found[0]
            units.add(found[1])
        elif not is_placeholder(word) and (failures := failures + 1) > 2:
            return column
    dressed = values[column.codes]
    # Among plain numbers, a rare "5k" is not 5.
    if len(units) != 1 or (any(units) and (column.codes < 0).sum() > (~np.isnan(dressed)).sum() / 10):
        return column
    code = int(np.flatnonzero(~np.isnan(values))[0])
    note = f"In column {quoted(column.name)}, {quoted(column.words[code])} was read as {values[code]:g}."
    # As a class, "5 kg" keeps its spelling, but (1) is just −1.
    codes = column.codes if any(units) else np.where(np.isnan(dressed), column.codes, -1).astype(np.int32)
    return replace(
        column,
        values=np.where(column.codes < 0, column.values, dressed),
        codes=codes,
        notes=(Note("unit", note),),
    )


def _classified(column: Column) -> Column:
    if column.codes is None:
        return column
    numbers = int((~np.isnan(column.values)).sum())
    strays = column.codes[np.isnan(column.values) & ~column.rows_with(is_placeholder)]
    if not numbers and not len(strays) and len(column.words) < 3:
        return replace(column, kind=Kind.EMPTY)
    rare = len(strays) <= max(2, numbers / 9) or len(np.unique(strays)) == 1
    if numbers and rare and numbers >= len(strays):
        return column
    return replace(column, kind=Kind.TEXT, numeric=False)


_BATCH = 2000


def stored_table(
    name: str,
    format_name: str,
    header: Sequence[str] | None,
    arrays: Iterable[np.ndarray],
    progress: Progress,
) -> Table:
    """Make a table of columns that are stored as arrays. None, NaN and infinities are gaps."""
    arrays = arrays if header else list(arrays)
    names, notes = unique_names(list(header or ["" for _ in arrays]))
    columns = []
    for index, cells in enumerate(arrays):
        progress(index / len(names))
        if not len(cells):
            break
        if (
            cells.dtype.kind in "iuf"
            and not (np.abs(values := cells.astype(np.float64)) >= LARGEST_EXACT).any()
        ):
            column, mark = Column(names[index], Kind.NUMBER, values), "."
            if (is_gap := np.isnan(values)).any():
                column = replace(column, codes=is_gap.astype(np.int32) - 1, words=("",))
        else:
            typed = ((row, [cell]) for row, cell in enumerate(cells[:_BATCH], 1) if isinstance(cell, str))
            marks = guess_marks(typed, None)
            builder = ColumnBuilder(marks.usual)
            for start in range(0, len(cells), _BATCH):
                progress((index + start / len(cells)) / len(names))
                builder.extend([*map(_spelt, cells[start : start + _BATCH].tolist())])
            column, mark = builder.column(names[index]), marks.usual
            notes += marks.notes
        columns.append(described(column, mark, header[index] if header else None, index))
    if not columns:
        raise InputError("There are no rows of data.")
    lines = np.arange(1, len(columns[0].values) + 1)
    return Table(name, format_name, ReadOptions(), tuple(columns), lines, bool(header), tuple(notes))


def _spelt(cell: object) -> str:
    if isinstance(cell, float):
        return "" if np.isnan(cell) else repr(float(cell)).removesuffix(".0")
    word = cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)
    return "" if cell is None or (word in ("<NA>", "NaT") and not isinstance(cell, str)) else word
