"""The Gram matrix of a sample of the points, sorted by class, and what its eigenvalues allow one to say."""

from dataclasses import dataclass

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.kernels import Kernel
from svmplayground.svm.solvers.kernel_values import kernel_matrix
from svmplayground.svm.solvers.mercer import eigenvalues_of, zero_band

MOST_POINTS = 200


@dataclass(frozen=True, eq=False)
class Gram:
    rows: Ints  # the points sampled, in the matrix's order
    matrix: Floats
    eigenvalues: Floats  # largest first; none where the kernel overflows

    @classmethod
    def of(cls, kernel: Kernel, X: Floats, y: Ints, encoder: Encoder) -> "Gram":
        by_class = np.lexsort((X[:, 0], y))  # and within a class from left to right, so that neighbours meet
        rows = by_class[np.linspace(0, len(y) - 1, min(len(y), MOST_POINTS)).round().astype(np.int64)]
        with np.errstate(over="ignore", invalid="ignore"):
            points = encoder.apply(X[rows])
            matrix = kernel_matrix(kernel, points, points)
        return cls(rows, matrix, eigenvalues_of(matrix))

    @property
    def tolerance(self) -> float:
        return zero_band(self.eigenvalues)

    @property
    def negatives(self) -> int:
        return int((self.eigenvalues < -self.tolerance).sum())
