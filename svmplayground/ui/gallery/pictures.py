"""A card's picture: its scene read, solved and painted as the canvas would, on a worker."""

import time
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QPainter

from svmplayground.errors import InputError
from svmplayground.svm.base.outcome import Interrupted, Pause
from svmplayground.svm.training.trainer import Trainer
from svmplayground.ui.canvas.painting import paint_picture
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.gallery.shelves import Card, NoPicture
from svmplayground.ui.store import Display
from svmplayground.ui.theme import Theme
from svmplayground.work.assessment import finished_fit
from svmplayground.work.drawing.tracing import trace
from svmplayground.work.solving import suits_plain_numpy

MOST_SECONDS = 2.0  # to read a file, and again to solve it: the other cards are waiting
_LAID_OUT = QSize(330, 200)  # and then made smaller, so that the markers leave the boundary in sight
SHAPE = _LAID_OUT.width() / _LAID_OUT.height()
_MOST_EXACT_MARKERS = 2000


class Preview(NamedTuple):
    image: QImage | None = None
    note: str = ""
    excuse: str = ""  # in place of the image


def preview(card: Card, theme: Theme, width: int, pause: Pause) -> Preview:
    """`width` is in the screen's own pixels."""
    in_time = _limited(pause)
    try:
        scene, note, solved = card.subject(lambda _: in_time())
    except NoPicture as reason:
        return Preview(excuse=str(reason))
    except Interrupted:
        pause()
        return Preview(excuse="Too large to picture")
    zoom, display = width / _LAID_OUT.width(), Display(theme=replace(theme, scale=1.0))
    picture = Picture(scene, _LAID_OUT, display, bare=True, vector=len(scene.data) <= _MOST_EXACT_MARKERS)
    with suppress(Interrupted, InputError):
        picture = _solved(picture, zoom, _limited(pause)) if solved else picture
    pause()
    image = QImage(_LAID_OUT * zoom, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(zoom)
    with QPainter(image) as painter:
        paint_picture(painter, picture)
    return Preview(image, note)


def _solved(picture: Picture, zoom: float, pause: Pause) -> Picture:
    """The points stay alone unless there is a converged model: one of a part of them would mislead."""
    scene = picture.scene.with_params(probability=False)
    if not (scene.problem.is_solvable and suits_plain_numpy(scene.problem)):
        return picture
    fit = finished_fit(scene, scene.problem.solve(Trainer(warm=False), pause), watch=lambda activity: pause())
    if not fit.converged:
        return picture
    return replace(picture, scene=scene, fit=fit, frame=trace(fit, picture.lens(zoom), True, pause))


def _limited(pause: Pause) -> Pause:
    end = time.perf_counter() + MOST_SECONDS

    def limited() -> None:
        pause()
        if time.perf_counter() > end:
            raise Interrupted

    return limited
