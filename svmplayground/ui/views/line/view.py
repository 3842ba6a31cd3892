"""Draw your own line: up to three guesses at the best hyperplane, held against the SVM's."""

import math
from typing import Any, ClassVar

import numpy as np

from svmplayground.ui.background import Background
from svmplayground.ui.text import one_line
from svmplayground.ui.views.base import DrawerView, Obstacle, Workbench, needs_plane, needs_two_classes
from svmplayground.ui.views.line.candidates import (
    FIRST_ANGLES,
    MOST_LINES,
    Compass,
    Contest,
    Line,
    Place,
    line_colours,
)
from svmplayground.ui.views.line.figures import contest_rows, geometry_rows
from svmplayground.ui.views.line.overlay import Drawing, LineOverlay, Shown
from svmplayground.ui.views.line.pages import GeometryPage, LinesPage, needs_origin
from svmplayground.ui.views.one_machine import (
    Offer,
    distortion,
    needs_linear,
    needs_one_machine,
    to_places,
    to_scaled,
)
from svmplayground.ui.widgets.basics import Choice, button, column, row
from svmplayground.ui.widgets.segments import Segments

_PAGES = [
    ("lines", "Guess", "Which line is best? Try up to three, then reveal the SVM's."),
    ("geometry", "Geometry", "What w and b mean: the normal, the offset, and a point's distance."),
]
_OPTIMUM = -1  # in place of a line's index
_FACTORS = 1e-6, 1e6
_DISTANCE = r"\text{distance} = \frac{|w^\top x + b|}{\|w\|} = \left|\frac{w^\top x}{\|w\|} - \frac{{-}b}{\|w\|}\right|"


class LineView(DrawerView):
    rest_seconds = 0.08  # a dragged line does not wait for this
    OPTIONS: ClassVar[dict[str, tuple[Any, ...]]] = {
        "page": ("lines", "geometry"),
        "lines": (1, 2, 3),
        "revealed": (False, True),
        "factor": (0.25, 0.5, 1.0, 2.0, 4.0),
    }

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.lines: tuple[Line, ...] = ()
        self._contest: Contest | None = None
        self._chosen, self._revealed, self._factor = 0, False, 1.0
        self._probe: Place = (0.0, 0.0)
        self._moved_line = self._moved_probe = self._active = False
        self._subject: object = None
        self._asked: object = None
        self._background = Background("lines", self)
        self._background.failed.connect(self.store.notice)
        self.overlay = self._overlay = LineOverlay(self._move_line, self._move_probe)

        self.tabs = Segments(_PAGES, lambda _: self._update())
        self.reveal = button("Reveal", "Show or hide the SVM's own line.", self._toggle_reveal, "primary")
        self.picker = Choice("Chosen line", "The line that the controls below act on.", self._choose)
        self.add = button("Add a line", "Try another line beside this one.", self._add_line)
        self.remove = button("Remove", "Take the chosen line away.", self._remove_line)
        self.guess, self.geometry_page = LinesPage(self._turn, self._slide), GeometryPage(self._multiply)
        self.skew = Offer()
        head, chooser = row(self.tabs, self.reveal), row(self.picker, self.add, self.remove)
        self.setLayout(column(head, chooser, self.guess, self.geometry_page, self.skew, None, spacing=8))

    def obstacle(self) -> Obstacle | None:
        """It never waits for the solver: stepping aside would show the answer."""
        store = self.store
        curved = "Your lines are compared with the SVM's, and only the linear kernel gives a line."
        return (
            needs_two_classes(store)
            or needs_plane(store)
            or needs_one_machine(store)
            or needs_linear(store, curved)
        )

    def state(self) -> dict[str, bool | int | float | str]:
        contest = self._contest
        verdicts = contest.verdicts if contest else ()
        shares = [contest.share(verdict) or 0.0 for verdict in verdicts] if contest else []
        return {
            "page": self.tabs.value,
            "lines": len(self.lines),
            "revealed": self._revealed,
            "moved_line": self._moved_line,
            "moved_probe": self._moved_probe,
            "separating": sum(verdict.feasible and not verdict.errors for verdict in verdicts),
            "best_share": max(shares, default=0.0),
            "factor": self._factor,
        }

    def configure(self, options: dict[str, Any]) -> None:
        if not self.obstacle():
            self._follow_the_scene()
            while len(self.lines) < options.get("lines", 0):
                self._add_line()
            self.lines = self.lines[: options.get("lines")]
        self.tabs.set_value(options.get("page", self.tabs.value))
        self._revealed = options.get("revealed", self._revealed)
        self._factor = options.get("factor", self._factor)
        self._update()

    def activate(self) -> None:
        self._active = True

    def deactivate(self) -> None:
        self._active, self._asked, self._contest = False, None, None
        self._background.cancel()
        self._overlay.drawing = Drawing()
        self.store.show(hide_model=False)

    def refresh(self) -> None:
        self._follow_the_scene()
        self.store.show(hide_model=not self._revealed)
        self._judge()
        self._draw()
        self._show_controls()
        if self._contest is None:
            for page in (self.guess, self.geometry_page):
                page.figures.set_rows(self.store.display.theme, [])
        elif self.tabs.value == "lines":
            self._show_contest(self._contest)
        else:
            self._show_geometry()

    def _follow_the_scene(self) -> None:
        """Other data, or other axes, are a new puzzle."""
        scene = self.store.scene
        if (subject := (scene.document, scene.view.axes)) != self._subject:
            compass = Compass.of(scene)
            self._subject, self._contest = subject, None
            self._background.cancel()
            self.lines = (compass.line(FIRST_ANGLES[0], 0.0),)
            x, y = to_places(scene, compass.middle + compass.radius * np.array([0.5, -0.28])).tolist()
            self._probe, self._chosen, self._factor = (x, y), 0, 1.0
            self._revealed = self._moved_line = self._moved_probe = False
        if self._chosen >= len(self.lines) or (self._chosen == _OPTIMUM and not self._offers_optimum):
            self._chosen = 0

    @property
    def _offers_optimum(self) -> bool:
        return self._revealed and self.tabs.value == "geometry"

    def _judge(self) -> None:
        store, scene, lines = self.store, self.store.scene, self.lines
        machine, fit = store.display.machine or 0, store.current_fit
        if fit is None and self._revealed and store.fit and store.fit.converged and not store.late:
            # In a drag, judge on the scene that the solver has answered, so the SVM's column does not blink.
            behind = store.fit.scene
            if behind.params == scene.params and behind.scaling is scene.scaling:
                same = behind.view.axes == scene.view.axes and behind.problem.classes == scene.problem.classes
                scene, fit = (behind, store.fit) if same else (scene, None)
        if (asked := (scene.data, scene.params, scene.scaling, machine, lines, fit)) != self._asked:
            self._asked = asked
            self._background.run(lambda _: Contest.of(scene, machine, lines, fit), self._judged, False)

    def _judged(self, contest: Contest) -> None:
        if self._active and self._subject == (contest.scene.document, contest.scene.view.axes):
            self._contest = contest
            self._draw()
            self.bench.canvas.update()
            self.changed.emit()

    def _update(self) -> None:
        """The canvas follows at once; the figures follow when the drawer has time."""
        if self._active and not self.obstacle():
            self._follow_the_scene()
            self._judge()
            self._draw()
            self.bench.canvas.update()
        self.changed.emit()

    def _draw(self) -> None:
        contest, scene, theme = self._contest, self.store.scene, self.store.display.theme
        if contest is None:
            self._overlay.drawing = Drawing()
            return
        colours = line_colours(theme, scene)
        shown = {
            index: Shown(v.plane, colours[index], v.feasible, index, line)
            for index, (line, v) in enumerate(zip(contest.lines, contest.verdicts, strict=True))
        }
        if contest.optimum and contest.optimum.plane.norm and self._chosen == _OPTIMUM:
            shown[_OPTIMUM] = Shown(contest.optimum.plane, theme.ink, True)
        chosen = shown.pop(self._chosen, None)
        if chosen and self.tabs.value == "geometry":
            scaled = chosen._replace(plane=chosen.plane.times(self._factor), banded=True)
            point = self._selected_place()
            self._overlay.drawing = Drawing((scaled,), point or self._probe, bool(point), self._factor)
        else:
            self._overlay.drawing = Drawing((*shown.values(), *filter(None, [chosen])))

    def _selected_place(self) -> Place | None:
        scene, selection = self.store.scene, self.store.selection
        if len(selection) != 1 or len(scene.view.axes) < 2:
            return None
        x, y = scene.data.X[int(scene.data.rows_of(selection[0])), list(scene.view.axes)].tolist()
        return x, y

    def _show_controls(self) -> None:
        on_lines = self.tabs.value == "lines"
        (self.geometry_page if on_lines else self.guess).hide()
        (self.guess if on_lines else self.geometry_page).show()
        self.reveal.setText("Hide the SVM" if self._revealed else "Reveal the SVM")
        lines = [(index, f"Line {index + 1}") for index in range(len(self.lines))]
        self.picker.set_options(lines + [(_OPTIMUM, "The SVM's line")] * self._offers_optimum)
        self.picker.set_value(self._chosen)
        self.add.setEnabled(len(self.lines) < MOST_LINES)
        self.remove.setEnabled(len(self.lines) > 1 and self._chosen != _OPTIMUM)
        self.skew.set_obstacle(distortion(self.store))

    def _show_contest(self, contest: Contest) -> None:
        page, store, display = self.guess, self.store, self.store.display
        colours = [*line_colours(display.theme, store.scene)[: len(contest.lines)], display.theme.ink]
        page.figures.set_rows(
            display.theme, contest_rows(contest, self._revealed, display.with_half), colours
        )
        objective = "½‖w‖² + C Σξ" if display.with_half else "‖w‖² + C′ Σξ"
        if store.fit and not store.fit.converged and not store.fit.running:
            note = "The solver found no line to compare with."
        elif contest.scene.params.hard_margin:
            note = "Drag a line or its handles. The widest margin with no errors wins."
        else:
            note = (
                f"Drag a line or its handles. The lowest {objective} wins; press Hard to go by margin alone."
            )
        if store.fit and display.machine is not None and display.machine < len(store.fit.machine_titles):
            note += f" Judged on {one_line(store.fit.machine_titles[display.machine])}."
        page.note.setText(note + self._units())
        compass = Compass.of(store.scene)
        angle, shift = compass.bearings(self.lines[self._chosen])
        page.angle.set_value(angle)
        page.shift.set_value(shift / compass.radius)

    def _show_geometry(self) -> None:
        page, drawing, scene = self.geometry_page, self._overlay.drawing, self.store.scene
        page.formula.set_latex(_DISTANCE, "The distance is the size of w dot x plus b, over the norm of w")
        page.factor.set_value(self._factor)
        rows = []
        if drawing.probe:
            rows = geometry_rows(drawing.shown[-1].plane, to_scaled(scene, drawing.probe))
        page.figures.set_rows(self.store.display.theme, rows)
        hint = "Drag the probe x, or select a point to measure that." + self._units()
        page.note.setText(hint if rows else "The SVM has no line here.")
        page.origin.set_obstacle(needs_origin(self.store, self.bench.canvas.picture.viewport.bounds))

    def _units(self) -> str:
        return "" if self.store.scene.scaling.kind == "none" else " The figures are for the scaled features."

    def _toggle_reveal(self) -> None:
        self._revealed = not self._revealed
        self._update()

    def _choose(self, index: int) -> None:
        self._chosen = index
        self._update()

    def _add_line(self) -> None:
        if len(self.lines) < MOST_LINES:
            self.lines += (Compass.of(self.store.scene).line(FIRST_ANGLES[len(self.lines)], 0.0),)
            self._choose(len(self.lines) - 1)

    def _remove_line(self) -> None:
        self.lines = (
            tuple(line for index, line in enumerate(self.lines) if index != self._chosen) or self.lines
        )
        self._choose(0)

    def _move_line(self, index: int, line: Line) -> None:
        if index < len(self.lines) and line.start != line.end:
            self._moved_line |= line != self.lines[index]
            self.lines = (*self.lines[:index], line, *self.lines[index + 1 :])
            self._choose(index)

    def _move_probe(self, place: Place) -> None:
        self._probe, self._moved_probe = place, True
        self._update()

    def _turn(self, degrees: float) -> None:
        compass = Compass.of(self.store.scene)
        if self._accepts(math.isfinite(degrees), "The angle must be a finite number of degrees."):
            self._move_line(
                self._chosen, compass.line(degrees, compass.bearings(self.lines[self._chosen])[1])
            )

    def _slide(self, share: float) -> None:
        compass = Compass.of(self.store.scene)
        if self._accepts(abs(share) <= 100, "The shift must lie between −100 and 100."):
            angle = compass.bearings(self.lines[self._chosen])[0]
            self._move_line(self._chosen, compass.line(angle, share * compass.radius))

    def _multiply(self, factor: float) -> None:
        if self._accepts(_FACTORS[0] <= factor <= _FACTORS[1], "The multiple must lie between 10⁻⁶ and 10⁶."):
            self._factor = factor
            self._update()

    def _accepts(self, usable: bool, otherwise: str) -> bool:
        if not usable:
            self.store.notice.emit(otherwise)
        return usable
