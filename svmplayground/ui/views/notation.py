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

    def own_C(self, own_prices: bool) -> str:
        return self.C + "ᵢ" * own_prices

    def own_C_tex(self, own_prices: bool) -> str:
        return f"{{{self.C_tex}}}_i" if own_prices else self.C_tex

    def penalty(self, params: Params, own_prices: bool) -> str:
        return (f"Σ {self.C}ᵢξᵢ" if own_prices else f"{self.C} Σξᵢ") + params.formulation.exponent

    def slack_from_alpha(self, params: Params, own_prices: bool) -> str:
        return params.formulation.slack_from_alpha.format(alpha=self.alpha, C=self.own_C(own_prices))

    def ridge_divisor(self, params: Params, C: str) -> str:
        return params.formulation.ridge_divisors[self.factor - 1].format(C=C)


def width(params: Params, display: Display) -> tuple[str, str]:
    """γ or σ, and its value."""
    gamma = float(params.gamma)
    if display.shows_sigma(params):
        return "σ", number(sigma_of(gamma))
    return "γ", number(gamma)
