"""Turns rows into columns of cells. pyarrow reads each block of ordinary lines, and the rest go row by row."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import islice

import numpy as np

from svmplayground.tables.columns.decimal_mark import Marks
from svmplayground.tables.columns.table import PREVIEW_ROWS, Batch, Progress, Row
from svmplayground.tables.readers.layout import Irregular, Layout, data_rows
from svmplayground.tables.readers.splitting import Dialect, split_rows
from svmplayground.tables.readers.text import BLOCK, DecodedText, Line

SMALLEST_BULK = 300_000  # bytes. Less is read before pyarrow would be imported.
_BYTES_A_COLUMN = 6000  # in a block, or the work for each column would outweigh that for its cells
_PARTS = 16  # of a block with an odd line, most of which can still go the quick way


def batches_of_rows(rows: Iterable[Row], width: int) -> Iterator[Batch]:
    rows = iter(rows)
    while batch := list(islice(rows, max(16, min(500, 100_000 // width)))):
        numbers, cells = zip(*batch, strict=True)
        yield numbers, list(zip(*cells, strict=True))


def batches_of_text(
    source: DecodedText,
    skip: int,
    dialect: Dialect,
    layout: Layout,
    marks: Marks,
    irregular: Irregular,
    progress: Progress,
) -> Iterator[Batch]:
    data, start, number = source.data, 0, 1

    def counted(lines: Iterator[Line]) -> Iterator[Line]:
        nonlocal start, number
        for own, line in lines:
            start, number = start + len(line.encode()), own + 1
            yield own, line

    def row_by_row(end: int, last_line: int = 0) -> Iterator[Batch]:
        """A quoted cell may run on past the end."""
        lines = counted(source.lines(progress, 0, start, number))
        wanted = iter(lambda: next(lines, None) if start < end or number <= last_line else None, None)
        rows = split_rows((own for own in wanted if own[0] > skip), dialect, more=lines)
        return batches_of_rows(data_rows(rows, layout, irregular), layout.width)

    if len(data) < SMALLEST_BULK or layout.width == 1 or not dialect.suits_a_library:
        yield from row_by_row(len(data))
        return
    from svmplayground.tables.readers.bulk import BulkReader

    reader, size = (
        BulkReader(dialect, layout, marks),
        min(max(2 * BLOCK, _BYTES_A_COLUMN * layout.width), 16 * BLOCK),
    )
    yield from row_by_row(0, layout.start + min(PREVIEW_ROWS, 20_000 // layout.width))

    def in_bulk(size: int, until: int) -> Generator[Batch, None, int]:
        """Return the end of the first block that has an odd line, or 0."""
        nonlocal start, number
        with closing(reader.blocks(data, start, until, size)) as blocks:
            for end, columns in blocks:
                if columns is None:
                    return end
                yield np.arange(number, number + (count := len(columns[0].values))), tuple(columns)
                start, number = end, number + count
                progress(start / len(data))
        return 0

    while odd_until := (yield from in_bulk(size, len(data))):
        while odd_end := (yield from in_bulk(size // _PARTS, odd_until)):
            yield from row_by_row(odd_end)
