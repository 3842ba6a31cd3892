"""When an export may take squared distances from a matrix product."""

import numpy as np

from svmplayground.svm.models.model import Model

_HARMLESS = 1e-9  # an error in f


def may_expand_squares(model: Model) -> bool:
    """Whether ‖x‖² − 2xᵀz + ‖z‖², about the vectors' mean, keeps every digit of f that matters."""
    if not len(vectors := model.vectors):  # a huge tol leaves none
        return False
    heaviest = max(float(np.abs(machine.coef).sum()) for machine in model.machines)
    farthest = float(np.square(vectors - vectors.mean(axis=0)).sum(axis=1).max())
    return heaviest * model.kernel.distance_sensitivity * farthest * float(np.finfo(float).eps) < _HARMLESS
