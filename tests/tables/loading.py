"""Takes a table to points, with the notes worded as the commands word them."""

from typing import NamedTuple

import numpy as np

from svmplayground.cli.terminal import as_flag
from svmplayground.errors import InputError
from svmplayground.pipeline.preparing import roles_for, scene_of_table
from svmplayground.pipeline.recipe import Recipe
from svmplayground.scene.dataset import Dataset
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.tables.matching.by_position import Signature
from svmplayground.tables.matching.columns import feature_values, matching_columns
from svmplayground.tables.matching.test_rows import to_test_set
from svmplayground.ui.files.drafts import is_clean


class Loaded(NamedTuple):
    dataset: Dataset
    dropped_rows: int
    notes: tuple[str, ...]
    clean: bool


def to_dataset(
    table, label=None, features=None, weights=None, text="drop", missing="drop", roles=None, **more
):
    """Text and gaps are dropped unless asked for, so that a cell which is misread shows in the counts."""
    recipe = Recipe({"text": text, "missing": missing, **more}, label, features, weights, roles or {})
    try:
        chosen = roles_for(table, recipe)
        scene = scene_of_table(table, recipe, chosen)
    except InputError as error:
        raise InputError(error.worded(as_flag)) from None
    notes = tuple(note.worded(as_flag) for note in scene.notes)
    return Loaded(scene.data, len(scene.data.origin.aside or ()), notes, is_clean(table, chosen, scene))


def match_features(table, names, named, index_base, label=None, weights=None, classes=("a", "b")):
    columns = matching_columns(table, Signature(names, named, index_base, label, weights, classes, ()))
    return np.column_stack(feature_values(columns, ())[0])


def as_test_rows(table, training):
    data, notes = to_test_set(table, training, Encoder.none(training.n_features), "drop")
    return Loaded(data, table.n_rows - len(data), tuple(note.worded(as_flag) for note in notes), False)


def said(notes):
    return [note.worded(as_flag) for note in notes]
