"""The view's two pages: the contest of the lines, and the geometry of one."""

import math
from collections.abc import Callable

from PySide6.QtWidgets import QGridLayout, QWidget

from svmplayground.scene.view import Bounds
from svmplayground.svm.formulations.notation import Notation
from svmplayground.ui.figures.marks import prompt
from svmplayground.ui.store import Store
from svmplayground.ui.text import one_line
from svmplayground.ui.views.base import Obstacle, Offer, Workbench
from svmplayground.ui.views.line.candidates import Contest, LineCoordinates, UserLine, line_colours
from svmplayground.ui.views.line.figures import contest_rows, geometry_rows
from svmplayground.ui.views.line.overlay import Drawing
from svmplayground.ui.views.notation import objective
from svmplayground.ui.views.one_machine import to_places, to_scaled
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
    "w is called the normal, and b the bias. w points to the side where f is positive. "
    "A point's distance is its position along w, minus that of the line."
)
_FACTORS = 1e-6, 1e6
_DISTANCE = r"\text{distance} = \frac{|w^\top x + b|}{\|w\|} = \left|\frac{w^\top x}{\|w\|} - \frac{{-}b}{\|w\|}\right|"


def _needs_origin(store: Store, shown: Bounds) -> Obstacle | None:
    x, y = to_places(store.scene, (0.0, 0.0)).tolist()
    if shown.left < x < shown.right and shown.bottom < y < shown.top:
        return None
    wider = Bounds(*_widened(shown.left, shown.right, x), *_widened(shown.bottom, shown.top, y))
    return Obstacle("The origin is out of view.", "Show it", lambda: store.look(bounds=wider))


def _widened(low: float, high: float, place: float) -> tuple[float, float]:
    room = 0.15 * (max(high, place) - min(low, place))
    return min(low, place - room), max(high, place + room)


def _units(store: Store) -> str:
    return "" if store.scene.encoder.scale == "none" else " The figures are for the scaled features."


class LinesPage(QWidget):
    def __init__(
        self, store: Store, chosen: Callable[[], UserLine], move: Callable[[UserLine], object]
    ) -> None:
        super().__init__()
        self._store, self._chosen, self._move = store, chosen, move
        self.figures = Figures("The lines and the optimum", _ABOUT_CONTEST)
        self.note = label(role="note")
        self.angle = NumberSlider(
            "Angle", _ABOUT_ANGLE, lambda value, _: self._turn(value), 0, 360, steps=360
        )
        self.shift = NumberSlider(
            "Shift", _ABOUT_SHIFT, lambda value, _: self._slide(value), -1, 1, steps=400
        )
        sliders = QGridLayout()
        sliders.setVerticalSpacing(4)
        for line, (name, each) in enumerate((("Angle", self.angle), ("Shift", self.shift))):
            each.slider.setSingleStep(1)
            each.slider.setPageStep(15)
            sliders.addWidget(label(name, wrap=False), line, 0)
            sliders.addWidget(each, line, 1)
        self.setLayout(column(self.figures, self.note, sliders, spacing=8))

    def present(self, contest: Contest, revealed: bool) -> None:
        store, theme, notation = self._store, self._store.display.theme, self._store.display.notation
        later = ("w₁", "w₂", "b") if store.display.plain_words else ()  # a first lesson has not met them
        colours = [*line_colours(theme, store.scene)[: len(contest.lines)], theme.ink]
        self.figures.set_rows(
            theme, [own for own in contest_rows(contest, revealed, notation) if own[0] not in later], colours
        )
        self.note.setText(self._rules(contest, notation) + _units(store))
        coordinates = LineCoordinates.of(store.scene)
        angle, shift = coordinates.bearings(self._chosen())
        self.angle.set_value(angle)
        self.shift.set_value(shift / coordinates.radius)

    def _rules(self, contest: Contest, notation: Notation) -> str:
        fit, machine, params = self._store.fit, self._store.display.machine, contest.scene.params
        drag = prompt("Drag a line, or one of its two circles.")
        if fit and not fit.converged and not fit.running:
            note = "The solver found no line to compare with."
        elif params.hard_margin:
            note = f"{drag} The widest margin with no errors wins."
        else:
            hard = prompt("Press Hard to go by margin alone.")
            note = f"{drag} The lowest {objective(contest.scene, notation)} wins. {hard}"
        if fit and machine is not None and machine < len(fit.machine_titles):
            note += f" Judged on {one_line(fit.machine_titles[machine])}."
        if (weights := contest.scene.problem.weights) is not None and not weights.all():
            note += " Points of weight 0 do not count."
        return note

    def _turn(self, degrees: float) -> None:
        if math.isfinite(degrees):
            coordinates = LineCoordinates.of(self._store.scene)
            self._move(coordinates.line(degrees, coordinates.bearings(self._chosen())[1]))
        else:
            self._store.notice.emit("The angle must be a finite number of degrees.")

    def _slide(self, share: float) -> None:
        if abs(share) <= 100:
            coordinates = LineCoordinates.of(self._store.scene)
            self._move(coordinates.line(coordinates.bearings(self._chosen())[0], share * coordinates.radius))
        else:
            self._store.notice.emit("The shift must lie between −100 and 100.")


class GeometryPage(QWidget):
    def __init__(self, bench: Workbench, multiply: Callable[[float], object]) -> None:
        super().__init__()
        self._bench, self._multiply = bench, multiply
        self.formula = Formula()
        self.figures = Figures("The line and the point x", _ABOUT_GEOMETRY)
        self.factor = NumberSlider(
            "Multiple of w and b", _ABOUT_FACTOR, lambda value, _: self._scale(value), 0.25, 4, True, steps=24
        )
        self.note = label(role="note")
        self.origin = Offer()
        scale = row(label("Scale (w, b) by", wrap=False), self.factor)
        self.setLayout(column(self.formula, self.figures, scale, self.note, self.origin, spacing=8))

    def present(self, drawing: Drawing, factor: float) -> None:
        store, rows = self._bench.store, []
        self.formula.set_latex(_DISTANCE, "The distance is the size of w dot x plus b, over the norm of w")
        self.factor.set_value(factor)
        if drawing.probe:
            rows = geometry_rows(drawing.shown[-1].plane, to_scaled(store.scene, drawing.probe))
        self.figures.set_rows(store.display.theme, rows)
        hint = prompt("Drag the point x, or select another point to measure.") + _units(store)
        self.note.setText(hint if rows else "The SVM has no line here.")
        self.origin.set_obstacle(_needs_origin(store, self._bench.canvas.picture.viewport.bounds))

    def _scale(self, factor: float) -> None:
        if _FACTORS[0] <= factor <= _FACTORS[1]:
            self._multiply(factor)
        else:
            self._bench.store.notice.emit("The multiple must lie between 10⁻⁶ and 10⁶.")
