"""The prices of slack for a classifier with a C."""

import math
from typing import TYPE_CHECKING

from svmplayground.svm.base.dual import Dual
from svmplayground.svm.formulations.base import Formulation
from svmplayground.svm.formulations.lagrangian import (
    Sample,
    SlackTerms,
    Stage,
    linear_slack,
    margin_stages,
    squared_slack,
)
from svmplayground.svm.formulations.statement import Letters, Statement
from svmplayground.svm.formulations.written import margin

if TYPE_CHECKING:
    from svmplayground.arrays import Floats


class _Margin(Formulation):
    written = margin

    def statement(self, letters: Letters) -> Statement:
        ridge = self.ridge_divisors[not letters.with_half]
        return margin.statement(letters, (self.exponent, self.exponent_tex), self.slack_from_alpha, ridge)


class Hinge(_Margin):
    name, title, power = "hinge", "Hinge", 1
    summary = "Slack costs C·ξ. No point pulls harder than C, however far it strays."
    loss_name = "hinge"

    def dual(self, sign: "Floats", price: "Floats") -> Dual:
        return Dual(sign, price, sign, sign - sign)

    def lagrangian(self, sample: Sample, letters: Letters) -> list[Stage]:
        return margin_stages(sample, SlackTerms() if letters.hard else linear_slack(sample))

    def _flat_at(self, clearance: "Floats", price: "Floats") -> "Floats":
        return (price * clearance).cumsum()


class SquaredHinge(_Margin):
    """Its dual is the hard margin's, on K + δᵢⱼ / 2Cᵢ. So α has no upper bound, and ξᵢ = αᵢ / 2Cᵢ."""

    name, title, power = "squared", "Squared", 2
    summary = "Slack costs C·ξ². Small slack is nearly free, and a far outlier pulls hard."
    ridge_source = "0.5 / {C}"
    caps_alpha = False
    loss_name = "squared hinge"
    exponent, exponent_tex = "²", "^2"
    slack_from_alpha = "{alpha}/2{C}"
    ridge_divisors = ("2{C}", "{C}")

    def dual(self, sign: "Floats", price: "Floats") -> Dual:
        return Dual(sign, price + math.inf, sign, 0.5 / price.clip(1e-300))

    def lagrangian(self, sample: Sample, letters: Letters) -> list[Stage]:
        return margin_stages(sample, SlackTerms() if letters.hard else squared_slack(sample))

    def _flat_at(self, clearance: "Floats", price: "Floats") -> "Floats":
        return (price * clearance).cumsum() / (0.5 + (price * clearance**2).cumsum())


LOSSES = {formulation.name: formulation for formulation in (Hinge(), SquaredHinge())}
