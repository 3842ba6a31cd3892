"""The kernels' names and parameters. Their arithmetic is in `compiled/kernel.py`."""

import math
from typing import NamedTuple

LINEAR, POLY, RBF, SIGMOID = range(4)

KERNELS = ("linear", "poly", "rbf", "sigmoid")
PARAMETERS = {
    "linear": (),
    "poly": ("gamma", "degree", "coef0"),
    "rbf": ("gamma",),
    "sigmoid": ("gamma", "coef0"),
}


def sigma_of(gamma: float) -> float:
    """The RBF kernel's width, written exp(−‖x − z‖² / 2σ²)."""
    return math.sqrt(0.5 / gamma)


class Kernel(NamedTuple):
    """A kernel as compiled code takes it. Parameters that it does not use are 0."""

    kind: int
    gamma: float = 0.0
    coef0: float = 0.0
    degree: int = 0

    @property
    def is_mercer(self) -> bool:
        """Whether every Gram matrix is sure to be positive semi-definite."""
        return self.kind != SIGMOID and not (self.coef0 < 0 and self.degree > 1)
