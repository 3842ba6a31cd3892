"""What every formulation answers."""

import math
from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple, cast

from svmplayground.svm.base.dual import Dual
from svmplayground.svm.formulations.lagrangian import Sample, Stage
from svmplayground.svm.formulations.statement import Letters, Numbers, Statement
from svmplayground.svm.formulations.written.derivation import stages

if TYPE_CHECKING:
    from svmplayground.arrays import Bools, Floats, Ints
    from svmplayground.svm.base.outcome import Solution
    from svmplayground.svm.solvers.kernel_rows import KernelRows


class Subproblem(NamedTuple):
    """The training points of one machine."""

    rows: "Ints"  # of the training set; a row of weight 0 is in no subproblem
    sign: "Floats"
    price: "Floats"  # Cᵢ: C times the weights of the point and of its class
    target: "Floats | None" = None  # in regression, where every sign is +1


class Posed(NamedTuple):
    """A machine's problem as the solvers take it, and the way back from their answer."""

    dual: Dual
    tol: float
    copies: int = 1  # of each point, side by side, with a multiplier each
    read: Callable[["Solution"], "Solution"] = lambda solution: solution
    unit: float = 1.0  # of its multipliers and its f


Solve = Callable[[Posed], "Solution"]


class Formulation:
    """Minimise ½‖w‖² + Σ Cᵢ·ξᵢ^power subject to yᵢf(xᵢ) ≥ 1 − ξᵢ. An infinite `price` Cᵢ is a hard margin."""

    name: str  # in options and files
    title: str
    summary: str
    power: int
    ridge_source = "0 * {C}"  # the dual's ridge, as Python
    caps_alpha = True  # at a finite C; else α has no upper bound, and grows with the slack
    has_C = True
    is_one_dual = True  # `dual` is all that there is to solve, so that many machines can go in one batch

    # Its words. Those with braces are for `str.format`.
    written: ModuleType  # of `written/`, with its programs and their derivation
    loss_name: str  # within a sentence
    exponent = exponent_tex = ""  # of ξ
    slack_from_alpha = ""  # where α is not capped; the same in both notations
    ridge_divisors = ("", "")  # ridge = 1 / this, with the objective's ½ and without it

    def dual(self, sign: "Floats", price: "Floats") -> Dual:
        raise NotImplementedError

    def pose(self, subproblem: Subproblem, tol: float) -> Posed:
        """The subproblem of a trained machine gives the dual that its solution solves."""
        return Posed(self.dual(subproblem.sign, subproblem.price), tol)

    def solve(
        self, subproblem: Subproblem, rows: "KernelRows", tol: float, solve: Solve, last: "Solution | None"
    ) -> "Solution":
        """Solve one machine. `solve` takes a dual over these rows to its end. `last` answered a similar subproblem."""
        return solve(self.pose(subproblem, tol))

    def slack_rule(self, letters: Letters) -> str:
        """Return ξ in terms of the multiplier, where the loss ties the two."""
        return self.slack_from_alpha.format(alpha=letters.alpha, C=letters.C)

    def statement(self, letters: Letters) -> Statement:
        return cast(Statement, self.written.statement(letters))

    def numbers(self, sample: Sample) -> Numbers:
        return cast(Numbers, self.written.numbers(sample))

    def lagrangian(self, sample: Sample, letters: Letters) -> list[Stage]:
        """The steps from its Lagrangian to its dual."""
        derivation = self.written.derivation(letters)
        return stages(sample, letters, self.statement(letters), self.numbers(sample), derivation)

    def loss(self, agreement: "Floats", level: float = 1.0) -> "Floats":
        """Return each point's loss, before the price."""
        return self.shortfall(agreement, level).clip(0.0) ** self.power

    # A trained machine in the terms of its statement.

    def own_scale(self, subproblem: Subproblem) -> float:
        """The statement's f and multipliers over the machine's."""
        return 1.0

    def f_unit(self, subproblem: Subproblem) -> float:
        """What `tol` is a share of."""
        return 1.0

    def level(self, subproblem: Subproblem) -> float:
        """The agreement at which slack begins."""
        return 1.0

    def agreement(self, subproblem: Subproblem, f: "Floats") -> "Floats":
        return subproblem.sign * f

    def shortfall(self, agreement: "Floats", level: float) -> "Floats":
        """The slack, where it is over 0."""
        return level - agreement

    def is_wrong(self, subproblem: Subproblem, agreement: "Floats") -> "Bools":
        return (subproblem.sign * agreement >= 0) != (subproblem.sign > 0)

    def box(self, subproblem: Subproblem) -> tuple["Floats", "Floats"]:
        """Each point's bound and ridge."""
        dual = self.dual(subproblem.sign, subproblem.price)
        return dual.bound, dual.ridge

    def total(self, subproblem: Subproblem) -> float:
        """What the multipliers must add up to; 0 where they need not."""
        return 0.0

    def gain(self, subproblem: Subproblem, coef: "Floats") -> float:
        """The dual without its −½‖w‖²."""
        return self.dual(subproblem.sign, subproblem.price).gain(coef)

    def reward(self, subproblem: Subproblem, level: float, bias: float) -> float:
        """The primal without ½‖w‖² and the slack."""
        return 0.0

    def breaches(self, subproblem: Subproblem, coef: "Floats", agreement: "Floats") -> dict[str, float]:
        """Return the breaches of the conditions that are its own, by name."""
        return {"balance": abs(math.fsum(coef.tolist()))}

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
