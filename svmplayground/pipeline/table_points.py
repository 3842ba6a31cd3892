"""A table's rows as points, given the role of each column."""

from dataclasses import replace

import numpy as np

from svmplayground.arrays import Ints
from svmplayground.errors import InputError
from svmplayground.notes import Note
from svmplayground.phrases import listed, quoted
from svmplayground.scene.assembling import assembled
from svmplayground.scene.cells import Role
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.origin import Origin, Rows
from svmplayground.tables.columns.table import Column, Kind, Table
from svmplayground.tables.roles.as_cells import cells_of, label_cells, truth_words
from svmplayground.tables.roles.classes import AS_NUMBER
from svmplayground.tables.roles.features import notes_on_features, require_date_order, require_target
from svmplayground.tables.roles.guess import Roles
from svmplayground.tables.roles.label import is_measurement

_FEWEST_TO_DOUBT = 20  # rows


def dataset_of(table: Table, roles: Roles, missing: str) -> tuple[Dataset, list[Note]]:
    """Return the points, and every note on how they were read and what was left out."""
    notes, label, task = [*table.notes, *roles.notes], roles.label, roles.task
    if not roles.features:
        sentences = [
            f"{table.source}: There is no column to use as a feature.",
            *(note.sentence for note in roles.notes),
        ]
        raise InputError(" ".join(sentences), *(note.remedy for note in roles.notes if note.remedy))
    for at in roles.features:
        require_date_order(table, table.columns[at])
    columns = {
        at: cells_of(
            column, Role.FEATURE if role is Role.LABEL else role, at in roles.words
        )  # a target is held among the features
        for at, (column, role) in enumerate(zip(table.columns, roles.of_columns, strict=True))
        if (role is not Role.IGNORED or column.named or column.kind != Kind.EMPTY)
        and not (at == label and task.has_classes)
    }
    like = Dataset.classless(
        np.empty((0, 1)), ["x"], named_features=table.named, index_base=table.options.index_base
    )
    target = None
    if label is not None and task.has_classes:
        columns[label], classes = label_cells(table, table.columns[label], table.columns[label].name)
        notes += [
            *classes.notes,
            *_doubts_about_classes(table, table.columns[label], classes.y, classes.names),
        ]
    elif label is not None and task.has_target:
        require_target(table, table.columns[label])
        target = table.columns[label].name
        notes += notes_on_features(table, [label])
    rows = Rows.unedited(table.lines, [columns[at] for at in sorted(columns)])
    truths = {own.name: truth_words(own) for own in table.columns if own.numeric and own.worded}
    origin = Origin(
        rows,
        tuple(own.name for own in rows.columns),
        notes=table.notes,
        truths=truths,
        apart=roles.apart and (roles.apart[0], table.columns[roles.apart[1]].name),
    )
    features = [table.columns[at].name for at in roles.features]
    try:
        rows = rows.taken(~table.blank) if table.blank.any() else rows
        data, left_out = assembled(rows, origin, like, missing, target, features, table.row_word)
    except InputError as error:
        raise error.at(table.source) from None
    return replace(data, label_name=None) if table.format == "libsvm" else data, notes + left_out


def _doubts_about_classes(table: Table, label: Column, y: Ints, names: tuple[str, ...]) -> list[Note]:
    """A class of one row among many is often a typing slip, or a header that passed for data."""
    counts = np.bincount(y[y >= 0])
    if counts.sum() < _FEWEST_TO_DOUBT:
        return []
    if is_measurement(label) or (label.numeric and len(names) > _FEWEST_TO_DOUBT):
        return [Note("numbers_as_classes", "Each number in the label is a class of its own.", AS_NUMBER)]
    places = [
        f"{quoted(names[k])} ({table.place(int((y == k).argmax()))})" for k in np.flatnonzero(counts == 1)
    ]
    sentence = f"A class with only one row may be a slip or a header: {listed(places)}."
    return [Note("lone_class", sentence)] if places else []
