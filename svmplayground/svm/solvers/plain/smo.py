"""Sequential minimal optimisation (Platt 1998) as a textbook has it, for any `Dual` and any kernel.

At the optimum no multiplier that may rise has a larger gradient than one that may fall. Until then, pick two
that break this, and move weight from one to the other as far as pays and the box allows. Σ a stays as it was.
"""

from collections.abc import Callable

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.base.dual import Dual
from svmplayground.svm.base.precision import FLAT


class SMO:
    def __init__(self, dual: Dual, kernel_row: Callable[[int], Floats], diagonal: Floats) -> None:
        self.kernel_row, self.ridge, self.diagonal = kernel_row, dual.ridge, diagonal + dual.ridge
        self.low = np.where(dual.sign < 0, -dual.bound, 0.0)
        self.high = np.where(dual.sign > 0, dual.bound, 0.0)
        self.a = np.zeros(len(diagonal))  # the signed multipliers yᵢαᵢ
        self.gradient = dual.linear.copy()  # of the dual: linear − (K + ridge)·a
        self.steps = 0

    def choose_pair(self) -> tuple[int, int, float]:
        """The steepest riser i, the faller j that gains most with it, and the largest KKT violation.

        The gain of a pair is slope² / curvature (Fan, Chen and Lin 2005).
        """
        rising = np.where(self.a < self.high, self.gradient, -np.inf)
        i = int(rising.argmax())
        slope = np.where(self.a > self.low, np.maximum(rising[i] - self.gradient, 0.0), 0.0)
        j = int((slope * slope / self.curvature(i)).argmax())
        return i, j, float(slope.max())

    def curvature(self, i: int) -> Floats:
        """How the dual bends as weight moves to i from each other point: Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ."""
        least = max(FLAT * abs(self.diagonal[i]), 1e-100)
        return np.maximum(self.diagonal[i] + self.diagonal - 2 * self.kernel_row(i), least)

    def step(self, i: int, j: int) -> None:
        """Go to the top of the parabola, or to the edge of the box if that comes first."""
        a, gradient = self.a, self.gradient
        peak = (gradient[i] - gradient[j]) / self.curvature(i)[j]
        room_i, room_j = self.high[i] - a[i], a[j] - self.low[j]
        moved = min(peak, room_i, room_j)
        # A multiplier that misses its bound only by rounding is put exactly on it.
        a[i] = self.high[i] if room_i <= moved * (1 + 1e-14) else a[i] + moved
        a[j] = self.low[j] if room_j <= moved * (1 + 1e-14) else a[j] - moved
        gradient -= moved * (self.kernel_row(i) - self.kernel_row(j))
        gradient[i] -= moved * self.ridge[i]
        gradient[j] += moved * self.ridge[j]
        self.steps += 1

    def advance(self, steps: int, tol: float) -> bool:
        """Take up to so many steps. True once no violation is over `tol`."""
        for _ in range(steps):
            i, j, violation = self.choose_pair()
            if not violation > tol:
                return True
            self.step(i, j)
        return False

    def bias_range(self) -> tuple[float, float]:
        """The KKT conditions ask for a b no lower than the first of these, and no higher than the second."""
        return (
            float(self.gradient[self.a < self.high].max(initial=-np.inf)),
            float(self.gradient[self.a > self.low].min(initial=np.inf)),
        )

    def bias(self) -> float:
        """From the free multipliers, whose points lie on the margin. With none, the middle of what is allowed."""
        free = (self.low < self.a) & (self.a < self.high)
        ends = [end for end in self.bias_range() if np.isfinite(end)] or [np.nan]
        return float(np.mean(self.gradient[free] if free.any() else ends))


_MOST_FREE = 150  # each multiplier that meets a bound costs a new factorisation


def newton_on_free(smo: SMO) -> None:
    """Head for the top of the dual with the others held. Fix any that meets a bound on the way, and go on."""
    free = np.flatnonzero((smo.low < smo.a) & (smo.a < smo.high))
    if not 2 < len(free) <= _MOST_FREE:
        return
    rows = np.array([smo.kernel_row(int(i)) for i in free])
    rows[np.arange(len(free)), free] += smo.ridge[free]
    while len(free) > 1:
        # The first multiplier takes up minus the sum of the others' moves.
        K, slope = rows[:, free], smo.gradient[free[1:]] - smo.gradient[free[0]]
        hessian = K[1:, 1:] - K[:1, 1:] - K[1:, :1] + K[0, 0]
        hessian += np.diag(2e-16 * (len(K) + 8) * (np.abs(K.diagonal()[1:]) + abs(K[0, 0])) + 1e-100)
        try:
            factor = np.linalg.cholesky(hessian)
            others = np.linalg.solve(factor.T, np.linalg.solve(factor, slope))
        except np.linalg.LinAlgError:  # an indefinite kernel
            return
        direction, a = np.append(-others.sum(), others), smo.a[free]
        ahead = np.where(direction > 0, smo.high[free], smo.low[free])
        reach = np.divide(ahead - a, direction, out=np.full(len(a), np.inf), where=direction != 0)
        length = min(1.0, reach.min())
        blocked = reach <= length
        smo.a[free] = np.where(blocked, ahead, a + length * direction)
        smo.gradient -= (smo.a[free] - a) @ rows
        if not blocked.any():
            return
        free, rows = free[~blocked], rows[~blocked]
