"""Takes a search's luck out of its best score (Tsamardinos, Greasidou and Borboudakis 2018).

Resample the rows, choose the best cell on each sample, and score that cell on the rows which the sample left out.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from svmplayground.arrays import Bools, Floats
from svmplayground.svm.base.outcome import Pause, pausing
from svmplayground.svm.evaluation.folds import Folds
from svmplayground.svm.evaluation.metrics import ACCURACY, AUC, BALANCED, Answers, Metric, Outcomes

_SAMPLES, _SAMPLES_BY_RANK = 200, 40
_MOST_CELLS = 4_000_000  # rows × classes. On more rows than that, luck is under a tenth of a point.


def expected_score(
    cells: Sequence[Outcomes], split: Folds, metric: Metric, pause: Pause = lambda: None
) -> float | None:
    """Return the score to expect of the best of these cells on new rows."""
    scores = [metric.of(own) or 0.0 for own in cells]
    if len(scores) < 2:
        return next(iter(scores), None)
    rows, random = len(cells[0].truth), np.random.default_rng(0)
    units = (
        np.arange(rows)
        if split.units is None
        else np.unique(split.units[split.scored], return_inverse=True)[1]
    )
    count, classes = int(units.max()) + 1, len(getattr(cells[0], "classes", "ab"))
    samples = max(10, min(_SAMPLES_BY_RANK if metric is AUC else _SAMPLES, _MOST_CELLS // (rows * classes)))
    drawn = np.array(
        [np.bincount(random.integers(count, size=count), minlength=count) for _ in range(samples)]
    )
    weights = np.vstack([drawn, drawn == 0])[:, units].astype(np.float64)
    with np.errstate(invalid="ignore", divide="ignore"):
        table = _weighted_scores(cells, weights, metric, pause)
    chosen = np.nan_to_num(table[:, :samples], nan=-np.inf).argmax(axis=0)
    left_out = table[chosen, samples + np.arange(samples)]
    if not (known := np.isfinite(left_out)).any():
        return max(scores)
    # As a correction to the best score, so that what the left-out rows happen to be cancels.
    best = int(np.argmax(scores))
    return max(scores) - max(0.0, float(np.mean(table[best, samples:][known] - left_out[known])))


def _weighted_scores(cells: Sequence[Outcomes], weights: Floats, metric: Metric, pause: Pause) -> Floats:
    """Return cells × samples."""
    first = cells[0]
    if not isinstance(first, Answers):
        unit, centred = first.truth.std(), (first.truth - first.truth.mean()) / first.truth.std()
        errors = np.array([((own.truth - own.predicted) / unit) ** 2 for own in cells]) @ weights.T
        return np.asarray(
            1 - errors / (weights @ centred**2 - (weights @ centred) ** 2 / weights.sum(axis=1))
        )
    truth, predicted = first.truth, np.array([own.predicted for own in cells])
    if metric is ACCURACY:
        return np.asarray((predicted == truth) @ weights.T / weights.sum(axis=1))
    classes = range(len(first.classes))
    is_one = len(classes) == 2 and metric is not BALANCED
    by_class = []
    for own in pausing([first.confusion.rarer] if is_one else classes, pause):
        members = truth == own
        size = weights[:, members].sum(axis=1)
        if metric is AUC:
            rankings = (cell.ranking for cell in pausing(cells, pause) if isinstance(cell, Answers))
            scores = (ranking[:, own] for ranking in rankings if ranking is not None)
            by_class.append(_aucs(scores, members, weights))
        else:
            found = (predicted[:, members] == own) @ weights[:, members].T
            by_class.append(
                found / size if metric is BALANCED else 2 * found / (size + (predicted == own) @ weights.T)
            )
    known = ~np.isnan(by_class)
    return np.asarray(np.nansum(by_class, axis=0) / known.sum(axis=0))


def _aucs(scores: Iterable[Floats], is_positive: Bools, weights: Floats) -> Floats:
    """Return cells × samples, from each cell's score of each row."""
    positive, negative = weights.T[is_positive], weights.T[~is_positive].astype(np.int64)  # which sum faster
    below, pairs_won = np.zeros((len(negative) + 1, len(weights)), np.int64), []
    for score in scores:
        order = np.argsort(score[~is_positive])
        np.cumsum(negative[order], axis=0, out=below[1:])
        ranked, own = score[~is_positive][order], score[is_positive]
        outranked = below[ranked.searchsorted(own, "left")] + below[ranked.searchsorted(own, "right")]
        pairs_won.append(np.einsum("rs,rs->s", positive, outranked) / 2)
    return np.asarray(pairs_won / (positive.sum(axis=0) * negative.sum(axis=0)))
