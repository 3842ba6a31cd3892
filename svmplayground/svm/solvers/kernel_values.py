"""Kernel values and weighted sums of them, by the compiled loops where the kernel has some."""

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.base import engine
from svmplayground.svm.base.engine import with_fallback
from svmplayground.svm.base.sparse import SparseRows, cells_a_row, is_sparse
from svmplayground.svm.kernels import Kernel

_VALUES_AT_ONCE = 1_000_000


def has_compiled_values(kernel: Kernel, points: Floats | None = None) -> bool:
    return kernel.compiled_kind is not None and not is_sparse(points) and engine.is_compiled()


def value_cost(kernel: Kernel, features: int) -> float:
    """Estimated nanoseconds for one of many kernel values."""
    return 0.02 * features + 0.3 if has_compiled_values(kernel) else 2.0 * features + 8


def cost_among(kernel: Kernel, points: Floats | SparseRows) -> float:
    """The same for these points, which may be sparse."""
    return 25 + cells_a_row(points) / 4 if is_sparse(points) else value_cost(kernel, points.shape[1])


@with_fallback
def kernel_matrix(kernel: Kernel, X: Floats, Z: Floats) -> Floats:
    """K(xᵢ, zⱼ), as len(X) × len(Z)."""
    if not has_compiled_values(kernel, X):
        return kernel.matrix(X, Z)
    from svmplayground.svm.compiled.kernel import code_of, fill_row
    from svmplayground.svm.compiled.state import in_columns

    code, rows, columns = code_of(kernel), in_columns(X), in_columns(Z)
    matrix = np.empty((len(X), columns.shape[1]))
    for i in range(len(X)):
        fill_row(code, columns, rows, i, matrix, i)
    return matrix[:, : len(Z)]


@with_fallback
def kernel_sum(kernel: Kernel, X: Floats, vectors: Floats, coef: Floats) -> Floats:
    """Σₛ coefₛ·K(x, vectorsₛ) for each row x. It has no pause, so callers give it a little at a time."""
    if not has_compiled_values(kernel, X):
        step = _VALUES_AT_ONCE // (len(coef) + 1) + 1
        parts = [kernel.matrix(X[first : first + step], vectors) @ coef for first in range(0, len(X), step)]
        return np.concatenate([np.empty(0), *parts])
    from svmplayground.svm.compiled.kernel import add_kernel_sum, code_of
    from svmplayground.svm.compiled.state import in_columns

    code, columns = code_of(kernel), in_columns(X)
    sums = np.zeros((1, columns.shape[1]))
    support, chosen, weights = in_columns(vectors), np.arange(len(coef)), np.array(coef)
    add_kernel_sum(code, columns, support, chosen, weights, sums, 0)
    return sums[0, : len(X)]
