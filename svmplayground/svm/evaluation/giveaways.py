"""Looks at single columns: one that gives the answer alone, and one whose gaps say more than its values."""

import math
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Truth
from svmplayground.svm.encoding.preparation import GAP
from svmplayground.svm.encoding.sparse_levels import Pairs, SparseLevels
from svmplayground.svm.training.problem import Problem

_FEWEST_ROWS, _MOST_ROWS, _MOST_COLUMNS = 30, 20_000, 2000
_LEFT_OVER = 0.1  # of the errors that always giving one answer makes
_LEFT_OVER_OF_VARIANCE = 0.01
_SURE = 4.0  # standard errors


def giveaway(problem: Problem) -> tuple[int, bool] | None:
    """Return the feature from which the label can all but be read off, and whether it is as good as a copy."""
    rows = problem.counted[:: len(problem.y) // _MOST_ROWS + 1]
    if len(rows) < _FEWEST_ROWS or not 1 < problem.X.shape[1] <= _MOST_COLUMNS:
        return None
    rows = np.random.default_rng(0).permutation(rows)  # or a file sorted by its label would seem to leak
    readings, levels = problem.about_columns.get("readings"), problem.encoder.levels
    left = [
        math.inf
        if (readings and readings[at].is_moment) or (levels and isinstance(levels[at], SparseLevels))
        else _left_over(column, problem.y[rows])
        for at, column in enumerate(problem.X[rows].T)
    ]
    best = int(np.argmin(left))
    most = _LEFT_OVER if problem.classes else _LEFT_OVER_OF_VARIANCE
    return (best, left[best] <= most / 5) if left[best] <= most else None


def _left_over(column: Floats, y: Truth) -> float:
    """The error of answering as the next row in this column's order does, as a share of that for a random row."""
    steps = np.diff(y[np.argsort(column, kind="stable")])
    if y.dtype.kind == "f":
        return float(np.square(steps).mean() / (2 * y.var())) if y.var() else math.inf
    shares = np.bincount(y) / len(y)
    unavoidable = np.count_nonzero(shares) - 1
    by_chance = len(y) * (1 - float(shares @ shares)) - unavoidable
    return (np.count_nonzero(steps) - unavoidable) / by_chance if by_chance > 10 else math.inf


class Gaps(NamedTuple):
    column: int
    size: int
    # Where being blank tells the label: a class or None for the target's mean, and its share, blank and not.
    telling: tuple[int | None, float, float] | None


def gaps_in(problem: Problem) -> list[Gaps]:
    """Return the features that have gaps, the fullest last."""
    found, y = [], problem.y
    for at in range(problem.X.shape[1]) if problem.encoder.columns else ():
        values, levels = problem.X[:, at], problem.encoder.levels[at]
        is_gap = (
            np.isnan(values) if levels is None else values == (levels.index(GAP) if GAP in levels else -2)
        )
        if (count := int(is_gap.sum())) and not isinstance(levels, Pairs):
            telling = (
                _telling(values, is_gap, y, levels is not None) if problem.params.task.has_truth else None
            )
            found.append(Gaps(at, count, telling))
    return sorted(found, key=lambda own: -own.size)


def _telling(
    values: Floats, is_gap: np.ndarray, y: Truth, is_text: bool
) -> tuple[int | None, float, float] | None:
    """Only where being blank explains more of the label than the column's values do."""
    if not 5 <= is_gap.sum() <= len(y) - 5:
        return None
    own = None
    if y.dtype.kind != "f":
        blank, filled = (
            np.bincount(y[rows], minlength=y.max() + 1) / rows.sum() for rows in (is_gap, ~is_gap)
        )
        own = int((blank - filled).argmax())
    said = y if own is None else (y == own).astype(np.float64)
    known = values[~is_gap]
    bins = (
        np.unique(known, return_inverse=True)[1]
        if is_text
        else np.searchsorted(np.quantile(known, [0.2, 0.4, 0.6, 0.8]), known)
    )
    by_gap, by_value = _explained(is_gap.astype(np.int64), said), _explained(bins, said[~is_gap])
    is_telling = by_gap > max(_SURE**2 * said.var(), by_value, 0.03 * len(y) * said.var())
    return (own, float(said[is_gap].mean()), float(said[~is_gap].mean())) if is_telling else None


def _explained(bins: np.ndarray, said: Floats) -> float:
    return float((np.bincount(bins, said - said.mean()) ** 2 / np.bincount(bins).clip(1)).sum())
