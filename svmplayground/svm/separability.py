"""Decides whether a hard margin can exist, and finds the points that forbid it.

There is none exactly when the classes' convex hulls meet in feature space. For linear and polynomial kernels
that is a non-negative least-squares problem on explicit features (Lawson and Hanson 1974).
"""

import math
from itertools import combinations_with_replacement

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.kernels import LINEAR, POLY, Kernel
from svmplayground.svm.outcome import NO_ROWS, Pause
from svmplayground.svm.scaling import Scaling

QUICK_FEATURES = 64  # up to here the check is cheaper than a solve, and comes first
_MOST_FEATURES = 2000
_MOST_CELLS = 40_000_000
_TOUCHING = 1e-12


def contradictions(points: Floats, labels: np.ndarray) -> Ints:
    """The rows that share their place with a row of another class."""
    order = np.lexsort(points.T)
    new_place = np.r_[True, (points[order[1:]] != points[order[:-1]]).any(axis=1)]
    starts = np.flatnonzero(new_place)
    mixed = np.minimum.reduceat(labels[order], starts) != np.maximum.reduceat(labels[order], starts)
    return np.sort(order[mixed[np.cumsum(new_place) - 1]])


def feature_count(kernel: Kernel, features: int) -> float:
    if kernel.kind == POLY:
        return math.comb(features + kernel.degree - (kernel.coef0 == 0), kernel.degree)
    return features if kernel.kind == LINEAR else math.inf


def obstacles(
    kernel: Kernel, points: Floats, labels: Ints, pause: Pause, suspects: Ints | None = None
) -> Ints:
    """Rows that prove that no hard margin exists; none where it does, or where that cannot be told.

    Labels count from 0. With three or more classes the question is that of the joint machine. A large feature
    space is searched only among `suspects`, the support vectors of a solve that ran away.
    """
    if len(clashing := contradictions(points, labels)):
        return clashing
    rows = np.arange(len(points)) if suspects is None else suspects
    rivals = int(labels.max())
    dimensions = feature_count(kernel, points.shape[1]) * rivals
    limit = QUICK_FEATURES if suspects is None else _MOST_FEATURES
    if not len(rows) or dimensions > limit or dimensions * len(rows) * rivals > _MOST_CELLS:
        return NO_ROWS
    constraints = _margin_constraints(_whitened_features(kernel, points[rows]), labels[rows], rivals + 1)
    weights = _cancelling_weights(constraints, pause, start_with_all=dimensions > QUICK_FEATURES)
    return NO_ROWS if weights is None else np.unique(rows[np.flatnonzero(weights > 1e-13) // rivals])


def _whitened_features(kernel: Kernel, points: Floats) -> Floats:
    """An orthogonal basis of the functions that the machine can form, evaluated at the points."""
    homogeneous = kernel.kind == POLY and kernel.coef0 == 0
    if homogeneous:
        points = points / np.maximum(np.abs(points).max(axis=0), 1e-300)
    else:
        points = Scaling.fitted("minmax", points).apply(points)
    top = kernel.degree if kernel.kind == POLY else 1
    columns = [np.ones(len(points))] + [
        points[:, factors].prod(axis=1)
        for degree in range(top if homogeneous else 1, top + 1)
        for factors in combinations_with_replacement(range(points.shape[1]), degree)
    ]
    basis, strength, _ = np.linalg.svd(np.column_stack(columns), full_matrices=False)
    return basis[:, strength > 1e-13 * strength[0]]


def _margin_constraints(features: Floats, labels: Ints, classes: int) -> Floats:
    """One unit row for each point and rival class; a separator has a positive product with them all."""
    rivals = (labels[:, None] + np.arange(1, classes)) % classes
    contrast = np.eye(classes)[:, 1:]  # the first class's function can be taken as 0
    signs = contrast[labels][:, None, :] - contrast[rivals]
    rows = (signs[..., None] * features[:, None, None, :]).reshape(rivals.size, -1)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def _cancelling_weights(rows: Floats, pause: Pause, start_with_all: bool) -> Floats | None:
    """Non-negative weights that sum to 1 and make the rows cancel, if there are any."""
    system = np.column_stack([rows, np.ones(len(rows))])
    target = np.eye(1, system.shape[1], rows.shape[1])[0]
    weights = np.full(len(rows), 1 / len(rows) if start_with_all else 0.0)
    active = np.flatnonzero(weights)
    best = math.inf
    while True:
        while len(active):
            pause()
            current = weights[active]
            step = np.linalg.lstsq(system[active].T, target - current @ system[active], rcond=None)[0]
            reach = np.divide(current, -step, out=np.full(len(step), np.inf), where=step < 0)
            length = min(1.0, reach.min())
            weights[active] = np.where(reach <= length, 0.0, current + length * step)
            active = active[weights[active] > 0]
            if length == 1.0:
                break
        residual = target - weights[active] @ system[active]
        distance = float(np.linalg.norm(residual))
        if distance < _TOUCHING:
            return weights
        promise = system @ residual
        promise[active] = -math.inf
        if distance >= best or promise.max() <= 0:
            return None
        best, active = distance, np.append(active, promise.argmax())
