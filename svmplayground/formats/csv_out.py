"""Points and predictions as CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.formats.tables.words import GUARD, guard_classes, guard_header, is_formula
from svmplayground.scene.dataset import Dataset
from svmplayground.svm.outcome import Pause, pausing

Row = Sequence[str | float | None]

_NEEDS_QUOTES = re.compile(r"""[,;|"'\t\r\n]|\A\Z""")  # any reader's separator, not only ours


def csv_text(rows: Iterable[Row], texts: Iterable[str]) -> str:
    """Numbers keep every digit, and None is an empty cell. `texts` are all the texts in the rows."""
    text, risky = io.StringIO(), set(filter(_NEEDS_QUOTES.search, texts))
    plain = csv.writer(text, lineterminator="\n")
    quoting = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        (quoting if risky and not risky.isdisjoint(row) else plain).writerow(row)
    return text.getvalue()


def points_csv(dataset: Dataset, pause: Pause = lambda: None) -> bytes:
    """A header, then each point's features, weight if any, and class. The table reader gives the same points back."""
    names, numbers = list(dataset.feature_names), dataset.X
    label = _unused(dataset.label_name or "label", names)
    if dataset.weights is not None:
        names.append(_unused(dataset.weight_name or "weight", [*names, label]))
        numbers = np.column_stack([numbers, dataset.weights])
    header = [guard_header(name) for name in (*names, label)]
    used = sorted(set(dataset.y.tolist()))
    classes = dict(zip(used, guard_classes([dataset.class_names[k] for k in used]), strict=True))
    rows = ([*point.tolist(), classes[k]] for point, k in zip(numbers, dataset.y.tolist(), strict=True))
    return csv_text(chain([header], pausing(rows, pause)), [*header, *classes.values()]).encode(
        "utf-8", "backslashreplace"
    )


def _unused(name: str, taken: Sequence[str]) -> str:
    while name in taken:
        name += "_"
    return name


def prediction_csv(names: Sequence[str | None], decision: Floats | None) -> str:
    """One line per row: the class, then each machine's f. A row whose name is None has empty cells."""
    cells = {name: GUARD + name if is_formula(name) else name for name in set(names) if name is not None}

    def row(at: int, name: str | None) -> Row:
        values = [] if decision is None else decision[at].ravel().tolist()
        return [None] * (1 + len(values)) if name is None else [cells[name], *values]

    return csv_text((row(at, name) for at, name in enumerate(names)), cells.values())
