"""Records the solver a step at a time, by SMO or by decomposition, so that any step can be shown again exactly."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.dual import Dual
from svmplayground.svm.base.outcome import Pause, Solution, Stop
from svmplayground.svm.kernels import Kernel
from svmplayground.svm.solvers.choice import smo_for
from svmplayground.svm.solvers.kernel_rows import KernelRows
from svmplayground.svm.solvers.kernel_values import kernel_matrix
from svmplayground.svm.solvers.plain.solver import PlainSolver

MOST_STEPS = 20_000
_MOST_WEIGHTS = 20_000_000  # a linear machine's w is kept for every step
_CACHE_SHARE = 0.25


class Move(NamedTuple):
    """One step, in the pair's own multipliers (αᵢ, αⱼ), which go to before + t·direction."""

    pair: Ints  # i and j, among the machine's points
    errors: Floats  # y − f(x) of each before the step, less its ridge × yα: the dual's slope
    curvature: float  # K(xᵢ, xᵢ) + K(xⱼ, xⱼ) − 2K(xᵢ, xⱼ), and both ridges
    bounds: Floats
    direction: Floats
    before: Floats
    after: Floats

    @property
    def slope(self) -> float:
        return float(self.errors[0] - self.errors[1])

    @property
    def reach(self) -> tuple[float, float]:
        """The least and the greatest t that stay in the box."""
        ends = np.sort([-self.before * self.direction, (self.bounds - self.before) * self.direction], axis=0)
        return float(ends[0].max()), float(ends[1].min())

    @property
    def peak(self) -> float:
        """The best t were there no box; infinite where the dual does not curve down."""
        return self.slope / self.curvature if self.curvature > 0 else math.inf

    @property
    def clipped(self) -> bool:
        return self.peak > self.reach[1] * (1 + 1e-9)

    @property
    def taken(self) -> float:
        return min(self.peak, self.reach[1])

    def gain(self, t: Floats | float) -> Floats:
        """How much the dual rises."""
        return np.asarray(t * (self.slope - self.curvature * t / 2))


@dataclass(frozen=True, eq=False)
class Recording:
    """State k is the machine after k steps, and move k leads from there to state k + 1."""

    kernel: Kernel
    points: Floats
    sign: Floats
    bound: Floats
    ridge: Floats
    start: Floats  # the signed multipliers at state 0
    converged: bool  # or cut off
    swamped: bool  # cut off where rounding takes over
    pairs: Ints  # moves × the size of the working set
    errors: Floats
    landed: Floats  # their signed multipliers after each move
    bias: Floats  # by state, as are the rest
    primal: Floats  # NaN where a hard margin's constraints are broken
    dual: Floats
    violation: Floats
    weights: tuple[Floats | None, ...]

    @property
    def steps(self) -> int:
        return len(self.pairs)

    @property
    def size(self) -> int:
        return int(self.pairs.shape[1])

    def coef(self, step: int) -> Floats:
        """Every yᵢαᵢ: the last value that the solver gave it, so nothing is computed again."""
        moved = self.pairs[:step].ravel()
        latest = np.full(len(self.sign), -1)
        np.maximum.at(latest, moved, np.arange(len(moved)))
        return np.where(latest < 0, self.start, np.append(self.landed[:step], 0.0)[latest])

    def times(self, unit: float) -> "Recording":
        """Its moves and figures for a problem whose multipliers and f are in this unit."""
        once = {
            name: unit * getattr(self, name) for name in ("bound", "start", "errors", "landed", "violation")
        }
        return replace(self, primal=unit * unit * self.primal, dual=unit * unit * self.dual, **once)

    def solution(self, step: int, onward: float = 0.0) -> Solution:
        """Return the machine at this state, or `onward` of the straight way from it to the next."""
        coef, bias, w = self.coef(step), float(self.bias[step]), self.weights[step]
        if onward:
            coef += onward * (self.coef(step + 1) - coef)
            bias += onward * (float(self.bias[step + 1]) - bias)
            w = None if w is None else w + onward * (self.weights[step + 1] - w)  # type: ignore[operator]
        support = np.flatnonzero(coef)
        return Solution(Stop.UNFINISHED, support, coef[support], bias, step, w)

    def move(self, step: int) -> Move | None:
        """Return this step's move. None at the last state, and where more than a pair moves."""
        if step >= self.steps or self.size > 2:
            return None
        pair = self.pairs[step]
        two = self.points[pair]
        if self.kernel.has_weights:  # far from the origin the three products would cancel
            two = two - two[0]
        K = kernel_matrix(self.kernel, two, two)
        return Move(
            pair,
            self.errors[step],
            float(K[0, 0] + K[1, 1] - 2 * K[0, 1] + self.ridge[pair].sum()),
            self.bound[pair],
            self.sign[pair] * (1.0, -1.0),
            np.abs(self.coef(step)[pair]),
            np.abs(self.landed[step]),
        )


def record(rows: KernelRows, dual: Dual, tol: float, pause: Pause = lambda: None, size: int = 2) -> Recording:
    """From the first feasible α, mostly 0, until no KKT violation is over `tol`, or the steps are cut off."""
    kernel, points = rows.kernel, rows.points
    solver = smo_for(rows.stored_if_needed(pause), dual, cache_share=_CACHE_SHARE)
    size = min(size, len(dual.sign))
    if size > 2:
        solver.choose_pair()
        solver = PlainSolver(rows, dual, np.abs(solver.coef) if dual.total else None)
    most = min(MOST_STEPS, _MOST_WEIGHTS // points.shape[1]) if kernel.has_weights else MOST_STEPS
    pairs: list[Ints] = []
    errors: list[list[float]] = []
    landed: list[Floats] = []
    figures, weights = [], []
    solver.choose_pair()
    start = solver.coef.copy()
    while True:
        pause()
        i, j, violation = solver.choose_pair()
        converged = not violation > tol
        now = solver.snapshot(Stop.CONVERGED if converged else Stop.UNFINISHED, tol)
        swamped = now.f is None
        if swamped and pairs:
            del pairs[-1], errors[-1], landed[-1]
            break
        figures.append((0.0, None, None, None) if swamped else (now.bias, now.primal, now.dual, violation))
        weights.append(now.w)
        if swamped or converged or len(pairs) == most:
            break
        assert now.f is not None
        a = solver.coef
        errors.append([dual.linear[k] - now.f[k] - dual.ridge[k] * a[k] for k in (i, j)])
        if isinstance(solver, PlainSolver) and size > 2:
            pairs.append(solver.advance_on_set(size, tol))
        else:
            solver.advance(1, tol)
            pairs.append(np.array([i, j]))
        landed.append(a[pairs[-1]])
    bias, primals, duals, violations = np.array(figures, dtype=float).T
    return Recording(
        kernel,
        points,
        dual.sign,
        dual.bound,
        dual.ridge,
        start,
        converged and not swamped,
        swamped,
        np.array(pairs, dtype=np.int64).reshape(-1, size),
        np.reshape(errors, (-1, 2)),
        np.reshape(landed, (-1, size)),
        bias,
        primals,
        duals,
        violations,
        tuple(weights),
    )
