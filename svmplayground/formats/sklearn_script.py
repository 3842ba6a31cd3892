"""A short script that rebuilds a scene's model with scikit-learn."""

import numpy as np

from svmplayground.errors import InputError
from svmplayground.formats.source_code import from_template, table_source
from svmplayground.formats.tables.words import guard_classes
from svmplayground.scene.problem import Problem
from svmplayground.scene.scene import Scene
from svmplayground.svm.kernels import PARAMETERS

POINTS_FILE = "points.csv"

_MOST_INLINE_CELLS = 2000


def sklearn_script(scene: Scene) -> str:
    problem = scene.problem
    if len(problem.classes) < 2:
        raise InputError("A model needs training points in at least two classes.")
    params = problem.params
    mode = "binary" if len(problem.classes) == 2 else params.multiclass
    if mode == "joint" and params.kernel != "linear":
        raise InputError(
            f"scikit-learn has no joint (Crammer–Singer) SVM with the {params.kernel} kernel. "
            "Choose the linear kernel, one-vs-one or one-vs-rest, or export the model as .py."
        )
    balanced = params.class_weight == "balanced" and not params.hard_margin
    return from_template(
        "sklearn_script.py.txt",
        estimator="LinearSVC" if mode == "joint" else "SVC",
        features=repr([problem.data.feature_names[column] for column in problem.columns]),
        classes=repr(list(problem.classes)),
        data=_data(problem),
        scaling=_scaling(problem),
        weights="(len(y) / (len(classes) * np.bincount(y)))[y]  # balanced" if balanced else "None",
        **_training(problem, mode),
    )


def _data(problem: Problem) -> str:
    if problem.X.size + len(problem.y) <= _MOST_INLINE_CELLS:
        return f"X = {table_source(problem.X)}\ny = np.array({problem.y.tolist()})"
    data = problem.data
    used = np.unique(data.y).tolist()
    spelling = dict(zip(used, guard_classes([data.class_names[slot] for slot in used]), strict=True))
    return from_template(
        "sklearn_points.py.txt",
        file=repr(POINTS_FILE),
        rows=len(data),
        held_out=np.flatnonzero(data.held_out).tolist(),
        columns=list(problem.columns),
        numbers={spelling[slot]: number for number, slot in enumerate(problem.slots.tolist())},
    ).rstrip()


def _scaling(problem: Problem) -> str:
    scaling = problem.scaling
    shift, spread = "0.0", "1.0"
    if scaling.kind != "none":
        shift, spread = (f"np.array({values.tolist()})" for values in (scaling.shift, scaling.spread))
    # These two kernels ignore the origin, but scikit-learn loses digits far from it; joint mode is centred.
    if problem.params.kernel in ("linear", "rbf"):
        shift = "X.mean(axis=0)"
    return f"# Scaling: {scaling.kind}, as the playground holds it.\nshift = {shift}\nspread = {spread}"


def _training(problem: Problem, mode: str) -> dict[str, str]:
    params, settings = problem.params, problem.params.in_use()
    notes, C = [], repr(params.C)
    if params.hard_margin and mode == "joint":
        notes, C = ["# LinearSVC takes no infinite C; one that no multiplier reaches is the same."], "1e12"
    elif params.hard_margin:
        notes = ["# scikit-learn cannot tell that no hard margin exists, so its iterations are limited."]
        C = "np.inf, max_iter=10_000_000"
    if not params.as_kernel().is_mercer:
        notes.append("# This kernel can be indefinite, and then scikit-learn may stop at another solution.")
    arguments = [f"{name}={settings[name]!r}" for name in ("kernel", *PARAMETERS[params.kernel])]
    if mode == "joint":
        arguments = ['multi_class="crammer_singer"', "max_iter=100_000", "random_state=0"]
    elif mode == "ovo":
        arguments.append('decision_function_shape="ovo"')
    estimator = (
        f"{'LinearSVC' if mode == 'joint' else 'SVC'}({', '.join(arguments)}, C={C}, tol={params.tol!r})"
    )
    fitting = f"model = {estimator}\nmodel.fit(scaled(X), y, sample_weight=weights)"
    decision, winners = "model.decision_function(scaled(X))", "model.predict(scaled(X))"
    if mode == "ovo":
        decision = f"-{decision}  # scikit-learn makes a pair's earlier class positive"
    elif mode == "ovr":
        fitting = (
            f"machines = [{estimator} for _ in classes]\n"
            "for own, machine in enumerate(machines):\n"
            "    machine.fit(scaled(X), y == own, sample_weight=weights)"
        )
        decision = "np.column_stack([machine.decision_function(scaled(X)) for machine in machines])"
        winners = "decision_function(X).argmax(axis=1)"
    return {"fitting": "\n".join([*notes, fitting]), "decision": decision, "winners": winners}
