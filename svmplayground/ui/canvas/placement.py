"""Where the points are on the screen. It is worked out once for all the paintings of the same points and view."""

import weakref
from functools import cached_property

import numpy as np

from svmplayground.arrays import Bools, Floats, Ints
from svmplayground.ui.canvas.viewport import Viewport

_ROWS_AT_ONCE = 16_384  # they then stay in the processor's cache
_REACH = 30  # pixels: a mark this far outside the plot can still show in it
_SPOT = 2  # pixels: of like marks within a square this wide, one is enough
_KEPT = 3  # for the canvas, a small copy and a preview


class Placement:
    def __init__(self, X: Floats, axes: tuple[int, ...], viewport: Viewport) -> None:
        self._points, self._axes, self._viewport = weakref.ref(X), axes, viewport
        self.pixels: Floats = np.empty((len(X), 2))
        self.visible: Bools = np.empty(len(X), dtype=bool)
        area = self._area = viewport.rect.adjusted(-_REACH, -_REACH, _REACH, _REACH)
        for first in range(0, len(X), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            places = np.zeros((len(X[rows]), 2), order="F")  # numpy is slow along rows of two
            for at, axis in enumerate(axes):
                places[:, at] = X[rows, axis]
            x, y = viewport.to_pixels(places).T
            self.pixels[rows, 0], self.pixels[rows, 1] = x, y
            self.visible[rows] = (
                (x > area.left()) & (x < area.right()) & (y > area.top()) & (y < area.bottom())
            )

    def is_of(self, X: Floats, axes: tuple[int, ...], viewport: Viewport) -> bool:
        return self._points() is X and (self._axes, self._viewport) == (axes, viewport)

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


_latest: list[Placement] = []


def placed(X: Floats, axes: tuple[int, ...], viewport: Viewport) -> Placement:
    """Any thread may call it."""
    earlier = _latest[:]
    found = next((each for each in earlier if each.is_of(X, axes, viewport)), None) or Placement(
        X, axes, viewport
    )
    _latest[:] = [found, *(each for each in earlier if each is not found)][:_KEPT]
    return found
