"""Points and predictions as CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import cast

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.scene.cells import Cells, Role
from svmplayground.scene.dataset import Dataset
from svmplayground.svm.base.outcome import Pause, pausing
from svmplayground.tables.cells.guards import guard_classes, guard_header, guarded
from svmplayground.tables.cells.words import GUARD, LARGEST_EXACT, is_missing

Row = Sequence[str | float | None]

_NEEDS_QUOTES = re.compile(r"""[,;|"'\t\r\n]|\A\Z""")  # any reader's separator, not only ours
_CELLS_AT_ONCE = 20_000


def csv_text(rows: Iterable[Row], texts: Iterable[str]) -> str:
    """Numbers keep every digit, and None is an empty cell. `texts` are all the texts in the rows."""
    text, risky = io.StringIO(), set(filter(_NEEDS_QUOTES.search, texts))
    plain = csv.writer(text, lineterminator="\n")
    quoting = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        (quoting if risky and not risky.isdisjoint(row) else plain).writerow(row)
    return text.getvalue()


def points_csv(dataset: Dataset, pause: Pause = lambda: None, identity: bool = True) -> bytes:
    """A header, then each point's row in the file, carried columns, features, and weight and class if any.

    The table reader gives the same points back. Without `identity` the first two are left out.
    """
    columns = [*dataset.carried * identity, *dataset.features]
    label = _unused(dataset.label_column, [own.name for own in columns])
    if dataset.weights is not None:
        name = _unused(dataset.weight_name or "weight", [*(own.name for own in columns), label])
        columns.append(Cells(name, Role.WEIGHT, dataset.weights))
    if identity and dataset.is_from_file:
        name = _unused("row", [*(own.name for own in columns), label])
        numbers = np.where(dataset.file_rows > 0, dataset.file_rows, np.nan)
        columns.insert(0, Cells(name, Role.CARRIED, numbers))
    header = [guard_header(name) for name in [own.name for own in columns] + [label] * dataset.has_classes]
    used = sorted(set(dataset.y.tolist()))
    classes = dict(zip(used, guard_classes([dataset.class_names[k] for k in used]), strict=True))
    texts = [
        own.levels
        and [GUARD + level if level and is_missing(level) else guarded(level) for level in own.levels]
        for own in columns
    ]

    def rows() -> Iterator[Row]:
        step = max(1, _CELLS_AT_ONCE // len(columns))
        for first in range(0, len(dataset), step):
            block = slice(first, first + step)
            cells = [_written(own, block, words) for own, words in zip(columns, texts, strict=True)]
            if dataset.has_classes:
                cells.append([*map(classes.__getitem__, dataset.y[block].tolist())])
            yield from zip(*cells, strict=True)

    every_text = chain(header, classes.values(), *filter(None, texts))
    return csv_text(chain([header], pausing(rows(), pause)), every_text).encode("utf-8", "backslashreplace")


def _written(column: Cells, block: slice, texts: Sequence[str] | None) -> Row:
    values = column.values[block].tolist()
    if texts:
        return [texts[int(code)] or None for code in values]
    if column.reading.is_moment:
        return [column.reading.moment_text(value) if value == value else None for value in values]
    if column.role is Role.CARRIED:  # an id has no decimal point
        values = [
            int(value) if value.is_integer() and abs(value) < LARGEST_EXACT else value for value in values
        ]
    return [None if value != value else value for value in values] if column.gaps else values


def _unused(name: str, taken: Sequence[str]) -> str:
    while name in taken:
        name += "_"
    return name


def prediction_csv(
    names: Row,
    decision: Floats | None,
    kept: Sequence[Sequence[str]] = (),
    last: Sequence[Sequence[str]] = (),
) -> str:
    """Return a line for each row: its kept cells, the answer, each machine's f, and `last`. None has empty cells."""
    cells = {name: guarded(name) for name in set(names) if isinstance(name, str)}
    numbers = [] if decision is None else decision.reshape(len(names), -1).T.tolist()
    texts = [*chain(cells.values(), *kept, *last)]
    if names and None not in names and not _NEEDS_QUOTES.search("".join(texts) or "-"):
        answers = map(cells.__getitem__, cast("list[str]", names)) if cells else map(repr, names)
        columns = *kept, answers, *(map(repr, own) for own in numbers), *last
        return "\n".join(map(",".join, zip(*columns, strict=True))) + "\n"

    def row(at: int, name: str | float | None) -> Row:
        said = cells[name] if isinstance(name, str) else name
        answer = [None] * (1 + len(numbers)) if said is None else [said, *(own[at] for own in numbers)]
        return [*(column[at] or None for column in kept), *answer, *(column[at] or None for column in last)]

    return csv_text((row(at, name) for at, name in enumerate(names)), texts)
