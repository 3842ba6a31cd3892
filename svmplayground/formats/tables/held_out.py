"""A test file as points in the training data's features and classes."""

from dataclasses import replace

import numpy as np

from svmplayground.errors import InputError
from svmplayground.formats.tables.cells import cells_of
from svmplayground.formats.tables.classes import respelt
from svmplayground.formats.tables.label_guess import guess_label
from svmplayground.formats.tables.loading import Loaded, clear_label
from svmplayground.formats.tables.lookup import column_named
from svmplayground.formats.tables.matching import (
    feature_values,
    matching_columns,
    positions_of,
    training_places,
    unseen_values,
)
from svmplayground.formats.tables.phrases import counted, listed, quoted
from svmplayground.formats.tables.rows import labelled_rows
from svmplayground.formats.tables.table import Column, Kind, Table
from svmplayground.formats.tables.targets import require_target
from svmplayground.formats.tables.weighted_layout import fitting_places, is_label_like
from svmplayground.formats.tables.weights import with_columns_hidden
from svmplayground.scene.cells import Cells
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.origin import Origin, Rows
from svmplayground.svm.encoding.encoder import Encoder


def to_test_set(table: Table, training: Dataset, encoder: Encoder | None = None) -> Loaded:
    """Classes and texts of its own follow the training set's. The encoder says whether gaps are filled."""
    encoder = encoder or Encoder.fitted("none", training.training_points, training.levels, training.has_gaps)
    label, target = None, None
    if not training.has_classes:
        features = _beside_no_classes(table, training)
    elif places := _labelled_places(table, training):
        features, label = [table.columns[index] for index in places[0]], table.columns[places[1]]
    else:
        features = matching_columns(
            table,
            training.feature_names,
            training.named_features,
            training.index_base,
            training.label_name,
            training.weight_name,
            training.class_names,
            training.levels,
        )
        label = _label(table, training, features)
    numbers = [column for at, column in enumerate(features) if training.levels_of(at) is None]
    if training.target is not None:
        require_target(table, target := numbers.pop(numbers.index(features[training.target])))
    rows = labelled_rows(table, numbers, label, encoder.fills_gaps, known=training.class_names, target=target)
    values, levels = feature_values(features, training.levels)
    X, classes = rows.matrix(values), rows.classes
    notes = [*table.notes, *rows.notes, *unseen_values(X, training.feature_names, levels, encoder)]
    if unseen := classes.names[len(training.class_names) :]:
        notes.append(
            f"The training data has no class {listed([*map(quoted, unseen)])}, so those rows count as wrong."
        )
    others = [c for c in table.columns if c not in (*features, label) and c.name != training.weight_name]
    if table.format == "libsvm" and (unused := sum(bool(c.values.any()) for c in others)):
        notes.append(f"Ignored {counted(unused, 'feature')} that the training data does not have.")
    dataset = replace(
        training,
        X=X,
        y=classes.y[rows.kept],
        ids=np.arange(len(X)),
        held_out=np.zeros(len(X), dtype=bool),
        class_names=classes.names,
        weights=None,
        weight_name=None,
        levels=levels,
        origin=Origin(Rows.unedited(table.lines, _spare(table, training)).taken(rows.kept), ()),
    )
    return Loaded(dataset, int(rows.dropped.sum()), tuple(notes), training.n_features == 2 and not notes)


def _beside_no_classes(table: Table, training: Dataset) -> list[Column]:
    """The features, with the target in its place among them."""
    inputs = [at for at in range(training.n_features) if at != training.target]
    name = None if training.target is None else training.feature_names[training.target]
    columns = matching_columns(
        table,
        [training.feature_names[at] for at in inputs],
        training.named_features,
        training.index_base,
        name,
        training.weight_name,
        (),
        tuple(map(training.levels_of, inputs)),
        classifies=False,
    )
    if training.target is None or name is None:
        return columns
    spare = [own for own in table.columns if own not in columns and own.kind != Kind.EMPTY]
    index = table.fixed_label if table.format == "libsvm" else column_named(table, name)
    by_name = table.format == "libsvm" or (table.named and training.named_features)
    if index is not None and table.columns[index] in spare:
        spare = [table.columns[index]]
    elif by_name or len(spare) != 1 or training.weight_name is not None:
        raise InputError(f"{table.source}: A test file needs the target column {quoted(name)}.")
    return [*columns[: training.target], spare[0], *columns[training.target :]]


def _spare(table: Table, training: Dataset) -> list[Cells]:
    """The training data's other columns, where the test file has them under the same names."""
    columns = {column.name: column for column in table.columns if table.named and training.named_features}
    return [cells_of(columns[own.name], own.role) for own in training.spare if own.name in columns]


def _label(table: Table, training: Dataset, features: list[Column]) -> Column:
    if table.format == "libsvm":
        return table.columns[clear_label(table)]
    by_name = table.named and training.named_features
    if training.weight_name is not None:
        table = _without_weights(table, training, training.weight_name)
    spare = [column for column in table.columns if column not in features and column.kind != Kind.EMPTY]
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


def _labelled_places(table: Table, training: Dataset) -> tuple[tuple[int, ...], int] | None:
    """A test file has a label, which can settle whether a nameless one has weights as well."""
    if training.weight_name is None or training.named_features or table.named or table.format == "libsvm":
        return None
    places = training_places(positions_of(training.feature_names), training.label_name, training.weight_name)
    ways = fitting_places(table, places, training.class_names) if places else []
    return next(((way.features, way.label) for way in ways if way.label is not None), None)
