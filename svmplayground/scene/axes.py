"""Which two of many columns to show first."""

from itertools import combinations

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.scene.dataset import Dataset
from svmplayground.svm.encoding.encoder import Encoder

_MOST_ROWS = 5000
_SHORTLIST = 16


def best_pair(data: Dataset) -> tuple[int, ...]:
    """The pair with the smallest Wilks' lambda: the least scatter within classes, as a share of all scatter."""
    if data.n_features <= 2 or len(data) < 3 or data.is_sparse:
        return tuple(range(min(data.n_features, 2)))
    stride = len(data) // _MOST_ROWS + 1
    X, y = data.X[::stride].copy(), data.y[::stride]
    is_text = np.array([data.levels_of(column) is not None for column in range(data.n_features)])
    for column in np.flatnonzero(is_text):
        X[:, column] = _scored_by_class(X[:, column], y)
    if data.has_gaps:
        X = Encoder.fitted("none", X, fills=True).filled(X)
    X = Encoder.fitted("standard", X).apply(X)
    residual = X.copy()
    for slot in np.unique(y):
        residual[y == slot] -= X[y == slot].mean(axis=0)
    ridge = 1e-6 * len(X)  # makes a constant or repeated column count for nothing
    alone = ((residual**2).sum(axis=0) + ridge) / ((X**2).sum(axis=0) + ridge)

    def wilks_lambda(pair: tuple[int, int]) -> float:
        within, overall = (
            np.linalg.det(M[:, pair].T @ M[:, pair] + ridge * np.eye(2)) for M in (residual, X)
        )
        return float(within / overall)

    # Points pile up on the few levels of a text column, so numeric columns come first.
    ranked, numeric = np.lexsort((alone, is_text)).tolist(), int((~is_text).sum())
    shortlist = sorted(ranked[: min(max(numeric, 2) if numeric else len(ranked), _SHORTLIST)])
    return min(combinations(shortlist, 2), key=wilks_lambda)


def regression_axes(data: Dataset, target: int) -> tuple[int, ...]:
    """Two features side by side; of any other number, the one most correlated with the target, against that."""
    features = [column for column in range(data.n_features) if column != target]
    if len(features) == 2:
        return tuple(features)
    if len(data) < 3:
        return features[0], target
    X = data.X[:: len(data) // _MOST_ROWS + 1]
    X = Encoder.fitted("none", X, fills=True).filled(X)
    X = Encoder.fitted("standard", X).apply(X)
    strength = np.abs(X[:, target] @ X)
    return max(features, key=lambda column: (data.levels_of(column) is None, strength[column])), target


def _scored_by_class(texts: Floats, y: Ints) -> Floats:
    """Texts have no order, so each gets the number that parts the classes best: correspondence analysis."""
    level, slot = (np.unique(values, return_inverse=True)[1] for values in (texts, y))
    counts = np.zeros((level.max() + 1, slot.max() + 1))
    np.add.at(counts, (level, slot), 1)
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / len(y)
    direction = np.linalg.svd((counts - expected) / np.sqrt(expected), full_matrices=False)[0][:, 0]
    scores: Floats = direction / np.sqrt(counts.sum(axis=1))
    return scores[level]
