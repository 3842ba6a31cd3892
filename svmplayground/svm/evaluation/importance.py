"""Which of the file's own columns matter: what shuffling each costs on held-out rows, and a linear model's w."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints, Truth
from svmplayground.errors import InputError
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.encoding.preparation import Number
from svmplayground.svm.encoding.sparse_columns import Sparse
from svmplayground.svm.evaluation.crossval import Fold, joined
from svmplayground.svm.evaluation.metrics import ACCURACY, AUC, Metric, Outcomes
from svmplayground.svm.evaluation.unseen import Unseen
from svmplayground.svm.models.model import Machine, Model

MOST_COLUMNS = 200
SHUFFLES = 5
_BUDGET = 8e9  # estimated nanoseconds of predicting; it counts work, so the result is repeatable
_FEWEST_ROWS, _MOST_ROWS = 200, 10_000


class Importance(NamedTuple):
    metric: Metric
    score: float  # with nothing shuffled
    drops: Floats  # columns × shuffles: how far the score fell
    rows: int  # how many held-out rows were used

    @property
    def mean(self) -> Floats:
        return self.drops.mean(axis=1)

    @property
    def spread(self) -> Floats:
        """The standard deviation over the shuffles."""
        return self.drops.std(axis=1, ddof=1)

    @property
    def order(self) -> Ints:
        """The columns, from the one that matters most."""
        return np.argsort(-self.mean, kind="stable")


def ranking_metric(chosen: Metric) -> Metric:
    """AUC stands in for plain accuracy, which hardly moves where a class is rare."""
    return AUC if chosen is ACCURACY else chosen


def permutation_importance(
    parts: Iterable[Unseen | Fold],
    metric: Metric,
    seed: int = 0,
    pause: Pause = lambda: None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Importance:
    """`parts` are one test set, or `each_fold`. On large data it takes a sample, and only the folds needed.

    InputError says why there is no answer. Interrupted is passed on.
    """
    random = np.random.default_rng(seed % 2**64)
    used = list(_affordable(parts, random, pause))

    def said(part: Unseen | Fold, rows: Ints, test: Floats) -> Outcomes:
        pause()
        own: dict[str, Any] = {"truth": part.truth[rows]}
        return replace(part.answers(pause, metric.needs_ranking, test), **own)

    def shuffled(part: Unseen | Fold, rows: Ints, before: Outcomes, column: int) -> Outcomes:
        """A row that gets its own value back keeps its answer. In a column of few values that is most rows."""
        values = part.test[rows, column]
        dealt = random.permutation(values)
        if not len(moved := np.flatnonzero(dealt != values)):
            return before
        test, order = part.test[rows[moved]], np.arange(len(rows))
        test[:, column], order[moved] = dealt[moved], len(rows) + np.arange(len(moved))
        return joined([before, said(part, rows[moved], test)], order)

    answers = [said(part, rows, part.test[rows]) for part, rows in used]
    if not used or (intact := metric.of(joined(answers))) is None:
        raise InputError(f"The held-out rows have no {metric.title}, so columns cannot be ranked by it.")
    drops = np.empty((used[0][0].test.shape[1], SHUFFLES))
    for done, (column, shuffle) in enumerate(np.ndindex(drops.shape), 1):
        after = [shuffled(*each, before, column) for each, before in zip(used, answers, strict=True)]
        drops[column, shuffle] = intact - (metric.of(joined(after)) or 0.0)
        on_progress(done, drops.size)
    return Importance(metric, intact, drops, sum(len(rows) for _, rows in used))


def _affordable(
    parts: Iterable[Unseen | Fold], random: np.random.Generator, pause: Pause
) -> Iterator[tuple[Unseen | Fold, Ints]]:
    """Trained parts, each with the rows of it to use."""
    taken = 0
    for part in parts:
        if (columns := part.test.shape[1]) > MOST_COLUMNS:
            raise InputError(f"Importance is worked out for up to {MOST_COLUMNS} columns, not {columns:,}.")
        if isinstance(part, Fold) and not part.train(pause):
            raise InputError("A fold has no solution with these settings, so columns cannot be ranked.")
        cost = part.model.cost_per_row if part.model else 1.0
        wanted = int(np.clip(_BUDGET / (cost * columns * SHUFFLES), _FEWEST_ROWS, _MOST_ROWS))
        rows = _sample(part.truth, max(wanted - taken, 1), random)
        yield part, rows
        taken += len(rows)
        if taken >= 0.9 * wanted:
            return


def _sample(truth: Truth, size: int, random: np.random.Generator) -> Ints:
    """It keeps each class's share."""
    if size >= len(truth):
        return np.arange(len(truth))
    shuffled = random.permutation(len(truth))
    by_class = shuffled[np.argsort(truth[shuffled], kind="stable")]
    return by_class[np.linspace(0, len(truth) - 1, size).astype(np.int64)]


class OwnWeights(NamedTuple):
    """f = Σ w·x + b, with x as the file has it, and 0 or 1 for an indicator."""

    names: list[str]
    w: Floats
    b: float


def own_weights(model: Model, machine: Machine) -> OwnWeights | None:
    """Return w and b in the data's own units. None unless the kernel is linear."""
    if not model.kernel.has_weights or machine.w is None:
        return None
    encoder, names = model.encoder, model.encoded_names
    numeric = [
        at
        for at in range(len(encoder.shift))
        if not encoder.columns or isinstance(encoder.columns[at], Number)
    ]
    w, scaled = machine.w[: len(names)] + 0.0, np.array(encoder.starts)[numeric]
    for at, column in enumerate(encoder.columns):
        if isinstance(column, Sparse) and column.spreads is not None:
            w[encoder.starts[at] : encoder.starts[at + 1]] /= column.spreads
    w[scaled] /= encoder.spread[numeric]
    return OwnWeights(names, w, machine.bias - float(w[scaled] @ encoder.shift[numeric]))
