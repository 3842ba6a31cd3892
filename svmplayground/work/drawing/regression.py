"""A regression's frames: the graph of f in its tube, or f as a coloured surface."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from svmplayground.arrays import Floats, Ints
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.outcome import Pause
from svmplayground.work.drawing.frame import Colour, Frame, Lens
from svmplayground.work.drawing.projection import Projection, Scale, short
from svmplayground.work.drawing.shading import plain
from svmplayground.work.drawing.undefined import kept_stretches
from svmplayground.work.fit import Fit

# From the lowest target to the highest. Lightness rises throughout, so the order survives colour blindness.
_HEIGHTS = ((76, 48, 140), (48, 110, 176), (32, 164, 154), (128, 204, 84), (250, 220, 50))
_SURFACE_STEPS, _SURFACE_STRENGTH = 128, 0.55
_CONTOURS = 8
_PIXELS_A_VERTEX = {False: 4, True: 1}
_FARTHEST = 1e100


def graph_frame(fit: Fit, lens: Lens, fine: bool, projection: Projection, pause: Pause) -> Frame:
    """For a picture along one of whose axes the target runs."""
    up = projection.target_axis
    assert up is not None
    low, high = lens.bounds[:2] if up else lens.bounds[2:]
    along = np.linspace(low, high, lens.size[1 - up] // _PIXELS_A_VERTEX[fine] + 2)
    f, epsilon = projection.graph(fit.model, along, pause), fit.scene.problem.epsilon
    defined = ~np.isnan(f)
    pieces = kept_stretches(np.column_stack([along, f.clip(-_FARTHEST, _FARTHEST)]), defined)
    order = slice(None, None, 1 if up else -1)
    curve = tuple(piece[:, order] for piece in pieces)
    edges = tuple(np.add(piece, (0, side))[:, order] for piece in pieces for side in (-epsilon, epsilon))
    scale = Scale(-1, -1, 0.0, (-epsilon, epsilon), "f(x)", f"tube, f ± ε with ε = {short(epsilon)}", 0)
    blank = np.full((2, 2), plain(lens.background))
    xs, ys = np.array(lens.bounds[:2]), np.array(lens.bounds[2:])
    return Frame(fit, lens, fine, projection, scale, None, xs, ys, f[None, None], blank, curve, edges, (), ())


def target_range(scene: Scene) -> tuple[float, float]:
    """What the first and the last colour stand for."""
    target = scene.data.X[:, scene.target]
    return (float(target.min()), float(target.max())) if len(target) else (0.0, 0.0)


def height_steps(values: Floats, ends: tuple[float, float], steps: int) -> Ints:
    """An index into `height_colours` for each."""
    low, high = ends
    if low == high:
        return np.full(values.shape, steps // 2)
    return ((values.clip(low, high) - low) / (high - low) * (steps - 1) + 0.5).astype(np.int64)


def height_colours(steps: int) -> Floats:
    """Steps × red, green and blue."""
    at, anchors = np.linspace(0, len(_HEIGHTS) - 1, steps), np.arange(len(_HEIGHTS))
    return np.column_stack([np.interp(at, anchors, channel) for channel in zip(*_HEIGHTS, strict=True)])


def shade_by_height(f: Floats, scene: Scene, background: Colour) -> NDArray[np.uint32]:
    return _surface_ramp(background).take(height_steps(f, target_range(scene), _SURFACE_STEPS))


def contour_levels(scene: Scene) -> list[float]:
    low, high = target_range(scene)
    return np.linspace(low, high, _CONTOURS + 2)[1:-1].tolist() if low < high else []


@lru_cache(maxsize=2)
def _surface_ramp(background: Colour) -> NDArray[np.uint32]:
    mixed = background + (height_colours(_SURFACE_STEPS) - background) * _SURFACE_STRENGTH
    return np.array([plain(colour) for colour in np.rint(mixed).astype(int).tolist()])
