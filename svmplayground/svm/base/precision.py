"""When a solution is good enough, where float64 runs out, and what is said then."""

import math
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.dual import Dual
from svmplayground.svm.base.outcome import NO_ROWS, Solution, Stop, no_solution

EPSILON = 2.0**-52
LARGEST_KERNEL_VALUE = 1e150  # its square must still be a number
# f is a sum of terms αK. Where rounding moves it by more than this share of the margin, there is no answer.
LARGEST_ROUNDING = 0.1
LEAST_ROUNDING = 4 * EPSILON
FLAT = 1e-15  # curvature under this share of K(xᵢ, xᵢ) is rounding, or an indefinite kernel
# Fresh gradients that may refuse a solution before the solver gives up. Half way it settles for the rounding.
ATTEMPTS = 16
# With float32 kernel values the steps aim at this share of tol. The rest is room for their rounding.
SINGLE_GOAL = 0.75


class Measures(NamedTuple):
    """The sizes and the rounding of a two-class machine's multipliers."""

    violation: float  # of the KKT conditions, at worst
    rounding: float  # about how far rounding moves f
    bias: float
    norm_squared: float
    gain: float  # the dual without its −½‖w‖²; for the hinge, Σ α
    penalty: float  # the primal without its ½‖w‖²
    worst_slack: float
    span: float  # max f − min f

    def under(self, dual: Dual) -> "Measures":
        """The loops measure a classifier. Elsewhere stretching f clears no slack, and a level f may have w ≠ 0."""
        if dual.has_margin:
            return self
        span = math.inf if dual.total else self.span
        return self._replace(penalty=self.penalty + self.bias * dual.total, worst_slack=math.inf, span=span)


class Verdict(Enum):
    ACCEPT = auto()
    CONTINUE = auto()  # a condition does not hold yet
    TIGHTEN = auto()  # all hold, but not closely enough to pin the model down
    ROUNDED = auto()  # they hold as far as float64 can tell, which is not to tol
    HOPELESS = auto()


def verdict_on(solution: Solution, rounding: float, span: float, tol: float, attempt: int) -> Verdict:
    """`solution` comes from a fresh gradient, `rounding` is its error and `span` the range of its f."""
    violation, primal, dual = solution.violation, solution.primal, solution.dual
    assert violation is not None and dual is not None
    if not rounding < LARGEST_ROUNDING:
        return Verdict.HOPELESS
    lenient = attempt >= ATTEMPTS // 2
    if not violation <= tol:
        limited = violation <= min(LARGEST_ROUNDING, 16 * (rounding + LEAST_ROUNDING))
        return Verdict.ROUNDED if lenient and limited else Verdict.CONTINUE
    if lenient or violation <= 4 * (rounding + LEAST_ROUNDING):
        return Verdict.ACCEPT
    # A large C magnifies what is left into a duality gap; under a small C all of f may vary by less than tol.
    closed = primal is not None and primal - dual <= tol * abs(primal)
    return Verdict.ACCEPT if closed and violation <= 10 * tol * span else Verdict.TIGHTEN


def allowed_single_error(tol: float) -> float:
    """How far float32 may move f. A coarse `tol` allows no more than the usual one."""
    return min(tol, 1e-3) * (1 - SINGLE_GOAL) / 4


def verdict_in_singles(solution: Solution, error: float, span: float, tol: float) -> Verdict:
    """The same where float32 moves f by about `error`. HOPELESS says to go on in float64."""
    if not error <= allowed_single_error(tol) * min(1.0, span):
        return Verdict.HOPELESS
    return verdict_on(solution, 0.0, span, tol * SINGLE_GOAL, 0)


def with_error(solution: Solution, error: float) -> Solution:
    """Return it with float32's error counted in its violation."""
    return solution._replace(violation=(solution.violation or 0.0) + 4 * error) if error else solution


def objectives(
    norm_squared: float, gain: float, penalty: float, worst_slack: float, allowed: float
) -> tuple[float | None, float]:
    """The primal, which is None where a hard margin is broken by more than is `allowed`, and the dual."""
    primal, dual = norm_squared / 2 + penalty, gain - norm_squared / 2
    if worst_slack <= min(allowed, 0.5):
        # Stretching f a little clears every slack, where a huge C would magnify their rounding.
        primal = min(primal, norm_squared / 2 / (1 - worst_slack) ** 2)
    if dual > primal > dual - allowed * abs(dual):
        primal = dual  # only rounding can put them this way round
    return primal if primal < np.inf else None, dual


def worst_rounding(rounding: float) -> float:
    """The noise is only estimated, so a claim of accuracy leaves room. That room alone fails no solve."""
    return max(rounding, min(4 * rounding, LARGEST_ROUNDING / 2), LEAST_ROUNDING)


def runaway_rounding(dual: Dual) -> float:
    """Multipliers without bounds only grow; bounded ones can overshoot for a while and come back."""
    return LARGEST_ROUNDING if dual.is_hard else 100 * LARGEST_ROUNDING


def solution_from(
    stop: Stop,
    support: Ints,
    coef: Floats,
    f: Floats,
    w: Floats | None,
    shift: float,
    measures: Measures,
    steps: int,
    tol: float,
) -> Solution:
    """Build a solution. `shift` is wᵀ·origin, where the points were moved to another origin for the solve."""
    violation, rounding, bias, norm, gain, penalty, worst_slack, span = measures
    if span <= min(1000 * rounding, tol / 10):  # f varies by no more than its rounding, so w = 0
        bias, w = (bias, None) if w is None else (float(f[0]), np.zeros(len(w)))
        norm, shift, f = 0.0, 0.0, np.full(len(f), f[0])
    primal, dual = objectives(norm, gain, penalty, worst_slack, tol + 16 * rounding)
    violation = max(violation, worst_rounding(rounding))
    return Solution(stop, support, coef, bias - shift, steps, w, f, norm, primal, dual, violation)


def failure(is_convex: bool, dual: Dual, alpha: Floats, norm_squared: float, steps: int) -> Solution:
    """The verdict on multipliers that grew past what float64 can resolve."""
    if dual.is_unbounded and not is_convex and not norm_squared > 0:
        return no_solution(Stop.UNBOUNDED, steps)
    heaviest = np.flatnonzero(alpha > 0.05 * alpha.max()) if dual.is_hard else NO_ROWS
    return no_solution(Stop.PRECISION, steps, heaviest)
