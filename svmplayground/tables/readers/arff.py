"""Weka's ARFF, dense and sparse."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from svmplayground.errors import InputError
from svmplayground.phrases import counted, quoted
from svmplayground.tables.cells.words import clean, is_missing
from svmplayground.tables.columns.building import gather
from svmplayground.tables.columns.decimal_mark import Marks
from svmplayground.tables.columns.table import Column, Kind, Progress, ReadOptions, Row, Table
from svmplayground.tables.readers.batches import batches_of_rows
from svmplayground.tables.readers.text import DecodedText, Line
from svmplayground.tables.refusals import check_size

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+(?![^\s{{]))\s*(\S.*)", re.IGNORECASE)
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[,{{}}]|[^\s,{{}}%]+")
_SPECIAL = re.compile(r"""['"%{}]""")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


@dataclass(frozen=True)
class _Attribute:
    name: str
    numeric: bool
    omitted: str  # its value where a sparse row leaves it out
    declared: frozenset[str]


def looks_like_arff(source: DecodedText) -> bool:
    starts = (line.lstrip().lower() for _, line in source.lines())
    meant = (start for start in starts if start and not start.startswith(("%", "#", "```")))
    return bool(re.match(r"@(relation|attribute)\s", next(meant, "")))


def read_arff(name: str, source: DecodedText, options: ReadOptions, progress: Progress) -> Table:
    stripped = ((number, line.strip()) for number, line in source.lines(progress, options.skip_lines or 0))
    lines = ((number, text) for number, text in stripped if text and not text.startswith(("%", "```")))
    attributes, data_line = _read_header(lines)
    check_size(source.n_lines - data_line, len(attributes))
    names = [attribute.name for attribute in attributes]
    batches = batches_of_rows(_rows(lines, attributes), len(names))
    found = gather(batches, source.n_lines + 1, len(names), names, Marks("."), progress)
    columns = tuple(map(_as_declared, found.columns, attributes))
    used = ReadOptions(skip_lines=options.skip_lines or 0, encoding=source.encoding)
    return Table(name, "arff", used, columns, found.lines, True, found.notes, found.head)


def _as_declared(column: Column, attribute: _Attribute) -> Column:
    own_gaps = {
        word for word in column.words if word not in ("", "?") and is_missing(word) and not column.numeric
    }
    column = replace(column, declared=attribute.declared | own_gaps)
    filled = column.kind == Kind.NUMBER or (
        column.kind == Kind.EMPTY and attribute.declared & {*column.words}
    )
    return replace(column, kind=Kind.TEXT, numeric=False) if filled and not attribute.numeric else column


def _read_header(lines: Iterator[Line]) -> tuple[list[_Attribute], int]:
    attributes: list[_Attribute] = []
    for number, text in lines:
        if text.lower().startswith("@data"):
            if not attributes:
                raise InputError(f"There is no @attribute above @data on line {number}.")
            return attributes, number
        if not text.lower().startswith("@attribute"):
            continue
        if not (found := _ATTRIBUTE.fullmatch(text)):
            raise InputError(f"The @attribute on line {number} needs a name and a type.")
        kind = found[2].lower()
        if kind.startswith("relational"):
            raise InputError(f"Line {number} declares a relational attribute, which cannot be read.")
        numeric = kind.startswith(("numeric", "real", "integer"))
        tokens = _TOKEN.findall(found[2]) if kind.startswith("{") else []
        values = [_unquoted(token) for token in takewhile("}".__ne__, tokens[1:]) if token != ","]
        omitted = "0" if numeric else "".join(values[:1])
        attributes.append(
            _Attribute(_unquoted(found[1]), numeric, omitted, frozenset(map(clean, values)) - {""})
        )
    raise InputError("The ARFF header is not followed by @data.")


def _rows(lines: Iterator[Line], attributes: list[_Attribute]) -> Iterator[Row]:
    width = len(attributes)
    # Where a quoted ? is a value, the bare one must look different.
    gap = "" if any("?" in attribute.declared for attribute in attributes) else "?"
    for number, text in lines:
        cells = text.split(",")
        if len(cells) != width or not gap or _SPECIAL.search(text):
            tokens = [token for token in _TOKEN.findall(text) if not token.startswith("%")]
            sparse = text.startswith("{")
            if "{" in tokens[sparse:]:
                raise InputError(f"Line {number} has a row weight or a stray brace, which cannot be read.")
            values = [
                gap if token == "?" else _unquoted(token) for token in tokens if token not in (",", "{", "}")
            ]
            cells = _spread(values, attributes, number) if sparse else values
        if len(cells) != width:
            raise InputError(
                f"Line {number} has {counted(len(cells), 'value')} for {counted(width, 'attribute')}."
            )
        yield number, cells


def _spread(values: list[str], attributes: list[_Attribute], line: int) -> list[str]:
    if len(values) % 2:
        raise InputError(f"The sparse row on line {line} must hold pairs of index and value.")
    cells = [attribute.omitted for attribute in attributes]
    for index, value in zip(values[::2], values[1::2], strict=True):
        if not re.fullmatch(r"[0-9]{1,9}", index) or int(index) >= len(cells):
            raise InputError(f"Line {line} has the index {quoted(index)}, which no attribute has.")
        cells[int(index)] = value
    return cells


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])
