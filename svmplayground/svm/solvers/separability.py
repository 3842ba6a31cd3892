"""Decides whether a hard margin can exist, and finds the points that forbid it.

There is none exactly when the classes' convex hulls meet in feature space. For linear and polynomial kernels
that is a non-negative least-squares problem on explicit features (Lawson and Hanson 1974).
"""

import math
from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np

from svmplayground.arrays import Bools, Floats, Ints
from svmplayground.svm.base.outcome import NO_ROWS, Pause
from svmplayground.svm.base.sparse import is_sparse, row_keys
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.kernels import Kernel

QUICK_FEATURES = 64  # up to here the check is cheaper than a solve, and comes first
_QUICK_WORK = 15_000_000  # points × features², so that the check can soon be stopped
_MOST_FEATURES = 1000
_MOST_CELLS = 40_000_000
_CELLS_AT_ONCE = 500_000
_FACTORED_AT_ONCE = 1_000_000_000  # rows × columns²
_TOUCHING = 1e-12


def contradictions(points: Floats, labels: np.ndarray, pause: Pause = lambda: None) -> Ints:
    """The rows that share their place with a row of another class."""
    hashes = _hashes(points, pause)
    ordered = np.sort(hashes)
    if not (ordered[1:] == ordered[:-1]).any():
        return NO_ROWS
    pause()
    order = np.argsort(hashes)
    rows = order[_in_mixed_runs(ordered[1:] != ordered[:-1], labels[order])]
    if not len(rows):
        return NO_ROWS
    moved = _differs_from_the_last(points, rows, pause)
    if (moved & (hashes[rows[1:]] == hashes[rows[:-1]])).any():  # two places share a hash
        for column in points.T:
            pause()
            rows = rows[np.argsort(column[rows], kind="stable")]
        moved = _differs_from_the_last(points, rows, pause)
    return np.sort(rows[_in_mixed_runs(moved, labels[rows])])


def _blocks(rows: int, columns: int, pause: Pause) -> Iterator[slice]:
    step = _CELLS_AT_ONCE // columns + 1
    for first in range(0, max(rows, 1), step):
        pause()
        yield slice(first, first + step)


def _hashes(points: Floats, pause: Pause) -> np.ndarray:
    """One for each row. Sorting by every column would take far longer."""
    factors = np.cumprod(np.full(points.shape[1], 0x9E3779B97F4A7C15, dtype=np.uint64))
    hashes = np.empty(len(points), dtype=np.uint64)
    for block in _blocks(len(points), points.shape[1], pause):
        bits = (points[block] + 0.0).view(np.uint64)  # + 0.0 turns −0.0 into 0.0
        bits ^= bits >> np.uint64(31)
        hashes[block] = bits @ factors
    return hashes


def _differs_from_the_last(points: Floats, rows: Ints, pause: Pause) -> Bools:
    blocks = _blocks(len(rows) - 1, points.shape[1], pause)
    return np.concatenate([(points[rows[1:][at]] != points[rows[:-1][at]]).any(axis=1) for at in blocks])


def _in_mixed_runs(breaks: Bools, labels: np.ndarray) -> Bools:
    """For each label, whether its run holds another. `breaks` says between which neighbours a run ends."""
    new_run = np.r_[True, breaks]
    starts = np.flatnonzero(new_run)
    mixed = np.minimum.reduceat(labels, starts) != np.maximum.reduceat(labels, starts)
    return mixed[np.cumsum(new_run) - 1]


def obstacles(
    kernel: Kernel, points: Floats, labels: Ints, pause: Pause, runaway: Floats | None = None
) -> Ints:
    """Rows that prove that no hard margin exists; none where it does, or where that cannot be told.

    Labels count from 0. With three or more classes the question is that of the joint machine. A large feature
    space is searched only from `runaway`: the sizes, points × classes, of multipliers that grew without end.
    """
    if is_sparse(points):
        used = np.unique(points.matrix.indices)
        if len(used) > QUICK_FEATURES or len(used) * len(points) > _MOST_CELLS:
            seen: dict[bytes, int] = {}
            places = [seen.setdefault(key, at) for at, key in enumerate(row_keys(points))]
            return contradictions(np.array(places, float)[:, None], labels, pause)
        points = points.with_rest(used)
    if len(clashing := contradictions(points, labels, pause)):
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
    constraints = _margin_constraints(_whitened_features(kernel, points[rows], pause), labels[rows], rivals)
    pause()
    lengths = np.linalg.norm(constraints, axis=1)
    weights = np.zeros(len(lengths))
    if start is not None:
        weights = (start[rows[:, None], rivals] / start.max()).ravel() * lengths
        weights /= weights.sum()
    found = _cancelling_weights(constraints / lengths[:, None], weights, pause)
    return NO_ROWS if found is None else np.unique(rows[np.flatnonzero(found) // (classes - 1)])


def _whitened_features(kernel: Kernel, points: Floats, pause: Pause) -> Floats:
    """An orthogonal basis of the functions that the machine can form, evaluated at the points."""
    top = kernel.polynomial_degree or 1
    homogeneous = kernel.is_homogeneous and top > 1
    if homogeneous:
        points = points / np.maximum(np.abs(points).max(axis=0), 1e-300)
    else:
        points = Encoder.fitted("minmax", points).apply(points)
    if top > 1:
        # A linear map leaves the polynomials the same, and keeps the powers of nearly equal columns apart.
        points = _orthogonal(points, pause) * math.sqrt(len(points))
    columns = [np.ones(len(points))]
    for degree in range(top if homogeneous else 1, top + 1):
        for factors in combinations_with_replacement(range(points.shape[1]), degree):
            pause()
            column = points[:, factors].prod(axis=1)
            columns.append(column / max(np.abs(column).max(), 1.0))
    return _orthogonal(np.array(columns).T, pause)


def _orthogonal(columns: Floats, pause: Pause) -> Floats:
    """The left singular vectors. A tall matrix is first reduced to a triangle, a block of rows at a time."""
    width = columns.shape[1]
    step = max(width, min(_FACTORED_AT_ONCE // width**2, 4 * _CELLS_AT_ONCE // width))
    reduced, rotations = columns[:step], []
    for first in range(step, len(columns), step):
        pause()
        rotation, triangle = np.linalg.qr(np.vstack([reduced, columns[first : first + step]]))
        rotations.append(np.split(rotation, [len(reduced)]))
        reduced = triangle
    pause()
    basis, strength, _ = np.linalg.svd(reduced, full_matrices=False)
    basis, later = basis[:, strength > 1e-13 * strength[0]], []
    while rotations:
        pause()
        of_earlier_rows, of_the_block = rotations.pop()
        later.append(of_the_block @ basis)
        basis = of_earlier_rows @ basis
    return np.vstack([basis, *later[::-1]])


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
