"""Rows to train on, with their settings."""

from svmplayground.arrays import Floats
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.encoding.preparation import Levels
from svmplayground.svm.encoding.scaling import fitted_scaling, gamma_for, moments, variance_gamma
from svmplayground.svm.models.params import Params


def resolve(params: Params, X: Floats, levels: Levels = ()) -> tuple[Params, Encoder]:
    """The settings with `scale` and `gamma` made definite for this data, and the encoder fitted to it."""
    gamma, fills = params.gamma, params.missing == "fill"
    if levels or fills or not len(X) or params.scale not in ("auto", "standard"):
        encoder = Encoder.fitted(params.scale, X, levels, fills)
        gamma = variance_gamma(encoder.apply(X)) if isinstance(gamma, str) else gamma
    else:  # one look at the columns serves both
        known = moments(X)
        encoder = Encoder(*fitted_scaling(params.scale, X, known))
        gamma = gamma_for(known[1] / encoder.spread) if isinstance(gamma, str) else gamma
    return params.resolved(gamma, encoder.scale), encoder
