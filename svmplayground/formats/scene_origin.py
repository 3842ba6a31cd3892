"""The `table` field of a scene file: what ties its points to the file that they came from."""

from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, Struct

from svmplayground.errors import InputError
from svmplayground.formats.number_lists import NumberList, indices, numbers
from svmplayground.formats.schema import Count, Finite, checked, require_distinct
from svmplayground.formats.shared_fields import SavedReading, read_reading
from svmplayground.notes import Note
from svmplayground.scene.cells import Cells, Role
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.origin import HELD_OUT, MOVED, RELABELLED, Origin, Rows
from svmplayground.svm.base.labels import TRUTHS
from svmplayground.svm.encoding.sparse_levels import SPARSE_KINDS, SparseLevels

_RowNumber = Annotated[int, Meta(ge=-(2**53), le=2**53)]
_SpareRole = Literal["carried", "ignored"]
_EDITS = {"moved": MOVED, "relabelled": RELABELLED, "held_out": HELD_OUT}


class _SavedColumn(Struct):
    name: str
    role: Literal["label", "feature", "weight", "carried", "ignored"]
    values: NumberList
    levels: tuple[str, ...] | None = None
    is_id: bool = False
    reading: SavedReading | None = None
    holds: Literal["words", "sparse"] | None = None


class _SavedRows(Struct):
    rows: NumberList
    columns: list[_SavedColumn]
    moved: NumberList = []
    relabelled: NumberList = []
    held_out: NumberList = []


class SavedOrigin(_SavedRows, kw_only=True):
    order: tuple[str, ...]
    aside: _SavedRows | None
    is_file: bool
    drops_gaps: bool | None = None
    label_was: Literal["feature", "carried", "ignored"]
    notes: tuple[str, ...]
    deleted: Count
    renamed: bool
    truths: dict[str, tuple[str, str]] = {}
    apart: tuple[Literal["groups", "time"], str] | None = None


def origin_fields(origin: Origin) -> dict[str, Any]:
    plain = ("order", "is_file", "label_was", "deleted", "renamed", "truths", "apart")
    return {
        **{name: getattr(origin, name) for name in plain},
        "notes": tuple(note.sentence for note in origin.notes),
        **_row_fields(origin.points),
        "aside": None if origin.aside is None else _row_fields(origin.aside),
    }


def _row_fields(rows: Rows) -> dict[str, Any]:
    edits = {name: at for name, bit in _EDITS.items() if (at := np.flatnonzero(rows.edits & bit)).size}
    return {"rows": rows.numbers, **edits, "columns": [*map(_column_fields, rows.columns)]}


def _column_fields(column: Cells) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "name": column.name,
        "role": column.role,
        "is_id": column.is_id,
        "values": column.values,
    }
    fields["reading"] = column.reading.unusual()
    if column.levels is None:
        return fields
    column = column.as_text()  # the texts of deleted rows go with them
    fields |= {"holds": column.kind} if isinstance(column.levels, SparseLevels) else {}
    return fields | {"values": column.values.astype(np.int64), "levels": column.levels}


def read_origin(saved: SavedOrigin, data: Dataset) -> Origin:
    points = _rows(saved, "table", len(data))
    for at, column in enumerate(points.columns):
        checked(column.role.value, _SpareRole, f"table.columns[{at}].role")
    names = [column.name for column in (*data.table, *points.columns)]
    if sorted(names) != sorted(saved.order):
        raise InputError("table.order must name each of the scene's columns once.")
    aside = saved.aside and _rows(saved.aside, "table.aside", len(saved.aside.rows))
    if aside and sorted(column.name for column in aside.columns) != sorted(names):
        raise InputError("table.aside.columns must have each of the scene's columns once.")
    if saved.apart and saved.apart[1] not in names:
        raise InputError("table.apart must name one of the scene's columns.")
    for name, words in saved.truths.items():
        if [TRUTHS.get(word.lower()) for word in words] != [0, 1]:
            raise InputError(f"table.truths must spell false and true for “{name}”.")
    return Origin(
        points,
        saved.order,
        aside or None,
        saved.is_file,
        Role(saved.label_was),
        saved_notes(saved.notes),
        saved.deleted,
        saved.renamed,
        saved.truths,
        saved.apart,
    )


def saved_notes(sentences: tuple[str, ...]) -> tuple[Note, ...]:
    return tuple(Note("saved", sentence) for sentence in sentences)


def _rows(saved: _SavedRows, place: str, count: int) -> Rows:
    columns = [_column(own, f"{place}.columns[{at}]", count) for at, own in enumerate(saved.columns)]
    rows = Rows.unedited(numbers(saved.rows, f"{place}.rows", count, _RowNumber).astype(np.int64), columns)
    for name, bit in _EDITS.items():
        rows.edits[indices(getattr(saved, name), f"{place}.{name}", count)] |= bit
    return rows


def _column(saved: _SavedColumn, place: str, count: int) -> Cells:
    if saved.levels is None:
        values = numbers(saved.values, f"{place}.values", count, Finite | None)
    else:
        require_distinct(saved.levels, f"{place}.levels")
        values = indices(saved.values, f"{place}.values", len(saved.levels), count).astype(np.float64)
    levels = (
        SPARSE_KINDS[saved.holds](saved.levels) if saved.holds and saved.levels is not None else saved.levels
    )
    return Cells(
        saved.name, Role(saved.role), values, levels, saved.is_id, read_reading(saved.reading, 2)
    )  # new files all have one
