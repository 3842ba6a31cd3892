"""A short script that rebuilds a scene's model with scikit-learn."""

import numpy as np

from svmplayground.errors import InputError
from svmplayground.formats.encoder_source import as_cells, encoder_source
from svmplayground.formats.kernel_source import kernel_source
from svmplayground.formats.source_code import from_template, standalone_source, table_source
from svmplayground.formats.tables.words import guard_classes
from svmplayground.scene.problem import Problem
from svmplayground.scene.scene import Scene
from svmplayground.svm.class_weights import weight_by_class
from svmplayground.svm.evaluation.folds import dealt, stratified_folds
from svmplayground.svm.probability import fitted_sigmoid

POINTS_FILE = "points.csv"

_MOST_INLINE_CELLS = 2000


def sklearn_script(scene: Scene) -> str:
    problem = scene.problem
    if len(problem.classes) < 2:
        raise InputError("A model needs training points in at least two classes.")
    params, kernel = problem.params, problem.params.make_kernel()
    joint = params.scheme(len(problem.classes)).is_joint
    if joint and (not kernel.has_weights or _has_ridge(problem)):
        lacking = (
            f"{params.formulation.title.lower()} loss" if kernel.has_weights else f"{kernel.name} kernel"
        )
        raise InputError(
            f"scikit-learn has no joint (Crammer–Singer) SVM with the {lacking}. "
            f"Choose the {'hinge loss' if kernel.has_weights else 'linear kernel'}, one-vs-one or one-vs-rest, "
            "or export the model as .py."
        )
    training = _training(problem)
    return from_template(
        "sklearn_script.py.txt",
        estimator="LinearSVC" if joint else "SVC",
        features=repr([problem.data.feature_names[column] for column in problem.columns]),
        classes=repr(list(problem.classes)),
        data=_data(problem),
        weights=_weights(problem),
        **_encoding(problem),
        **training,
        probabilities=_probabilities(problem, training) if params.probability else "",
    )


def _probabilities(problem: Problem, training: dict[str, str]) -> str:
    """Ours, since scikit-learn's own are deprecated, and serve neither a ridge nor LinearSVC."""
    count, split = len(problem.classes), stratified_folds(problem.y, problem.classes)
    counted = True if problem.weights is None else problem.weights > 0
    for own, name in enumerate(problem.classes):
        if len(np.unique(split.of_row[(problem.y == own) & counted])) < 2:
            raise InputError(
                f"“{name}” has too few points for scikit-learn to train on it in every fold, as probabilities "
                "need. Turn those off, or export the model as .py."
            )
    scheme = problem.params.scheme(count)
    combine = scheme.output(count).combine
    return from_template(
        "sklearn_probabilities.py.txt",
        functions=standalone_source(dealt, fitted_sigmoid, combine),
        combine=combine.__name__,
        fitting=training["fitting"].replace("\n", "\n    "),
        decision=training["decision"],
        sides=scheme.pairs(count),
        folds=split.size,
        counts="np.ones(len(y))" if problem.weights is None else "row_weights",
    )


def _has_ridge(problem: Problem) -> bool:
    params = problem.params
    return bool(params.formulation.dual(np.ones(1), np.full(1, params.C)).ridge[0])


def _weights(problem: Problem) -> str:
    """What multiplies each point's C."""
    params, factors = problem.params, []
    if params.class_weight == "balanced":
        factors.append("(len(y) / (len(classes) * np.bincount(y)))[y]")
    elif not isinstance(params.class_weight, str):
        factors.append(f"np.array({weight_by_class(params.class_weight, problem.classes)})[y]")
    if problem.weights is not None:
        factors.append("row_weights")
    if params.hard_margin:
        factors = ["np.sign(row_weights)"] * (problem.weights is not None)
    return " * ".join(factors) or "np.ones(len(y))"


def _data(problem: Problem) -> str:
    if problem.X.size + len(problem.y) <= _MOST_INLINE_CELLS:
        weights = "" if problem.weights is None else f"\nrow_weights = np.array({problem.weights.tolist()})"
        return f"X = {_inline_rows(problem)}\ny = np.array({problem.y.tolist()}){weights}"
    data, weights = problem.data, "\nrow_weights = table[:, -2].astype(float)" * (problem.weights is not None)
    following = 1 + (problem.weights is not None)  # counted from the end, since carried columns come first
    used = np.unique(data.y).tolist()
    spelling = dict(zip(used, guard_classes([data.class_names[slot] for slot in used]), strict=True))
    return (
        from_template(
            "sklearn_points.py.txt",
            file=repr(POINTS_FILE),
            rows=len(data),
            held_out=np.setdiff1d(np.arange(len(data)), problem.rows).tolist(),
            columns=[column - data.n_features - following for column in problem.columns],
            conversion="" if problem.encoder.columns else ".astype(float)",
            numbers={spelling[slot]: number for number, slot in enumerate(problem.slots.tolist())},
        ).rstrip()
        + weights
    )


def _inline_rows(problem: Problem) -> str:
    if not problem.encoder.columns:
        return table_source(problem.X)
    levels = tuple(map(problem.data.levels_of, problem.columns))
    rows = "".join(f"    {row!r},\n" for row in as_cells(problem.X, levels))
    return f"np.array([\n{rows}], dtype=object)"


def _encoding(problem: Problem) -> dict[str, str]:
    encoder, data, kernel = problem.encoder, problem.data, problem.params.make_kernel()
    # These kernels ignore the origin, but scikit-learn loses digits far from it; joint mode is centred.
    centred = kernel.has_weights or kernel.is_radial
    note = f"# Scaling: {encoder.scale}, as the playground holds it."
    if encoder.columns:
        names = [data.feature_names[column] for column in problem.columns]
        source = encoder_source(encoder, names, data.named_features, "features")
        centre = "prepared(X).mean(axis=0)" if centred else "0.0"
        return {"scaling": f"\n{note}\n{source}\n\ncentre = {centre}", "scaled": "prepared(X) - centre"}
    shift, spread = "0.0", "1.0"
    if encoder.scale != "none":
        shift, spread = (f"np.array({values.tolist()})" for values in (encoder.shift, encoder.spread))
    return {
        "scaling": f"{note}\nshift = {'X.mean(axis=0)' if centred else shift}\nspread = {spread}",
        "scaled": "(np.asarray(X, dtype=float) - shift) / spread",
    }


def _training(problem: Problem) -> dict[str, str]:
    params, kernel = problem.params, problem.params.make_kernel()
    scheme, ridged = params.scheme(len(problem.classes)), _has_ridge(problem)
    lines, C = [], repr(params.C)
    if problem.weights is not None and not problem.weights.all():
        lines.append("X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0]")
    if params.hard_margin and scheme.is_joint:
        lines.append("# LinearSVC takes no infinite C; one that no multiplier reaches is the same.")
        C = "1e12"
    elif params.hard_margin:
        lines.append("# scikit-learn cannot tell that no hard margin exists, so its iterations are limited.")
        C = "np.inf, max_iter=10_000_000"
    if not kernel.keeps_dual_convex:
        lines.append("# This kernel can be indefinite, and then scikit-learn may stop at another solution.")

    definitions, seen = "", "scaled(X)"
    arguments = [f"{name}={value!r}" for name, value in {"kernel": kernel.name, **kernel.parameters}.items()]
    if ridged or (kernel.libsvm_name is None and not scheme.is_joint):
        definitions, seen = f"{kernel_source(kernel, 'kernel')}\n\n\n", "kernel(scaled(X), training)"
        arguments = ['kernel="precomputed"']
        lines.append("training = scaled(X)")
    taught, weighting = seen, ", sample_weight=weights"
    if ridged:
        lines.append("# This loss is a hard margin on the kernel matrix with a ridge on its diagonal.")
        lines.append(f"ridge = {params.formulation.ridge_source.format(C=f'({C} * weights)')}")
        taught, weighting, C = f"{seen} + np.diag(ridge)", "", "1e10"
    if scheme.is_joint:
        arguments = ['multi_class="crammer_singer"', "max_iter=100_000", "random_state=0"]
    elif scheme.by_duels and not scheme.is_single:
        arguments.append('decision_function_shape="ovo"')
    estimator = (
        f"{'LinearSVC' if scheme.is_joint else 'SVC'}({', '.join(arguments)}, C={C}, tol={params.tol!r})"
    )

    decision, winners = f"model.decision_function({seen})", f"model.predict({seen})"
    if scheme.by_duels or scheme.is_joint:
        lines += [f"model = {estimator}", f"model.fit({taught}, y{weighting})"]
        if scheme.by_duels and not scheme.is_single:
            decision = f"-{decision}  # scikit-learn makes a pair's earlier class positive"
    else:
        lines += [
            f"machines = [{estimator} for _ in classes]",
            "for own, machine in enumerate(machines):",
            f"    machine.fit({taught}, y == own{weighting})",
        ]
        decision = f"np.column_stack([machine.decision_function({seen}) for machine in machines])"
        winners = "decision_function(X).argmax(axis=1)"
    if threshold := scheme.output(len(problem.classes), params.threshold).threshold:
        winners = f"(decision_function(X) >= {threshold!r}).astype(int)"
    return {"inputs": definitions, "fitting": "\n".join(lines), "decision": decision, "winners": winners}
