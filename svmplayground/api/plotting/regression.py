"""A curve in its tube, a surface, or predicted against actual."""

from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.ticker import MaxNLocator

from svmplayground.api.plotting.marks import (
    GRID,
    SHADE,
    extent,
    legend,
    marker_size,
    name_axes,
    plane_grid,
    rings,
)
from svmplayground.arrays import Floats
from svmplayground.errors import InputError
from svmplayground.svm.models.model import Model


def plot_regression(model: Model, training: tuple[Floats, Floats] | None, ax: Any) -> None:
    """A file holds no targets, so a loaded model draws only f, as far as its support vectors reach."""
    X, y = training or (model.encoder.undo(model.vectors), np.empty(0))
    features, name = X.shape[1] * model.encoder.keeps_columns, model.label_name or "y"
    if training is None and not (len(X) and features in (1, 2)):
        raise InputError(
            "A loaded regression has no targets, so it can be drawn only from support vectors of one or two "
            "numeric features."
        )
    X, size, colours = model.encoder.filled(X), marker_size(len(X)), {}
    if features == 2:
        places, key, colours = X[: len(y)], [], _surface(ax, model, X, y, name)
        name_axes(ax, model)
    elif features == 1:
        across = np.linspace(*extent(X[:, 0]), GRID)
        places = np.column_stack([X[: len(y), 0], y])
        key = _tube(ax, model, across, model.decision(across[:, None])[:, 0], "f(x)")
        name_axes(ax, model)
        ax.set_ylabel(name, parse_math=False)
    else:
        places = np.column_stack([model.decision(X)[:, 0], y])
        ends = np.array(extent(places.ravel()))
        key = _tube(ax, model, ends, ends, "no error")
        ax.set_xlabel(f"predicted {name}", parse_math=False)
        ax.set_ylabel(f"actual {name}", parse_math=False)
    if training is not None:
        ax.scatter(*places.T, s=size, zorder=2, **colours or {"linewidths": 0})
        key += rings(ax, places[model.support], size)
    if key and features != 2:  # a surface has its colour bar there
        legend(ax, key, None)


def _tube(ax: Any, model: Model, across: Floats, f: Floats, title: str) -> list[tuple[str, Any]]:
    ink, f = rcParams["text.color"], np.ma.masked_invalid(f)
    key = [(title, ax.plot(across, f, color=ink, linewidth=1.4, zorder=3)[0])]
    if epsilon := model.params.epsilon:
        tube = ax.fill_between(across, f - epsilon, f + epsilon, color=ink, alpha=SHADE, linewidth=0)
        key.append((f"within ε = {epsilon:.3g}", tube))
    return key


def _surface(ax: Any, model: Model, X: Floats, y: Floats, name: str) -> dict[str, Any]:
    """Returns how to colour the points, on the scale of the shading."""
    across, up, grid = plane_grid(X)
    f = np.ma.masked_invalid(model.decision(grid).reshape(GRID, GRID))
    levels = MaxNLocator(16).tick_values(*extent(np.r_[f.compressed(), y]))
    shading = ax.contourf(across, up, f, levels, zorder=0)
    ax.figure.colorbar(shading, ax=ax).set_label(name, parse_math=False)
    return {"c": y, "cmap": shading.cmap, "norm": shading.norm, "edgecolors": "white", "linewidths": 0.5}
