"""Decomposition (Osuna, Freund and Girosi 1997): hold all but a working set of multipliers, and solve for those."""

import copy

import numpy as np

from svmplayground.arrays import Ints
from svmplayground.svm.solvers.plain.smo import SMO, newton_on_free

_STEPS_BETWEEN_NEWTON, _MOST_ROUNDS = 30, 100


def working_set(smo: SMO, size: int) -> Ints:
    """Return SMO's own pair, and then the worst KKT violators: in turn one that may rise and one that may fall."""
    rising, falling = np.flatnonzero(smo.a < smo.high), np.flatnonzero(smo.a > smo.low)
    rising = rising[np.argsort(-smo.gradient[rising], kind="stable")[:size]]
    falling = falling[np.argsort(smo.gradient[falling], kind="stable")[:size]]
    turns = np.r_[2 * np.arange(len(rising)), 2 * np.arange(len(falling)) + 1]
    in_turn = np.r_[rising, falling][turns.argsort()]
    return np.array(list(dict.fromkeys([*smo.choose_pair()[:2], *in_turn.tolist()]))[:size], dtype=np.int64)


def solve_working_set(smo: SMO, size: int, tol: float) -> Ints:
    """Move the working set to the top of its own small dual, and return the set."""
    chosen = working_set(smo, size)
    rows = np.array([smo.kernel_row(int(i)) for i in chosen])
    small, gram = copy.copy(smo), rows[:, chosen]
    small.kernel_row = gram.__getitem__
    for name in ("ridge", "diagonal", "low", "high", "a", "gradient"):
        setattr(small, name, getattr(smo, name)[chosen])
    for _ in range(_MOST_ROUNDS):
        if small.advance(_STEPS_BETWEEN_NEWTON, tol / 100):
            break
        newton_on_free(small)
    moved = small.a - smo.a[chosen]
    smo.a[chosen] = small.a
    smo.gradient -= moved @ rows
    smo.gradient[chosen] -= moved * smo.ridge[chosen]
    smo.steps += 1
    return chosen
