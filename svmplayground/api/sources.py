"""Turns a Python caller's X, y and weights into a study. Plain arrays go straight to the solver."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from svmplayground.api.arrays import checked_weights, classes_of, one_a_row, plain_points, sparse_points
from svmplayground.arrays import Floats, Ints
from svmplayground.errors import InputError
from svmplayground.notes import Note, Remedy
from svmplayground.pipeline.recipe import Recipe
from svmplayground.pipeline.study import Study, one_class_only, study_of, weightless_class
from svmplayground.svm.base.labels import MAX_CLASSES
from svmplayground.svm.encoding.sparse_levels import SPARSE_NAME
from svmplayground.svm.models.params import Params
from svmplayground.svm.models.tasks import CLASSIFY, task_for
from svmplayground.svm.training.problem import Apart, Problem
from svmplayground.svm.training.subproblems import UNNAMED_WEIGHTS

Y_IS_IDLE = Note("idle_label", "y is not used: outliers are found without labels.")


class Prepared(NamedTuple):
    study: Study
    labels: np.ndarray  # the caller's value for each class
    rows: Ints | None  # the caller's numbers for the training rows, where some were left out


def given_as(X: Any, y: Any, sample_weight: Any, recipe: Recipe) -> Prepared:
    if hasattr(X, "toarray"):
        return _of_sparse(X, y, sample_weight, recipe)
    points = plain_points(X)
    names_columns = isinstance(y, str) or recipe.features is not None or recipe.words is not None
    if points is not None and not (names_columns or recipe.gaps) and recipe.groups is recipe.time is None:
        truth = None if y is None else one_a_row(y, len(points), "y")
        if (
            truth is None
            or truth.dtype.kind in "biuU"
            or (truth.dtype.kind == "f" and not np.isnan(truth).any())
        ):
            name = getattr(y, "name", None)
            about = {"label_name": name} if isinstance(name, str) and name else {}
            # A copy: the report is worked out later, when the caller's array may have changed.
            return of_arrays(
                points.copy() if points is X or points.base is not None else points,
                truth,
                sample_weight,
                recipe,
                **about,
            )
    from svmplayground.api.tables import of_table  # plain arrays do not wait for the readers to be imported

    return of_table(X, y, sample_weight, recipe)


def _of_sparse(X: Any, y: Any, sample_weight: Any, recipe: Recipe) -> Prepared:
    points, levels = sparse_points(X)
    if isinstance(y, str) or recipe.gaps or recipe.features is not None or recipe.words is not None:
        raise InputError(
            "A sparse matrix has no columns to name and no gaps. Give y as a value for each row."
        )
    truth = None if y is None else one_a_row(y, len(points), "y")
    for row in (
        () if truth is None else np.flatnonzero((truth != truth) | np.equal(truth, np.array(None)))[:1]
    ):
        raise InputError(f"y[{row}] is missing. Leave that row out of the sparse matrix.")
    given = of_arrays(
        points, truth, sample_weight, recipe, levels=levels, feature_names=(SPARSE_NAME,), named_features=True
    )
    for kind in ("groups", "time"):
        if (values := getattr(recipe, kind)) is not None and not (
            isinstance(values, str) and values == "none"
        ):
            order = np.unique(one_a_row(values, len(points), kind), return_inverse=True)[1].astype(np.float64)
            apart = Apart(kind, None, order if given.rows is None else order[given.rows])
            given = given._replace(
                study=replace(given.study, problem=replace(given.study.problem, apart=apart))
            )
    return given


def of_arrays(
    X: Floats, truth: np.ndarray | None, sample_weight: Any, recipe: Recipe, **about: Any
) -> Prepared:
    """Every column is a feature, and the labels are classes exactly as they are given."""
    task, notes = recipe.task, list[Note]()
    if not len(X):
        raise InputError("Training needs at least one row.")
    if task and not task.has_truth:
        y, classes, labels, about = (
            np.ones(len(X), dtype=np.int64),
            task.verdicts,
            np.array(task.verdicts),
            {name: own for name, own in about.items() if name != "label_name"},
        )
        notes += [] if truth is None else [Y_IS_IDLE]
    elif truth is None:
        raise InputError("y is None.", Remedy("You can find odd rows without a label", {"task": "outliers"}))
    elif truth.dtype.kind == "U" and task and task.has_target:
        raise InputError(
            f"Regression predicts a number, and y[0] is {str(truth[0])!r}.",
            Remedy("You can predict classes", {"task": "classify"}),
        )
    else:
        if not (task and task.has_target):
            y, classes, labels = classes_of(truth)
            task = task or (
                task_for(labels, np.bincount(y))
                if labels.dtype.kind in "iuf" and len(labels) > 2
                else CLASSIFY
            )
        if task.has_target:
            y, classes, labels = truth.astype(np.float64), (), np.empty(0)
    params = recipe.params
    if task is not params.task or task.has_target:
        params = Params(**{**task.default_settings(y), **recipe.settings, "task": task})
    params.refuse_idle(recipe.settings)
    weights, rows, absent = None, None, list[str]()
    if sample_weight is not None:
        weights, about["weight_name"] = checked_weights(sample_weight, len(X)), UNNAMED_WEIGHTS
        if not weights.any():
            raise InputError("Training needs a row whose sample_weight is over zero.")
    problem = Problem.of(X, y, classes, params, weights, **about)
    if weights is not None and task.has_classes and len(present := np.unique(y[weights > 0])) < len(classes):
        absent = [name for at, name in enumerate(classes) if at not in present]
        rows, labels = np.flatnonzero(np.isin(y, present)), labels[present]
        classes = tuple(classes[at] for at in present)
        problem = replace(
            problem,
            table=X[rows],
            y=np.searchsorted(present, y[rows]),
            classes=classes,
            weights=weights[rows],
        )
        notes += map(weightless_class, absent)
    if task.has_classes and len(classes) < 2:
        raise one_class_only(classes[0], notes)
    if len(classes) > MAX_CLASSES:
        sentence = f"y has {len(classes):,} different values, and the limit is {MAX_CLASSES} classes."
        raise InputError(sentence, Remedy("A measurement can be predicted as a number", {"task": "regress"}))
    return Prepared(study_of(problem, recipe, absent, on_data=tuple(notes)), labels, rows)
