"""A short script that rebuilds a scene's model with scikit-learn."""

import numpy as np

from svmplayground.errors import InputError
from svmplayground.formats.sklearn_training import has_ridge, training_source
from svmplayground.formats.source_code import (
    as_cells,
    encoder_source,
    from_template,
    standalone_source,
    table_source,
)
from svmplayground.scene.problem import SceneProblem
from svmplayground.scene.scene import Scene
from svmplayground.svm.encoding.profile import Profile
from svmplayground.svm.evaluation.folds import folds_for
from svmplayground.svm.models.class_weights import weight_by_class
from svmplayground.svm.models.model import date_limits
from svmplayground.svm.models.probability import fitted_sigmoid
from svmplayground.tables.cells.guards import guard_classes

POINTS_FILE = "points.csv"

_MOST_INLINE_CELLS = 2000


def sklearn_script(scene: Scene) -> str:
    problem = scene.problem
    if not problem.is_solvable:
        raise InputError(f"A model needs {problem.params.task.needs}.")
    if problem.encoder.is_sparse:
        raise InputError(
            "The script is written for columns of numbers and categories. Export the model as .py."
        )
    params, kernel = problem.params, problem.params.make_kernel()
    joint = params.scheme(len(problem.classes)).is_joint
    if joint and (not kernel.has_weights or has_ridge(params)):
        lacking = (
            f"{params.formulation.title.lower()} loss" if kernel.has_weights else f"{kernel.name} kernel"
        )
        raise InputError(
            f"scikit-learn has no joint (Crammer–Singer) SVM with the {lacking}. "
            f"Choose the {'hinge loss' if kernel.has_weights else 'linear kernel'}, one-vs-one or one-vs-rest, "
            "or export the model as .py."
        )
    training = training_source(problem)
    return from_template(
        "sklearn_script.py.txt",
        features=repr([problem.data.feature_names[column] for column in problem.columns]),
        classes=f"classes = np.array({list(problem.classes)!r})\n" if problem.classes else "",
        about_y=params.task.sklearn_y,
        score=params.task.sklearn_score,
        data=_data(problem),
        weights=_weights(problem),
        **_encoding(problem),
        **training,
        probabilities=_probabilities(problem, training) if params.wants_probabilities else "",
    )


def _probabilities(problem: SceneProblem, training: dict[str, str]) -> str:
    """Ours, since scikit-learn's own are deprecated, and serve neither a ridge nor LinearSVC."""
    count, split = len(problem.classes), folds_for(problem)
    counted = True if problem.weights is None else problem.weights > 0
    for own, name in enumerate(problem.classes):
        if not all(((problem.y == own) & counted)[split.training_rows(at)].any() for at in range(split.size)):
            raise InputError(
                f"“{name}” has too few points for scikit-learn to train on it in every fold, as probabilities "
                "need. Turn those off, or export the model as .py."
            )
    scheme = problem.params.scheme(count)
    combine = scheme.output(count).combine
    return from_template(
        "sklearn_probabilities.py.txt",
        functions=standalone_source(fitted_sigmoid, combine),
        combine=combine.__name__,
        fitting=training["fitting"].replace("\n", "\n    "),
        decision=training["decision"],
        sides=scheme.pairs(count),
        folds=split.size,
        trains_on="<" if split.kind == "time" else "!=",
        of_row=split.of_row.tolist(),
        counts="np.ones(len(y))" if problem.weights is None else "row_weights",
    )


def _weights(problem: SceneProblem) -> str:
    """What multiplies each point's C."""
    params, factors = problem.params, []
    by_class = params.class_weight if params.task.has_classes else "none"
    if by_class == "balanced":
        factors.append("(len(y) / (len(classes) * np.bincount(y)))[y]")
    elif not isinstance(by_class, str):
        factors.append(f"np.array({weight_by_class(by_class, problem.classes)})[y]")
    if problem.weights is not None:
        factors.append("row_weights")
    if params.hard_margin:
        factors = ["np.sign(row_weights)"] * (problem.weights is not None)
    return " * ".join(factors) or "np.ones(len(y))"


def _data(problem: SceneProblem) -> str:
    if problem.X.size + len(problem.y) <= _MOST_INLINE_CELLS:
        weights = "" if problem.weights is None else f"\nrow_weights = np.array({problem.weights.tolist()})"
        return f"X = {_inline_rows(problem)}\ny = np.array({problem.y.tolist()}){weights}"
    data, weights = problem.data, "\nrow_weights = table[:, -2].astype(float)" * (problem.weights is not None)
    following = 1 + (problem.weights is not None)  # counted from the end, since carried columns come first
    return (
        from_template(
            "sklearn_points.py.txt",
            file=repr(POINTS_FILE),
            rows=len(data),
            held_out=np.setdiff1d(np.arange(len(data)), problem.rows).tolist(),
            columns=[column - data.n_features - following for column in problem.columns],
            conversion="" if _reads_cells(problem) else ".astype(float)",
            y=_y_from_table(problem, -data.n_features - following),
        ).rstrip()
        + weights
    )


def _y_from_table(problem: SceneProblem, first_feature: int) -> str:
    data = problem.data
    if not problem.params.task.has_truth:
        return "y = np.ones(len(X))"
    if problem.params.task.has_target:
        return f"y = table[:, {first_feature + (data.target or 0)}].astype(float)"
    used = np.unique(data.y).tolist()
    spelling = dict(zip(used, guard_classes([data.class_names[slot] for slot in used]), strict=True))
    numbers = {spelling[slot]: number for number, slot in enumerate(problem.slots.tolist())}
    return f"numbers = {numbers}\ny = np.array([numbers[name] for name in table[:, -1]])"


def _reads_cells(problem: SceneProblem) -> bool:
    return bool(problem.encoder.columns) or any(own.is_moment for own in problem.about_columns["readings"])


def _inline_rows(problem: SceneProblem) -> str:
    if not problem.encoder.columns:
        return table_source(problem.X)
    levels = tuple(map(problem.data.levels_of, problem.columns))
    rows = "".join(f"    {row!r},\n" for row in as_cells(problem.X, levels))
    return f"np.array([\n{rows}], dtype=object)"


def _encoding(problem: SceneProblem) -> dict[str, str]:
    encoder, data, kernel = problem.encoder, problem.data, problem.params.make_kernel()
    # These kernels ignore the origin, but scikit-learn loses digits far from it; joint mode is centred.
    # A linear boundary around outliers does depend on it.
    centred = kernel.is_radial or (kernel.has_weights and problem.params.task.has_truth)
    note = f"# Scaling: {encoder.scale}, as the playground holds it."
    if _reads_cells(problem):
        readings = tuple(own._replace(decimal="", order="") for own in problem.about_columns["readings"])
        limits = date_limits(kernel, readings, Profile(problem.X))
        names = [data.feature_names[column] for column in problem.columns]
        source = encoder_source(encoder, names, data.named_features, "features", readings, limits)
        centre = "prepared(X).mean(axis=0)" if centred else "0.0"
        return {"scaling": f"\n{note}\n{source}\n\ncentre = {centre}", "scaled": "prepared(X) - centre"}
    shift, spread = "0.0", "1.0"
    if encoder.scale != "none":
        shift, spread = (f"np.array({values.tolist()})" for values in (encoder.shift, encoder.spread))
    return {
        "scaling": f"{note}\nshift = {'X.mean(axis=0)' if centred else shift}\nspread = {spread}",
        "scaled": "(np.asarray(X, dtype=float) - shift) / spread",
    }
