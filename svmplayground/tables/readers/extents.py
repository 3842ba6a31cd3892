"""A look at a zipped workbook before it is read: one far-flung cell would allocate the whole rectangle."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from xml.parsers import expat

from svmplayground.errors import InputError
from svmplayground.tables.columns.table import Progress
from svmplayground.tables.readers.archives import unzipped
from svmplayground.tables.readers.text import BLOCK
from svmplayground.tables.refusals import MAX_LINE_LENGTH, check_size, damage_explained

Merged = tuple[tuple[int, int], tuple[int, int]]  # the first and last cell, each a row and a column from 0

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^<>]*?\s)?r=["']([A-Za-z]+)(\d{1,18})["'][^<>]*(?<!/)>""")


def check_xlsx(data: bytes, progress: Progress) -> bool:
    """Refuse a sheet past a limit. Return whether there are formulas, and none has a saved value."""
    has_values = has_formulas = False
    for rows, columns, block in _xlsx_extents(data):
        progress(0.0)
        check_size(rows, columns)
        has_formulas |= b"</f>" in block
        has_values = has_values or (has_formulas and bool(re.search(rb"</f>\s*<v>[^<]", block)))
    return has_formulas and not has_values


def _xlsx_extents(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    with damage_explained("workbook"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        for part in archive.namelist():
            if not part.endswith(".xml") or "calcChain" in part:
                continue
            rows = columns = row_tags = cell_tags = 0
            tail = b""
            with archive.open(part) as stream:
                for block in _without_endless_text(iter(partial(stream.read, BLOCK // 8), b"")):
                    # Cells need not say where they are.
                    row_tags, cell_tags = row_tags + block.count(b"</row>"), cell_tags + block.count(b"</c>")
                    rows = max(rows, row_tags)
                    columns = max(columns, cell_tags // (rows + 1))
                    if found := _FILLED_CELL.findall(tail + block):
                        letters, digits = zip(*found, strict=True)
                        columns = max(columns, *map(_column_number, set(letters)))
                        rows = max(rows, *map(int, set(digits)))
                    tail = block[-200:]
                    yield rows, columns, block


def _without_endless_text(blocks: Iterator[bytes]) -> Iterator[bytes]:
    unbroken = 0
    for block in blocks:
        unbroken = 0 if b"<" in block else unbroken + len(block)
        if unbroken > MAX_LINE_LENGTH:
            raise InputError(f"A cell is longer than {MAX_LINE_LENGTH:,} characters.")
        yield block


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[:-9:-1]))


def check_ods(data: bytes, progress: Progress) -> dict[str, list[Merged]]:
    """Gives each sheet's merged cells, which the library does not report for this format."""
    walk, parser = _OdsWalk(), expat.ParserCreate()
    parser.StartElementHandler = walk.enter
    for block in _without_endless_text(unzipped(data, "content.xml")):
        progress(0.0)
        with damage_explained("workbook"):
            parser.Parse(block)
    return walk.merged


class _OdsWalk:
    def __init__(self) -> None:
        self.merged: dict[str, list[Merged]] = defaultdict(list)
        self._sheet = ""
        self._row = self._next_row = self._column = self._width = 0

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            if (rows := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                cells = (self._row, self._column), (self._row + rows - 1, self._column)
                self.merged[self._sheet].append(cells)
            self._column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes or "office:value" in attributes:
                self._width = max(self._width, self._column)
                check_size(self._next_row, self._width)
        elif tag == "table:table-row":
            self._row, self._column = self._next_row, 0
            self._next_row += int(attributes.get("table:number-rows-repeated", 1))
        elif tag == "table:table":
            self._sheet, self._next_row, self._width = attributes.get("table:name", ""), 0, 0
