"""Exact maps into one more dimension, each with the kernel that spares computing it."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.kernels import Kernel
from svmplayground.svm.kernels.standard import Poly
from svmplayground.svm.kernels.typed import FeatureMap as TypedMap

SQUARED_PRODUCT = Poly(gamma=1.0, coef0=0.0, degree=2)  # (xᵀz)², as the solver knows it


class LiftMap(NamedTuple):
    phi: Callable[[Floats], Floats]  # … × d to … × (d + 1)
    kernel: Callable[[Floats, Floats], float]  # of two points, without φ


def _bowl(points: Floats) -> Floats:
    return np.concatenate([points, np.square(points).sum(axis=-1, keepdims=True)], axis=-1)


def _squares(points: Floats) -> Floats:
    across, down = points[..., 0], points[..., 1]
    return np.stack([across * across, math.sqrt(2) * across * down, down * down], axis=-1)


def own_map(kernel: TypedMap) -> LiftMap:
    """φ is NaN wherever it is not finite."""

    def phi(points: Floats) -> Floats:
        values = kernel.features(points.reshape(-1, points.shape[-1])).reshape(*points.shape[:-1], -1)
        return np.where(np.isfinite(values), values, np.nan)

    return LiftMap(phi, lambda x, z: float(Kernel.matrix(kernel, x[None], z[None])[0, 0]))


FEATURE_MAPS = {
    "bowl": LiftMap(_bowl, lambda x, z: float(x @ z + (x @ x) * (z @ z))),
    "squares": LiftMap(_squares, lambda x, z: float((x @ z) ** 2)),
}
