"""Kernel values and weighted sums of them, for arrays of rows × features."""

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.compiled.kernel import add_kernel_sum, fill_row
from svmplayground.svm.compiled.state import in_columns
from svmplayground.svm.kernels import Kernel

_PRODUCTS_AT_ONCE = 400_000_000


def kernel_matrix(kernel: Kernel, X: Floats, Z: Floats) -> Floats:
    """K(xᵢ, zⱼ), as len(X) × len(Z)."""
    rows, columns = in_columns(X), in_columns(Z)
    matrix = np.empty((len(X), columns.shape[1]))
    for i in range(len(X)):
        fill_row(kernel, columns, rows, i, matrix, i)
    return matrix[:, : len(Z)]


def kernel_sum(kernel: Kernel, X: Floats, vectors: Floats, coef: Floats) -> Floats:
    """Σₛ coefₛ·K(x, vectorsₛ) for each row x."""
    columns = in_columns(X)
    sums = np.zeros((1, columns.shape[1]))
    support, chosen, weights = in_columns(vectors), np.arange(len(coef)), np.array(coef)
    batch = _PRODUCTS_AT_ONCE // (columns.size + 6 * len(X) + 1) + 4  # Ctrl+C is only heard between calls
    for first in range(0, len(coef), batch):
        part = slice(first, first + batch)
        add_kernel_sum(kernel, columns, support, chosen[part], weights[part], sums, 0)
    return sums[0, : len(X)]
