"""The canvas as it stands, fixed so that a worker can paint it."""

from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from svmplayground.svm.base.outcome import Pause
from svmplayground.ui.canvas.overlay import Overlay
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.render import composed, picture_bytes, picture_image
from svmplayground.ui.store import Store
from svmplayground.ui.theme import DARK, LIGHT
from svmplayground.work.fit import Fit


class Look(NamedTuple):
    size: tuple[int, int] = (1800, 1200)
    dark: bool = False
    of_view: bool = False  # the open view, which has a size and a theme of its own


class Snapshot(NamedTuple):
    picture: Picture
    overlays: tuple[Overlay, ...]
    size: tuple[int, int]

    @classmethod
    def of(cls, store: Store, fit: Fit | None, overlays: list[Overlay], look: Look) -> "Snapshot":
        """`fit` answers the store's scene. A view may hide it, or show a stand-in."""
        stand_in = store.stand_in
        if stand_in and stand_in.scene.asks_the_same(store.scene):
            fit = stand_in
        display = replace(store.display, theme=DARK if look.dark else LIGHT, presenting=False)
        picture = Picture(
            store.scene,
            QSize(),
            display,
            fit,
            selection=store.selection if overlays else store.selection[:0],  # an overlay may be about it
            provisional=bool(fit and not fit.converged and fit is not stand_in),
        )
        return cls(picture, tuple(overlays), look.size)

    def image(self, pause: Pause) -> QImage:
        return picture_image(composed(self.picture, self.size, pause), self.size, self.overlays)

    def file_content(self, suffix: str, pause: Pause) -> bytes:
        return picture_bytes(composed(self.picture, self.size, pause), self.size, suffix, self.overlays)
