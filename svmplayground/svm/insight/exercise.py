"""One machine's problem as homework, with all of its right answers: w is unique, but b and α need not be."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.dual import Dual
from svmplayground.svm.base.outcome import Stop
from svmplayground.svm.insight.answers import Given
from svmplayground.svm.models.model import Machine, Model
from svmplayground.svm.solvers.kernel_values import kernel_matrix

MOST_POINTS = 1000
TOL = 1e-9  # to solve at, so that the optimum is good to more digits than anybody types
CLOSE = 1e-6  # as a share of their size, numbers this near are equal
_PROJECTIONS = 2000


@dataclass(frozen=True, eq=False)
class Exercise:
    """A problem to solve by hand, in the ½ form, on scaled features."""

    model: Model
    machine: Machine
    points: Floats
    dual: Dual
    numbers: Ints  # what the points are called

    @classmethod
    def of(cls, model: Model, X: Floats, machine: int = 0, numbers: Ints | None = None) -> "Exercise":
        """`model` was trained on X with `tol=TOL`, perhaps in vain. `numbers` name X's rows, by default from 1."""
        chosen = model.machines[machine]
        assert chosen.subproblem is not None
        rows, sign, price, _ = chosen.subproblem
        dual = model.params.formulation.dual(sign, price)
        names = rows + 1 if numbers is None else numbers[rows]
        return cls(model, chosen, model.encoder.apply(X[rows]), dual, names)

    @property
    def is_solved(self) -> bool:
        return self.machine.solution.stop is Stop.CONVERGED

    @property
    def optimum(self) -> float | None:
        return self.machine.solution.dual if self.is_solved and not self.model.indefinite else None

    @cached_property
    def alpha(self) -> Floats:
        """The solver's, which may be one of many."""
        alpha = np.zeros(len(self.points))
        alpha[self.machine.solution.support] = np.abs(self.machine.coef)
        return alpha

    @cached_property
    def gram(self) -> Floats:
        return kernel_matrix(self.model.kernel, self.points, self.points)

    @cached_property
    def biases(self) -> tuple[float, float]:
        """The least and the greatest b of an optimum."""
        assert self.machine.solution.f is not None
        low, high = self.biases_for(self.alpha, self.machine.solution.f - self.machine.bias)
        return (low, high) if high - low > CLOSE else (self.machine.bias, self.machine.bias)

    def biases_for(self, alpha: Floats, sums: Floats) -> tuple[float, float]:
        """The KKT conditions hold b above the first and below the second. `sums` is f without b."""
        sign = self.dual.sign
        on_margin = sign * (1 - self.dual.ridge * alpha) - sums
        can_rise, can_fall = alpha < self.dual.bound * (1 - CLOSE), alpha > 0
        low = on_margin[np.where(sign > 0, can_rise, can_fall)].max(initial=-np.inf)
        high = on_margin[np.where(sign > 0, can_fall, can_rise)].min(initial=np.inf)
        return float(low), float(high)

    def bias_near(self, b: Given, scale: float = 1.0) -> float | None:
        """An optimal b that, times `scale`, rounds to this."""
        nearest = float(np.clip(b.values[0] / scale, *self.biases))
        allowed = b.leeway[0] + CLOSE * abs(scale) * max(1.0, abs(nearest))
        return nearest if abs(nearest * scale - b.values[0]) <= allowed else None

    def scales_of(self, w: Given, b: Given | None) -> list[float]:
        """Factors by which the optimal w rounds to this one: 1 first, and then those that may suit b too."""
        best = self.machine.w
        assert best is not None
        if self.model.is_flat(self.machine) or not best.any():
            return [1.0] * bool((np.abs(w.values) <= w.leeway).all())
        room = w.leeway + CLOSE * np.abs(w.values).max()
        large = np.abs(best) > CLOSE * np.abs(best).max()
        ends = np.sort((w.values[large] + np.outer((-1, 1), room[large])) / best[large], axis=0)
        low, high = float(ends[0].max()), float(ends[1].min())
        if low > high or low <= 0 <= high or (np.abs(w.values) > room)[~large].any():
            return []
        wanted = [float(w.values @ best / (best @ best))]
        wanted += [float(b.values[0]) / end for end in self.biases if end] if b else []
        return [1.0] * (low <= 1 <= high) + [min(max(scale, low), high) for scale in wanted]

    @cached_property
    def trades(self) -> tuple[Ints, Floats]:
        """The points on the margin, and as columns the ways in which their α can change and stay optimal."""
        assert self.machine.solution.f is not None
        free = np.flatnonzero(np.abs(self.dual.sign * self.machine.solution.f - 1) <= CLOSE)
        # A trade keeps w and Σ αy, so it lies in the null space of Q + yyᵀ.
        gram, sign = self.gram[np.ix_(free, free)], self.dual.sign[free]
        sizes, axes = np.linalg.eigh(np.outer(sign, sign) * (gram / (np.abs(gram).max(initial=0) or 1.0) + 1))
        return free, axes[:, np.abs(sizes) < 1e-12 * sizes.max(initial=0)]

    def alpha_near(self, alpha: Given) -> Floats | None:
        """An optimal α that rounds to this one. Only points on the margin can trade multipliers."""
        best, dual = self.alpha, self.dual
        room = alpha.leeway + CLOSE * best.max()
        low, high = (alpha.values - room).clip(0.0), np.minimum(alpha.values + room, dual.bound)
        fits = (low <= best) & (best <= high)
        if fits.all():
            return best
        free, trades = self.trades
        if dual.ridge[0] or (low > high).any() or not np.delete(fits, free).all():
            return None
        found = best.copy()  # projected on the trades and on the box in turn
        found[free] += trades @ (trades.T @ (alpha.values - best)[free])
        for _ in range(_PROJECTIONS):
            boxed = found.clip(low, high)
            if np.abs(boxed - found).max() <= 1e-10 * best.max():
                return np.where(boxed <= 1e-9 * best.max(), 0.0, boxed)
            found[free] += trades @ (trades.T @ (boxed - found)[free])
        return None
