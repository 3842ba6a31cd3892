"""One converged machine taken apart: each point's part in it, the objectives, and the KKT residuals."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.formulations import LOSSES
from svmplayground.svm.insight.hulls import convex_hull
from svmplayground.svm.insight.logistic import logistic_loss
from svmplayground.svm.models.model import Machine, Model
from svmplayground.svm.solvers.kernel_values import kernel_matrix, kernel_sum

_DUST = 1e-11  # of f's natural unit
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
    """As its formulation states it, in the ½ form, on scaled features. Only the residuals keep rounding dust."""

    model: Model
    rows: Ints  # of the training set; the next eight arrays run over these
    points: Floats
    sign: Floats
    price: Floats  # Cᵢ
    bound: Floats  # on α
    ridge: Floats  # what the dual adds to the diagonal of Q
    alpha: Floats  # in regression β, which has a sign
    agreement: Floats  # y·f; in regression y − f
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
    target: Floats | None
    level: float  # the agreement at which slack begins
    total: float  # of α, where that is fixed
    reward: float  # the primal's term in ρ
    scale: float  # its f over the model's
    unit: float  # of f, as the solver's tolerance takes it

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
        return self.regulariser + self.reward + self.penalty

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
    assert machine.subproblem is not None
    assert solution.f is not None
    assert solution.norm_squared is not None
    formulation = model.params.formulation
    scale = formulation.own_scale(machine.subproblem)
    level, unit = (
        scale * formulation.level(machine.subproblem),
        scale * formulation.f_unit(machine.subproblem),
    )
    subproblem = machine.subproblem._replace(price=scale * machine.subproblem.price)
    rows, sign, price, target = subproblem
    (bound, ridge), points = formulation.box(subproblem), model.encoder.apply(X.take(rows, axis=0))
    coef = np.zeros(len(rows))
    coef[solution.support] = scale * machine.coef
    pull, bounded = np.abs(coef), np.zeros(len(rows), dtype=bool)
    bounded[solution.support] = model.at_bound(machine)
    exact, dust = formulation.agreement(subproblem, scale * solution.f), _DUST * unit
    agreement = _without_dust(exact, dust)
    shortfall = _without_dust(formulation.shortfall(agreement, level), dust)
    slack, wrong = shortfall.clip(0.0), formulation.is_wrong(subproblem, agreement)
    may_have_slack = bounded | ((ridge > 0) & (pull > 0))
    cases = np.select(
        [may_have_slack & wrong, may_have_slack & (slack > 0), bounded, pull > 0, shortfall == 0],
        [Case.WRONG_SIDE, Case.INSIDE, Case.BOUNDED_ON_MARGIN, Case.FREE, Case.IDLE_ON_MARGIN],
        Case.OUTSIDE,
    )
    flat, w, b = model.is_flat(machine), machine.w if model.kernel.has_weights else None, scale * machine.bias
    if w is not None:
        reach = np.array([np.abs(column).max() for column in points.T])
        w = np.where(flat | (np.abs(scale * w) * reach <= dust), 0.0, scale * w)
    regulariser = 0.0 if flat else scale * scale * solution.norm_squared / 2
    residuals = _residuals(formulation.shortfall(exact, level), pull, bound, ridge)
    residuals |= formulation.breaches(subproblem, coef, exact)
    residuals["stationary"] = scale * _mismatch(model, machine, points, solution.f)
    return Inspection(
        model,
        rows,
        points,
        sign,
        price,
        bound,
        ridge,
        sign * coef + 0.0,
        agreement,
        slack,
        cases,
        np.bincount(cases, minlength=len(Case)),
        w,
        0.0 if abs(b) <= dust else b,
        model.margin(machine),
        regulariser,
        0.0 if model.params.hard_margin else float(price @ slack**formulation.power),
        formulation.gain(subproblem, coef) - regulariser,
        residuals,
        target,
        level,
        formulation.total(subproblem),
        formulation.reward(subproblem, level, b),
        scale,
        unit,
    )


def _without_dust(values: Floats, dust: float) -> Floats:
    return np.where(np.abs(values) <= dust, 0.0, values)


def _residuals(shortfall: Floats, pull: Floats, bound: Floats, ridge: Floats) -> dict[str, float]:
    unbounded = math.isinf(bound[0])
    slack = np.zeros(len(pull)) if unbounded and not ridge[0] else shortfall.clip(0.0)
    broken = {
        "feasible": shortfall - slack,
        "box": pull - bound,
        "margin_slackness": np.abs(pull * (slack - shortfall)),
        **({} if unbounded else {"bound_slackness": np.abs((bound - pull) * slack)}),
        **({"slack_price": np.abs(ridge * pull - slack)} if ridge[0] else {}),  # ξ = α / 2C
    }
    return {name: float(amounts.max(initial=0.0)) for name, amounts in broken.items()}


def _mismatch(model: Model, machine: Machine, points: Floats, f: Floats) -> float:
    """Between the solver's w, or f, and the sum over the support vectors."""
    vectors = model.vectors_of(machine)
    if machine.w is None or not model.kernel.has_weights:
        step = -(-len(points) // RECOMPUTED_POINTS)
        sums = kernel_sum(model.kernel, points[::step], vectors, machine.coef) if len(vectors) else 0.0
        return float(np.abs(f[::step] - machine.bias - sums).max())
    # Where the weights cancel, about a support vector: far from the origin the sum would only measure its rounding.
    origin = vectors[:1] if (machine.coef < 0).any() else 0.0
    return float(np.abs(machine.w - machine.coef @ (vectors - origin)).max())


class Shares(NamedTuple):
    """Each point counts with its weight, and once for each machine."""

    errors: float  # margin errors, or outliers. A point within `tol` of the margin is on it, and is none.
    nu_n: float
    support: float


def shares(model: Model, machines: Sequence[Machine]) -> Shares:
    """Count the errors and support vectors of a model with ν that has just converged."""
    total, level = np.zeros(3), 1 - model.params.tol if model.params.task.has_classes else 0.0
    for machine in machines:
        subproblem, solution = machine.subproblem, machine.solution
        assert subproblem is not None
        assert solution.f is not None
        weight, support = subproblem.price / solution.price_factor, solution.support
        beyond = (subproblem.sign * solution.f)[support] < level
        errors = support[beyond & model.at_bound(machine)]
        total += weight[errors].sum(), (model.params.nu or 0.0) * weight.sum(), weight[support].sum()
    return Shares(*total.tolist())


def powered_slack(sigma: float, agreement: Floats) -> Floats:
    return np.maximum(0.0, 1 - agreement) ** sigma


CONVEX_PRICES: dict[str, Callable[[Floats], Floats]] = {
    **{loss.loss_name: partial(powered_slack, loss.power) for loss in LOSSES.values()},
    "logistic": logistic_loss,
}


def price_of_squared_sum(found: Inspection) -> float | None:
    """The C̃ at which this solution also minimises ½‖w‖² + C̃(Σξ)². With weights the sum is Σ ξᵢCᵢ/C.

    Both objectives then have the same slope in Σξ: 2C̃·Σξ = C.
    """
    params = found.model.params
    if not params.formulation.is_one_dual:
        return None
    if params.formulation.power != 1 or found.model.indefinite or not found.slack.any() or not found.penalty:
        return None
    C = params.C if found.own_prices else float(found.price[0])
    return C / (2 * found.penalty / C)
