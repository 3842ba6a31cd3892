"""The joint machine's steps in plain numpy: each moves weight between two classes of one point."""

import numpy as np

from svmplayground.arrays import Bools
from svmplayground.svm.base.dual import Dual
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.solvers.kernel_rows import KernelRows
from svmplayground.svm.solvers.plain.solver import cached_rows, most_steps, steps_per_pause


class PlainJointLoop:
    def __init__(self, rows: KernelRows, own: Bools, dual: Dual) -> None:
        self.a, self.g, self.steps = np.zeros(own.shape), own.astype(np.float64), 0
        self._high, self._ridge = np.where(own, dual.bound, 0.0), own * dual.ridge
        self.diagonal, self._kernel_row = rows.diagonal(), cached_rows(rows)
        self._steps_per_pause = steps_per_pause(rows.points) // len(own) + 1

    @property
    def exhausted(self) -> bool:
        return self.steps > most_steps(len(self.diagonal))

    def advance(self, tol: float) -> bool:
        a, g, high, ridge = self.a, self.g, self._high, self._ridge
        curvature = np.maximum(2 * (self.diagonal + 1), 1e-12)  # the bias comes from K + 1
        for _ in range(self._steps_per_pause):
            may_rise = np.where(a < high, g, -np.inf)
            slope = np.maximum(may_rise.max(axis=0) - g.min(axis=0), 0.0)
            if not slope.max() > tol:
                return True
            i = int((slope * slope / curvature).argmax())
            rising, falling = may_rise[:, i].argmax(), g[:, i].argmin()
            room = high[rising, i] - a[rising, i]
            moved = min(slope[i] / (curvature[i] + ridge[rising, i] + ridge[falling, i]), room)
            a[rising, i] = high[rising, i] if room <= moved * (1 + 1e-13) else a[rising, i] + moved
            a[falling, i] = 0.0 if abs(a[falling, i] - moved) <= 1e-13 * moved else a[falling, i] - moved
            for own, move in ((rising, moved), (falling, -moved)):
                g[own] -= move * (self._kernel_row(i) + 1)
                g[own, i] -= move * ridge[own, i]
            self.steps += 1
        return False

    def polish(self) -> None:
        """There are no Newton steps here."""

    def guess(self, goal: float, pause: Pause) -> None:
        """Nor a head start."""
