"""The view's two pages: the contest of the lines, and the geometry of one."""

from collections.abc import Callable

from PySide6.QtWidgets import QGridLayout, QWidget

from svmplayground.scene.scene import Bounds
from svmplayground.ui.store import Store
from svmplayground.ui.views.base import Obstacle
from svmplayground.ui.views.one_machine import Offer, to_places
from svmplayground.ui.widgets.basics import column, label, row
from svmplayground.ui.widgets.figures import Figures
from svmplayground.ui.widgets.formula import Formula
from svmplayground.ui.widgets.number_slider import NumberSlider

_ABOUT_CONTEST = (
    "Each line faces the way that suits it. Under a hard margin its band reaches the nearest point, and its share is "
    "its margin over the SVM's. With a finite C its band is as wide as makes the objective lowest, and its share is "
    "the SVM's objective over its own."
)
_ABOUT_ANGLE = "Turns the chosen line: degrees anticlockwise from the first feature's axis."
_ABOUT_SHIFT = (
    "Slides the chosen line sideways: 0 is through the middle of the points, and ±1 is just clear of them."
)
_ABOUT_FACTOR = "Multiplies w and b alike. The places where f = 0 stay; those where f = ±1 move."
_ABOUT_GEOMETRY = (
    "w points to the positive side. A distance is the projection on w, less the line's own offset."
)


def needs_origin(store: Store, shown: Bounds) -> Obstacle | None:
    x, y = to_places(store.scene, (0.0, 0.0)).tolist()
    if shown.left < x < shown.right and shown.bottom < y < shown.top:
        return None
    wider = Bounds(*_widened(shown.left, shown.right, x), *_widened(shown.bottom, shown.top, y))
    return Obstacle("The origin is out of view.", "Show it", lambda: store.look(bounds=wider))


def _widened(low: float, high: float, place: float) -> tuple[float, float]:
    room = 0.15 * (max(high, place) - min(low, place))
    return min(low, place - room), max(high, place + room)


class LinesPage(QWidget):
    def __init__(self, turn: Callable[[float], object], slide: Callable[[float], object]) -> None:
        super().__init__()
        self.figures = Figures("The lines and the optimum", _ABOUT_CONTEST)
        self.note = label(role="note")
        self.angle = NumberSlider("Angle", _ABOUT_ANGLE, lambda value, _: turn(value), 0, 360, steps=360)
        self.shift = NumberSlider("Shift", _ABOUT_SHIFT, lambda value, _: slide(value), -1, 1, steps=400)
        sliders = QGridLayout()
        sliders.setVerticalSpacing(4)
        for line, (name, each) in enumerate((("Angle", self.angle), ("Shift", self.shift))):
            each.slider.setSingleStep(1)
            each.slider.setPageStep(15)
            sliders.addWidget(label(name, wrap=False), line, 0)
            sliders.addWidget(each, line, 1)
        self.setLayout(column(self.figures, self.note, sliders, spacing=8))


class GeometryPage(QWidget):
    def __init__(self, multiply: Callable[[float], object]) -> None:
        super().__init__()
        self.formula = Formula()
        self.figures = Figures("The line and the probe", _ABOUT_GEOMETRY)
        self.factor = NumberSlider(
            "Multiple of w and b", _ABOUT_FACTOR, lambda value, _: multiply(value), 0.25, 4, True, steps=24
        )
        self.note = label(role="note")
        self.origin = Offer()
        scale = row(label("Scale (w, b) by", wrap=False), self.factor)
        self.setLayout(column(self.formula, self.figures, scale, self.note, self.origin, spacing=8))
