"""The one-class machine (Schölkopf, Platt, Shawe-Taylor, Smola and Williamson 2001), on LIBSVM's scale."""

from dataclasses import dataclass

import numpy as np

from svmplayground.arrays import Bools, Floats
from svmplayground.svm.dual import Dual
from svmplayground.svm.formulations.base import Formulation
from svmplayground.svm.formulations.lagrangian import Sample, Stage
from svmplayground.svm.formulations.statement import Letters, Numbers, Statement
from svmplayground.svm.formulations.written import one_class as written
from svmplayground.svm.formulations.written.derivation import stages
from svmplayground.svm.tasks import Task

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

    def statement(self, letters: Letters) -> Statement:
        return written.statement(letters)

    def numbers(self, sample: Sample) -> Numbers:
        return written.numbers(sample)

    def lagrangian(self, sample: Sample, letters: Letters) -> list[Stage]:
        return stages(
            sample, letters, self.statement(letters), self.numbers(sample), written.derivation(letters)
        )

    def level(self, task: Task) -> float:
        return 0.0

    def is_wrong(self, task: Task, agreement: Floats, tol: float) -> Bools:
        return agreement < -tol

    def total(self, task: Task) -> float:
        return self.dual(task.sign, task.price).total

    def reward(self, task: Task, level: float, bias: float) -> float:
        return self.total(task) * bias

    def breaches(self, task: Task, coef: Floats, agreement: Floats) -> dict[str, float]:
        return {"total": abs(float(coef.sum()) - self.total(task))}
