"""The linear machine solved for w itself, where float64 cannot form w from its multipliers.

With a huge C, columns of very different sizes or a hair-thin gap, w = Σ αᵢyᵢxᵢ is a small difference of huge
terms. A primal-dual interior-point method (Mehrotra 1992) keeps w as a variable of its own, and its linear
systems do not mind the columns' scales. It only takes over when SMO has given up.
"""

import math
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.outcome import Pause, Solution, Stop

_MOST_FEATURES = 1000
_ITERATIONS = 300


class _Iterate(NamedTuple):
    """All but `v` stay positive. α pairs with the surplus y·f + ξ − 1, and `spare` = C − α with ξ."""

    v: Floats  # w, then b
    alpha: Floats
    surplus: Floats
    spare: Floats
    slack: Floats

    def plus(self, step: "_Iterate", length: float) -> "_Iterate":
        return _Iterate(*(value + length * change for value, change in zip(self, step, strict=True)))

    def gap(self) -> float:
        return float(self.alpha @ self.surplus + self.spare @ self.slack)

    def reach(self, step: "_Iterate") -> float:
        steepest = max(
            float((-change / value).max()) for value, change in zip(self[1:], step[1:], strict=True)
        )
        return 1 / max(steepest, 1.0)


def solve_primal(points: Floats, sign: Floats, bound: Floats, tol: float, pause: Pause) -> Solution | None:
    """The solution, if one is found that meets the KKT conditions."""
    if points.shape[1] > _MOST_FEATURES:
        return None
    unit = np.maximum(np.abs(points).max(axis=0), 1e-150)
    rows = np.column_stack([points / unit, np.ones(len(sign))]) * sign[:, None]
    stiffness = np.append(unit**-2, 0.0)
    # A hard margin is a soft one whose C is never reached; `_certified` sees to that.
    hard = math.isinf(bound[0])
    ladder = [np.full(len(sign), stiffness.max() * 10.0**power) for power in (6, 14, 22)] if hard else [bound]
    for finite_bound in ladder:
        ones = np.ones(len(sign))
        at = _Iterate(np.zeros(rows.shape[1]), finite_bound / 2, ones, finite_bound / 2, 2 * ones)
        best = None
        with np.errstate(all="ignore"):
            for _ in range(_ITERATIONS):
                pause()
                try:
                    at = _step(rows, stiffness, at)
                except np.linalg.LinAlgError:
                    break
                if not math.isfinite(at.gap()):
                    break
                if at.gap() < 1e-6 * at.alpha.sum():
                    best = _certified(rows, unit, sign, bound, at, tol) or best
                if at.gap() < (1e-12 if best else 1e-18) * at.alpha.sum():
                    break
        if best:
            return best
    return None


def _step(rows: Floats, stiffness: Floats, at: _Iterate) -> _Iterate:
    weight = 1 / (at.slack / at.spare + at.surplus / at.alpha)
    # The triangular factor by QR: forming the normal equations would square their condition number.
    root = np.linalg.qr(np.vstack([rows * np.sqrt(weight)[:, None], np.diag(np.sqrt(stiffness))]), mode="r")
    unbalanced = at.alpha @ rows - stiffness * at.v
    shortfall = 1 + at.surplus - at.slack - rows @ at.v

    def direction(surplus_aim: Floats, slack_aim: Floats) -> _Iterate:
        pull = shortfall + surplus_aim / at.alpha - slack_aim / at.spare
        v = np.linalg.solve(root, np.linalg.solve(root.T, unbalanced + (weight * pull) @ rows))
        alpha = weight * (pull - rows @ v)
        surplus, slack = (
            (surplus_aim - at.surplus * alpha) / at.alpha,
            (slack_aim + at.slack * alpha) / at.spare,
        )
        return _Iterate(v, alpha, surplus, -alpha, slack)

    bold = direction(-at.alpha * at.surplus, -at.spare * at.slack)
    centre = (at.plus(bold, at.reach(bold)).gap() / at.gap()) ** 3 * at.gap() / (2 * len(rows))
    step = direction(
        centre - at.alpha * at.surplus - bold.alpha * bold.surplus,
        centre - at.spare * at.slack - bold.spare * bold.slack,
    )
    return at.plus(step, 0.99 * at.reach(step))


def _certified(
    rows: Floats, unit: Floats, sign: Floats, bound: Floats, at: _Iterate, tol: float
) -> Solution | None:
    margin, w = rows @ at.v, at.v[:-1] / unit
    on_margin = min(tol / 2, 1e-6)
    alpha = np.where(margin > 1 + on_margin, 0.0, np.where(margin < 1 - on_margin, bound, at.alpha))
    if not np.isfinite(alpha).all():
        return None
    # The other conditions now hold by construction. Left are w = Σ αyx and Σ αy = 0, each against its terms.
    unbalanced = np.abs(alpha @ rows - np.append(w / unit, 0.0))
    if (unbalanced > 1e-8 * np.maximum(alpha @ np.abs(rows), 1e-6 * alpha.sum())).any():
        return None
    norm = float(w @ w)
    inside = margin < 1 - on_margin
    primal, dual = norm / 2 + float(bound[inside] @ (1 - margin[inside])), float(alpha.sum()) - norm / 2
    if not abs(primal - dual) <= max(tol, 1e-9) * primal:
        return None
    support = np.flatnonzero(alpha)
    coef, bias = (alpha * sign)[support], float(at.v[-1])
    return Solution(
        Stop.CONVERGED, support, coef, bias, 0, w, margin * sign, norm, primal, dual, 2 * on_margin
    )
