"""A Python caller's data frame, or rows with text and gaps, as one table with its label and its weights."""

from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from svmplayground.api.arrays import checked_weights, one_a_row
from svmplayground.api.sources import Y_IS_IDLE, Prepared
from svmplayground.arrays import Ints
from svmplayground.errors import InputError
from svmplayground.notes import Note, Remedy
from svmplayground.phrases import listed
from svmplayground.pipeline.preparing import prepare
from svmplayground.pipeline.recipe import Recipe
from svmplayground.scene.cells import Role
from svmplayground.svm.base.labels import class_name
from svmplayground.svm.training.subproblems import UNNAMED_WEIGHTS
from svmplayground.tables.cells.reading import column_names, columns_of
from svmplayground.tables.cells.words import GUARD
from svmplayground.tables.columns.kinds import with_gaps
from svmplayground.tables.columns.stored import stored_table
from svmplayground.tables.columns.table import Kind, ReadOptions, Table
from svmplayground.tables.readers.frames import read_frame


def of_table(X: Any, y: Any, sample_weight: Any, recipe: Recipe) -> Prepared:
    y = _named_if_a_column(X, y)
    table, recipe = table_and_recipe(X, y, sample_weight, recipe)
    study = prepare(table, recipe)
    problem = study.shown.problem
    rows, labels = study.shown.data.file_rows[problem.rows] - 1, np.array(problem.classes)
    if problem.params.task.has_classes:
        at = next(at for at, own in enumerate(table.columns) if own.name == problem.label_name)
        given = columns_of(X)[at] if y is None or isinstance(y, str) else one_a_row(y, table.n_rows, "y")
        labels = _labels(given[rows], problem.y, problem.classes)
    if y is not None and not isinstance(y, str):
        if not problem.params.task.has_truth:
            study = replace(study, on_data=(*study.on_data, Y_IS_IDLE))
        elif not _name_of(y):
            study = replace(
                study, problem=replace(problem, about_columns={**problem.about_columns, "label_name": None})
            )
    return Prepared(study, labels, None if len(rows) == table.n_rows else rows)


def table_and_recipe(X: Any, y: Any, sample_weight: Any, recipe: Recipe) -> tuple[Table, Recipe]:
    """`y`, `sample_weight` and the recipe's groups or time each name a column, or are a value a row and become one."""
    y, table = (
        _named_if_a_column(X, y),
        read_frame(X, ReadOptions(gaps=recipe.gaps, date_order=recipe.date_order)),
    )
    is_frame = hasattr(X, "columns")
    if y is None and not is_frame and (recipe.task is None or recipe.task.has_truth):
        raise InputError("y is None.", Remedy("You can find odd rows without a label", {"task": "outliers"}))
    if not is_frame and recipe.features is None:
        table, recipe = _with_every_column(table, recipe)
    if isinstance(y, str):
        recipe = replace(recipe, label=y)
    elif y is not None and (recipe.task is None or recipe.task.has_truth):
        table = _with_column(
            table, _name_of(y) or "y", one_a_row(y, table.n_rows, "y"), is_exact=not is_frame
        )
        recipe = replace(recipe, label=len(table.columns) - 1)
    if isinstance(sample_weight, str):
        recipe = replace(recipe, weights=sample_weight)
    elif sample_weight is not None:
        table = _with_column(table, UNNAMED_WEIGHTS, checked_weights(sample_weight, table.n_rows))
        recipe = replace(recipe, weights=len(table.columns) - 1)
    for kind in ("groups", "time"):
        if isinstance(given := _named_if_a_column(X, getattr(recipe, kind)), str):
            recipe = replace(recipe, **{kind: given})  # type: ignore[arg-type]
        elif given is not None:
            table, at = (
                _with_column(table, _name_of(given) or kind, one_a_row(given, table.n_rows, kind)),
                len(table.columns),
            )
            recipe = replace(recipe, **{kind: at}, roles={at: Role.CARRIED})  # type: ignore[arg-type]
    return table, recipe


def _named_if_a_column(X: Any, y: Any) -> Any:
    """Return the name of the frame's column where y is its key or that very column, which must not be trained on."""
    keys, key = list(getattr(X, "columns", ())), y if isinstance(y, Integral) else getattr(y, "name", None)
    if key is None or hasattr(X, "num_rows") or keys.count(key) != 1:
        return y
    if isinstance(y, Integral) or np.array_equal(np.asarray(X[key]).astype(str), np.asarray(y).astype(str)):
        return str(key) if column_names(X) else str(keys.index(key) + 1)
    return y


def _with_every_column(table: Table, recipe: Recipe) -> tuple[Table, Recipe]:
    """Every column of an array is a feature. Text that is dropped is emptied, so that it keeps its place."""
    if recipe.params.text == "drop" and (texts := [own for own in table.columns if not own.numeric]):
        if len(texts) == len(table.columns):
            raise InputError("No column is left to train on.", Remedy("Encode the text", {"text": "encode"}))
        blank = {
            "kind": Kind.TEXT,
            "codes": np.zeros(table.n_rows, dtype=np.int32),
            "words": ("",),
            "spelling": None,
        }
        note = Note(
            "left_out_columns", f"Left out the text in {listed([f'column {own.name}' for own in texts])}."
        )
        columns = tuple(replace(own, **blank) if own in texts else own for own in table.columns)  # type: ignore[arg-type]
        table = replace(table, columns=columns, notes=(*table.notes, note))
    return table, replace(recipe, features=range(len(table.columns)))


def _with_column(table: Table, name: str, values: np.ndarray, is_exact: bool = False) -> Table:
    while any(own.name == name for own in table.columns):
        name += "_"
    [column] = stored_table(table.source, "frame", [name], [values], lambda _: None).columns
    declared = frozenset(word for word in column.words if (word and is_exact) or word.startswith(GUARD))
    column = with_gaps(column, table.options.gaps) if table.options.gaps else column
    return replace(table, columns=(*table.columns, replace(column, declared=declared)))


def _name_of(y: Any) -> str:
    name = getattr(y, "name", None)
    return name if isinstance(name, str) else ""


def _labels(given: np.ndarray, y: Ints, classes: tuple[str, ...]) -> np.ndarray:
    """Return one of the caller's own values for each class: the one that is spelt like it, if there is one."""
    rows = np.unique(y, return_index=True)[1]
    for own, name in enumerate(classes):
        if class_name(given[rows[own]]) != name:
            members = np.flatnonzero(y == own)
            rows[own] = next((row for row in members if class_name(given[row]) == name), members[0])
    return given[rows]
