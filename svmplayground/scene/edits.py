"""Edits to a dataset. Each returns a new one, or the same one where nothing changes."""

from dataclasses import replace
from itertools import chain, count
from string import ascii_uppercase

import numpy as np
from numpy.typing import ArrayLike

from svmplayground.arrays import Bools, Floats
from svmplayground.errors import InputError
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.origin import MOVED, RELABELLED, Rows
from svmplayground.svm.base.labels import MAX_CLASSES, as_number

# Shared by all datasets, so that the id of a deleted point never comes back as another's.
_next_free_id = 0


def add_points(data: Dataset, X: Floats, slot: int) -> Dataset:
    global _next_free_id
    data = with_class(data, slot)
    first = max(_next_free_id, int(data.ids[-1]) + 1 if len(data) else 0)
    _next_free_id = first + len(X)
    return replace(
        data,
        X=np.concatenate([data.X, X]),
        y=np.concatenate([data.y, np.full(len(X), slot)]),
        ids=np.concatenate([data.ids, np.arange(first, first + len(X))]),
        held_out=np.concatenate([data.held_out, np.zeros(len(X), dtype=bool)]),
        weights=None if data.weights is None else np.concatenate([data.weights, np.ones(len(X))]),
        origin=data.origin and data.origin.with_added(len(X)),
    )


def move_points(data: Dataset, ids: ArrayLike, columns: tuple[int, ...], values: ArrayLike) -> Dataset:
    """Set these columns of these points."""
    rows = data.rows_of(ids)
    present = rows >= 0
    X = data.X.copy()
    X[rows[present, None], columns] = np.reshape(values, (len(rows), len(columns)))[present]
    rows = rows[present]
    moved = rows[((X[rows] != data.X[rows]) & ~(np.isnan(X[rows]) & np.isnan(data.X[rows]))).any(axis=1)]
    if not moved.size:
        return data
    return replace(data, X=X, origin=data.origin and data.origin.with_edit(moved, MOVED))


def delete_points(data: Dataset, ids: ArrayLike) -> Dataset:
    kept = ~np.isin(data.ids, ids)
    if kept.all():
        return data
    return replace(
        data,
        X=data.X.compress(kept, axis=0),
        y=data.y[kept],
        ids=data.ids[kept],
        held_out=data.held_out[kept],
        weights=None if data.weights is None else data.weights[kept],
        origin=data.origin and data.origin.with_only(kept),
    )


def relabel_points(data: Dataset, ids: ArrayLike, slot: int) -> Dataset:
    y = np.where(np.isin(data.ids, ids), slot, data.y)
    if np.array_equal(y, data.y):
        return data
    origin = data.origin and data.origin.with_edit(y != data.y, RELABELLED)
    return replace(with_class(data, slot), y=y, origin=origin)


def with_class(data: Dataset, slot: int) -> Dataset:
    """Create classes until this one exists. New names carry on the style of the old ones."""
    if slot >= MAX_CLASSES:
        raise InputError(f"There can be {MAX_CLASSES} classes at most.")
    data = _with_class_column(data) if slot else data
    names = list(data.class_names)
    while len(names) <= slot:
        numbers = [number for name in names if (number := as_number(name)) is not None]
        numbered = (str(number) for number in count(int(max(numbers, default=0)) + 1))
        fresh = (
            numbered
            if names and len(numbers) == len(names)
            else chain(ascii_uppercase[len(names) :], numbered)
        )
        names.append(next(name for name in fresh if name not in names))
    return data if len(names) == len(data.class_names) else replace(data, class_names=tuple(names))


def _with_class_column(data: Dataset) -> Dataset:
    """Data without classes gains the column once a class is told from another."""
    if data.has_classes:
        return data
    name = "label"
    while any(own.name == name for own in data.table):
        name += "_"
    origin = data.origin and replace(data.origin, order=(*data.origin.order, name))
    return replace(data, has_classes=True, label_name=name, origin=origin)


def rename_class(data: Dataset, slot: int, name: str) -> Dataset:
    if name == data.class_names[slot]:
        return data
    if not name.strip():
        raise InputError("A class needs a name.")
    if name in data.class_names:
        raise InputError(f"There is a class called “{name}” already.")
    data = _with_class_column(data)
    names = (*data.class_names[:slot], name, *data.class_names[slot + 1 :])
    origin = data.origin and data.origin.with_class_renamed(data.class_names[slot], name)
    return replace(data, class_names=names, origin=origin)


def hold_out(data: Dataset, test_rows: Bools) -> Dataset:
    return data if np.array_equal(test_rows, data.held_out) else replace(data, held_out=test_rows)


def with_test_points(data: Dataset, test: Dataset) -> Dataset:
    """Append a test set as held-out points. Its class names and levels start with this dataset's."""
    grown = add_points(data, test.X, 0)
    rows = test.origin.points if test.origin else Rows.unedited(np.arange(1, len(test) + 1))
    rows = replace(rows, numbers=-rows.numbers)
    return replace(
        grown,
        y=np.concatenate([data.y, test.y]),
        held_out=np.concatenate([data.held_out, np.ones(len(test), dtype=bool)]),
        class_names=test.class_names,
        levels=test.levels,
        origin=data.origin and replace(data.origin, points=data.origin.points.joined(rows)),
    )
