"""Two exact maps from the plane into three dimensions, each with the kernel that spares computing it."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.kernels.standard import Poly

SQUARED_PRODUCT = Poly(gamma=1.0, coef0=0.0, degree=2)  # (xᵀz)², as the solver knows it


class FeatureMap(NamedTuple):
    phi: Callable[[Floats], Floats]  # … × 2 to … × 3
    kernel: Callable[[Floats, Floats], float]  # of two points, without φ


def _bowl(points: Floats) -> Floats:
    across, down = points[..., 0], points[..., 1]
    return np.stack([across, down, across * across + down * down], axis=-1)


def _squares(points: Floats) -> Floats:
    across, down = points[..., 0], points[..., 1]
    return np.stack([across * across, math.sqrt(2) * across * down, down * down], axis=-1)


FEATURE_MAPS = {
    "bowl": FeatureMap(_bowl, lambda x, z: float(x @ z + (x @ x) * (z @ z))),
    "squares": FeatureMap(_squares, lambda x, z: float((x @ z) ** 2)),
}
