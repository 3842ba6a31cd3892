"""Classification with ν in place of C (Schölkopf, Smola, Williamson and Bartlett 2000).

The ν machine, divided by ρ, is the ordinary one at C = 1/(nρ), and the share Σ α / (nC) falls as C rises. So we look
for the C at which that share is ν, with warm solves. Two that lie either side are mixed to meet ν exactly, and the
mixture is held to the ν machine's own KKT conditions.
"""

import math
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.base.outcome import Solution, Stop, no_solution
from svmplayground.svm.base.precision import LARGEST_ROUNDING, objectives
from svmplayground.svm.formulations.base import Formulation, Solve, Subproblem
from svmplayground.svm.formulations.losses import Hinge
from svmplayground.svm.formulations.written import nu as written
from svmplayground.svm.solvers.kernel_rows import KernelRows

_MOST_TRIALS = 120
_LEAST_RHO = 1e-10  # as a share of the points' variance in feature space; less counts as 0
_USUAL_SLOPE = -0.3  # of log ν against log C


def largest_nu(subproblem: Subproblem) -> float:
    positive = float(subproblem.price[subproblem.sign > 0].sum() / subproblem.price.sum())
    return 2 * min(positive, 1 - positive)


class _Trial(NamedTuple):
    """An ordinary machine, divided by its C, so that the bounds are the rows' weights."""

    C: float
    alpha: Floats
    f: Floats
    bias: float
    w: Floats | None
    violation: float
    excess: float  # log (its share / ν)


@dataclass(frozen=True)
class Nu(Hinge):
    """A price is a row's weight until the machine is trained, and then that times the C that was found."""

    nu: float

    written = written
    statement, lagrangian = Formulation.statement, Formulation.lagrangian  # not the hinge's
    name, title = "nu", "ν"
    summary = (
        "At most the share ν of the points break the margin, and at least that share are support vectors."
    )
    has_C = is_one_dual = False

    def solve(
        self, subproblem: Subproblem, rows: KernelRows, tol: float, solve: Solve, last: Solution | None
    ) -> Solution:
        if self.nu > (largest := largest_nu(subproblem)) * (1 + 1e-12):
            return no_solution(Stop.NU_TOO_LARGE)
        weight, variance = float(subproblem.price.sum()), _variance(rows)
        total, highest_C = min(self.nu, largest) * weight, 1 / (_LEAST_RHO * weight * variance)
        C = last.price_factor if last else min(10 / (total * variance), highest_C)
        search, steps = _Search(), 0
        for _ in range(_MOST_TRIALS):
            posed = self.pose(subproblem._replace(price=(subproblem.price * C).clip(5e-324, 1e290)), tol / 3)
            solution = solve(posed._replace(read=partial(Solution._replace, price_factor=C)))
            steps = max(steps, solution.iterations)  # a warm solver goes on counting
            if solution.stop is Stop.PRECISION and search.below and not search.above:
                return no_solution(Stop.NO_MARGIN, steps)
            if solution.stop is not Stop.CONVERGED:
                return solution
            trial = _trial(subproblem, solution, C, total)
            search.add(trial)
            pair = (trial, trial) if abs(trial.excess) < 1e-13 else (search.below, search.above)
            if pair[0] and pair[1]:
                found = _mixed(subproblem, pair[0], pair[1], total, tol)._replace(iterations=steps)
                is_last = abs(math.log(pair[0].C / pair[1].C)) < max(tol / 1000, 1e-14)
                if _is_settled(found, tol, is_last):
                    return found
                if is_last:
                    return no_solution(
                        Stop.NO_MARGIN if found.stop is Stop.NO_MARGIN else Stop.PRECISION, steps
                    )
            elif search.below and highest_C <= C:
                return no_solution(Stop.NO_MARGIN, steps)
            C = min(max(search.next_C(), 1e-300), highest_C)
        return no_solution(Stop.PRECISION, steps)

    def own_scale(self, subproblem: Subproblem) -> float:
        """ρ = 1/(nC)."""
        return 1 / float(subproblem.price.sum())

    def total(self, subproblem: Subproblem) -> float:
        return self.nu * float(subproblem.price.sum())

    def gain(self, subproblem: Subproblem, coef: Floats) -> float:
        return 0.0

    def reward(self, subproblem: Subproblem, level: float, bias: float) -> float:
        return -self.total(subproblem) * level

    def breaches(self, subproblem: Subproblem, coef: Floats, agreement: Floats) -> dict[str, float]:
        off = abs(float(np.abs(coef).sum()) - self.total(subproblem))
        return super().breaches(subproblem, coef, agreement) | {"total": off}


class _Search:
    """Secants on log ν against log C: outwards until the answer is enclosed, and then by the Illinois rule."""

    def __init__(self) -> None:
        self.below: _Trial | None = None  # the nearest whose C is too low
        self.above: _Trial | None = None
        self._latest: list[_Trial] = []
        self._trust = 1.0  # in the end that has stood for longer

    def add(self, trial: _Trial) -> None:
        same_side = self.below and self.above and (self._latest[-1].excess > 0) == (trial.excess > 0)
        self._trust = self._trust / 2 if same_side else 1.0
        self._latest = [*self._latest[-1:], trial]
        self.below, self.above = (trial, self.above) if trial.excess > 0 else (self.below, trial)

    def next_C(self) -> float:
        before, newest = self._latest[0], self._latest[-1]
        if self.below and self.above:
            other = self.above if newest is self.below else self.below
            share = newest.excess / (newest.excess - self._trust * other.excess)
            return float(newest.C * (other.C / newest.C) ** min(max(share, 1e-3), 0.999))
        stride = math.log(newest.C / before.C)
        slope = min((newest.excess - before.excess) / stride, -1e-9) if stride else _USUAL_SLOPE
        step = min(max(1.1 * abs(newest.excess / slope), 1e-9), 2.5 + abs(stride) / 2)
        return newest.C * math.exp(math.copysign(step, newest.excess))


def _variance(rows: KernelRows) -> float:
    sample = rows.all_points[rows.numbers[:: len(rows.numbers) // 16 + 1]]
    with np.errstate(over="ignore", invalid="ignore"):
        gram = rows.kernel.matrix(sample, sample)
        variance = abs(float(gram.diagonal().mean() - gram.mean()))
    return variance if 1e-150 < variance < 1e150 else 1.0


def _trial(subproblem: Subproblem, solution: Solution, C: float, total: float) -> _Trial:
    assert solution.f is not None
    alpha = np.zeros(len(subproblem.sign))
    alpha[solution.support] = np.abs(solution.coef) / C
    alpha = np.where(alpha >= subproblem.price * (1 - 1e-13), subproblem.price, alpha)
    w = None if solution.w is None else solution.w / C
    excess = math.log(max(float(alpha.sum()), 1e-300) / total)
    return _Trial(C, alpha, solution.f / C, solution.bias / C, w, solution.violation or 0.0, excess)


def _mixed(subproblem: Subproblem, first: _Trial, second: _Trial, total: float, tol: float) -> Solution:
    """The ν machine that lies between the two, divided by its ρ. All of it is linear in α."""
    sign, bound, gap = subproblem.sign, subproblem.price, float(second.alpha.sum() - first.alpha.sum())
    share = min(max((total - float(first.alpha.sum())) / gap, 0.0), 1.0) if gap else 0.0
    alpha, f = first.alpha + share * (second.alpha - first.alpha), first.f + share * (second.f - first.f)
    (negative, negative_gap), (positive, positive_gap) = (
        _margin_level((sign * f)[own], alpha[own], bound[own]) for own in (sign < 0, sign > 0)
    )
    rho, shift = (positive + negative) / 2, (positive - negative) / 2
    if not rho > 0 or not np.ptp(f) > 0:
        return no_solution(Stop.NO_MARGIN)
    f, coef, support = (f - shift) / rho, sign * alpha / rho, np.flatnonzero(alpha)
    w = None if first.w is None or second.w is None else (first.w + share * (second.w - first.w)) / rho
    norm, slack = float(coef @ f if w is None else w @ w), (1 - sign * f).clip(0.0)
    primal, dual = objectives(norm, total / rho, float(bound @ slack) / rho, float(slack.max()), tol)
    violation = max(negative_gap / rho, positive_gap / rho, first.violation, second.violation)
    bias = (first.bias + share * (second.bias - first.bias) - shift) / rho
    return Solution(
        Stop.CONVERGED,
        support,
        coef[support],
        bias,
        0,
        w,
        f,
        norm,
        primal,
        dual,
        violation,
        price_factor=1 / rho,
    )


def _margin_level(agreement: Floats, alpha: Floats, bound: Floats) -> tuple[float, float]:
    """The y·f of one class's margin, found as b is, and how far the KKT conditions are broken there."""
    least = float(agreement[alpha > 0].max(initial=-np.inf))
    most = float(agreement[alpha < bound].min()) if (alpha < bound).any() else least
    free = (alpha > 0) & (alpha < bound)
    return float(agreement[free].mean()) if free.any() else (least + most) / 2, least - most


def _is_settled(found: Solution, tol: float, is_last: bool) -> bool:
    if found.violation is None or found.primal is None or found.dual is None:
        return False
    if is_last:  # what is left is rounding, and a warning will say so
        return found.violation <= max(tol, LARGEST_ROUNDING)
    return found.violation <= tol and found.primal - found.dual <= tol * abs(found.primal)
