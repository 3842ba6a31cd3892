"""Where the points are on the screen. It is worked out once for all the paintings of the same points and view."""

import weakref

import numpy as np

from svmplayground.arrays import Bools, Floats, Ints
from svmplayground.scene.dataset import Dataset
from svmplayground.ui.canvas.crowd import Crowd, place_codes
from svmplayground.ui.canvas.viewport import Viewport
from svmplayground.work.drawing.projection import Projection

_ROWS_AT_ONCE = 16_384  # they then stay in the processor's cache
_REACH = 30  # pixels: a mark this far outside the plot can still show in it
_KEPT = 3  # for the canvas, a small copy and a preview


class Placement:
    def __init__(self, projection: Projection, viewport: Viewport) -> None:
        points, self._how = projection.identity
        self._points, self._viewport = weakref.ref(points), viewport
        self.pixels: Floats = np.empty((len(points), 2))
        self.visible: Bools = np.empty(len(points), dtype=bool)
        self._codes = np.empty(len(points), dtype=np.int64)
        self._crowd: tuple[Ints, Bools, object, Crowd] | None = None
        area = self._area = viewport.rect.adjusted(-_REACH, -_REACH, _REACH, _REACH)
        for first in range(0, len(points), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            places = projection.places(rows)
            x, y = viewport.to_pixels(places).T
            self.pixels[rows, 0], self.pixels[rows, 1], self._codes[rows] = x, y, place_codes(places)
            self.visible[rows] = (
                (x > area.left()) & (x < area.right()) & (y > area.top()) & (y < area.bottom())
            )

    def is_of(self, projection: Projection, viewport: Viewport) -> bool:
        points, how = projection.identity
        return self._points() is points and (self._how, self._viewport) == (how, viewport)

    def crowd(self, data: Dataset, radius: float, faded: tuple[int, ...], thinned: bool) -> Crowd:
        how, known = (radius, faded, thinned), self._crowd
        if known is None or known[0] is not data.y or known[1] is not data.held_out or known[2] != how:
            crowd = Crowd(self.pixels, self._codes, self.visible, self._area, data, *how)
            known = self._crowd = data.y, data.held_out, how, crowd
        return known[3]

    def sharing(self, row: int) -> Ints:
        """The rows at exactly this one's place."""
        return np.flatnonzero(self._codes == self._codes[row])


_latest: list[Placement] = []


def placed(projection: Projection, viewport: Viewport) -> Placement:
    """Any thread may call it."""
    earlier = _latest[:]
    found = next((each for each in earlier if each.is_of(projection, viewport)), None)
    found = found or Placement(projection, viewport)
    _latest[:] = [found, *(each for each in earlier if each is not found)][:_KEPT]
    return found
