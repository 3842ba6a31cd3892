"""What every formulation answers."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from svmplayground.svm.dual import Dual
from svmplayground.svm.formulations.lagrangian import Sample, Stage
from svmplayground.svm.formulations.statement import Letters, Numbers, Statement

if TYPE_CHECKING:
    from svmplayground.arrays import Bools, Floats
    from svmplayground.svm.kernel_rows import KernelRows
    from svmplayground.svm.outcome import Solution
    from svmplayground.svm.tasks import Task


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
    loss_name: str  # within a sentence
    exponent = exponent_tex = ""  # of ξ
    slack_from_alpha = ""  # where α is not capped; the same in both notations
    ridge_divisors = ("", "")  # ridge = 1 / this, with the objective's ½ and without it

    def dual(self, sign: "Floats", price: "Floats") -> Dual:
        raise NotImplementedError

    def pose(self, task: "Task", tol: float) -> Posed:
        """The task of a trained machine gives the dual that its solution solves."""
        return Posed(self.dual(task.sign, task.price), tol)

    def solve(
        self, task: "Task", rows: "KernelRows", tol: float, solve: Solve, last: "Solution | None"
    ) -> "Solution":
        """`solve` takes a dual over these rows to its end. `last` answered a similar task."""
        return solve(self.pose(task, tol))

    def statement(self, letters: Letters) -> Statement:
        raise NotImplementedError

    def numbers(self, sample: Sample) -> Numbers:
        raise NotImplementedError

    def lagrangian(self, sample: Sample, letters: Letters) -> list[Stage]:
        """The steps from its Lagrangian to its dual."""
        raise NotImplementedError

    def loss(self, agreement: "Floats", level: float = 1.0) -> "Floats":
        """Before the price."""
        return self.shortfall(agreement, level).clip(0.0) ** self.power

    # A trained machine in the terms of its statement.

    def own_scale(self, task: "Task") -> float:
        """The statement's f and multipliers over the machine's."""
        return 1.0

    def f_unit(self, task: "Task") -> float:
        """What `tol` is a share of."""
        return 1.0

    def level(self, task: "Task") -> float:
        """The agreement at which slack begins."""
        return 1.0

    def agreement(self, task: "Task", f: "Floats") -> "Floats":
        return task.sign * f

    def shortfall(self, agreement: "Floats", level: float) -> "Floats":
        """The slack, where it is over 0."""
        return level - agreement

    def is_wrong(self, task: "Task", agreement: "Floats") -> "Bools":
        return (task.sign * agreement >= 0) != (task.sign > 0)

    def box(self, task: "Task") -> tuple["Floats", "Floats"]:
        """Each point's bound and ridge."""
        dual = self.dual(task.sign, task.price)
        return dual.bound, dual.ridge

    def total(self, task: "Task") -> float:
        """What the multipliers must add up to; 0 where they need not."""
        return 0.0

    def gain(self, task: "Task", coef: "Floats") -> float:
        """The dual without its −½‖w‖²."""
        return self.dual(task.sign, task.price).gain(coef)

    def reward(self, task: "Task", level: float, bias: float) -> float:
        """The primal without ½‖w‖² and the slack."""
        return 0.0

    def breaches(self, task: "Task", coef: "Floats", agreement: "Floats") -> dict[str, float]:
        """Of the conditions that are its own, by name."""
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
