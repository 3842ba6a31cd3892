"""Where a table comes from, and what can be told about a file without reading all of it."""

import io
import re
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from svmplayground.errors import InputError
from svmplayground.formats.json_document import format_name
from svmplayground.lessons.loading import SUFFIX as LESSON_SUFFIX
from svmplayground.tables.columns.table import Progress, ReadOptions, Table
from svmplayground.tables.readers.archives import GZIP, ZIP, files_in, tables_among
from svmplayground.tables.readers.extents import check_ods
from svmplayground.tables.readers.files import read_pasted, read_table
from svmplayground.tables.readers.text import decode
from svmplayground.tables.readers.workbook import XLS, workbook_format
from svmplayground.tables.refusals import check_bytes, damage_explained, describe_foreign

_START_BYTES = 1 << 16
_MODEL = re.compile(rf'[^{{]{{0,9}}\{{.*?"format"\s*:\s*"{format_name("model")}"'.encode(), re.DOTALL)
_LESSON = re.compile(rb"^\[\[step\]\]", re.MULTILINE)


class Peek(NamedTuple):
    """What there is to show of a file that the guesses could not read."""

    lines: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()


class TableInput(NamedTuple):
    title: str
    read: Callable[[ReadOptions, Progress], Table]
    peek: Callable[[], Peek | None]  # None: no way of reading it would help
    path: Path | None = None

    @classmethod
    def file(cls, path: Path) -> "TableInput":
        return cls(path.name, partial(read_table, path), partial(_peek_into, path), path)

    @classmethod
    def pasted(cls, text: str) -> "TableInput":
        start = text[:_START_BYTES].encode("utf-8", "replace")
        return cls("Pasted cells", partial(read_pasted, text), partial(_first_lines, start))


def is_model(path: Path) -> bool:
    return bool(_MODEL.match(_start_of(path)))


def is_lesson(path: Path) -> bool:
    return path.suffix.lower() == LESSON_SUFFIX or bool(_LESSON.search(_start_of(path)))


def _start_of(path: Path) -> bytes:
    try:
        if not path.is_file():  # looking into a pipe would use up its start
            return b""
        check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            return file.read(_START_BYTES)
    except (OSError, InputError):
        return b""


def _peek_into(path: Path) -> Peek | None:
    start = _start_of(path)
    try:
        if start.startswith(GZIP):
            return _first_lines(zlib.decompressobj(wbits=31).decompress(start, _START_BYTES))
        return _sheets_of(path) if start.startswith((ZIP, XLS)) else _first_lines(start)
    except (OSError, InputError, zlib.error):
        return None


def _sheets_of(path: Path) -> Peek:
    from python_calamine import CalamineWorkbook

    data = path.read_bytes()
    if not (kind := workbook_format(data)):
        return Peek(sheets=tuple(tables_among(files_in(io.BytesIO(data)))))
    if kind == "ods":  # opening one loads every sheet
        check_ods(data, lambda _: None)
    with damage_explained("workbook"):
        return Peek(sheets=tuple(CalamineWorkbook.from_filelike(io.BytesIO(data)).sheet_names))


def _first_lines(start: bytes) -> Peek | None:
    if not start.strip() or describe_foreign(start):
        return None
    try:
        decode(start, "latin-1", lambda _: None)  # any bytes are Latin-1, so this refuses only binary data
        encoding = "utf-8-sig"
    except InputError:
        if not start.startswith((b"\xff\xfe", b"\xfe\xff")):
            return None
        encoding = "utf-16"
    lines = re.split(r"\r\n|\r|\n", start.decode(encoding, "replace"))
    return Peek(tuple(line[:300] for line in lines[:100]))
