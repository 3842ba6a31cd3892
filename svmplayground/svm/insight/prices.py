"""What a point pays at each y·f, under the losses that a course compares."""

from collections.abc import Callable
from functools import partial

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.formulations import LOSSES
from svmplayground.svm.insight.inspection import Inspection
from svmplayground.svm.insight.logistic import logistic_loss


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
