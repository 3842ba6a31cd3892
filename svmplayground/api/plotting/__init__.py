"""A model's picture in matplotlib."""

from typing import Any

from svmplayground.arrays import Floats, Truth
from svmplayground.svm.models.model import Model

try:
    from svmplayground.api.plotting.classes import plot_classes
    from svmplayground.api.plotting.regression import plot_regression
except ImportError as error:
    raise ImportError("plot needs matplotlib 3.8 or later: pip install --upgrade matplotlib") from error


def plot(model: Model, training: tuple[Floats, Truth] | None, ax: Any) -> Any:
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(layout="constrained")[1]
    (plot_classes if model.classes else plot_regression)(model, training, ax)
    return ax
