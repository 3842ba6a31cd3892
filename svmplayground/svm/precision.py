"""Where float64 runs out, and what is said then."""

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.compiled.certificate import steepest_diagonal
from svmplayground.svm.compiled.state import State
from svmplayground.svm.kernels import Kernel
from svmplayground.svm.outcome import NO_ROWS, Solution, Stop, no_solution

# f is a sum of terms αK. Where rounding blurs it by more than this share of the margin, there is no answer.
BLUR_LIMIT = 0.1
# Fresh gradients that may refuse a solution before the solver gives up. Half way it settles for the blur.
ATTEMPTS = 16
_LARGEST_KERNEL_VALUE = 1e150  # its square must still be a number


def overflows(state: State) -> bool:
    return not steepest_diagonal(state.table) < _LARGEST_KERNEL_VALUE


def failure(kernel: Kernel, hard: bool, alpha: Floats, steps: int) -> Solution:
    """The verdict on multipliers that grew past what float64 can resolve."""
    if hard and not kernel.is_mercer:
        return no_solution(Stop.UNBOUNDED, steps)
    heaviest = np.flatnonzero(alpha > 0.05 * alpha.max()) if hard else NO_ROWS
    return no_solution(Stop.PRECISION, steps, heaviest)
