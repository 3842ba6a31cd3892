"""What the list says about a column, of a table being imported or of the open scene."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Ints
from svmplayground.phrases import counted
from svmplayground.scene.cells import Role
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.roles import role_shown, roles_shown
from svmplayground.scene.scene import Scene
from svmplayground.svm.encoding.preparation import GAP
from svmplayground.svm.encoding.sparse_levels import SparseLevels
from svmplayground.svm.insight.portraits import Portrait, portrait, sampled_rows
from svmplayground.svm.models.tasks import CLASSIFY, Task
from svmplayground.tables.cells.words import is_missing
from svmplayground.tables.columns.prose import is_prose
from svmplayground.tables.columns.table import Kind, Table
from svmplayground.ui.text import one_line

_MOST_CLASSES_LISTED = 12
_KINDS = {
    "number": "numbers",
    "date": "dates",
    "time": "times",
    "id": "row ids",
    "empty": "empty",
    "words": "words",
    "sparse": "sparse rows",
}


class Description(NamedTuple):
    words: str
    portrait: Portrait


class Columns(NamedTuple):
    titles: Sequence[str]
    roles: Sequence[Role]
    describe: Callable[[int], Description]  # asked only of those in sight
    has_classes: bool = True
    task: Task = CLASSIFY


def column_title(name: str, named: bool) -> str:
    return one_line(name, 100) if named else f"column {name}"


def contents(scene: Scene) -> str:
    """The rows, with their classes or the range of their target."""
    data = scene.data
    rows = counted(len(data), "row")
    if scene.target is not None:
        name, values = data.feature_names[scene.target], data.X[:, scene.target]
        return f"{rows}, with {column_title(name, data.named_features)} from {values.min():.6g} to {values.max():.6g}"
    if not data.has_classes:
        return rows
    pairs = zip(data.class_names, data.class_counts().tolist(), strict=True)
    counts = [f"{one_line(name, 30)} ({count:,})" for name, count in pairs]
    listed = ", ".join(counts[:_MOST_CLASSES_LISTED] + ["…"] * (len(counts) > _MOST_CLASSES_LISTED))
    return f"{rows} in {counted(len(counts), 'class', 'classes')}: {listed}"


def of_scene(scene: Scene) -> Columns:
    data = scene.data
    rows = sampled_rows(len(data))

    @cache
    def describe(at: int) -> Description:
        own = data.table[at]
        sample, levels = own.taken(rows), own.levels or ()
        if isinstance(levels, SparseLevels):
            drawn = _of_lengths(map(sample.text, range(len(rows))), data.y[rows])
        else:
            drawn = portrait(np.where(sample.is_gap, np.nan, sample.values), data.y[rows], bool(levels))
        return Description(_words(own.kind, len(levels) - (GAP in levels), own.gaps), drawn)

    titles = [column_title(own.name, data.named_features or not own.name.isdecimal()) for own in data.table]
    return Columns(titles, roles_shown(scene), describe, data.has_classes, scene.params.task)


def of_table(table: Table, roles: Sequence[Role], data: Dataset | None, task: Task) -> Columns:
    """`data` is what the table would become, if that is known. Its classes colour the pictures."""
    points = sampled_rows(len(data) if data else table.n_rows)
    rows = np.searchsorted(table.lines, data.file_rows[points]) if data else points
    y = data.y[points] if data else np.zeros(len(rows), dtype=np.int64)

    @cache
    def describe(at: int) -> Description:
        own = table.columns[at]
        values = own.values[rows]
        if own.kind == Kind.SPARSE or is_prose(own):
            kind = "sparse" if own.kind == Kind.SPARSE else "words"
            return Description(_words(kind, 0, own.missing), _of_lengths(map(own.text, rows.tolist()), y))
        if not own.numeric:
            texts, codes = np.unique([own.text(row)[:100] for row in rows.tolist()], return_inverse=True)
            values = np.where(np.array([*map(is_missing, texts.tolist())])[codes], np.nan, codes)
        words = _words(
            own.reading.kind if own.kind == Kind.DATE else own.kind,
            0 if own.numeric else len(own.frequencies),
            own.missing,
        )
        return Description(words, portrait(values, y, not own.numeric))

    titles = [column_title(own.name, own.named) for own in table.columns]
    apart = data.origin.apart if data and data.origin else None
    roles = [role_shown(own.name, role, apart) for own, role in zip(table.columns, roles, strict=True)]
    return Columns(titles, roles, describe, bool(data and data.has_classes), task)


def _of_lengths(texts: Iterable[str], y: Ints) -> Portrait:
    """Hardly two are the same, so it shows how many words or pairs they have."""
    return portrait(np.array([len(text.split()) for text in texts], float), y, False)


def _words(kind: str, texts: int, gaps: int) -> str:
    what = counted(texts, "text") if kind == "text" else _KINDS[kind]
    return f"{what}, {counted(gaps, 'gap')}" if gaps and kind not in ("empty", "sparse") else what
