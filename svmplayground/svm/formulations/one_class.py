"""The one-class machine (Schölkopf, Platt, Shawe-Taylor, Smola and Williamson 2001), on LIBSVM's scale."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.base.dual import Dual
from svmplayground.svm.base.outcome import Solution, Stop
from svmplayground.svm.formulations.base import Formulation, Posed, Subproblem
from svmplayground.svm.formulations.written import one_class as written

_CLEAR_OF_ROUNDING = 1e-10  # as a share of the sums that make f


def sides(f: Floats, tol: float) -> tuple[int, int]:
    """How many training rows lie outside the boundary, and how many of the others on it."""
    return int((f < 0).sum()), int(((f >= 0) & (f <= tol)).sum())


@dataclass(frozen=True)
class OneClass(Formulation):
    """Minimise ½‖w‖² + Σ ξᵢ − νnρ subject to f(xᵢ) ≥ −ξᵢ, where f = wᵀφ − ρ. A price is a row's weight."""

    nu: float

    written = written
    name, title, power, loss_name = "one_class", "One class", 1, "hinge"
    summary = "A boundary around the points. At most the share ν of them are left outside."
    has_C = is_one_dual = False

    def dual(self, sign: Floats, price: Floats) -> Dual:
        zeros = np.zeros(len(sign))
        return Dual(sign, price, zeros, zeros, self.nu * float(price.sum()))

    def level(self, subproblem: Subproblem) -> float:
        return 0.0

    def total(self, subproblem: Subproblem) -> float:
        return self.dual(subproblem.sign, subproblem.price).total

    def reward(self, subproblem: Subproblem, level: float, bias: float) -> float:
        return self.total(subproblem) * bias

    def breaches(self, subproblem: Subproblem, coef: Floats, agreement: Floats) -> dict[str, float]:
        return {"total": abs(float(coef.sum()) - self.total(subproblem))}

    def pose(self, subproblem: Subproblem, tol: float) -> Posed:
        dual = self.dual(subproblem.sign, subproblem.price)
        return Posed(dual, tol, read=partial(_with_boundary_inside, dual=dual, tol=tol))


def _with_boundary_inside(solution: Solution, dual: Dual, tol: float) -> Solution:
    """A solve fixes ρ only to within `tol`. This takes its low end, where every point on the boundary has f > 0.

    Otherwise rounding would call about half of them outliers, and more than νn in all.
    """
    f = solution.f
    if solution.stop is not Stop.CONVERGED or f is None:
        return solution
    clearance = min(_CLEAR_OF_ROUNDING * max(abs(solution.bias), float(np.abs(f).max())), tol / 100)
    is_inside = np.ones(len(f), dtype=bool)
    is_inside[solution.support] = solution.coef < dual.bound[solution.support] * (1 - 1e-12)
    lift = clearance - float(f[is_inside | (f > -clearance)].min(initial=clearance))
    dearer = dual.total * lift + dual.penalty(-f - lift) - dual.penalty(-f)
    primal = None if solution.primal is None else solution.primal + dearer
    return solution._replace(bias=solution.bias + lift, f=f + lift, primal=primal)
