"""A test file as points in the training data's features and classes."""

from dataclasses import replace
from itertools import zip_longest

import numpy as np

from svmplayground.errors import InputError
from svmplayground.notes import Note
from svmplayground.phrases import counted, listed, quoted
from svmplayground.scene.assembling import complete_rows
from svmplayground.scene.cells import Cells, Role
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.origin import Origin, Rows
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.tables.columns.table import Column, Kind, Table
from svmplayground.tables.matching.as_trained import all_as_trained, as_trained
from svmplayground.tables.matching.by_position import (
    Signature,
    fitting_places,
    is_label_like,
    training_places,
)
from svmplayground.tables.matching.columns import feature_values, matching_columns, unseen_values
from svmplayground.tables.roles.as_cells import cells_of, label_cells
from svmplayground.tables.roles.classes import Classes, respelt
from svmplayground.tables.roles.features import require_target, stray_text, with_columns_hidden
from svmplayground.tables.roles.label import guess_label
from svmplayground.tables.roles.lookup import column_named


def to_test_set(
    table: Table, training: Dataset, encoder: Encoder, missing: str
) -> tuple[Dataset, list[Note]]:
    """Return the table's rows as points, and the notes. Its own classes and texts follow the training set's."""
    inputs = [at for at in range(training.n_features) if at != training.target or training.has_classes]
    target = None if training.target is None else training.feature_names[training.target]
    wanted = Signature(
        [training.feature_names[at] for at in inputs],
        training.named_features,
        training.index_base,
        training.label_name if training.has_classes else target,
        training.weight_name,
        training.class_names if training.has_classes else (),
        tuple(map(training.levels_of, inputs)),
        tuple(map(training.reading_of, inputs)),
    )
    features, label = _labelled_places(table, wanted) or (matching_columns(table, wanted), None)
    if training.has_classes:
        label = label or _label(table, training, features)
    elif training.target is not None:
        reading = training.reading_of(training.target)
        features.insert(training.target, as_trained(table, _target(table, wanted, features), reading))
    if training.target is not None:
        require_target(table, features[training.target])
    values, levels = feature_values(features, training.levels)
    cells = [
        Cells(name, Role.FEATURE, column, own)
        for name, column, own in zip_longest(training.feature_names, values, levels)
    ]
    classes = Classes(training.class_names, np.zeros(table.n_rows, dtype=np.int64), [])
    if label:
        own, classes = label_cells(table, label, label.name, training.class_names)
        cells.append(own)
    kept, left_out = complete_rows(
        Rows.unedited(table.lines, cells), missing, target, table.row_word, table.blank
    )
    X = np.column_stack(values)[kept]
    notes = [
        *table.notes,
        *left_out,
        *classes.notes,
        *unseen_values(X, training.feature_names, levels, encoder),
    ]
    notes += [
        note for own in features if own.numeric for note in stray_text(table, own, np.isnan(own.values))
    ]
    if unseen := [*map(quoted, classes.names[len(training.class_names) :])]:
        sentence = f"The training data has no class {listed(unseen)}, so those rows count as wrong."
        notes.append(Note("unseen_classes", sentence))
    others = [
        own for own in _others(table, features) if own is not label and own.name != training.weight_name
    ]
    if table.format == "libsvm" and (unused := sum(bool(c.values.any()) for c in others)):
        sentence = f"Ignored {counted(unused, 'feature')} that the training data does not have."
        notes.append(Note("extra_features", sentence))
    if np.array_equal(X, training.X[~training.held_out], equal_nan=True):
        sentence = "These are the rows that were trained on, so their score says nothing about new rows."
        notes.append(Note("tests_on_training", sentence))
    points = Dataset.of(X, classes.y[kept], classes.names, training.feature_names, levels=levels)
    origin = Origin(Rows.unedited(table.lines, _spare(table, training)).taken(kept), ())
    return replace(points, origin=origin, target=training.target, has_classes=training.has_classes), notes


def _others(table: Table, features: list[Column]) -> list[Column]:
    taken = {own.name for own in features}
    return [own for own in table.columns if own.name not in taken and own.kind != Kind.EMPTY]


def _target(table: Table, wanted: Signature, features: list[Column]) -> Column:
    spare = _others(table, features)
    index = table.fixed_label if table.format == "libsvm" else column_named(table, wanted.label or "")
    if index is not None and table.columns[index] in spare:
        return table.columns[index]
    if (
        table.format == "libsvm"
        or (table.named and wanted.named)
        or len(spare) != 1
        or wanted.weights is not None
    ):
        raise InputError(f"{table.source}: A test file needs the target column {quoted(wanted.label or '')}.")
    return spare[0]


def _spare(table: Table, training: Dataset) -> list[Cells]:
    """The training data's other columns, where the test file has them under the same names."""
    columns = {column.name: column for column in table.columns if table.named and training.named_features}
    return [cells_of(columns[own.name], own.role) for own in training.spare if own.name in columns]


def _label(table: Table, training: Dataset, features: list[Column]) -> Column:
    if table.format == "libsvm":
        if table.fixed_label is None:
            raise InputError(f"{table.source}: The rows have no labels.")
        return table.columns[table.fixed_label]
    by_name = table.named and training.named_features
    if training.weight_name is not None:
        table = _without_weights(table, training, training.weight_name)
    spare = _others(table, features)
    name = training.label_name
    if name is not None and table.named == training.named_features:
        index = column_named(table, name)
        if index is not None and table.columns[index] in spare:
            return table.columns[index]
    known = respelt(training.class_names)
    fitting = [c for c in spare if known.intersection(map(c.text, range(min(table.n_rows, 200))))]
    guess = guess_label(table)
    if guess is not None and table.columns[guess] in fitting and (not by_name or len(spare) == 1):
        return table.columns[guess]
    if len(spare) == 1 and not by_name:
        return spare[0]
    raise InputError(
        f"{table.source}: A test file needs the label column{f' {quoted(name)}' if name else ''}."
    )


def _without_weights(table: Table, training: Dataset, weight_name: str) -> Table:
    """Hides whatever may be the weights, so that they never pass for the label."""
    if table.named and training.named_features:
        index = column_named(table, weight_name)
        is_label = index == column_named(table, training.label_name or "")
        return table if index is None or is_label else with_columns_hidden(table, {index})
    others = {i for i, column in enumerate(table.columns) if not is_label_like(column, training.class_names)}
    return with_columns_hidden(table, others)


def _labelled_places(table: Table, wanted: Signature) -> tuple[list[Column], Column] | None:
    """Return the features and the label, where that settles whether a nameless file has weights as well."""
    places = (
        training_places(wanted) if wanted.classes and not table.named and table.format != "libsvm" else None
    )
    for way in fitting_places(table, places, wanted.classes) if places else ():
        if way.label is not None:
            return all_as_trained(
                table, [table.columns[index] for index in way.features], wanted
            ), table.columns[way.label]
    return None
