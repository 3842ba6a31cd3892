"""What slack costs, and the dual that follows. Importing this loads no numpy."""

import math
from typing import TYPE_CHECKING

from svmplayground.svm.dual import Dual

if TYPE_CHECKING:
    from svmplayground.arrays import Floats


class Formulation:
    """Minimise ½‖w‖² + Σ Cᵢ·ξᵢ^power subject to yᵢf(xᵢ) ≥ 1 − ξᵢ. An infinite `price` Cᵢ is a hard margin."""

    name: str  # in options and files
    title: str
    summary: str
    power: int
    ridge_source = "0 * {C}"  # the dual's ridge, as Python
    caps_alpha = True  # at a finite C; else α has no upper bound, and grows with the slack

    # Its words. Those with braces are for `str.format`.
    loss_name: str  # within a sentence
    exponent = exponent_tex = ""  # of ξ
    slack_from_alpha = ""  # where α is not capped; the same in both notations
    ridge_divisors = ("", "")  # ridge = 1 / this, with the objective's ½ and without it

    def dual(self, sign: "Floats", price: "Floats") -> Dual:
        raise NotImplementedError

    def loss(self, agreement: "Floats") -> "Floats":
        """At each y·f, before the price."""
        return (1 - agreement).clip(0.0) ** self.power

    def best_length(self, clearance: "Floats", price: "Floats") -> float:
        """The ‖w‖ that minimises the objective, given the points' signed distances d from the plane, ascending.

        Point i has slack until ‖w‖ = 1/dᵢ, so those with slack are always a first few.
        """
        right = clearance > 0
        flat_at = self._flat_at(clearance, price)[right]
        return float(flat_at.clip(None, 1 / clearance[right]).max(initial=0.0))

    def _flat_at(self, clearance: "Floats", price: "Floats") -> "Floats":
        """For each point, the ‖w‖ at which the slope is 0 if just it and the nearer ones have slack."""
        raise NotImplementedError


class Hinge(Formulation):
    name, title, power = "hinge", "Hinge", 1
    summary = "Slack costs C·ξ. No point pulls harder than C, however far it strays."
    loss_name = "hinge"

    def dual(self, sign: "Floats", price: "Floats") -> Dual:
        return Dual(sign, price, sign, sign - sign)

    def _flat_at(self, clearance: "Floats", price: "Floats") -> "Floats":
        return (price * clearance).cumsum()


class SquaredHinge(Formulation):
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

    def _flat_at(self, clearance: "Floats", price: "Floats") -> "Floats":
        return (price * clearance).cumsum() / (0.5 + (price * clearance**2).cumsum())


LOSSES = {formulation.name: formulation for formulation in (Hinge(), SquaredHinge())}
