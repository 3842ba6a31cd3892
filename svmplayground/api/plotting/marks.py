"""What the pictures share: extents, rings, axis names and the legend."""

from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.lines import Line2D

from svmplayground.arrays import Floats
from svmplayground.svm.models.model import Model

GRID, SHADE = 300, 0.13
_MOST_RINGS = 400


def plane_grid(places: Floats) -> tuple[Floats, Floats, Floats]:
    """The values across and up, and every pair of them as rows."""
    across, up = (np.linspace(*extent(values), GRID) for values in places.T)
    return across, up, np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)


def name_axes(ax: Any, model: Model) -> None:
    for label, name in zip((ax.set_xlabel, ax.set_ylabel), model.feature_names, strict=False):
        label(name if model.named_features else f"feature {name}", parse_math=False)


def marker_size(rows: int) -> float:
    return float(np.clip(900 / np.sqrt(rows), 5, 30))


def rings(ax: Any, places: Floats, sizes: Floats | float) -> list[tuple[str, Any]]:
    """Around the support vectors, unless they are a crowd. Returns what the legend must explain."""
    if not 0 < len(places) <= _MOST_RINGS:
        return []
    ink = rcParams["text.color"]
    ax.scatter(*places.T, s=2.6 * sizes, zorder=1.5, facecolors="none", edgecolors=ink, linewidths=0.6)
    return [("support vector", marker("none", markeredgecolor=ink, markersize=8))]


def extent(values: Floats) -> tuple[float, float]:
    room = 0.07 * np.ptp(values) or max(1.0, 1e-6 * abs(values[0]))
    return values.min() - room, values.max() + room


def marker(colour: Any, **style: Any) -> Any:
    style.setdefault("markeredgecolor", "none")
    return Line2D([], [], linestyle="", marker="o", markerfacecolor=colour, **style)


def legend(ax: Any, key: list[tuple[str, Any]], title: str | None) -> None:
    """Beside the points. Names are set afterwards, or matplotlib would read $ as maths and hide a leading _."""
    names, handles = zip(*key, strict=True)
    box = ax.legend(
        handles, ["-"] * len(key), title=title, loc="upper left", bbox_to_anchor=(1, 1), frameon=False
    )
    box.get_title().set_parse_math(False)
    for text, name in zip(box.get_texts(), names, strict=True):
        text.set(text=name, parse_math=False)
