"""Newton's method on the free multipliers, in plain numpy. `compiled/newton.py` says why SMO needs it."""

import numpy as np

from svmplayground.svm.solvers.plain.smo import SMO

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
