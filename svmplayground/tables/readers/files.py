"""Opens a file and tells its format by its content."""

import contextlib
import io
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from svmplayground.errors import InputError
from svmplayground.phrases import quoted
from svmplayground.tables.cells.words import COMMENT_MARKS
from svmplayground.tables.columns.kinds import as_told
from svmplayground.tables.columns.table import Progress, ReadOptions, Table
from svmplayground.tables.readers.archives import (
    GZIP,
    ZIP,
    files_in,
    gunzipped,
    tables_among,
    unpacked,
    unzipped,
)
from svmplayground.tables.readers.arff import looks_like_arff, read_arff
from svmplayground.tables.readers.grid import SAMPLE_ROWS, read_delimited
from svmplayground.tables.readers.libsvm import looks_like_libsvm, read_libsvm
from svmplayground.tables.readers.matlab import looks_like_matlab, read_matlab
from svmplayground.tables.readers.parquet import looks_like_parquet, read_parquet
from svmplayground.tables.readers.sentences import is_one_text_a_line, read_sentences
from svmplayground.tables.readers.text import BLOCK, DecodedText, Line, decode
from svmplayground.tables.readers.workbook import read_workbook, workbook_format
from svmplayground.tables.refusals import check_bytes, choice_note, describe_foreign, no_such

_GUESS = ReadOptions()
_DEEPEST_PACKING = 2
_MOST_AT_ONCE = 256 * BLOCK


def read_table(path: Path | str, options: ReadOptions = _GUESS, progress: Progress | None = None) -> Table:
    """Read a data file. `progress` is often called with the fraction done, and may raise to cancel."""
    path = Path(path)
    report = _yielding(progress)
    with _blaming(str(path)):
        return _read(path.name, _load(_blocks(path), report), options, report)


def read_pasted(text: str, options: ReadOptions = _GUESS, progress: Progress | None = None) -> Table:
    name = "Pasted cells"
    with _blaming(name):
        return _read(
            name, text.encode("utf-8", "replace"), replace(options, encoding="utf-8"), _yielding(progress)
        )


def _yielding(progress: Progress | None) -> Progress:
    """numpy drops and retakes the GIL so quickly that a waiting window starves, unless the reader pauses."""
    paused = time.perf_counter()

    def report(fraction: float) -> None:
        nonlocal paused
        if progress is None:
            return
        progress(fraction)
        if time.perf_counter() - paused > 0.01:
            time.sleep(0.0003)
            paused = time.perf_counter()

    return report


@contextlib.contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise error.at(name) from error
    except MemoryError:
        raise InputError(f"{name}: There is not enough memory to read it.") from None


def _load(blocks: Iterator[bytes], progress: Progress) -> bytes:
    parts = []
    for block in blocks:
        parts.append(block)
        check_bytes(sum(map(len, parts)))  # a pipe has no size to check beforehand
        progress(0.0)
    return b"".join(parts)


def _blocks(path: Path) -> Iterator[bytes]:
    try:
        check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            while block := file.read(max(BLOCK, min(path.stat().st_size, _MOST_AT_ONCE))):
                yield block
    except OSError as error:
        raise InputError(f"{error.strerror or error}.") from error


def _read(name: str, data: bytes, options: ReadOptions, progress: Progress) -> Table:
    if options.decimal not in (None, ".", ","):
        raise InputError("The decimal mark must be a point or a comma.")
    if options.index_base not in (None, 0, 1):
        raise InputError("Feature indices must start at 0 or 1.")
    if (options.skip_lines or 0) < 0:
        raise InputError("The number of lines to skip cannot be negative.")
    table = _read_content(name, data, options, progress, 0)
    progress(1.0)
    return as_told(table, options)


def _read_content(name: str, data: bytes, options: ReadOptions, progress: Progress, depth: int) -> Table:
    if description := describe_foreign(data):
        raise InputError(f"This is {description}.")
    if format_name := workbook_format(data):
        return read_workbook(name, format_name, data, options, progress)
    if data.startswith((GZIP, ZIP)) and depth == _DEEPEST_PACKING:
        raise InputError("This is an archive inside other archives. Unpack it first.")
    if data.startswith(GZIP):
        return _read_content(name, unpacked(partial(gunzipped, data), progress), options, progress, depth + 1)
    if data.startswith(ZIP):
        return _read_archive(name, data, options, progress, depth + 1)
    if looks_like_matlab(data):
        return read_matlab(name, data, options, progress)
    if looks_like_parquet(data):
        return read_parquet(name, data, options, progress)
    source = decode(data, options.encoding, progress)
    table = _read_text(name, source, options, progress)
    return replace(table, notes=source.notes + table.notes)


def _read_archive(name: str, data: bytes, options: ReadOptions, progress: Progress, depth: int) -> Table:
    """The option `sheet` names a file, a sheet of the likeliest file, or both: book.xlsx/Sheet2."""
    files = files_in(io.BytesIO(data))
    wanted = options.sheet or ""
    named = [
        file for file in files if wanted in (file, file.rpartition("/")[2]) or wanted.startswith(f"{file}/")
    ]
    tables = tables_among(files, options.purpose)
    chosen = wanted if wanted in files else (named or tables)[0]
    inner = (wanted.partition(f"{chosen}/")[2] if named else wanted) or None
    note = () if named else choice_note("file", chosen, tables[1:])
    try:
        content = unpacked(partial(unzipped, data, chosen), progress)
        table = _read_content(name, content, replace(options, sheet=inner), progress, depth)
    except InputError as error:
        sentence = " ".join([error.sentence, *(own.sentence for own in note)])
        raise InputError(sentence, *error.remedies, *(own.remedy for own in note if own.remedy)).at(
            quoted(chosen)
        ) from error
    if inner and not table.sheets:
        raise no_such("file", wanted, tables)
    if len(tables) == 1:
        return table
    sheets = (*tables, *(f"{chosen}/{sheet}" for sheet in table.sheets if len(table.sheets) > 1))
    used = replace(table.options, sheet=f"{chosen}/{inner}" if inner else chosen)
    return replace(table, options=used, sheets=sheets, notes=note + table.notes)


def _read_text(name: str, source: DecodedText, options: ReadOptions, progress: Progress) -> Table:
    sample = _sample(source, options.skip_lines or 0, progress)
    if not sample:
        raise InputError("There are no rows of data.")
    if options.separator is None:
        if options.expects_one_text and is_one_text_a_line(sample, options) and not looks_like_arff(source):
            return read_sentences(name, source, options, progress)
        if looks_like_arff(source):
            return read_arff(name, source, options, progress)
        if looks_like_libsvm(sample):
            return read_libsvm(name, source, options, progress)
    return read_delimited(name, source, sample, options, progress)


def _sample(source: DecodedText, skip: int, progress: Progress) -> list[Line]:
    """The first lines, reaching past a long comment."""
    sample: list[Line] = []
    rows = size = 0
    for number, line in source.lines(lambda _: progress(0.0), skip):
        if line.strip(" \r\n"):
            sample.append((number, line))
            rows += not line.startswith(COMMENT_MARKS)
            size += len(line)
        if rows >= SAMPLE_ROWS or len(sample) >= 5 * SAMPLE_ROWS or (size > 200_000 and rows >= 10):
            break
    return sample
