"""Classes, or inliers and outliers. Every marker lies on the side of the boundary that the model gives its row."""

from typing import Any

import numpy as np
from matplotlib import colormaps, rcParams
from matplotlib.colors import to_rgba, to_rgba_array

from svmplayground.api.plotting.marks import (
    GRID,
    SHADE,
    extent,
    legend,
    marker,
    marker_size,
    name_axes,
    plane_grid,
    rings,
)
from svmplayground.arrays import Floats, Ints
from svmplayground.errors import InputError
from svmplayground.svm.fields.projection import model_view
from svmplayground.svm.models.model import Model

_ROUNDING, _MOST_IN_LEGEND, _NEUTRAL = 1e-11, 12, "0.55"


def plot_classes(model: Model, training: tuple[Floats, Ints] | None, ax: Any) -> None:
    X, y = training or _support_vectors(model)
    colours = _class_colours(len(model.classes))
    if not model.params.task.has_classes:  # the many inliers take the first colour
        y, colours = _winners(model, X), colours[::-1]
    is_plane = model.encoder.keeps_columns and X.shape[1] == 2
    places = _plane(ax, model, X, colours) if is_plane else _models_view(ax, model, X, y, colours)
    key = [(name, marker(colour)) for name, colour in zip(model.classes, colours, strict=True)]
    key = key if len(key) <= _MOST_IN_LEGEND else []
    sizes, explained = _scatter(ax, places, y, colours)
    key += explained
    if training is None:
        ax.set_title("Support vectors only", fontsize="medium")
    else:
        key += rings(ax, places[model.support], sizes[model.support])
    if key:
        legend(ax, key, model.label_name)


def _plane(ax: Any, model: Model, X: Floats, colours: Floats) -> Floats:
    """Two features, in their own units."""
    places = model.encoder.filled(X)
    across, up, grid = plane_grid(places)
    if model.scheme.is_single:
        f = model.decision(grid).reshape(GRID, GRID)
        _lines(
            ax, across, up, f, model.output.threshold, (-1.0, 1.0) * model.params.task.has_classes, colours
        )
    else:
        winners = np.array([_winners(model, line) for line in grid.reshape(GRID, GRID, 2)])
        for own in np.unique(winners[winners >= 0]):
            inside = (winners == own).astype(np.float64)
            ax.contourf(across, up, inside, [0.5, 1.5], colors=[colours[own]], alpha=SHADE)
            _lines(ax, across, up, inside, 0.5, ())
    name_axes(ax, model)
    return places


def _winners(model: Model, X: Floats) -> Ints:
    """−1 where the kernel is undefined."""
    f = model.decision(X)
    return np.where(np.isfinite(f).all(axis=1), model.winners(np.nan_to_num(f)), -1)


def _models_view(ax: Any, model: Model, X: Floats, y: Ints, colours: Floats) -> Floats:
    view, is_single = model_view(model, X, y), model.scheme.is_single
    margins = view.margins * model.params.task.has_classes
    across = np.array(extent(np.r_[view.places[:, 0], view.boundary, margins]))
    up = np.array(extent(view.places[:, 1]))
    _lines(ax, across, up, np.array([across, across]), view.boundary, margins, colours if is_single else None)
    ax.set_xlabel("f(x)" if is_single else model.scheme.margin_title)
    ax.set_ylabel("the direction that shows most of the rest")
    return view.places


def _lines(
    ax: Any,
    across: Floats,
    up: Floats,
    f: Floats,
    boundary: float,
    margins: tuple[float, ...],
    colours: Floats | None = None,
) -> None:
    """With `colours`, each side is shaded as its class."""
    f = np.ma.masked_invalid(f)
    if f.max() - f.min() < _ROUNDING:  # w = 0, and contours would trace the noise
        f = np.full(f.shape, f.mean())
    if colours is not None:
        ends = [min(f.min(), boundary) - 1, boundary, max(f.max(), boundary) + 1]
        ax.contourf(across, up, f, ends, colors=list(colours), alpha=SHADE)
    for levels, style, width in (((boundary,), "solid", 1.4), (margins, "dashed", 0.8)):
        if crossed := [level for level in levels if f.min() < level < f.max()]:
            ink = rcParams["text.color"]
            ax.contour(across, up, f, crossed, colors=[ink], linestyles=style, linewidths=width, zorder=3)


def _scatter(ax: Any, places: Floats, y: Ints, colours: Floats) -> tuple[Floats, list[tuple[str, Any]]]:
    """One marker a place, in its majority's colour, and in an order that neither classes nor rows decide.

    Returns the size of each row's marker, and what the legend must explain.
    """
    distinct, place_of = np.unique(places, axis=0, return_inverse=True)
    pairs, counts = np.unique(place_of.ravel() * len(colours) + y, return_counts=True)
    place, own = np.divmod(pairs, len(colours))
    leads = counts == np.maximum.reduceat(counts, np.searchsorted(place, np.arange(len(distinct))))[place]
    faces, rows = np.empty((len(distinct), 4)), np.bincount(place, counts)
    faces[place[leads]] = colours[own[leads]]
    faces[tied := np.bincount(place[leads]) > 1] = to_rgba(_NEUTRAL)
    sizes = marker_size(len(y)) * (1 + np.log2(rows))
    order = np.random.default_rng(0).permutation(len(distinct))
    ax.scatter(*distinct[order].T, s=sizes[order], c=faces[order], linewidths=0, zorder=2)
    key = [("classes tie", marker(_NEUTRAL))] * bool(tied.any())
    key += [(f"larger: up to {rows.max():,.0f} rows", marker("none"))] * bool(rows.max() > 1)
    return sizes[place_of.ravel()], key


def _support_vectors(model: Model) -> tuple[Floats, Ints]:
    """Those whose class a file tells: a machine does not say which of “the rest” a vector belongs to."""
    y = np.full(len(model.vectors), -1)
    for machine in model.machines:
        places = model.places_of(machine)
        y[places[machine.coef > 0]] = machine.positive
        if machine.negative is not None:
            y[places[machine.coef < 0]] = machine.negative
    if not (y >= 0).any():
        raise InputError("This model has no support vectors, so there is nothing to draw.")
    return model.encoder.undo(model.vectors[y >= 0]), y[y >= 0]


def _class_colours(count: int) -> Floats:
    """The style's own, where it has enough."""
    cycle = rcParams["axes.prop_cycle"].by_key().get("color", [])
    return (
        to_rgba_array(cycle[:count]) if count <= len(cycle) else colormaps["turbo"](np.linspace(0, 1, count))
    )
