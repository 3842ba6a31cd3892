"""`fit` and `tune`."""

import inspect
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import fields, replace
from numbers import Integral
from typing import Any

from numpy.typing import ArrayLike

from svmplayground.api.examples import checked_examples, with_weights_in_force
from svmplayground.api.trained import TrainedModel
from svmplayground.arrays import Floats
from svmplayground.errors import ConvergenceWarning, InputError, NotSeparableError
from svmplayground.svm.base.outcome import Interrupted, Pause, Stop, time_limit
from svmplayground.svm.evaluation.metrics import chosen_metric
from svmplayground.svm.formulations.regression import default_settings
from svmplayground.svm.models.model import Model
from svmplayground.svm.models.params import OUTLIERS, REGRESS, Params, with_typed_kernel
from svmplayground.svm.training.problem import resolve
from svmplayground.svm.training.trainer import Trainer

_SETTINGS = frozenset(field.name for field in fields(Params))
_NONE_MEANS_DEFAULT = ("C", "class_weight", "text", "missing")
_BAD_SETTINGS = (Stop.OVERFLOW, Stop.NU_TOO_LARGE, Stop.NO_MARGIN)


def fit(
    X: ArrayLike,
    y: ArrayLike | None = None,
    *,
    task: str = Params.task,
    kernel: str | Callable[[Floats, Floats], ArrayLike] = Params.kernel,
    formula: str | None = None,
    feature_map: str | None = None,
    C: float | None = None,
    nu: float | None = None,
    epsilon: float | None = None,
    gamma: float | str = Params.gamma,
    degree: int = Params.degree,
    coef0: float | None = Params.coef0,
    multiclass: str = Params.multiclass,
    scale: str = Params.scale,
    class_weight: str | Mapping[Any, float] | None = "none",
    sample_weight: ArrayLike | None = None,
    loss: str = Params.loss,
    text: str | None = None,
    missing: str | None = None,
    probability: bool = Params.probability,
    threshold: float = Params.threshold,
    tol: float = Params.tol,
    seed: int = 0,
    max_seconds: float | None = None,
) -> TrainedModel:
    """Train on rows × features X and labels y. The keywords are the options of `svmplayground train`.

    `task` is "classify", "regress" for a numeric y, or "outliers", which needs no y. C is 1 unless `nu` replaces
    it. In regression it is y's standard deviation, and `epsilon` a tenth of that. For outliers `nu` is 0.1.
    `kernel` may be a function from two sets of scaled rows to their kernel matrix; such a model cannot be saved.
    In its place, give a `formula` such as "exp(-gamma*dist)" or a `feature_map` such as "x1, x2, x1*x2".
    `class_weight` may map labels to weights. `sample_weight` multiplies each row's C, and 0 leaves a row out.
    X may be a data frame or mixed rows, with `text` as "encode" or "drop", and `missing` as "fill" or "drop".
    `probability` also fits `predict_proba`. Of two classes, the later is predicted where f ≥ `threshold`.

    Raises ValueError for bad input, a keyword that the task has no use for, and a hard margin or a `nu` with no
    solution. Warns when the solver stops short. `seed` deals the folds on which probabilities are fitted.
    """
    return _Training(dict(locals())).finish()


def tune(X: ArrayLike, y: ArrayLike, *, metric: str | None = None, **options: Any) -> TrainedModel:
    """The model with the C and gamma that cross-validate best, as `svmplayground tune` finds them.

    `metric` is accuracy, balanced, f1 or auc; by default accuracy, or balanced under class weights. In
    regression it is r2. The other keywords are `fit`'s, and a C, nu or gamma among them is held.
    Warns if the best does not beat the baseline.
    """
    arguments = inspect.signature(fit).bind(X, y, **options)
    arguments.apply_defaults()
    if arguments.arguments["task"] == OUTLIERS:
        raise InputError("Outliers have no labels to score a setting against, so use fit and choose nu.")
    training = _Training(arguments.arguments)
    scores = training.search(metric, {name for name, value in options.items() if value is not None})
    trained = training.finish()
    trained._tuning = scores
    return trained


def _refuse_idle(params: Params, given: Mapping[str, Any]) -> None:
    if name := params.first_idle(given):
        with_nu = params.classifies and name != "epsilon"
        raise InputError(f"{name} has no use with " + ("nu." if with_nu else f'task="{params.task}".'))


class _Training:
    """Everything that can be refused is refused on construction, before any solve."""

    def __init__(self, arguments: Mapping[str, Any]) -> None:
        """All of `fit`'s, by name."""
        unset = {name for name in _NONE_MEANS_DEFAULT if arguments[name] is None}
        if isinstance(kernel := arguments["kernel"], str) and kernel == Params.kernel:
            unset.add("kernel")
        settings = {name: arguments[name] for name in arguments if name in _SETTINGS and name not in unset}
        params = Params(**with_typed_kernel(settings | {"map": arguments["feature_map"]}))
        _refuse_idle(params, settings)
        self._seed, self._seconds = arguments["seed"], arguments["max_seconds"]
        self._limit = time_limit(self._seconds)
        given = {name: arguments[name] for name in ("X", "y", "text", "missing", "sample_weight")}
        examples = checked_examples(**given, class_weight=params.class_weight, task=params.task)
        if params.task == REGRESS:
            usual: dict[str, Any] = default_settings(examples.y)
            params = replace(params, **{name: usual[name] for name in usual if arguments[name] is None})
        self._params, self._encoder = resolve(params, examples.X, examples.levels)
        self._examples = examples = with_weights_in_force(examples, params.classifies)
        if params.threshold and len(examples.classes) > 2:
            raise InputError(f"A threshold needs two classes, and y has {len(examples.classes)}.")
        if params.probability:
            self._check_seed()
        self._notes: list[str] = []
        self._note(*examples.notes)

    def search(self, metric_name: str | None, held: set[str]) -> dict[str, Any]:
        """Takes the best settings, and returns what the report says of them."""
        from svmplayground.svm.evaluation.advice import search_findings
        from svmplayground.svm.evaluation.choice import choose
        from svmplayground.svm.evaluation.crossval import cross_validate

        self._check_seed()
        own, metric = self._examples, chosen_metric(metric_name, self._params)
        problem, options = (own.X, own.y, own.classes), {"seed": self._seed, "weights": own.weights}
        held = held if self._params.formulation.has_C else held | {"C"}
        found = choose(
            *problem, self._params, held, metric, own.levels, pause=time_limit(self._seconds), **options
        )
        if found.best:
            self._params = replace(self._params, **found.best.changes)
        if found.best and found.answers is None:
            with suppress(Interrupted):
                again = cross_validate(
                    *problem, self._params, pause=time_limit(self._seconds), levels=own.levels, **options
                )
                found = found._replace(answers=again.answers)
        self._notes += found.notes
        self._note(*(finding.sentence for finding in search_findings(found, self._params)))
        if len(found.cells) < found.grid.size or found.best is None:
            warnings.warn(" ".join(found.notes), stacklevel=3)
        scores = found.answers.scores() if found.answers else None
        return {"metric": metric.name, "cv_accuracy": scores and scores.get("accuracy"), "cv_scores": scores}

    def finish(self) -> TrainedModel:
        own, limit = self._examples, self._limit
        model = Trainer(warm=False).train(
            own.X, own.y, own.classes, self._params, self._encoder, None, limit, own.weights, **own.about
        )
        if self._params.probability and model.stop is Stop.CONVERGED:
            model, notes = self._calibrated(model, limit)
            self._note(*notes)
        trained = TrainedModel(model, own.labels, (own.X, own.y), own.rows, tuple(self._notes))
        if model.stop is Stop.NOT_SEPARABLE:
            raise NotSeparableError(trained._warnings[0])
        if model.stop in _BAD_SETTINGS:
            raise InputError(trained._warnings[0])
        if model.stop is not Stop.CONVERGED:
            warnings.warn(trained._warnings[0], ConvergenceWarning, stacklevel=3)
        return trained

    def _calibrated(self, model: Model, limit: Pause) -> tuple[Model, list[str]]:
        from svmplayground.svm.evaluation.advice import level_sigmoids
        from svmplayground.svm.evaluation.calibration import OUT_OF_TIME, calibrated

        own = self._examples
        try:
            model = calibrated(model, own.X, own.y, own.weights, self._seed, limit)
        except Interrupted:
            return model, [OUT_OF_TIME]
        return model, level_sigmoids(model)

    def _check_seed(self) -> None:
        if not isinstance(self._seed, Integral) or self._seed < 0:
            raise InputError(f"seed must be a whole number, 0 or more, not {self._seed!r}.")

    def _note(self, *notes: str) -> None:
        self._notes += notes
        for note in notes:
            warnings.warn(note, stacklevel=4)
