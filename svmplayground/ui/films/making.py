"""Makes a film's frames with the window's own canvas and views. Call it in a process that has no window."""

import io
import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw, ImageOps
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from svmplayground.arrays import Ints
from svmplayground.errors import InputError
from svmplayground.formats.document_limits import Progress
from svmplayground.lessons.lesson import SLIDERS, Slider, Step
from svmplayground.phrases import number
from svmplayground.scene.edits import move_points
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.outcome import NO_ROWS
from svmplayground.ui.figures.studio import Studio
from svmplayground.ui.films.order import FILMED_VIEWS, LARGEST_SIDE, FilmOrder
from svmplayground.ui.render import composed, picture_image, start_qt
from svmplayground.ui.store import Display
from svmplayground.ui.teaching.player import Player
from svmplayground.ui.theme import LEFT, LIGHT
from svmplayground.ui.views import VIEWS
from svmplayground.ui.views.notation import width

FRAMES = 48
_SIZE = (800, 600)
_MILLISECONDS, _AT_THE_ENDS = 80, 1200
_NEARLY_HARD = 1e3  # the C from which a film leaves a hard margin


def make_film(order: FilmOrder, progress: Progress = lambda _: None) -> bytes:
    if order.size and max(order.size) > LARGEST_SIDE:
        raise InputError(f"A film's sides are up to {LARGEST_SIDE:,} pixels.")
    start_qt()
    frames: list[Image.Image] = []

    def pause() -> None:
        progress(len(frames) / FRAMES)

    studio = Studio(order.scene, Display(notation=order.notation), pause)
    camera = _Camera(studio, order.size or _SIZE)
    try:
        if order.sweep:
            shots = camera.sweep(order.sweep)
        else:
            shots = camera.step(order) if order.lesson else camera.view(order.view or "", order.options)
        for shot in shots:
            frames.append(shot)
    finally:
        studio.discard()
    return _gif(frames, order.size)


class _Camera:
    def __init__(self, studio: Studio, size: tuple[int, int]) -> None:
        self._studio, self._store, self._size = studio, studio.store, size

    def sweep(self, sweep: Slider) -> Iterator[Image.Image]:
        scene = self._store.scene
        for share in np.linspace(0, 1, FRAMES).tolist():
            yield self._solved(scene.with_params(**{sweep.setting: _between(*sweep, share)}), [sweep.setting])

    def view(self, key: str, options: dict[str, object]) -> Iterator[Image.Image]:
        if key not in FILMED_VIEWS:
            raise InputError(
                f"“{VIEWS[key].title}” has no film. The views that have one are {' and '.join(FILMED_VIEWS)}."
            )
        self._studio.sheet(key, options, canvas=True)
        yield from self._poses(key)

    def step(self, order: FilmOrder) -> Iterator[Image.Image]:
        """What can move, moves. Whatever else the step does fades in."""
        assert order.lesson
        studio, step = self._studio, order.lesson.steps[order.step]
        player = Player(self._store, studio.drawer, studio)
        player.start(order.lesson, order.step)
        studio.settle()
        start, first = self._store.scene, self._shot()
        player.perform()
        if step.view in FILMED_VIEWS and step.performance.view_options.keys() & {"run", "risen", "position"}:
            studio.drawer.built(step.view).configure({"position": "start"})
            studio.settle()
            yield from self._poses(step.view)
            return
        studio.settle()
        last, settings = self._shot(), _sliding(step)
        if settings or _moved_rows(step).size:
            for share in np.linspace(0, 1, FRAMES)[:-1].tolist():
                yield self._solved(_on_the_way(step, start, share), settings)
            yield self._solved(replace(step.performance.scene, document=start.document), settings)
        elif first == last:
            raise InputError(f"Step {order.step + 1} changes nothing in its picture, so it has no film.")
        else:
            size = max(first.width, last.width), max(first.height, last.height)
            yield from (
                Image.blend(_on_paper(first, size), _on_paper(last, size), share)
                for share in np.linspace(0, 1, FRAMES).tolist()
            )

    def _poses(self, key: str) -> Iterator[Image.Image]:
        for _ in self._studio.drawer.built(key).film(FRAMES, self._studio.settle):
            self._studio.settle()
            yield self._shot()

    def _solved(self, scene: Scene, named: list[str]) -> Image.Image:
        self._store.apply(scene, "Film")
        self._studio.settle()
        return self._shot(", ".join(map(self._setting, named)))

    def _setting(self, name: str) -> str:
        params, display = self._store.scene.params, self._store.display
        if name in ("C", "gamma"):
            return display.notation.price(params.C) if name == "C" else " = ".join(width(params, display))
        letter = {"nu": "ν", "epsilon": "ε"}.get(name) or display.notation.parameter(name, params.kernel)
        return f"{letter} = {number(getattr(params, name))}"

    def _shot(self, caption: str = "") -> Image.Image:
        studio, theme = self._studio, self._store.display.theme
        if studio.drawer.view and not (studio.drawer.obstacle or studio.drawer.view.page_obstacle()):
            image = studio.drawer.sheet().image()
            image = image.scaledToWidth(image.width() // 2, Qt.TransformationMode.SmoothTransformation)
        else:
            size = self._size[0], max(self._size[1] - (self._size[1] // 14 if caption else 0), 64)
            image = picture_image(composed(studio.canvas.picture, size), size, studio.canvas.overlays)
        band = self._size[1] // 14 if caption else 0
        framed = QImage(image.width(), image.height() + band, QImage.Format.Format_RGBX8888)
        framed.fill(QColor(theme.paper))
        with QPainter(framed) as painter:
            painter.drawImage(QRectF(0, band, image.width(), image.height()), image)
            painter.setFont(theme.font(max(band / 26, 0.5), bold=True))
            painter.setPen(QColor(theme.ink))
            painter.drawText(QRectF(0.42 * image.width(), 0, image.width(), band), LEFT, caption)
        return Image.frombytes("RGBX", (framed.width(), framed.height()), bytes(framed.constBits())).convert(
            "RGB"
        )


def _between(setting: str, first: float, last: float, share: float) -> float:
    """By equal factors where that is how the setting acts."""
    if setting in ("C", "gamma"):
        first, last = (_NEARLY_HARD if math.isinf(end) else end for end in (first, last))
        return float(first ** (1 - share) * last**share)
    value = first + share * (last - first)
    return round(value) if setting == "degree" else value


def _sliding(step: Step) -> list[str]:
    """Return the settings that the step changes, if they are all numbers that can slide."""
    names, before = list(step.performance.settings), step.scene.params
    return names if all(name in SLIDERS and getattr(before, name) is not None for name in names) else []


def _moved_rows(step: Step) -> Ints:
    before, after = step.scene.data, step.performance.scene.data
    same_points = np.array_equal(before.ids, after.ids) and len(_sliding(step)) == len(
        step.performance.settings
    )
    return (
        np.flatnonzero((before.X != after.X).any(axis=1)) if same_points and before is not after else NO_ROWS
    )


def _on_the_way(step: Step, start: Scene, share: float) -> Scene:
    end, rows, axes = step.performance.scene, _moved_rows(step), start.view.axes
    ends = {
        name: (float(getattr(start.params, name)), float(getattr(end.params, name)))
        for name in _sliding(step)
    }
    scene = start.with_params(**{name: _between(name, *own, share) for name, own in ends.items()}).with_style(
        solution=True
    )
    places = ((1 - share) * start.data.X[rows] + share * end.data.X[rows])[:, axes]
    return (
        scene.with_data(move_points(scene.data, scene.data.ids[rows], axes, places)) if rows.size else scene
    )


def _on_paper(frame: Image.Image, size: tuple[int, int]) -> Image.Image:
    paper = Image.new("RGB", size, "white")
    paper.paste(frame)
    return paper


def _gif(frames: list[Image.Image], size: tuple[int, int] | None) -> bytes:
    """A line along the foot shows how far the film has got."""
    largest, shown = (max(own.width for own in frames), max(own.height for own in frames)), []
    for at, frame in enumerate(frames, 1):
        frame = ImageOps.pad(_on_paper(frame, largest), size or largest, Image.Resampling.LANCZOS, "white")
        foot = (0, frame.height - 3, frame.width * at // len(frames), frame.height)
        ImageDraw.Draw(frame).rectangle(foot, LIGHT.accent)
        shown.append(frame.quantize(255, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE))
    durations, content = [_AT_THE_ENDS, *[_MILLISECONDS] * (len(shown) - 2), _AT_THE_ENDS], io.BytesIO()
    shown[0].save(content, "GIF", save_all=True, append_images=shown[1:], duration=durations, loop=0)
    return content.getvalue()
