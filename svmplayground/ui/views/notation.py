"""The two ways of writing the objective, and of giving the RBF kernel's width."""

from typing import NamedTuple

from svmplayground.svm.kernels.standard import sigma_of
from svmplayground.svm.params import Params
from svmplayground.ui.store import Display
from svmplayground.ui.text import number


class Notation(NamedTuple):
    factor: int  # of the multipliers, C and the objectives
    alpha: str
    C: str
    half: str  # before ‖w‖²
    weight: str  # a support vector's, less its sign
    alpha_tex: str
    C_tex: str
    half_tex: str
    dual_tex: str  # before the dual's quadratic term
    sum_tex: str  # before the sum that gives w

    @staticmethod
    def of(display: Display) -> "Notation":
        if display.with_half:
            return Notation(1, "α", "C", "½", "α", r"\alpha", "C", r"\tfrac{1}{2}", r"\tfrac{1}{2}", "")
        return Notation(2, "λ", "C′", "", "½λ", r"\lambda", "C'", "", r"\tfrac{1}{4}", r"\tfrac{1}{2}")

    def price(self, C: float) -> str:
        return f"{self.C} = {number(self.factor * C)}"

    def penalty(self, params: Params) -> str:
        return f"{self.C} Σξᵢ" if params.class_weight == "none" else f"Σ {self.C}ᵢξᵢ"

    def bound_tex(self, params: Params) -> str:
        return self.C_tex if params.class_weight == "none" else f"{{{self.C_tex}}}_i"


def width(params: Params, display: Display) -> tuple[str, str]:
    """γ or σ, and its value."""
    gamma = float(params.gamma)
    if display.with_sigma and params.kernel == "rbf":
        return "σ", number(sigma_of(gamma))
    return "γ", number(gamma)
