"""`fit` and `tune`."""

import inspect
from dataclasses import replace
from functools import lru_cache
from typing import Any

from numpy.typing import ArrayLike

from svmplayground.api.sources import given_as
from svmplayground.api.trained import TrainedModel
from svmplayground.api.wording import as_keyword, in_keywords, warn_of
from svmplayground.errors import ConvergenceWarning, InputError, NotSeparableError
from svmplayground.pipeline.recipe import Recipe
from svmplayground.pipeline.steps import studied, trained, with_giveaway, with_probabilities, with_threshold
from svmplayground.pipeline.study import Study
from svmplayground.svm.base.outcome import Stop
from svmplayground.svm.models.params import DEFAULTS

_BAD_SETTINGS = (Stop.OVERFLOW, Stop.NU_TOO_LARGE, Stop.NO_MARGIN)
_KEYWORDS = {"feature_map" if name == "map" else name: value for name, value in DEFAULTS.items()}
_KEYWORDS |= {
    "task": None,
    "C": None,
    "features": None,
    "sample_weight": None,
    "words": None,
    "groups": None,
    "time": None,
    "costs": None,
    "gaps": None,
    "date_order": None,
    "seed": 0,
    "max_seconds": None,
}


def fit(X: ArrayLike, y: ArrayLike | None = None, **options: Any) -> TrainedModel:
    """Train on the rows X and their labels y. The keywords are the options of `svmplayground train`.

    X may be an array, a scipy sparse matrix, mixed rows or a data frame. A frame's columns are typed and given roles
    as a file's are, so ids are not trained on; `features` chooses the columns, and `words` those of sentences.
    `y`, `sample_weight`, `groups` and `time` each name one of them, or give a value for each row.

    `task` is "classify", "regress" or "outliers", which needs no y. By default it follows y.
    `kernel` may be a function from two sets of scaled rows to their kernel matrix; such a model cannot be saved.
    In its place, give a `formula` such as "exp(-gamma*dist)" or a `feature_map` such as "x1, x2, x1*x2".

    Raises ValueError for bad input, a keyword that the task has no use for, and a hard margin or a `nu` with no
    solution. Warns of what it left out, and when the solver stops short.
    """
    return _trained(X, y, options, tunes=False)


def tune(
    X: ArrayLike,
    y: ArrayLike | None = None,
    *,
    metric: str | None = None,
    compare: bool = False,
    **options: Any,
) -> TrainedModel:
    """Return the model with the C and gamma that cross-validate best, as `svmplayground tune` finds them.

    `metric` is accuracy, balanced, f1 or auc; by default accuracy, or balanced under class weights. In
    regression it is r2. The other keywords are `fit`'s, and a C, nu or gamma among them is held.
    With `compare` it tunes each kernel, keeps the best, and the report has the `comparison`.
    Warns if the best does not beat the baseline.
    """
    return _trained(X, y, options, tunes=True, metric=metric, compare=compare)


def recipe_of(options: dict[str, Any], metric: str | None = None) -> Recipe:
    """Plain options are checked only once, since a loop of small fits repeats them."""
    is_plain = all(type(value) in (str, int, float, bool) for value in options.values())
    return (_known_recipe if is_plain else _recipe)(metric, **options)


def _recipe(metric: str | None, /, **options: Any) -> Recipe:
    for name in options.keys() - _KEYWORDS.keys():
        raise TypeError(f"There is no keyword {name!r}. The keywords are {', '.join(_KEYWORDS)}.")
    return Recipe.of({"map": options.get("feature_map"), "metric": metric, **options})


_known_recipe = lru_cache(maxsize=64, typed=True)(_recipe)


def finished(study: Study, category: type[Warning] = ConvergenceWarning, stacklevel: int = 5) -> Study:
    """Raise where there is no model to return, and warn of the rest."""
    if (stop := study.model.stop) is not Stop.CONVERGED:
        why = study.diagnosis[0].worded(as_keyword)
        if stop is Stop.NOT_SEPARABLE or stop in _BAD_SETTINGS:
            raise (NotSeparableError if stop is Stop.NOT_SEPARABLE else InputError)(why)
        warn_of(study.diagnosis, category, stacklevel)
        warn_of((*study.on_data, *study.remarks), stacklevel=stacklevel)
    elif study.diagnosis or study.on_data or study.remarks or study.search:
        warn_of(study.notes(), stacklevel=stacklevel)
    return study


def _trained(
    X: Any, y: Any, options: dict[str, Any], tunes: bool, metric: str | None = None, compare: bool = False
) -> TrainedModel:
    try:
        recipe = recipe_of(options, metric)
        study, labels, rows = given_as(
            X, y, options.get("sample_weight"), replace(recipe, compare=True) if compare else recipe
        )
        study = finished(
            studied(study, tunes=True)
            if tunes
            else with_giveaway(with_threshold(with_probabilities(trained(study))))
        )
    except InputError as error:
        raise in_keywords(error) from None
    return TrainedModel(study.model, labels, study, rows)


def _show_keywords() -> None:
    """For `help` and for completion in a notebook."""
    for function in (fit, tune):
        *own, _ = inspect.signature(function).parameters.values()
        keywords = (
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=value)
            for name, value in _KEYWORDS.items()
        )
        function.__signature__ = inspect.Signature([*own, *keywords])  # type: ignore[union-attr]


_show_keywords()
