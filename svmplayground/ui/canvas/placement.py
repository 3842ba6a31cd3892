"""Where the points are on the screen. It is worked out once for all the paintings of the same points and view."""

import weakref
from functools import cached_property

import numpy as np

from svmplayground.arrays import Bools, Floats, Ints
from svmplayground.scene.scene import Scene
from svmplayground.ui.canvas.viewport import Viewport

_ROWS_AT_ONCE = 16_384  # they then stay in the processor's cache
_REACH = 30  # pixels: a mark this far outside the plot can still show in it
_SPOT = 2  # pixels: of like marks within a square this wide, one is enough
_KEPT = 3  # for the canvas, a small copy and a preview
_JITTER_WIDTH = 0.7  # of a band
_JITTER_STEPS = 0.7548776662466927, 0.5698402909980532  # Roberts's R2 sequence, which fills a square evenly


class Placement:
    def __init__(self, scene: Scene, viewport: Viewport) -> None:
        data, axes, X = scene.data, scene.view.axes, scene.data.X
        self._points, self._how, self._viewport = weakref.ref(X), _how_shown(scene), viewport
        self.pixels: Floats = np.empty((len(X), 2))
        self.visible: Bools = np.empty(len(X), dtype=bool)
        area = self._area = viewport.rect.adjusted(-_REACH, -_REACH, _REACH, _REACH)
        for first in range(0, len(X), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            places = np.zeros((len(X[rows]), 2), order="F")  # numpy is slow along rows of two
            for at, axis in enumerate(axes):
                values = X[rows, axis]
                places[:, at] = (
                    scene.encoder.columns[axis].filled(values) if scene.encoder.columns else values
                )
                if data.levels_of(axis) is not None:
                    places[:, at] += _jitter(data.ids[rows], at)
            x, y = viewport.to_pixels(places).T
            self.pixels[rows, 0], self.pixels[rows, 1] = x, y
            self.visible[rows] = (
                (x > area.left()) & (x < area.right()) & (y > area.top()) & (y < area.bottom())
            )

    def is_of(self, scene: Scene, viewport: Viewport) -> bool:
        return self._points() is scene.data.X and (self._how, self._viewport) == (_how_shown(scene), viewport)

    def one_to_a_spot(self, rows: Ints) -> Ints:
        """Of these rows the visible ones that no later one covers."""
        spots, count = self._spots
        last = np.full(count + 1, -1)
        last[spots[rows]] = rows
        return np.sort(last[:-1][last[:-1] >= 0])

    @cached_property
    def _spots(self) -> tuple[np.ndarray, int]:
        """Each row's square, or −1 out of view, and how many squares there are."""
        area, spots = self._area, np.empty(len(self.pixels), dtype=np.int32)
        across, down = int(area.width() / _SPOT) + 1, int(area.height() / _SPOT) + 1
        for first in range(0, len(spots), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            x, y = self.pixels[rows].T
            square = np.floor((y - area.top()) / _SPOT) * across + np.floor((x - area.left()) / _SPOT)
            spots[rows] = np.where(self.visible[rows], square, -1)
        return spots, across * down


def _how_shown(scene: Scene) -> tuple[object, ...]:
    """The axes, and what stands in for their gaps."""
    columns = scene.encoder.columns
    return scene.view.axes, [columns[axis] for axis in scene.view.axes if columns]


def _jitter(ids: Ints, direction: int) -> Floats:
    """Spreads the rows of one text value across its band. It goes by id, so an edit moves no other point."""
    return (ids * _JITTER_STEPS[direction] % 1 - 0.5) * _JITTER_WIDTH


_latest: list[Placement] = []


def placed(scene: Scene, viewport: Viewport) -> Placement:
    """Any thread may call it."""
    earlier = _latest[:]
    found = next((each for each in earlier if each.is_of(scene, viewport)), None) or Placement(
        scene, viewport
    )
    _latest[:] = [found, *(each for each in earlier if each is not found)][:_KEPT]
    return found
