"""Works out everything that a Fit says about a model."""

from collections.abc import Callable

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.errors import InputError
from svmplayground.scene.problem import Problem
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.outcome import Interrupted, Pause, Stop
from svmplayground.svm.evaluation.calibration import calibrated
from svmplayground.svm.evaluation.diagnosis import diagnose, evident_findings
from svmplayground.svm.evaluation.folds import DEFAULT_FOLDS
from svmplayground.svm.evaluation.remedies import Finding
from svmplayground.svm.insight.hulls import convex_hull
from svmplayground.svm.kernels.parsing import FormulaError
from svmplayground.svm.models.model import Model
from svmplayground.work.fit import UNSCORED, Fit

SCORING_TRAINING, SCORING_TEST = "Scoring the training rows", "Scoring the test rows"
CHECKING, CALIBRATING = "Checking the result", "Fitting probabilities"
_NO_PROBABILITIES = "The model has converged, but fitting its probabilities was stopped, so it has none."


def glimpse(scene: Scene, model: Model, seconds: float = 0.0, machines_done: int = 0, phase: str = "") -> Fit:
    """A solve that is still going on, or whose model is still being scored."""
    return Fit(scene, model, _titles(model), True, seconds=seconds, machines_done=machines_done, phase=phase)


def finished_fit(
    scene: Scene,
    model: Model,
    seconds: float = 0.0,
    pause: Pause = lambda: None,
    begin: Callable[[str], object] = lambda phase: None,
) -> Fit:
    """A solve that has ended, however it did. `begin` is told each phase. An interruption keeps the model."""
    problem, predicted, f, on_training = scene.problem, None, None, None
    if model.stop is not Stop.CONVERGED:
        findings = diagnose(model, problem.X, problem.y)
        return Fit(
            scene,
            model,
            _titles(model),
            False,
            None,
            tuple(findings),
            _overlapping_hulls(scene, model),
            seconds,
        )
    try:
        begin(SCORING_TRAINING)
        if model.params.classifies:
            on_training = _training_predictions(problem, model, pause)
            begin(SCORING_TEST)
            predicted = _of_all_rows(problem, model, on_training, pause)
        else:
            f = _f_of_all_rows(problem, model, pause)
        begin(CHECKING)
        findings = diagnose(model, problem.X, problem.y, on_training, pause)
    except Interrupted as interruption:
        cut_short = Finding(
            UNSCORED, left_out(interruption.stop, scored=predicted is not None or f is not None)
        )
        findings = [cut_short, *evident_findings(model, problem.X)]
    else:
        try:
            model = _with_probabilities(problem, model, pause, begin)
        except Interrupted:
            findings.insert(0, Finding(UNSCORED, _NO_PROBABILITIES))
    return Fit(scene, model, _titles(model), False, predicted, tuple(findings), (), seconds, f=f)


def _with_probabilities(
    problem: Problem, model: Model, pause: Pause, begin: Callable[[str], object]
) -> Model:
    if model.sigmoids or not model.params.wants_probabilities:
        return model

    def on_fold(done: int, total: int) -> None:
        begin(f"{CALIBRATING}, fold {min(done + 1, total)} of {total}")

    on_fold(0, DEFAULT_FOLDS)
    return calibrated(model, problem.X, problem.y, problem.weights, pause=pause, on_fold=on_fold)


def left_out(stop: Stop, scored: bool) -> str:
    """The warning for work that was ended after the solve."""
    work = "checking" if scored else "scoring"
    cause = f"the time limit ended the {work}" if stop is Stop.OUT_OF_TIME else f"the {work} was stopped"
    return (
        f"The model has converged, but {cause}, so {'a warning may be' if scored else 'a score is'} left out."
    )


def _of_all_rows(problem: Problem, model: Model, on_training: Ints, pause: Pause) -> Ints:
    data = problem.data
    predicted = np.empty(len(data), dtype=np.int64)
    predicted[problem.rows] = problem.slots[on_training]
    if len(problem.rows) < len(data):
        others = np.ones(len(data), dtype=bool)
        others[problem.rows] = False
        X = data.X[np.ix_(others, np.array(problem.columns))]
        predicted[others] = problem.slots[_test_predictions(model, X, pause)]
    return predicted


def _f_of_all_rows(problem: Problem, model: Model, pause: Pause) -> Floats:
    """The solver knows it at the points that it was given."""
    data, (machine,) = problem.data, model.machines
    f = np.full(len(data), np.nan)
    if machine.subproblem and machine.solution.f is not None:
        f[problem.rows[machine.subproblem.rows]] = machine.solution.f
    if (others := np.isnan(f)).any():
        X = data.X[np.ix_(others, np.array(problem.columns))]
        f[others] = model.decision(X, pause)[:, 0]
        if not np.isfinite(f).all():
            _test_predictions(model, X, pause)  # which says why
    return f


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


def _training_predictions(problem: Problem, model: Model, pause: Pause) -> Ints:
    known = [machine.solution.f for machine in model.machines]
    if any(f is None or len(f) < len(problem.y) for f in known):
        return model.predict(problem.X, pause)
    # The solver knows f already. Only near a tie could its rounding differ from that of `predict`.
    f = np.array(known).T
    predicted = model.winners(f)
    lead = (
        np.abs(f[:, 0] - model.output.threshold)
        if model.scheme.is_single
        else np.diff(np.sort(f, axis=1)[:, -2:])[:, 0]
    )
    close = lead <= 2 * max(machine.solution.violation or 0.0 for machine in model.machines) + 1e-6
    if close.any():
        predicted[close] = model.predict(problem.X[close], pause)
    return predicted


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
