"""The one-class machine (Schölkopf, Platt, Shawe-Taylor, Smola and Williamson 2001), on LIBSVM's scale."""

from dataclasses import dataclass

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.dual import Dual
from svmplayground.svm.formulations.base import Formulation

CLASSES = ("outlier", "inlier")  # as with any one machine, the later is where f ≥ 0


def sides(f: Floats, tol: float) -> tuple[int, int]:
    """How many training rows lie outside the boundary, and how many on it, where only rounding gives f a sign."""
    return int((f < -tol).sum()), int((np.abs(f) <= tol).sum())


@dataclass(frozen=True)
class OneClass(Formulation):
    """Minimise ½‖w‖² + Σ ξᵢ − νnρ subject to f(xᵢ) ≥ −ξᵢ, where f = wᵀφ − ρ. A price is a row's weight."""

    nu: float

    name, title, power, loss_name = "one_class", "One class", 1, "hinge"
    summary = "A boundary around the points. At most the share ν of them are left outside."
    has_C = is_one_dual = False

    def dual(self, sign: Floats, price: Floats) -> Dual:
        zeros = np.zeros(len(sign))
        return Dual(sign, price, zeros, zeros, self.nu * float(price.sum()))

    def loss(self, agreement: Floats) -> Floats:
        return (-agreement).clip(0.0)
