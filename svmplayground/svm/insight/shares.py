"""What ν promises of a solved machine: errors ≤ νn ≤ support vectors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from svmplayground.svm.models.model import Machine, Model


class Shares(NamedTuple):
    """Each point counts with its weight, and once for each machine."""

    errors: float  # margin errors, or outliers. A point within `tol` of the margin is on it, and is none.
    nu_n: float
    support: float


def shares(model: Model, machines: Sequence[Machine]) -> Shares:
    """Of a model with ν that has just converged."""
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
