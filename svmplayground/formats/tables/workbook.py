"""Excel workbooks."""

import contextlib
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from svmplayground.errors import InputError
from svmplayground.formats.tables.decimal_mark import guess_marks
from svmplayground.formats.tables.grid import SAMPLE_ROWS, read_grid
from svmplayground.formats.tables.limits import check_bytes, check_size
from svmplayground.formats.tables.numerals import is_number
from svmplayground.formats.tables.phrases import listed, quoted
from svmplayground.formats.tables.source import BLOCK
from svmplayground.formats.tables.table import Progress, ReadOptions, Row, Table

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^<>]*?\s)?r=["']([A-Za-z]+)(\d{1,18})["'][^<>]*(?<!/)>""")


def read_workbook(name: str, data: bytes, options: ReadOptions, progress: Progress) -> Table:
    from python_calamine import CalamineWorkbook

    for rows, columns in _extents(data):
        progress(0.0)
        check_size(rows, columns)
    with _damage_explained():
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    names = book.sheet_names
    if options.sheet is not None and options.sheet not in names:
        raise InputError(f"There is no sheet {quoted(options.sheet)}, only {listed([*map(quoted, names)])}.")
    chosen, most, with_numbers = None, -1, 0
    for title in names if options.sheet is None else [options.sheet]:
        progress(0.0)
        with _damage_explained():
            candidate = book.get_sheet_by_name(title)
        numbers = sum(is_number(str(cell)) for _, cells in _top(candidate) for cell in cells[:50])
        with_numbers += numbers > 3
        if candidate.height and numbers > 4 * most:  # the first, unless it is mere notes beside a later one
            chosen, most = candidate, numbers
    if chosen is None:
        raise InputError("There are no rows of data.")
    table = _read_sheet(name, chosen, options, progress)
    notes = (
        (f"Read only the sheet {quoted(chosen.name)}; others hold numbers too.",) if with_numbers > 1 else ()
    )
    return replace(table, sheets=tuple(names), notes=notes + table.notes)


def _read_sheet(name: str, sheet: "CalamineSheet", options: ReadOptions, progress: Progress) -> Table:
    # Only numbers typed as text have a decimal mark to guess; true numbers are then spelled to match.
    typed = ((line, [cell for cell in cells if isinstance(cell, str)]) for line, cells in _top(sheet))
    marks = guess_marks(typed, None)
    mark = options.decimal or marks.usual

    def spelled(cell: object) -> str:
        if isinstance(cell, float):
            return repr(cell).removesuffix(".0").replace(".", mark)
        return str(cell)

    def rows(report: Progress) -> Iterator[Row]:
        for line, cells in _cells(sheet):
            if line % 100 == 0:
                report(min(1.0, line / (sheet.total_height + 1)))
            if line > (options.skip_lines or 0):
                texts = [*map(spelled, cells)]
                yield line, texts if any(texts) or line > (sheet.start or (0, 0))[0] else []

    used = replace(options, separator=None, encoding=None, decimal=mark, sheet=sheet.name)
    table = read_grid(name, "xlsx", rows, sheet.height, used, progress)
    return table if options.decimal else replace(table, notes=table.notes + marks.notes)


def _cells(sheet: "CalamineSheet") -> Iterator[tuple[int, list]]:
    if sheet.height:
        with _damage_explained():
            yield from enumerate(sheet.iter_rows(), 1)


def _top(sheet: "CalamineSheet") -> Iterator[tuple[int, list]]:
    return islice(_cells(sheet), SAMPLE_ROWS)


def _extents(data: bytes) -> Iterator[tuple[int, int]]:
    """How far each sheet reaches. One far-flung cell would make the library allocate the whole rectangle."""
    with _damage_explained(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError("This archive is not an xlsx workbook. Unpack it, or save it as xlsx or CSV.")
        check_bytes(sum(part.file_size for part in archive.infolist()))
        for part in archive.namelist():
            rows = columns = 0
            tail = b""
            with archive.open(part) as stream:
                while (
                    part.endswith(".xml") and "calcChain" not in part and (block := stream.read(BLOCK // 8))
                ):
                    if found := _FILLED_CELL.findall(tail + block):
                        letters, digits = zip(*found, strict=True)
                        columns = max(columns, *map(_column_number, set(letters)))
                        rows = max(rows, *map(int, set(digits)))
                    tail = block[-200:]
                    yield rows, columns


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[:-9:-1]))


@contextlib.contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except (InputError, GeneratorExit, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # the library's panics are not Exceptions
        raise InputError(f"The workbook is damaged ({error}).") from error
