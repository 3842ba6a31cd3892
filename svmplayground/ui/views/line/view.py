"""Draw your own line: up to three guesses at the best hyperplane, held against the SVM's."""

from typing import Any, ClassVar

import numpy as np

from svmplayground.svm.base.outcome import NO_ROWS
from svmplayground.ui.views import VIEWS
from svmplayground.ui.views.base import DrawerView, Obstacle, Offer, Workbench, needs_plane, needs_problem
from svmplayground.ui.views.line.candidates import (
    FIRST_ANGLES,
    MOST_LINES,
    Contest,
    LineCoordinates,
    LineScorer,
    Place,
    UserLine,
    line_colours,
)
from svmplayground.ui.views.line.overlay import Drawing, LineOverlay, Shown
from svmplayground.ui.views.line.pages import GeometryPage, LinesPage
from svmplayground.ui.views.one_machine import distortion, needs_linear, needs_one_machine, to_places
from svmplayground.ui.widgets.basics import Choice, button, column, row
from svmplayground.ui.widgets.segments import Segments

_PAGES = [
    ("lines", "Guess", "Which line is best? Try up to three, then reveal the SVM's."),
    ("geometry", "Geometry", "What w and b mean: the normal, the offset, and a point's distance."),
]
_OPTIMUM = -1  # in place of a line's index


class LineView(DrawerView):
    TASKS = VIEWS["line"].tasks
    WHY_NOT_OTHERS = "Your lines are scored by their margin between two classes, at the price C."
    rest_seconds = 0.08  # a dragged line does not wait for this
    OPTIONS: ClassVar[dict[str, tuple[Any, ...]]] = {
        "page": ("lines", "geometry"),
        "lines": (1, 2, 3),
        "revealed": (False, True),
        "factor": (0.25, 0.5, 1.0, 2.0, 4.0),
        "judged": (False, True),
        "angle": tuple(range(0, 360, 5)),
        "shift": tuple(step / 20 for step in range(-20, 21)),
        "probe": ("slid",),
    }

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.lines: tuple[UserLine, ...] = ()
        self._contest: Contest | None = None
        self._chosen, self._revealed, self._factor = 0, False, 1.0
        self._is_judged = True  # or else the lines are shown without their bands and figures
        self._probe: Place = (0.0, 0.0)
        self._moved_line = self._moved_probe = self._active = False
        self._subject: object = None
        self._judge = LineScorer(self.store, self, self._judged)
        self.overlay = self._overlay = LineOverlay(self._move_line, self._move_probe)

        self.tabs = Segments(_PAGES, lambda _: self._update())
        self.reveal = button("Reveal", "Show or hide the SVM's own line.", self._toggle_reveal, "primary")
        self.picker = Choice("Chosen line", "The line that the controls below act on.", self._choose)
        self.add = button("Add a line", "Try another line beside this one.", self._add_line)
        self.remove = button("Remove", "Take the chosen line away.", self._remove_line)
        self.type_one = button(
            "Type your own w and b…",
            "Type an answer of your own, and have it checked.",
            lambda: self.leads_to.emit("check"),
            "link",
        )
        self.guess = LinesPage(
            self.store, lambda: self.lines[self._chosen], lambda line: self._move_line(self._chosen, line)
        )
        self.geometry_page = GeometryPage(bench, self._multiply)
        self.skew = Offer()
        head, chooser = row(self.tabs, self.reveal), row(self.picker, self.add, self.remove)
        self.setLayout(
            column(
                head,
                chooser,
                self.guess,
                self.geometry_page,
                self.skew,
                row(self.type_one, None),
                None,
                spacing=8,
            )
        )

    def obstacle(self) -> Obstacle | None:
        """It never waits for the solver: stepping aside would show the answer."""
        store = self.store
        curved = "Your lines are compared with the SVM's, and only the linear kernel gives a line."
        return (
            needs_problem(store)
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
            self._arrange(options)
        self._is_judged = options.get("judged", self._is_judged)
        self.tabs.set_value(options.get("page", self.tabs.value))
        self._revealed = options.get("revealed", self._revealed)
        self._factor = options.get("factor", self._factor)
        self._update()

    def _arrange(self, options: dict[str, Any]) -> None:
        if options.keys() & {"angle", "shift"}:
            coordinates = LineCoordinates.of(self.store.scene)
            shift = options.get("shift", 0.0) * coordinates.radius
            self.lines = (coordinates.line(options.get("angle", FIRST_ANGLES[0]), shift), *self.lines[1:])
            self._moved_line |= self._active
        if "probe" in options:
            start, end = self.lines[max(self._chosen, 0) % len(self.lines)]
            x, y = (np.array(self._probe) + 0.5 * np.subtract(end, start)).tolist()
            self._probe, self._moved_probe = (x, y), self._active

    def activate(self) -> None:
        self._active = True

    def deactivate(self) -> None:
        self._active, self._contest = False, None
        self._judge.stop()
        self._overlay.drawing = Drawing()
        self.store.show(hide_model=False)

    def refresh(self) -> None:
        self._follow_the_scene()
        self.store.show(hide_model=not self._revealed)
        self._judge.ask(self.lines, self._revealed)
        self._draw()
        self._show_controls()
        if self._contest is None or not self._is_judged:
            for page in (self.guess, self.geometry_page):
                page.figures.set_rows(self.store.display.theme, [])
        elif self.tabs.value == "lines":
            self.guess.present(self._contest, self._revealed)
        else:
            self.geometry_page.present(self._overlay.drawing, self._factor)

    def _follow_the_scene(self) -> None:
        """Other data, or other axes, are a new puzzle."""
        scene = self.store.scene
        if (subject := (scene.document, scene.view.axes)) != self._subject:
            coordinates = LineCoordinates.of(scene)
            self._subject, self._contest = subject, None
            self._judge.stop()
            self.lines = (coordinates.line(FIRST_ANGLES[0], 0.0),)
            x, y = to_places(scene, coordinates.middle + coordinates.radius * np.array([0.5, -0.28])).tolist()
            self._probe, self._chosen, self._factor = (x, y), 0, 1.0
            self._revealed = self._moved_line = self._moved_probe = False
        if self._chosen >= len(self.lines) or (self._chosen == _OPTIMUM and not self._offers_optimum):
            self._chosen = 0

    @property
    def _offers_optimum(self) -> bool:
        return self._revealed and self.tabs.value == "geometry"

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
            self._judge.ask(self.lines, self._revealed)
            self._draw()
            self.bench.canvas.update()
        self.changed.emit()

    def _draw(self) -> None:
        self.type_one.setVisible(not self.store.display.plain_words)  # a lesson has no way back from there
        contest, scene, theme = self._contest, self.store.scene, self.store.display.theme
        if contest is None:
            self._overlay.drawing = Drawing()
            return
        colours = line_colours(theme, scene)
        shown = {
            index: Shown(v.plane, colours[index], v.feasible and self._is_judged, index, line)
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
            wrong = (
                contest.wrong[chosen.place]
                if chosen and chosen.place is not None and self._is_judged
                else NO_ROWS
            )
            self._overlay.drawing = Drawing((*shown.values(), *filter(None, [chosen])), wrong=wrong)

    def _selected_place(self) -> Place | None:
        scene, selection = self.store.scene, self.store.selection
        if len(selection) != 1 or len(scene.view.axes) < 2:
            return None
        x, y = scene.shown(scene.data.rows_of(selection[:1]))[0].tolist()
        return x, y

    def _show_controls(self) -> None:
        on_lines = self.tabs.value == "lines"
        (self.geometry_page if on_lines else self.guess).hide()
        (self.guess if on_lines else self.geometry_page).setVisible(self._is_judged)
        self.reveal.setEnabled(self._is_judged)
        self.reveal.setText("Hide the SVM" if self._revealed else "Reveal the SVM")
        lines = [(index, f"Line {index + 1}") for index in range(len(self.lines))]
        self.picker.set_options(lines + [(_OPTIMUM, "The SVM's line")] * self._offers_optimum)
        self.picker.set_value(self._chosen)
        self.add.setEnabled(len(self.lines) < MOST_LINES)
        self.remove.setEnabled(len(self.lines) > 1 and self._chosen != _OPTIMUM)
        self.skew.set_obstacle(distortion(self.store))

    def _toggle_reveal(self) -> None:
        self._revealed = not self._revealed
        if self._revealed:
            self.store.restyle(solution=True)
        self._update()

    def _choose(self, index: int) -> None:
        self._chosen = index
        self._update()

    def _add_line(self) -> None:
        if len(self.lines) < MOST_LINES:
            self.lines += (LineCoordinates.of(self.store.scene).line(FIRST_ANGLES[len(self.lines)], 0.0),)
            self._choose(len(self.lines) - 1)

    def _remove_line(self) -> None:
        self.lines = (
            tuple(line for index, line in enumerate(self.lines) if index != self._chosen) or self.lines
        )
        self._choose(0)

    def _move_line(self, index: int, line: UserLine) -> None:
        if index < len(self.lines) and line.start != line.end:
            self._moved_line |= line != self.lines[index]
            self.lines = (*self.lines[:index], line, *self.lines[index + 1 :])
            self._choose(index)

    def _move_probe(self, place: Place) -> None:
        self._probe, self._moved_probe = place, True
        self._update()

    def _multiply(self, factor: float) -> None:
        self._factor = factor
        self._update()
