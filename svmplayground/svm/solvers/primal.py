"""The linear machine solved for w itself, where float64 cannot form w from its multipliers.

With a huge C, columns of very different sizes or a hair-thin gap, w = Σ αᵢyᵢxᵢ is a small difference of huge
terms. The interior-point method keeps w as a variable of its own, and its linear systems do not mind the
columns' scales. It has the last word only when SMO has given up.
"""

import math

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.base.dual import Dual
from svmplayground.svm.base.outcome import Pause, Solution, Stop
from svmplayground.svm.compiled import interior
from svmplayground.svm.compiled.interior import ALPHA, WEIGHT, Interior, V, new_interior, whole_blocks
from svmplayground.svm.compiled.state import aligned, padded
from svmplayground.svm.kernels import Kernel

_MOST_FEATURES = 1000
_ITERATIONS = 300
_WORK_AT_ONCE = 50_000_000  # multiplications in one QR factorisation
_FLAT = 1e-7


def serves(kernel: Kernel, dual: Dual) -> bool:
    return kernel.has_weights and dual.is_hinge


def solve_primal(points: Floats, sign: Floats, bound: Floats, tol: float, pause: Pause) -> Solution | None:
    """The solution, if one is found that meets the KKT conditions."""
    count, features = points.shape
    if features > _MOST_FEATURES:
        return None
    rows = aligned(whole_blocks(features + 1), padded(count))
    rows[:] = 0.0
    rows[0, :count], rows[1 : features + 1, :count] = sign, points.T * sign
    ladder = [bound]
    if bound[0] > 1e6 * (unit := _natural_multiplier(points)):
        # A hard margin is a soft one whose C is never reached, and so is a huge C; `_certified` sees to that.
        ladder = [np.full(count, unit * 10.0**power) for power in (6, 14, 22)]
        ladder = ladder if math.isinf(bound[0]) else [bound, ladder[0]]
    for finite_bound in ladder:
        problem, best = new_interior(rows, finite_bound), None
        with np.errstate(all="ignore"):
            for _ in range(_ITERATIONS):
                interior.weigh(problem)
                _factorise(problem, pause)
                gap = interior.step(problem)[0] / problem.at[ALPHA, :count].sum()
                if gap < 1e-6:
                    best = _certified(problem, features, bound, tol) or best
                if not gap > (1e-12 if best else 1e-18):
                    break
        if best:
            return best
    return None


def _natural_multiplier(points: Floats) -> float:
    """α for a margin as wide as the narrowest column."""
    widths = np.ptp(points, axis=0)
    return float(max(widths[widths > 0].min(initial=1e150), 1e-100)) ** -2


def _factorise(problem: Interior, pause: Pause) -> None:
    """The triangular factor by QR: forming the normal matrix would square its condition number."""
    size, width = problem.rows.shape
    root = np.eye(size)[1:]
    batch = max(size, _WORK_AT_ONCE // size**2)
    for first in range(0, width, batch):
        pause()
        weighted = problem.rows[:, first : first + batch] * np.sqrt(problem.at[WEIGHT, first : first + batch])
        root = np.asarray(np.linalg.qr(np.vstack([weighted.T, root]), mode="r"))
    problem.root[:, :size] = root


def _certified(problem: Interior, features: int, bound: Floats, tol: float) -> Solution | None:
    rows, v = problem.rows[: features + 1, : len(bound)], problem.v[V, : features + 1]
    margin, sign, bias, w = v @ rows, rows[0], float(v[0]), v[1:].copy()
    on_margin = min(max(tol / 2, 1e-9), 1e-6)
    inside = margin < 1 - on_margin
    alpha = np.where(margin > 1 + on_margin, 0.0, np.where(inside, bound, problem.at[ALPHA, : len(bound)]))
    alpha = np.minimum(alpha, bound)
    if not np.isfinite(alpha).all():
        return None
    # The other conditions now hold by construction. Left are w = Σ αyx and Σ αy = 0, each against its terms.
    unbalanced, sizes = np.abs(rows @ alpha - np.append(0.0, w)), np.abs(rows)
    if (unbalanced > 1e-8 * np.maximum(sizes @ alpha, 1e-6 * alpha.sum() * sizes.max(axis=1))).any():
        return None
    f = margin * sign
    if np.ptp(f) <= _FLAT:
        w, f = np.zeros(features), np.full(len(f), bias)
    norm = float(w @ w)
    primal, dual = norm / 2 + float(bound[inside] @ (1 - margin[inside])), float(alpha.sum()) - norm / 2
    if not abs(primal - dual) <= max(tol, 1e-9) * primal:
        return None
    support = np.flatnonzero(alpha)
    coef = (alpha * sign)[support]
    return Solution(
        Stop.CONVERGED, support, coef, bias, 0, w, f, norm, primal, min(dual, primal), 2 * on_margin
    )
