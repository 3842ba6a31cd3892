"""Regression with a tube in which errors are free (Vapnik 1995)."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from svmplayground.arrays import Bools, Floats
from svmplayground.svm.base.dual import Dual
from svmplayground.svm.base.outcome import Solution
from svmplayground.svm.encoding.scaling import moments
from svmplayground.svm.formulations.base import Formulation, Posed, Subproblem
from svmplayground.svm.formulations.written import regression as written

_WIDEST_TUBE = 1e100


def deviation_of(target: Floats) -> float:
    """The unit of the defaults and of `tol`. A constant target has none of its own."""
    return (float(moments(target[:, None])[1][0]) if len(target) else 0.0) or 1.0


def default_settings(target: Floats) -> dict[str, float]:
    deviation = deviation_of(target)
    return {"C": deviation, "epsilon": deviation / 10}


@dataclass(frozen=True)
class Tube(Formulation):
    """Minimise ½‖w‖² + Σ Cᵢ·max(0, |yᵢ − f(xᵢ)| − ε). A point has α for lying above the tube, and α* for below."""

    epsilon: float | None  # None: the default for the target

    written = written
    name, title, power, loss_name = "regression", "Regression", 1, "ε-insensitive loss"
    summary = "Errors of up to ε are free, and beyond that they cost C a unit."
    is_one_dual = False

    def pose(self, subproblem: Subproblem, tol: float) -> Posed:
        """In a unit near the target's deviation, from an origin near its mean. Both are round, so that an edit
        mostly leaves them, and with them the warm start, as they were."""
        target = _target(subproblem)
        deviation = deviation_of(target)
        unit = math.ldexp(1.0, min(math.frexp(deviation)[1], 1000))
        origin = float(np.rint((target / len(target)).sum() / unit / 4)) * unit * 4
        epsilon = min(self.level(subproblem) / unit, _WIDEST_TUBE)
        sign = np.ones(2 * len(target))
        sign[1::2] = -1.0
        linear = np.repeat((target - origin) / unit, 2) - sign * epsilon
        with np.errstate(over="ignore", under="ignore"):
            bound = np.repeat(subproblem.price / unit, 2).clip(5e-324, 1e290)
        read = partial(_in_target_units, origin=origin, unit=unit, deviation=deviation)
        return Posed(Dual(sign, bound, linear, sign - sign), tol * deviation / unit, 2, read, unit)

    def f_unit(self, subproblem: Subproblem) -> float:
        return deviation_of(_target(subproblem))

    def level(self, subproblem: Subproblem) -> float:
        return default_settings(_target(subproblem))["epsilon"] if self.epsilon is None else self.epsilon

    def agreement(self, subproblem: Subproblem, f: Floats) -> Floats:
        return _target(subproblem) - f

    def shortfall(self, agreement: Floats, level: float) -> Floats:
        return np.abs(agreement) - level

    def is_wrong(self, subproblem: Subproblem, agreement: Floats) -> Bools:
        return np.zeros(len(agreement), dtype=bool)

    def box(self, subproblem: Subproblem) -> tuple[Floats, Floats]:
        return subproblem.price, np.zeros(len(subproblem.price))

    def gain(self, subproblem: Subproblem, coef: Floats) -> float:
        """Σ β = 0, so the target's origin is free, and one amid the values loses no digits."""
        target = _target(subproblem)
        return float(coef @ (target - target[0]) - self.level(subproblem) * np.abs(coef).sum())

    def breaches(self, subproblem: Subproblem, coef: Floats, agreement: Floats) -> dict[str, float]:
        against = float((-coef * agreement).max(initial=0.0))
        return super().breaches(subproblem, coef, agreement) | {"direction": against}


def _target(subproblem: Subproblem) -> Floats:
    assert subproblem.target is not None
    return subproblem.target


def _in_target_units(solution: Solution, origin: float, unit: float, deviation: float) -> Solution:
    """With one coefficient a point, β = α − α*."""
    beta = np.bincount(solution.support // 2, solution.coef * unit).astype(np.float64)
    support = np.flatnonzero(beta)

    def squared(value: float | None) -> float | None:
        return None if value is None else value * unit * unit

    return solution._replace(
        support=support,
        coef=beta[support],
        bias=solution.bias * unit + origin,
        w=None if solution.w is None else solution.w * unit,
        f=None if solution.f is None else solution.f[::2] * unit + origin,
        norm_squared=squared(solution.norm_squared),
        primal=squared(solution.primal),
        dual=squared(solution.dual),
        violation=None if solution.violation is None else solution.violation * unit / deviation,
    )
