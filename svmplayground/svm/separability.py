"""Decides whether a hard margin can exist, and finds the points that forbid it.

There is none exactly when the classes' convex hulls meet in feature space. For linear and polynomial kernels
that is a non-negative least-squares problem on explicit features (Lawson and Hanson 1974).
"""

import math
from itertools import combinations_with_replacement

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.kernels import Kernel
from svmplayground.svm.outcome import NO_ROWS, Pause
from svmplayground.svm.scaling import Scaling

QUICK_FEATURES = 64  # up to here the check is cheaper than a solve, and comes first
_QUICK_WORK = 15_000_000  # points × features², so that the check can soon be stopped
_MOST_FEATURES = 1000
_MOST_CELLS = 40_000_000
_TOUCHING = 1e-12


def contradictions(points: Floats, labels: np.ndarray) -> Ints:
    """The rows that share their place with a row of another class."""
    rows = _possible_repeats(points)
    if not len(rows):
        return NO_ROWS
    order = rows[np.lexsort(points[rows].T)]
    new_place = np.r_[True, (points[order[1:]] != points[order[:-1]]).any(axis=1)]
    starts = np.flatnonzero(new_place)
    mixed = np.minimum.reduceat(labels[order], starts) != np.maximum.reduceat(labels[order], starts)
    return np.sort(order[mixed[np.cumsum(new_place) - 1]])


def _possible_repeats(points: Floats) -> Ints:
    """The rows whose hash is not theirs alone. Sorting by every column would take far longer."""
    bits = (points + 0.0).view(np.uint64)  # + 0.0 turns −0.0 into 0.0
    bits ^= bits >> np.uint64(31)
    hashes = bits @ np.cumprod(np.full(points.shape[1], 0x9E3779B97F4A7C15, dtype=np.uint64))
    ordered = np.sort(hashes)
    return np.flatnonzero(np.isin(hashes, ordered[1:][ordered[1:] == ordered[:-1]]))


def obstacles(
    kernel: Kernel, points: Floats, labels: Ints, pause: Pause, runaway: Floats | None = None
) -> Ints:
    """Rows that prove that no hard margin exists; none where it does, or where that cannot be told.

    Labels count from 0. With three or more classes the question is that of the joint machine. A large feature
    space is searched only from `runaway`: the sizes, points × classes, of multipliers that grew without end.
    """
    if len(clashing := contradictions(points, labels)):
        return clashing
    rows = np.arange(len(points)) if runaway is None else np.flatnonzero(runaway.any(axis=1))
    classes = int(labels.max()) + 1
    dimensions = kernel.feature_count(points.shape[1]) * (classes - 1)
    limit = QUICK_FEATURES if runaway is None else _MOST_FEATURES
    if not len(rows) or dimensions > limit:
        return NO_ROWS
    if runaway is None and len(rows) > (affordable := int(_QUICK_WORK / (dimensions + 1) ** 2)):
        rows = np.sort(np.random.default_rng(0).permutation(rows)[:affordable])  # any witnesses will do
    if dimensions * len(rows) * (classes - 1) > _MOST_CELLS:
        return NO_ROWS
    start = runaway if dimensions > QUICK_FEATURES else None
    witnesses = _witnesses(kernel, points, labels, rows, start, pause)
    if start is not None or len(witnesses) in (0, len(rows)):
        return witnesses
    # Beside a far outlier the other points look alike, so the witnesses must convict on their own scale.
    return _witnesses(kernel, points, labels, witnesses, None, pause)


def _witnesses(
    kernel: Kernel, points: Floats, labels: Ints, rows: Ints, start: Floats | None, pause: Pause
) -> Ints:
    classes = int(labels.max()) + 1
    rivals = (labels[rows, None] + np.arange(1, classes)) % classes
    pause()
    constraints = _margin_constraints(_whitened_features(kernel, points[rows]), labels[rows], rivals)
    lengths = np.linalg.norm(constraints, axis=1)
    weights = np.zeros(len(lengths))
    if start is not None:
        weights = (start[rows[:, None], rivals] / start.max()).ravel() * lengths
        weights /= weights.sum()
    found = _cancelling_weights(constraints / lengths[:, None], weights, pause)
    return NO_ROWS if found is None else np.unique(rows[np.flatnonzero(found) // (classes - 1)])


def _whitened_features(kernel: Kernel, points: Floats) -> Floats:
    """An orthogonal basis of the functions that the machine can form, evaluated at the points."""
    top = kernel.polynomial_degree or 1
    homogeneous = kernel.is_homogeneous and top > 1
    if homogeneous:
        points = points / np.maximum(np.abs(points).max(axis=0), 1e-300)
    else:
        points = Scaling.fitted("minmax", points).apply(points)
    if top > 1:
        # A linear map leaves the polynomials the same, and keeps the powers of nearly equal columns apart.
        points = _orthogonal(points) * math.sqrt(len(points))
    columns = [np.ones(len(points))] + [
        points[:, factors].prod(axis=1)
        for degree in range(top if homogeneous else 1, top + 1)
        for factors in combinations_with_replacement(range(points.shape[1]), degree)
    ]
    matrix = np.column_stack(columns)
    return _orthogonal(matrix / np.maximum(np.abs(matrix).max(axis=0), 1.0))


def _orthogonal(columns: Floats) -> Floats:
    basis, strength, _ = np.linalg.svd(columns, full_matrices=False)
    return basis[:, strength > 1e-13 * strength[0]]


def _margin_constraints(features: Floats, labels: Ints, rivals: Ints) -> Floats:
    """One row for each point and rival class; a separator has a positive product with them all."""
    contrast = np.eye(rivals.shape[1] + 1)[:, 1:]  # the first class's function can be taken as 0
    signs = contrast[labels][:, None, :] - contrast[rivals]
    return (signs[..., None] * features[:, None, None, :]).reshape(rivals.size, -1)


def _cancelling_weights(rows: Floats, weights: Floats, pause: Pause) -> Floats | None:
    """Non-negative weights that sum to 1 and make the rows cancel, if there are any.

    scipy's `nnls` cannot be paused, and takes seconds at the limit of features.
    """
    system = np.column_stack([rows, np.ones(len(rows))])
    target = np.eye(1, system.shape[1], rows.shape[1])[0]
    active = np.flatnonzero(weights)
    best = math.inf
    while True:
        while len(active):
            pause()
            current = weights[active]
            if np.linalg.norm(target - current @ system[active]) < _TOUCHING:
                break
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
            return np.where(weights > 1e-14, weights, 0.0)
        promise = system @ residual
        promise[active] = -math.inf
        if distance >= best or promise.max() <= 0:
            return None
        best, active = distance, np.append(active, promise.argmax())
