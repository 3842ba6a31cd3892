"""Mercer's condition, tried on data. What theory says is `Kernel.is_mercer`."""

from collections.abc import Sequence

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.base.outcome import Solution
from svmplayground.svm.kernels import Kernel
from svmplayground.svm.solvers.kernel_values import kernel_matrix

_SAMPLE = 96


def eigenvalues_of(gram: Floats) -> Floats:
    """Largest first; none where the kernel overflows."""
    with np.errstate(over="ignore", invalid="ignore"):
        fits = np.isfinite(np.abs(gram).sum())
    return np.linalg.eigvalsh(gram)[::-1].astype(float) if fits else np.empty(0)


def zero_band(eigenvalues: Floats) -> float:
    """An eigenvalue within this of 0 cannot be told from 0. Rounding stays well under it."""
    return 1e-12 * float(np.abs(eigenvalues).max(initial=0.0))


def is_indefinite(kernel: Kernel, points: Floats, solutions: Sequence[Solution], joint: bool) -> bool:
    """Whether a solve's ‖w‖ has lost its meaning. One negative eigenvalue on a sample settles it."""
    if kernel.is_mercer or (kernel.keeps_dual_convex and not joint):
        return False
    if any((solution.norm_squared or 0.0) < 0 for solution in solutions):
        return True
    sample = points[:: -(-len(points) // _SAMPLE)]
    eigenvalues = eigenvalues_of(
        kernel_matrix(kernel, sample, sample) + joint
    )  # the joint machine uses K + 1
    return bool((eigenvalues < -zero_band(eigenvalues)).any())
