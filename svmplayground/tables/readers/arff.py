"""Weka's ARFF, dense and sparse."""

import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, takewhile

import numpy as np

from svmplayground.errors import InputError
from svmplayground.phrases import counted, quoted
from svmplayground.svm.base.labels import as_number
from svmplayground.svm.base.sparse import check_sparse_size, csr
from svmplayground.tables.cells.words import clean, is_missing
from svmplayground.tables.columns.building import gather
from svmplayground.tables.columns.decimal_mark import Marks
from svmplayground.tables.columns.sparse import sparse_column, stays_sparse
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
    lines: Iterator[Line] = (
        (number, text) for number, text in stripped if text and not text.startswith(("%", "```"))
    )
    attributes, data_line = _read_header(lines)
    first = list(islice(lines, 50))
    lines, given = chain(first, lines), sum(text.count(",") + 1 for _, text in first) / max(len(first), 1)
    count, packed = source.n_lines - data_line, None
    if stays_sparse(count, len(attributes), int(given * count)) if options.sparse is None else options.sparse:
        packed = _Packed(attributes)
        rows, attributes = packed.rows(lines), [attributes[at] for at in packed.others]
    else:
        rows = ((number, _spread(cells, attributes)) for number, cells in _rows(lines, attributes))
    check_size(count, len(attributes))
    names = [attribute.name for attribute in attributes]
    batches = batches_of_rows(rows, len(names))
    found = gather(batches, source.n_lines + 1, len(names), names, Marks("."), progress)
    columns = tuple(map(_as_declared, found.columns, attributes))
    columns = (packed.column(), *columns) if packed else columns
    used = ReadOptions(skip_lines=options.skip_lines or 0, encoding=source.encoding)
    return Table(name, "arff", used, columns, found.lines, True, found.notes, () if packed else found.head)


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


def _rows(
    lines: Iterator[Line], attributes: list[_Attribute]
) -> Iterator[tuple[int, list[str] | dict[int, str]]]:
    """Yield each row's line and its cells, which for a sparse row are by their index."""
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
            if sparse:
                yield number, _by_index(values, width, number)
                continue
            cells = values
        if len(cells) != width:
            raise InputError(
                f"Line {number} has {counted(len(cells), 'value')} for {counted(width, 'attribute')}."
            )
        yield number, cells


def _by_index(values: list[str], width: int, line: int) -> dict[int, str]:
    if len(values) % 2:
        raise InputError(f"The sparse row on line {line} must hold pairs of index and value.")
    for index in values[::2]:
        if not (index.isascii() and index.isdecimal() and len(index) < 10 and int(index) < width):
            raise InputError(f"Line {line} has the index {quoted(index)}, which no attribute has.")
    return dict(zip(map(int, values[::2]), values[1::2], strict=True))


def _spread(cells: list[str] | dict[int, str], attributes: list[_Attribute]) -> list[str]:
    return (
        cells
        if isinstance(cells, list)
        else [cells.get(at, own.omitted) for at, own in enumerate(attributes)]
    )


class _Packed:
    """Gathers the numeric and the 0/1 attributes into sparse rows. One that may be the label stays a column."""

    def __init__(self, attributes: list[_Attribute]) -> None:
        is_packed = [own.numeric or (own.omitted == "0" and own.declared == {"0", "1"}) for own in attributes]
        if all(is_packed):
            is_packed[-1] = False
        self.others = [at for at, own in enumerate(is_packed) if not own]
        self._place = {at: place for place, at in enumerate(at for at, own in enumerate(is_packed) if own)}
        self._attributes, self._values, self._columns, self._starts = attributes, array("d"), array("i"), [0]

    def rows(self, lines: Iterator[Line]) -> Iterator[Row]:
        """Yield the other attributes' cells."""
        for number, row in _rows(lines, self._attributes):
            cells = row if isinstance(row, dict) else dict(enumerate(row))
            for at in sorted(self._place.keys() & cells.keys()):
                if (value := as_number(cells[at])) is None:
                    raise InputError(
                        f"Line {number} has {quoted(cells[at])} in a sparse row, which holds only numbers."
                    )
                if value:
                    self._values.append(value)
                    self._columns.append(self._place[at])
            self._starts.append(len(self._values))
            check_sparse_size(len(self._place), len(self._values))
            yield number, [cells.get(at, self._attributes[at].omitted) for at in self.others]

    def column(self) -> Column:
        shape = len(self._starts) - 1, max(len(self._place), 1)
        matrix = csr((np.array(self._values), np.array(self._columns), self._starts), shape)
        return sparse_column(matrix, names=[self._attributes[at].name for at in self._place])


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])
