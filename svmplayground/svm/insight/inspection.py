"""One converged machine taken apart: each point's part in it, the objectives, and the KKT residuals."""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.dual import Dual
from svmplayground.svm.insight.hulls import convex_hull
from svmplayground.svm.kernel_values import kernel_matrix, kernel_sum
from svmplayground.svm.model import Machine, Model

_DUST = 1e-11  # of f, whose natural unit is 1
RECOMPUTED_POINTS = 100


class Case(IntEnum):
    OUTSIDE = 0
    IDLE_ON_MARGIN = 1
    FREE = 2
    BOUNDED_ON_MARGIN = 3
    INSIDE = 4
    WRONG_SIDE = 5


@dataclass(frozen=True, eq=False)
class Inspection:
    """In the ½ form, on scaled features. Rounding dust is 0 everywhere but in the residuals."""

    model: Model
    rows: Ints  # of the training set; the next eight arrays run over these
    points: Floats
    sign: Floats
    price: Floats  # Cᵢ
    bound: Floats  # on α
    ridge: Floats  # what the dual adds to the diagonal of Q
    alpha: Floats
    agreement: Floats  # y·f
    slack: Floats
    cases: Ints
    counts: Ints  # of each Case
    w: Floats | None
    b: float
    margin: float | None
    regulariser: float  # ½‖w‖²
    penalty: float  # Σ Cᵢξᵢ, or Σ Cᵢξᵢ²
    dual: float
    residuals: dict[str, float]  # the most by which each condition is broken

    @property
    def hard(self) -> bool:
        return self.model.params.hard_margin

    @property
    def is_capped(self) -> bool:
        """Whether α has an upper bound."""
        return math.isfinite(self.bound[0])

    @property
    def has_ridge(self) -> bool:
        return bool(self.ridge[0])

    @property
    def support_counts(self) -> tuple[int, int]:
        """How many support vectors are free, and how many at their bound."""
        bounded = int(self.counts[Case.BOUNDED_ON_MARGIN :].sum()) if self.is_capped else 0
        return int(self.counts[Case.FREE :].sum()) - bounded, bounded

    @property
    def own_prices(self) -> bool:
        return self.model.params.gives_own_prices(self.model.weight_name is not None)

    @property
    def primal(self) -> float:
        return self.regulariser + self.penalty

    @property
    def gap(self) -> float:
        gap = self.primal - self.dual
        return 0.0 if abs(gap) <= _DUST * abs(self.primal) else gap

    def q_matrix(self) -> Floats:
        """yyᵀ ∘ K with the ridge on its diagonal, for a small problem."""
        gram = kernel_matrix(self.model.kernel, self.points, self.points)
        return np.outer(self.sign, self.sign) * gram + np.diag(self.ridge)

    def hulls(self) -> tuple[Floats, Floats]:
        """The corners of the negative and of the positive class, for two features."""
        return convex_hull(self.points[self.sign < 0]), convex_hull(self.points[self.sign > 0])

    def shortest_segment(self) -> Floats:
        """Its end on each hull. Under a hard margin these are the classes' means, weighted by α."""
        sides = self.sign < 0, self.sign > 0
        return np.array([np.average(self.points[side], 0, self.alpha[side]) for side in sides])


def inspect(model: Model, machine: Machine, X: Floats) -> Inspection:
    """X is the whole training set, in the data's own units."""
    solution = machine.solution
    assert machine.task is not None
    assert solution.f is not None
    assert solution.norm_squared is not None
    rows, sign, price, _ = machine.task
    formulation = model.params.formulation
    dual = formulation.dual(sign, price)
    points = model.encoder.apply(X.take(rows, axis=0))
    alpha = np.zeros(len(rows))
    alpha[solution.support] = np.abs(machine.coef)
    bounded = np.zeros(len(rows), dtype=bool)
    bounded[solution.support] = model.at_bound(machine)
    agreement = _without_dust(sign * solution.f)
    slack = _without_dust(np.maximum(0.0, 1 - agreement))
    on_margin = np.abs(agreement - 1) <= _DUST
    wrong = (sign * agreement >= 0) != (sign > 0)
    may_have_slack = bounded | ((dual.ridge > 0) & (alpha > 0))
    cases = np.select(
        [may_have_slack & wrong, may_have_slack & (slack > 0), bounded, alpha > 0, on_margin],
        [Case.WRONG_SIDE, Case.INSIDE, Case.BOUNDED_ON_MARGIN, Case.FREE, Case.IDLE_ON_MARGIN],
        Case.OUTSIDE,
    )
    flat, w = model.is_flat(machine), machine.w
    if w is not None:
        reach = np.array([np.abs(column).max() for column in points.T])
        w = np.where(flat | (np.abs(w) * reach <= _DUST), 0.0, w)
    regulariser = 0.0 if flat else solution.norm_squared / 2
    return Inspection(
        model,
        rows,
        points,
        sign,
        price,
        dual.bound,
        dual.ridge,
        alpha,
        agreement,
        slack,
        cases,
        np.bincount(cases, minlength=len(Case)),
        w,
        0.0 if abs(machine.bias) <= _DUST else machine.bias,
        model.margin(machine),
        regulariser,
        0.0 if model.params.hard_margin else float(price @ slack**formulation.power),
        dual.gain(sign * alpha) - regulariser,
        _residuals(model, machine, dual, points, alpha, solution.f),
    )


def _without_dust(values: Floats) -> Floats:
    return np.where(np.abs(values) <= _DUST, 0.0, values)


def _residuals(
    model: Model, machine: Machine, dual: Dual, points: Floats, alpha: Floats, f: Floats
) -> dict[str, float]:
    bound, vectors = dual.bound, model.vectors_of(machine)
    hard, shortfall = dual.is_hard, 1 - dual.sign * f
    slack = np.zeros(len(f)) if hard else np.maximum(0.0, shortfall)
    if machine.w is None:
        step = -(-len(points) // RECOMPUTED_POINTS)
        sums = kernel_sum(model.kernel, points[::step], vectors, machine.coef)
        mismatch = f[::step] - machine.bias - sums
    else:
        # About a support vector, since far from the origin the sum would only measure its own rounding.
        mismatch = machine.w - machine.coef @ (vectors - vectors[:1])
    broken = {
        "feasible": shortfall - slack,
        "box": np.maximum(-alpha, alpha - bound),
        "margin_slackness": np.abs(alpha * (slack - shortfall)),
        **({} if dual.is_unbounded else {"bound_slackness": np.abs((bound - alpha) * slack)}),
        **({"slack_price": np.abs(dual.ridge * alpha - slack)} if dual.ridge[0] else {}),  # ξ = α / 2C
        "balance": np.array([abs(math.fsum(machine.coef.tolist()))]),
        "stationary": np.abs(mismatch),
    }
    return {name: float(amounts.max(initial=0.0)) for name, amounts in broken.items()}
