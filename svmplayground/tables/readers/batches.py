"""Turns rows into columns of cells, some hundreds at a time. Ordinary lines need no look at each row."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from svmplayground.tables.columns.table import Batch, Row
from svmplayground.tables.readers.layout import ODD_STARTS, Irregular, Layout, data_rows
from svmplayground.tables.readers.splitting import split_cells, split_rows
from svmplayground.tables.readers.text import Line


def batches_of_rows(rows: Iterable[Row], width: int) -> Iterator[Batch]:
    rows = iter(rows)
    while batch := list(islice(rows, _batch_size(width))):
        numbers, cells = zip(*batch, strict=True)
        yield numbers, list(zip(*cells, strict=True))


def batches_of_lines(
    lines: Iterator[Line], separator: str, quote: str, layout: Layout, irregular: Irregular
) -> Iterator[Batch]:
    def row_by_row(some: Iterable[Line]) -> Iterator[Batch]:
        rows = split_rows(some, separator, quote, more=lines)
        return batches_of_rows(data_rows(rows, layout, irregular), layout.width)

    if layout.width == 1 or separator.startswith(" "):
        yield from row_by_row(lines)
    while some := list(islice(lines, _batch_size(layout.width))):
        numbers, texts = zip(*some, strict=True)
        columns = (
            _split_at_once(texts, separator, quote, layout.width) if numbers[0] >= layout.start else None
        )
        if columns and _all_are_data(columns, layout):
            yield numbers, columns
        else:
            yield from row_by_row(some)


def _batch_size(width: int) -> int:
    return max(16, min(500, 100_000 // width))


def _split_at_once(
    lines: Sequence[str], separator: str, quote: str, width: int
) -> list[Sequence[str]] | None:
    """None unless each line is one well-formed row of the right width."""
    cells: list[str] = []  # flat, since a list for each row would keep the garbage collector busy
    try:
        for row in split_cells(lines, separator, quote, strict=True):
            if len(row) != width:
                return None
            cells += row
    except csv.Error:
        return None
    return [cells[index::width] for index in range(width)] if len(cells) == len(lines) * width else None


def _all_are_data(columns: list[Sequence[str]], layout: Layout) -> bool:
    """Whether `data_rows` would pass every row as it is."""
    first = set(columns[0])
    repeats_header = layout.header is not None and layout.header[0] in first
    return not repeats_header and all(columns[-1]) and ODD_STARTS.isdisjoint([cell[:1] for cell in first])
