"""The four kernels that LIBSVM has too. Each also has compiled arithmetic and a fast field."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from svmplayground.svm.kernels.base import LADDER, Kernel
from svmplayground.svm.kernels.expression import COEF0, DEGREE, DOT, GAMMA, SIGMA, SQUARED_DISTANCE, exp, tanh

_HIGHEST_EXPANDED_DEGREE = 12  # beyond it monomials lose more digits than the kernel does


def sigma_of(gamma: float) -> float:
    """The RBF kernel's width, written exp(−‖x − z‖² / 2σ²)."""
    return math.sqrt(0.5 / gamma)


if TYPE_CHECKING:
    from svmplayground.arrays import Floats


class Linear(Kernel):
    name, title, libsvm_name, compiled_kind = "linear", "Linear", "linear", 0
    summary = "The plain inner product: the boundary is a straight line."
    formula = DOT
    has_weights = True
    is_mercer = is_homogeneous = True
    polynomial_degree = 1
    painter, field_cost = "plane", 0.0


class Poly(Kernel):
    name, title, libsvm_name, compiled_kind = "poly", "Poly", "polynomial", 1
    summary = "Products of up to p coordinates: the boundary is a polynomial curve."
    formula = (GAMMA * DOT + COEF0) ** DEGREE
    ab_formula = (COEF0 + GAMMA * DOT) ** DEGREE
    default_coef0 = 1.0
    gamma_multiples = LADDER[:7]  # a larger γ only repeats a larger C

    @property
    def is_mercer(self) -> bool:
        return self.coef0 >= 0

    @property
    def keeps_dual_convex(self) -> bool:
        return self.is_mercer or self.degree == 1

    @property
    def polynomial_degree(self) -> int:
        return self.degree

    @property
    def is_homogeneous(self) -> bool:
        return self.coef0 == 0

    @property
    def painter(self) -> str:  # type: ignore[override]
        return "polynomial" if self.degree <= _HIGHEST_EXPANDED_DEGREE else "cell by cell"

    @property
    def field_cost(self) -> float:
        return 0.0 if self.degree <= _HIGHEST_EXPANDED_DEGREE else 8.0


class RBF(Kernel):
    name, title, libsvm_name, compiled_kind = "rbf", "RBF", "rbf", 2
    summary = "A bell around each support vector: the boundary can take any shape."
    formula = exp(-GAMMA * SQUARED_DISTANCE)
    sigma_formula = exp(-SQUARED_DISTANCE / (2 * SIGMA**2))
    is_mercer = True
    painter, field_cost = "bells", 1.0

    @property
    def distance_sensitivity(self) -> float:
        return self.gamma


class Sigmoid(Kernel):
    name, title, libsvm_name, compiled_kind = "sigmoid", "Sigmoid", "sigmoid", 3
    summary = "A neuron's tanh. In general it is no inner product, so ‖w‖ may have no meaning."
    formula = tanh(GAMMA * DOT + COEF0)
    gamma_multiples = (0.001, 0.003, *LADDER[:6])  # with a larger γ it is a step
    painter, field_cost = "sigmoids", 6.0


@dataclass(frozen=True, eq=False)
class CentredDot(Kernel):
    """The linear kernel as SMO takes it on sparse rows, which cannot be moved to their centre themselves."""

    centre: "Floats | None" = None

    name, title, summary, formula = Linear.name, Linear.title, Linear.summary, DOT
    is_mercer = is_homogeneous = True
    polynomial_degree = 1
    __eq__, __hash__ = object.__eq__, object.__hash__

    def matrix(self, X: "Floats", Z: "Floats") -> "Floats":
        values, centre = super().matrix(X, Z), self.centre
        return (
            values
            if centre is None
            else values - (X @ centre)[:, None] - Z @ centre + (centre * centre).sum()
        )
