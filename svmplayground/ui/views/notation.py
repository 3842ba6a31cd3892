"""The two ways of writing the objective, and of giving the RBF kernel's width."""

from dataclasses import replace
from typing import NamedTuple

from svmplayground.phrases import number
from svmplayground.svm.formulations.statement import Letters
from svmplayground.svm.kernels.standard import sigma_of
from svmplayground.svm.models.params import Params
from svmplayground.ui.store import Display


class Notation(NamedTuple):
    factor: int  # of the multipliers, C and the objectives
    alpha: str
    C: str
    half: str  # before ‖w‖²
    dual_tex: str  # before the dual's quadratic term
    sum_tex: str  # before the sum that gives w

    @staticmethod
    def of(display: Display) -> "Notation":
        if display.with_half:
            return Notation(1, "α", "C", "½", r"\tfrac{1}{2}", "")
        return Notation(2, "λ", "C′", "", r"\tfrac{1}{4}", r"\tfrac{1}{2}")

    def price(self, C: float) -> str:
        return f"{self.C} = {number(self.factor * C)}"

    def own_C(self, own_prices: bool) -> str:
        return self.C + "ᵢ" * own_prices

    def penalty(self, params: Params, own_prices: bool) -> str:
        return params.formulation.statement(self.letters(own_prices)).penalty

    def slack_from_alpha(self, params: Params, own_prices: bool) -> str:
        return params.formulation.slack_from_alpha.format(alpha=self.alpha, C=self.own_C(own_prices))

    def letters(self, own_prices: bool = False, mapped: bool = False, hard: bool = False) -> Letters:
        return Letters(self.factor == 1, own_prices, mapped, hard)


def as_written(display: Display, params: Params) -> Display:
    """A program with ν has no C to absorb the ½, so it is always written with it."""
    return display if params.formulation.has_C else replace(display, with_half=True)


def width(params: Params, display: Display) -> tuple[str, str]:
    """γ or σ, and its value."""
    gamma = float(params.gamma)
    if display.shows_sigma(params):
        return "σ", number(sigma_of(gamma))
    return "γ", number(gamma)
