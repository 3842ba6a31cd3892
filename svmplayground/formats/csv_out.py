"""Points and predictions as CSV that is safe to open in a spreadsheet."""

import re
from collections.abc import Sequence

from svmplayground.arrays import Floats
from svmplayground.formats.tables.words import GUARD, guard_classes, guard_header, is_formula
from svmplayground.scene.dataset import Dataset


def points_csv(dataset: Dataset) -> bytes:
    """A header, then each point's features and class. The table reader gives the same points back."""
    label = dataset.label_name or "label"
    while label in dataset.feature_names:
        label += "_"
    names = [*dataset.feature_names, label]
    lines = [",".join(_cell(guard_header(name)) for name in names)]
    used = sorted(set(dataset.y.tolist()))
    classes = dict(zip(used, map(_cell, guard_classes([dataset.class_names[k] for k in used])), strict=True))
    for point, k in zip(dataset.X, dataset.y.tolist(), strict=True):
        lines.append(",".join([*map(repr, point.tolist()), classes[k]]))
    return "\n".join([*lines, ""]).encode("utf-8", "backslashreplace")


def prediction_csv(names: Sequence[str | None], decision: Floats | None) -> str:
    """One line per row: the class, then each machine's f. A row whose name is None stays empty."""
    cells = {
        name: _cell(GUARD + name if is_formula(name) else name) for name in set(names) if name is not None
    }
    lines = []
    for row, name in enumerate(names):
        values = [] if decision is None else decision[row].ravel().tolist()
        if name is None:
            # A blank line would be skipped by most readers, which would shift every later row.
            lines.append("," * len(values) or '""')
        else:
            lines.append(",".join([cells[name], *map(repr, values)]))
    return "\n".join([*lines, ""])


def _cell(text: str) -> str:
    """Quoted wherever any reader might take a character for a separator."""
    if not text or re.search(r"""[,;|"'\t\r\n]""", text):
        return '"' + text.replace('"', '""') + '"'
    return text
