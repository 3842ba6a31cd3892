"""The interior-point method of `compiled/interior.py`, for the joint machine on explicit features.

Each point has a surplus sₘ ≥ 0 for each class: how far that class's f, plus 1 for a rival, lies under the
highest. Its multiplier is λₘ ≥ 0. A point's λ sum to its C, and its signed multipliers are C·[own class] − λ.
"""

from itertools import combinations

import numpy as np

from svmplayground.arrays import Bools, Floats
from svmplayground.svm.base.outcome import Pause

_MOST_ITERATIONS = 150


def iteration_cost(classes: int, features: int, points: int) -> int:
    """Estimated nanoseconds."""
    unknowns = classes * features
    return 150_000 + points * (60 * classes + classes * unknowns + unknowns**2 // 30) + unknowns**3 // 25


def solve_joint(
    features: Floats, own: Bools, bound: Floats, goal: float, pause: Pause
) -> tuple[Floats, Floats] | None:
    """The weights (classes × features) and signed multipliers (classes × points), once the gap is under `goal`.

    `features` is features × points and includes the constant 1. None where the arithmetic broke down.
    """
    weights = np.zeros((len(own), len(features)))
    lam, surplus = np.ones(own.shape) * bound / len(own), np.where(own, 2.0, 1.0)
    with np.errstate(all="ignore"):
        for _ in range(_MOST_ITERATIONS):
            try:
                weights, lam, surplus = _step(features, own, weights, lam, surplus, pause)
            except np.linalg.LinAlgError:
                return None
            gap, biggest = float(np.vdot(lam, surplus)), float(lam[~own].max())
            if not gap > max(min(goal, 0.01 * biggest), 1e-12 * biggest):
                break
        lam = np.where(lam < biggest * surplus, 0.0, lam)
        rivals = np.where(own, 0.0, lam)
        alpha = rivals.sum(axis=0)
        allowed = np.where(lam.T[own.T] > 0, np.minimum(alpha, bound), bound * (alpha > 0))
        a = np.where(own, allowed, -rivals * (allowed / np.maximum(alpha, 1e-300)))
    return (weights, a) if np.isfinite(a).all() and np.isfinite(weights).all() else None


def _step(
    features: Floats, own: Bools, weights: Floats, lam: Floats, surplus: Floats, pause: Pause
) -> tuple[Floats, Floats, Floats]:
    stiffness = lam / surplus
    share = stiffness / stiffness.sum(axis=0)
    stiffest = stiffness.argmax(axis=0), np.arange(own.shape[1])
    normal, unit = _normal_matrix(features, stiffness, share, pause)
    rivals = np.where(own, 0.0, lam)
    unbalanced = (own * rivals.sum(axis=0) - rivals) @ features.T - weights
    drift = weights @ features + surplus - own

    def centred(values: Floats) -> Floats:
        values = values - values[stiffest]  # or a huge stiffness would magnify the next line's rounding
        return values - (share * values).sum(axis=0)

    def direction(aim: Floats) -> tuple[Floats, Floats, Floats, float]:
        pause()
        residual = aim / lam + drift
        target = unbalanced - (stiffness * centred(residual)) @ features.T
        d_weights = (unit * np.linalg.solve(normal, unit * target.ravel())).reshape(weights.shape)
        push = centred(residual + d_weights @ features)
        d_lam, d_surplus = stiffness * push, aim / lam - push
        return d_weights, d_lam, d_surplus, 1 / max(1.0, -(d_lam / lam).min(), -(d_surplus / surplus).min())

    products = lam * surplus
    _, d_lam, d_surplus, reach = direction(-products)
    shrinkage = np.vdot(lam + reach * d_lam, surplus + reach * d_surplus) / products.sum()
    d_weights, d_lam, d_surplus, reach = direction(
        shrinkage**3 * products.mean() - products - d_lam * d_surplus
    )
    length = 0.995 * reach
    return weights + length * d_weights, lam + length * d_lam, surplus + length * d_surplus


def _normal_matrix(features: Floats, stiffness: Floats, share: Floats, pause: Pause) -> tuple[Floats, Floats]:
    """Scaled to a unit diagonal, and the scale."""
    classes, size = len(share), len(features)
    blocks = np.zeros((classes, size, classes, size))
    for m, n in combinations(range(classes), 2):
        block = (features * (stiffness[m] * share[n])) @ features.T
        blocks[m, :, n] = blocks[n, :, m] = -block
        blocks[m, :, m] += block
        blocks[n, :, n] += block
    pause()
    normal = blocks.reshape(classes * size, -1)
    unit = (normal.diagonal() + 1) ** -0.5
    normal *= np.outer(unit, unit)
    np.fill_diagonal(normal, 1 + 1e-15)
    return normal, unit
