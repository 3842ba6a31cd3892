"""The Gram matrix of a sample of the points, sorted by class, and what its eigenvalues allow one to say."""

from dataclasses import dataclass

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.kernels import SIGMOID, Kernel
from svmplayground.svm.scaling import Scaling

MOST_POINTS = 200
# Of the largest eigenvalue. Rounding in the entries and in the decomposition stays well under it.
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Gram:
    rows: Ints  # the points sampled, in the matrix's order
    matrix: Floats
    eigenvalues: Floats  # largest first; none where the kernel overflows

    @classmethod
    def of(cls, kernel: Kernel, X: Floats, y: Ints, scaling: Scaling) -> "Gram":
        from svmplayground.svm.evaluate import kernel_matrix  # numba is loaded by whoever does the work

        by_class = np.lexsort((X[:, 0], y))  # and within a class from left to right, so that neighbours meet
        rows = by_class[np.linspace(0, len(y) - 1, min(len(y), MOST_POINTS)).round().astype(np.int64)]
        with np.errstate(over="ignore", invalid="ignore"):
            points = scaling.apply(X[rows])
            matrix = kernel_matrix(kernel, points, points)
            fits = np.isfinite(np.abs(matrix).sum())
        return cls(rows, matrix, np.linalg.eigvalsh(matrix)[::-1].astype(float) if fits else np.empty(0))

    @property
    def tolerance(self) -> float:
        """An eigenvalue within this of 0 cannot be told from 0."""
        return _ROUNDING * float(np.abs(self.eigenvalues).max(initial=0.0))

    @property
    def negatives(self) -> int:
        return int((self.eigenvalues < -self.tolerance).sum())


def is_inner_product(kernel: Kernel) -> bool:
    """Whether theory, whatever the data, rules out a negative eigenvalue."""
    return kernel.kind != SIGMOID and kernel.coef0 >= 0
