"""Reads a grid of cells, whether it comes from delimited text or from a worksheet."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, zip_longest

from svmplayground.errors import InputError
from svmplayground.tables.cells.numbers import marks_that_fit
from svmplayground.tables.columns.building import gather
from svmplayground.tables.columns.decimal_mark import Marks, guess_marks
from svmplayground.tables.columns.table import Batch, Column, Kind, Progress, ReadOptions, Row, Table
from svmplayground.tables.readers.batches import batches_of_rows, batches_of_text
from svmplayground.tables.readers.layout import Irregular, Layout, data_rows, find_layout
from svmplayground.tables.readers.orange import Declaration, declared_below, declared_in_names
from svmplayground.tables.readers.splitting import (
    SEPARATORS,
    Dialect,
    guess_quote,
    guess_separator,
    has_even_tabs,
    split_rows,
)
from svmplayground.tables.readers.text import DecodedText, Line
from svmplayground.tables.refusals import check_size

SAMPLE_ROWS = 200
_SAMPLE_CELLS = 20_000
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\s]*', re.IGNORECASE)


def read_delimited(
    name: str, source: DecodedText, sample: list[Line], options: ReadOptions, progress: Progress
) -> Table:
    skip, separator = options.skip_lines or 0, options.separator
    if declared := _SEPARATOR_LINE.fullmatch(sample[0][1]):
        skip, separator, sample = sample[0][0], separator or declared[1], sample[1:]
    quote = guess_quote(sample)
    separator = separator or guess_separator(sample, quote)
    if separator not in SEPARATORS and (len(separator) != 1 or separator in f"\r\n{quote}"):
        raise InputError("The separator must be one character, and not a quote or a line end.")

    is_even = separator == "\t" and has_even_tabs(sample) and quote.encode() in source.data
    dialect = Dialect(
        separator,
        quote,
        is_even and source.data.count(b"\t") >= sample[0][1].count("\t") * (source.n_lines - 2),
    )

    def rows(report: Progress) -> Iterator[Row]:
        return split_rows(source.lines(report, skip), dialect)

    def batches(layout: Layout, marks: Marks, irregular: Irregular) -> Iterator[Batch]:
        return batches_of_text(source, skip, dialect, layout, marks, irregular, progress)

    options = replace(options, separator=separator, encoding=source.encoding)
    return read_grid(name, "text", rows, source.n_lines - skip, options, progress, batches)


def read_grid(
    name: str,
    format_name: str,
    rows: Callable[[Progress], Iterable[Row]],
    n_lines: int,
    options: ReadOptions,
    progress: Progress,
    batches: Callable[[Layout, Marks, Irregular], Iterable[Batch]] | None = None,
) -> Table:
    """`rows` starts from the top each time that it is called. `batches` is a quicker way to the same data."""

    def waiting(_: float) -> None:
        progress(0.0)

    layout, declarations = _layout(_sample(rows(waiting)), options)
    check_size(n_lines - layout.start, layout.width)
    if options.decimal:
        marks = Marks(options.decimal, is_seen=format_name == "text")
    else:
        marks = guess_marks(
            data_rows(rows(waiting), layout, Irregular()), options.separator, options.expected_decimal
        )
    irregular = Irregular()
    if batches:
        body = batches(layout, marks, irregular)
    else:
        body = batches_of_rows(data_rows(rows(progress), layout, irregular), layout.width)
    names = layout.header
    # A model may know the columns by their flagged names.
    if names and not declarations and not any("#" in name for name in options.expected_names & {*names}):
        names, declarations = declared_in_names(names)
    found = gather(body, n_lines + 1, layout.width, names, marks, progress)
    if not (marks.by_column or options.decimal) and (late := _other_mark(found.columns, marks.usual)):
        return read_grid(name, format_name, rows, n_lines, replace(options, decimal=late), progress, batches)
    columns = tuple(
        declaration.applied(column, for_model=bool(options.expected_names)) if declaration else column
        for column, declaration in zip_longest(found.columns, declarations[: len(found.columns)])
    )
    named = layout.header is not None
    used = replace(options, decimal=marks.usual, header=named, skip_lines=layout.top - 1, index_base=None)
    notes = (*layout.notes, *irregular.notes(), *marks.notes, *found.notes)
    return Table(
        name, format_name, used, columns, found.lines, named, notes, found.head, trimmed=found.trimmed
    )


def _other_mark(columns: Sequence[Column], used: str) -> str | None:
    """Return the other mark where the sample proved none, and the only fractions further down are spelt with it."""
    other = "." if used == "," else ","
    is_needed = any(
        marks_that_fit(word) == [other] for own in columns for word in own.words[:50] if other in word
    )
    return other if is_needed and all(own.whole or own.kind == Kind.DATE for own in columns) else None


def _layout(sample: list[Row], options: ReadOptions) -> tuple[Layout, list[Declaration]]:
    if options.header is False or not (declarations := declared_below(sample)):
        return find_layout(sample, options), []
    top = sample[0][0]
    rest = [sample[0], *(row for row in sample if row[0] > top + 2)]
    layout = find_layout(rest, replace(options, header=True, skip_lines=top - 1))
    return replace(layout, start=max(layout.start, top + 3)), declarations


def _sample(rows: Iterable[Row]) -> list[Row]:
    sample: list[Row] = []
    cells = 0
    for row in islice((row for row in rows if row[1]), 5 * SAMPLE_ROWS):
        check_size(1, len(row[1]))
        sample.append(row)
        cells += len(row[1])
        if cells > _SAMPLE_CELLS and len(sample) >= (20 if cells < 5 * _SAMPLE_CELLS // 2 else 10):
            break
    return sample
