"""LIBSVM data: a label, then index:value for each feature that is not zero."""

import re
from array import array
from itertools import islice

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.errors import InputError
from svmplayground.phrases import quoted
from svmplayground.svm.base.sparse import MOST_COLUMNS, check_sparse_size, csr
from svmplayground.tables.cells.numbers import parse_number, parse_plain
from svmplayground.tables.cells.words import is_placeholder
from svmplayground.tables.columns.building import ColumnBuilder
from svmplayground.tables.columns.sparse import sparse_column, stays_sparse
from svmplayground.tables.columns.table import Column, Kind, Progress, ReadOptions, Table
from svmplayground.tables.readers.layout import skipped_above
from svmplayground.tables.readers.text import DecodedText, Line
from svmplayground.tables.refusals import check_size

_LABEL = r"""[^\s:,;|"]+|\d+(?:,\d+)+"""
_LOOKS_RIGHT = re.compile(rf"(?:(?:{_LABEL})\s+)?(?:qid:\d+\s+)?-?\d+:[^\s:,;]*(?:,\d+)?(?:\s+\d+:.*)?")
_PAIRS = re.compile(r"(?:\d{1,18}:[^\s:]+(?:\s+|$))*", re.ASCII)
_QUERY_ID = re.compile(r"^qid:\d+\s*")


def looks_like_libsvm(sample: list[Line]) -> bool:
    lines = [text for _, line in sample if (text := line.partition("#")[0].strip())]
    lines = [text for text in lines if re.search(r"[\s:,;|]", text)]  # a bare label is a row of zeros
    return 2 * sum(bool(_LOOKS_RIGHT.fullmatch(text)) for text in lines) > len(lines)


def read_libsvm(name: str, source: DecodedText, options: ReadOptions, progress: Progress) -> Table:
    check_size(source.n_lines, 1)
    labels, lines = ColumnBuilder(".", source.n_lines + 1), array("q")
    blocks: list[tuple[Ints, Ints, Floats]] = []
    titles: list[int] = []
    lowest, highest, non_zeros, spelt = 1, 0, 0, list[str]()
    remaining = source.lines(progress, options.skip_lines or 0)
    while batch := list(islice(remaining, 200)):
        names, pairs = [], []
        for number, line in batch:
            if not (text := line.partition("#")[0].strip()):
                continue
            label, rest = _split_label(text)
            if not lines and not re.search(r"\d:", text) and parse_number(label) is None:
                titles.append(number)
                continue
            if not _PAIRS.fullmatch(rest):
                bad = next((token for token in rest.split() if not _PAIRS.fullmatch(token)), rest)
                raise InputError(f"Line {number} has {quoted(bad)} where index:value belongs.")
            if re.fullmatch(r"\d+(,\d+)+", label):
                raise InputError(
                    f"Line {number} has several labels, {quoted(label)}; a row can have only one."
                )
            lines.append(number)
            names.append(label)
            pairs.append(rest.replace(":", " ").split())
            spelt.append(rest)
        if names:
            labels.extend(names)
            rows, indices, values = _parse_pairs(pairs, lines)
            blocks.append((rows, indices, values))
            lowest, highest = int(indices.min(initial=lowest)), int(indices.max(initial=highest))
            check_sparse_size(highest, non_zeros := non_zeros + len(values))
    base = lowest if options.index_base is None else options.index_base
    if lowest < base:
        raise InputError("A feature has index 0, so the indices cannot start at 1.")
    if not lines:
        raise InputError("There are no rows of data.")
    shape = len(lines), max(highest + 1 - base, 1)
    is_sparse = stays_sparse(*shape, non_zeros) if options.sparse is None else options.sparse
    rows, indices, values = map(np.concatenate, zip(*blocks, strict=True))
    blocks.clear()
    if is_sparse:
        for row in rows[np.isnan(values)][:1]:
            raise InputError(f"Line {lines[row]} has a missing value, which a sparse row cannot hold.")
        matrix = csr((values, (rows.astype(np.int32), (indices - base).astype(np.int32))), shape)
        matrix.eliminate_zeros()
        columns = [sparse_column(matrix, spelt if base == 1 else None)]
    else:
        check_size(*shape)
        matrix = np.zeros(shape[::-1])
        matrix[indices - base, rows] = values
        columns = [Column(str(position), Kind.NUMBER, values) for position, values in enumerate(matrix, 1)]
    label_column = labels.column("label")
    labelled = label_column.words != ("",) or not np.isnan(label_column.values).all()
    if (
        base == 0
        and len(lines) > 2
        and np.array_equal(np.sort(values[indices == 0]), np.arange(len(lines)) + 1)
    ):
        raise InputError(
            "Index 0 counts the rows, which marks a precomputed kernel and not features. Give the rows that the "
            'kernel was worked out from, or pass the matrix to the estimators with kernel="precomputed".'
        )
    return Table(
        name,
        "libsvm",
        ReadOptions(skip_lines=options.skip_lines or 0, encoding=source.encoding, index_base=base),
        (*columns, label_column) if labelled else tuple(columns),
        np.frombuffer(lines, dtype=np.int64),
        named=is_sparse,
        notes=skipped_above(titles),
        fixed_label=len(columns) if labelled else None,
    )


def _split_label(text: str) -> tuple[str, str]:
    first, *rest = text.split(None, 1)
    label, pairs = ("", text) if ":" in first else (first, "".join(rest))
    return label, _QUERY_ID.sub("", pairs if pairs.isascii() else " ".join(pairs.split()))


def _parse_pairs(pairs: list[list[str]], lines: "array[int]") -> tuple[Ints, Ints, Floats]:
    """The row, index and value of each pair in the latest rows."""
    rows = np.repeat(np.arange(len(lines) - len(pairs), len(lines)), [len(row) // 2 for row in pairs])
    tokens = [token for row in pairs for token in row]
    indices = np.fromiter(map(int, tokens[::2]), np.int64, len(rows))
    if (huge := np.flatnonzero(indices > MOST_COLUMNS)).size:
        raise InputError(
            f"Line {lines[rows[huge[0]]]} has the feature index {indices[huge[0]]:,}, "
            f"and the limit is {MOST_COLUMNS:,} columns."
        )
    places = np.sort(rows * (MOST_COLUMNS + 1) + indices)
    if (repeated := places[1:][places[1:] == places[:-1]]).size:
        row, index = divmod(int(repeated[0]), MOST_COLUMNS + 1)
        raise InputError(f"Line {lines[row]} gives feature {index} twice.")
    values = parse_plain(tokens[1::2])
    if values is None:
        values = np.array([_value(cell, lines[row]) for cell, row in zip(tokens[1::2], rows, strict=True)])
    return rows, indices, values


def _value(cell: str, line: int) -> float:
    if is_placeholder(cell):
        return np.nan
    if "," in cell or (value := parse_number(cell)) is None:
        raise InputError(f"Line {line} has the value {quoted(cell)}, which is not a finite number.")
    return value
