"""Hands a source of kernel rows to the compiled loops."""

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.compiled.kernel import STORED, KernelCode, code_of
from svmplayground.svm.kernel_rows import KernelRows

_MIB = 2**20


def cache_bytes(features: int, share: float = 1.0) -> int:
    """With few features a row is computed nearly as fast as it is fetched, and fresh memory is not free."""
    return int(min(256 * share, 4 * features) * _MIB)


def loop_code(rows: KernelRows) -> KernelCode:
    return code_of(rows.kernel) if rows.gram is None else KernelCode(STORED, gram=rows.gram.values)


def loop_points(rows: KernelRows) -> Floats:
    if rows.gram is None:
        return np.ascontiguousarray(rows.points, np.float64)
    return rows.gram.places[rows.numbers].astype(np.float64).reshape(-1, 1)
