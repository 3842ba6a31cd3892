"""Workbooks: xlsx, xls and ods."""

import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from svmplayground.errors import InputError
from svmplayground.phrases import quoted
from svmplayground.tables.cells.numbers import is_number
from svmplayground.tables.columns.decimal_mark import guess_marks
from svmplayground.tables.columns.stored import spelt
from svmplayground.tables.columns.table import Kind, Progress, ReadOptions, Row, Table
from svmplayground.tables.readers.archives import ZIP, files_in
from svmplayground.tables.readers.extents import Merged, check_ods, check_xlsx
from svmplayground.tables.readers.grid import SAMPLE_ROWS, read_grid
from svmplayground.tables.refusals import check_bytes, choice_note, damage_explained, no_such

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

XLS = b"\xd0\xcf\x11\xe0"


def workbook_format(data: bytes) -> str | None:
    if not data.startswith(ZIP):
        return "xls" if data.startswith(XLS) else None
    files = files_in(io.BytesIO(data))
    if "xl/workbook.bin" in files:
        raise InputError("This is a binary workbook. Save it as xlsx or CSV.")
    return (
        "xlsx" if "xl/workbook.xml" in files else "ods" if {"mimetype", "content.xml"} <= {*files} else None
    )


def read_workbook(
    name: str, format_name: str, data: bytes, options: ReadOptions, progress: Progress
) -> Table:
    from python_calamine import CalamineWorkbook

    if format_name != "xls":
        check_bytes(sum(files_in(io.BytesIO(data)).values()))
    is_uncalculated = format_name == "xlsx" and check_xlsx(data, progress)
    merged = check_ods(data, progress) if format_name == "ods" else {}
    with damage_explained("workbook"):
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    if options.sheet is not None and options.sheet not in book.sheet_names:
        raise no_such("sheet", options.sheet, book.sheet_names)
    sheet, others = _choose(book, options, format_name, progress)
    spans = sheet.merged_cell_ranges or merged.get(sheet.name, [])
    table = _read_sheet(name, format_name, sheet, spans, options, progress)
    if is_uncalculated and (
        empty := [own.name for own in table.columns if own.named and own.kind == Kind.EMPTY]
    ):
        raise InputError(
            f"Column {quoted(empty[0])} has no values, since the workbook's formulas were never calculated. "
            "Open it in a spreadsheet program, and save it again."
        )
    notes = choice_note("sheet", sheet.name, others)
    return replace(table, sheets=tuple(book.sheet_names), notes=notes + table.notes)


def _choose(
    book: "CalamineWorkbook", options: ReadOptions, format_name: str, progress: Progress
) -> tuple["CalamineSheet", list[str]]:
    """Return the sheet to read, and the others with a table.

    That is the first visible one, or one named for the purpose, unless it is mere notes beside a later one.
    """
    from python_calamine import SheetVisibleEnum

    hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
    chosen, most, tables = None, -1, []
    likeliest = sorted(
        book.sheet_names, key=lambda title: (title in hidden, options.purpose not in title.lower())
    )
    for title in likeliest if options.sheet is None else [options.sheet]:
        progress(0.0)
        with damage_explained("workbook"):
            # calamine cannot read the merged cells of ods, so `check_ods` does.
            candidate = book.get_sheet_by_name(title, load_merged_cells=format_name != "ods")
        numbers = sum(is_number(str(cell)) for _, cells in _top(candidate) for cell in cells[:50])
        if numbers > 3 or (candidate.height > 5 and candidate.width > 1):
            tables.append(title)
        is_settled = chosen is not None and chosen.name in tables and options.purpose in chosen.name.lower()
        if (
            candidate.height
            and numbers > 4 * most
            and not is_settled
            and (title not in hidden or chosen is None)
        ):
            chosen, most = candidate, numbers
    if chosen is None:
        raise InputError("There are no rows of data.")
    return chosen, [title for title in tables if title != chosen.name]


def _read_sheet(
    name: str,
    format_name: str,
    sheet: "CalamineSheet",
    merged: Sequence[Merged],
    options: ReadOptions,
    progress: Progress,
) -> Table:
    # Only numbers typed as text have a decimal mark to guess; true numbers are then spelled to match.
    typed = ((line, [cell for cell in cells if isinstance(cell, str)]) for line, cells in _top(sheet))
    marks = guess_marks(typed, None, options.expected_decimal)
    mark = options.decimal or marks.usual

    def rows(report: Progress) -> Iterator[Row]:
        for line, cells in _filled_down(sheet, merged):
            if line % 100 == 0:
                report(min(1.0, line / (sheet.total_height + 1)))
            if line > (options.skip_lines or 0):
                texts = [cell if type(cell) is str else spelt(cell, mark) for cell in cells]
                yield line, texts if any(texts) or line > (sheet.start or (0, 0))[0] else []

    used = replace(options, separator=None, encoding=None, decimal=mark, sheet=sheet.name)
    table = read_grid(name, format_name, rows, sheet.total_height + 1, used, progress)
    return table if options.decimal else replace(table, notes=table.notes + marks.notes)


def _cells(sheet: "CalamineSheet") -> Iterator[tuple[int, list]]:
    if sheet.height:
        with damage_explained("workbook"):
            yield from enumerate(sheet.iter_rows(), 1)


def _top(sheet: "CalamineSheet") -> Iterator[tuple[int, list]]:
    return islice(_cells(sheet), SAMPLE_ROWS)


def _filled_down(sheet: "CalamineSheet", merged: Sequence[Merged]) -> Iterator[tuple[int, list]]:
    """A merged cell counts for each row that it covers."""
    left = (sheet.start or (0, 0))[1]
    starting = defaultdict(list)
    for (top, column), (bottom, _) in merged:
        if 0 <= column - left < sheet.width:
            starting[top + 1].append((column - left, bottom + 1))
    covering: dict[int, tuple[int, object]] = {}  # by column: the last line, and the value
    for line, cells in _cells(sheet):
        for column, last in starting.get(line, ()):
            covering[column] = last, cells[column]
        for column, (last, value) in covering.items():
            if line <= last:
                cells[column] = value
        yield line, cells
