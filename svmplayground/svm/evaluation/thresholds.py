"""Chooses where to cut f between two classes: at a probability, or where two costs are least."""

import math

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.errors import InputError
from svmplayground.svm.evaluation.metrics import Answers
from svmplayground.svm.models.probability import Sigmoids


def threshold_at(chance: float, sigmoids: Sigmoids) -> float:
    """Return the f at which the later class has this probability."""
    if not sigmoids.slope[0]:
        raise InputError("f says nothing about held-out rows, so no threshold gives that probability.")
    return (math.log(chance / (1 - chance)) - float(sigmoids.offset[0])) / float(sigmoids.slope[0])


def cheapest_threshold(answers: Answers, costs: Floats) -> float:
    """Return the threshold at which these rows cost least. `costs` are those of getting a row of each class wrong."""
    assert answers.ranking is not None
    is_known = np.isfinite(answers.ranking[:, 1])
    f, place = np.unique(answers.ranking[is_known, 1], return_inverse=True)
    if not len(f):
        return 0.0
    # Raising the threshold past a row costs a row of the later class, and saves one of the earlier.
    change = np.bincount(place, np.where(answers.truth[is_known] == 1, costs[1], -costs[0]))
    total, cuts = np.r_[0.0, change.cumsum()], np.r_[f[0] - 1, f[:-1] / 2 + f[1:] / 2, f[-1] + 1]
    cheapest = np.flatnonzero(total <= total.min() + 1e-9 * costs.max())
    return float(cuts[cheapest[len(cheapest) // 2]])


def cost_a_row(answers: Answers, costs: Floats) -> float:
    return float(costs[answers.truth[answers.truth != answers.predicted]].sum() / len(answers.truth))
