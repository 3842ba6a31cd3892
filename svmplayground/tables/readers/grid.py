"""Reads a grid of cells, whether it comes from delimited text or from a worksheet."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice, zip_longest

from svmplayground.errors import InputError
from svmplayground.tables.columns.building import gather
from svmplayground.tables.columns.decimal_mark import Marks, guess_marks
from svmplayground.tables.columns.table import Batch, Progress, ReadOptions, Row, Table
from svmplayground.tables.readers.batches import batches_of_lines, batches_of_rows
from svmplayground.tables.readers.layout import Irregular, Layout, data_rows, find_layout
from svmplayground.tables.readers.orange import Declaration, declared_below, declared_in_names
from svmplayground.tables.readers.splitting import SEPARATORS, guess_quote, guess_separator, split_rows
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

    def rows(report: Progress) -> Iterator[Row]:
        return split_rows(source.lines(report, skip), separator, quote)

    def batches(layout: Layout, irregular: Irregular) -> Iterator[Batch]:
        return batches_of_lines(source.lines(progress, skip), separator, quote, layout, irregular)

    options = replace(options, separator=separator, encoding=source.encoding)
    return read_grid(name, "text", rows, source.n_lines - skip, options, progress, batches)


def read_grid(
    name: str,
    format_name: str,
    rows: Callable[[Progress], Iterable[Row]],
    n_lines: int,
    options: ReadOptions,
    progress: Progress,
    batches: Callable[[Layout, Irregular], Iterable[Batch]] | None = None,
) -> Table:
    """`rows` starts from the top each time that it is called. `batches` is a quicker way to the same data."""

    def waiting(_: float) -> None:
        progress(0.0)

    layout, declarations = _layout(_sample(rows(waiting)), options)
    check_size(n_lines - layout.start, layout.width)
    if options.decimal:
        marks = Marks(options.decimal)
    else:
        marks = guess_marks(data_rows(rows(waiting), layout, Irregular()), options.separator)
    irregular = Irregular()
    if batches:
        body = batches(layout, irregular)
    else:
        body = batches_of_rows(data_rows(rows(progress), layout, irregular), layout.width)
    names = layout.header
    # A model may know the columns by their flagged names.
    if names and not declarations and not any("#" in name for name in options.expected_names & {*names}):
        names, declarations = declared_in_names(names)
    found = gather(body, layout.width, names, marks, progress)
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
        if cells > _SAMPLE_CELLS and len(sample) >= 20:
            break
    return sample
