"""Works out everything that a Fit says about a model."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from svmplayground.arrays import Floats, Ints, Truth
from svmplayground.errors import InputError
from svmplayground.notes import CONTRADICTION
from svmplayground.pipeline.steps import assessed, left_out, with_probabilities
from svmplayground.pipeline.study import Study
from svmplayground.pipeline.watching import SCORING_TEST, Activity, Watch, unwatched
from svmplayground.scene.problem import SceneProblem
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.outcome import Interrupted, Pause, Stop, no_limit
from svmplayground.svm.insight.hulls import convex_hull
from svmplayground.svm.kernels.parsing import FormulaError
from svmplayground.svm.models.model import Model
from svmplayground.work.fit import Fit


def glimpse(scene: Scene, model: Model, seconds: float = 0.0, machines_done: int = 0, phase: str = "") -> Fit:
    """A solve that is still going on, or whose model is still being scored."""
    return Fit(scene, model, _titles(model), True, seconds=seconds, machines_done=machines_done, phase=phase)


def finished_fit(
    scene: Scene, model: Model, seconds: float = 0.0, watch: Watch = unwatched, limit: Pause = no_limit
) -> Fit:
    """Score and diagnose a solve that has ended, however it did. An interruption keeps the model."""
    study, answers = assessed(Study(scene.problem, limit=limit).with_model(model), watch), None
    if study.on_training is not None:
        with suppress(Interrupted):
            answers = _of_all_rows(
                scene.problem, model, study.on_training, lambda: watch(Activity(SCORING_TEST))
            )
        if answers is None:
            study = left_out(study, Interrupted(), "scoring", "a score is left out")
    study = with_probabilities(study, watch)
    predicted, f = (answers, None) if model.params.task.has_classes else (None, answers)
    hulls = _overlapping_hulls(scene, model)
    # Repeated rows of different classes are normal in a real table.
    findings = tuple(
        own for own in study.diagnosis if own.kind != CONTRADICTION or not scene.data.is_from_file
    )
    return Fit(scene, study.model, _titles(model), False, predicted, findings, hulls, seconds, f=f)


def _of_all_rows(problem: SceneProblem, model: Model, on_training: Truth, pause: Callable[[], Any]) -> Truth:
    """Return each point's class slot, or without classes its f."""
    data, has_classes = problem.data, model.params.task.has_classes
    answers = np.empty(len(data), dtype=on_training.dtype)
    answers[problem.rows] = on_training
    if len(problem.rows) < len(data):
        others = np.setdiff1d(np.arange(len(data)), problem.rows, assume_unique=True)
        X = data.X[np.ix_(others, np.array(problem.columns))]
        predicted = _test_predictions(model, X, pause)
        answers[others] = predicted if model.params.task.has_truth else model.decision(X, pause)[:, 0]
    return problem.slots[answers] if has_classes else answers


def _test_predictions(model: Model, X: Floats, pause: Pause) -> Ints:
    """A typed kernel that is undefined at a test point is refused as it is at a training point."""
    try:
        return model.predict(X, pause)
    except InputError:
        if not model.kernel.fault:
            raise
    model.kernel.check(model.encoder.apply(X))  # which can say where in the text
    raise FormulaError("f is not finite at a test point.", what=model.kernel.name)


def _titles(model: Model) -> tuple[str, ...]:
    return tuple(model.title_of(machine) for machine in model.machines)


def _overlapping_hulls(scene: Scene, model: Model) -> tuple[tuple[int, Floats], ...]:
    flat_picture = len(scene.view.axes) == 2 and not scene.is_slice and model.encoder.keeps_columns
    if model.stop is not Stop.NOT_SEPARABLE or not model.kernel.has_weights or not flat_picture:
        return ()
    machine = next(m for m in model.machines if m.solution.stop is Stop.NOT_SEPARABLE)
    if machine.subproblem is None or model.scheme.is_joint:
        return ()
    problem = scene.problem
    points = scene.data.X[problem.rows[machine.subproblem.rows]][:, scene.view.axes]
    sides = zip(
        problem.sides(machine), (machine.subproblem.sign < 0, machine.subproblem.sign > 0), strict=True
    )
    return tuple((slot, convex_hull(points[side])) for slot, side in sides)
