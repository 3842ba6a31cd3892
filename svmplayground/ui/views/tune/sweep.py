"""What the pages that follow one setting share: a chart that fills in from a worker, and applies a click."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QProgressBar

from svmplayground.phrases import number
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.engine import wait_for_change_over
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.base.parallel import one_thread
from svmplayground.svm.kernels.standard import sigma_of
from svmplayground.ui.background import Background
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.figures.marks import starts_work
from svmplayground.ui.tasks import offer_of
from svmplayground.ui.views.base import DrawerView, Offer, Workbench
from svmplayground.ui.widgets.basics import SPACER, button, column, explained, holding, label, row, set_role
from svmplayground.ui.widgets.chart import Axis, Chart, Curve
from svmplayground.ui.widgets.plot import Plot
from svmplayground.work.insight.evidence import is_small, what_changed
from svmplayground.work.insight.sweeps import ladder
from svmplayground.work.runner import Job
from svmplayground.work.solving import suits_plain_numpy

_QUIET_SECONDS = 0.25  # after an edit, so that a drag is not slowed


class Question(NamedTuple):
    setting: str  # C, nu or gamma
    machine: int = 0


@dataclass(eq=False)
class Sweep:
    scene: Scene
    question: Question
    values: list[float] = field(default_factory=list)  # of the setting
    found: list[Any] = field(default_factory=list)  # for the first so many values
    running: bool = True

    @property
    def complete(self) -> bool:
        return bool(self.values) and len(self.found) == len(self.values)


class SweepPage(DrawerView):
    """On small data it starts by itself, and again after each edit."""

    rungs: tuple[float, ...]
    rest_seconds = 0.08

    def __init__(self, bench: Workbench, name: str, explanation: str) -> None:
        super().__init__(bench)
        self.sweep: Sweep | None = None  # the newest
        self.shown: Sweep | None = None  # the one before it, until it has something to show
        self.background = Background("sweep", self)
        self.background.failed.connect(self.store.notice)
        self.background.failed.connect(self._stop)
        self.chart = Plot(name, explanation)
        self.chart.clicked.connect(self._click)
        self.summary, self.offer = label(), Offer()
        self.progress = explained(
            QProgressBar(textVisible=False), "Progress", "The share of the values done."
        )
        self.start = starts_work(
            button("Train", "Train a model for each value along the chart.", self._start)
        )
        self.cancel = button("Cancel", "Stop, and keep what has been found.", self._stop)
        controls = row(self.progress, self.start, self.cancel)
        controls.insertStretch(0, 0)
        self._body = holding(column(self.chart, self.summary))
        self.summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.rows = column(self.offer, self._body, controls, SPACER)
        self.rows.setStretchFactor(self._body, 1000)
        self.setLayout(self.rows)

    def question(self) -> Question:
        raise NotImplementedError

    def along(self, sweep: Sweep, values: list[float], pause: Pause) -> Iterator[Any]:
        """Work out the sweep, on the worker thread."""
        raise NotImplementedError

    def figure(self, sweep: Sweep) -> Chart:
        raise NotImplementedError

    def words(self, sweep: Sweep) -> str:
        """About a complete sweep."""
        raise NotImplementedError

    @property
    def current(self) -> Sweep | None:
        """The complete sweep of the scene as it is."""
        return (
            self.sweep if self.sweep and self.sweep.complete and not self._is_outdated(self.sweep) else None
        )

    def deactivate(self) -> None:
        if self.sweep and self.sweep.running:
            self._stop()
            if is_small(self.sweep.scene):  # it starts again when the page is next shown
                self.sweep = None

    def refresh(self) -> None:
        self.offer.set_obstacle(obstacle := self.obstacle())
        scene, sweep, shown = self.store.scene, self.sweep, self.shown
        if shown and (shown.scene.document, offer_of(shown.scene.params), shown.question) != (
            scene.document,
            offer_of(scene.params),
            self.question(),
        ):
            self.shown = None
        if obstacle or (sweep and self._is_outdated(sweep)):
            self.background.cancel()
            self.sweep = None
        if not (obstacle or self.sweep) and is_small(scene):
            self._start(_QUIET_SECONDS if sweep and self.shown else 0.0)
        sweep, shown = self.sweep, self.shown
        running = bool(sweep and sweep.running)
        self._body.setVisible(not obstacle)
        self.chart.present(self.figure(shown) if shown else None, faded=shown is not sweep)
        self.progress.setVisible(running)
        self.progress.setMaximum(len(sweep.values) if sweep else 0)
        self.progress.setValue(len(sweep.found) if sweep else 0)
        self.cancel.setVisible(running)
        self.start.setVisible(not (obstacle or running or self.current))
        self.summary.setText(self._summary())
        set_role(self.summary, "warning" if shown and not sweep else "")

    def across(self, sweep: Sweep) -> tuple[Axis, int]:
        """The setting's axis in the chosen notation, and the factor of the values along it."""
        display, (low, *_, high) = self.store.display, sweep.values
        if sweep.question.setting == "C":
            notation = display.notation
            return Axis("C", notation.factor * low, notation.factor * high, True), notation.factor
        if sweep.question.setting == "nu":
            return Axis("ν", 0, high), 1
        if display.shows_sigma(sweep.scene.params):
            return Axis("σ", low, high, True, lambda gamma: number(sigma_of(gamma))), 1
        return Axis("γ", low, high, True), 1

    def in_use(self, sweep: Sweep) -> float:
        return float(getattr(self.store.scene.params, sweep.question.setting))

    def marker(self, sweep: Sweep, up: Axis) -> Curve:
        """A line at the value in use."""
        theme, at = self.store.display.theme, self.across(sweep)[1] * self.in_use(sweep)
        return Curve([at, at], [up.low, up.high], pen(theme.accent, 1.5 * theme.scale, (5, 3)), "in use")

    def _summary(self) -> str:
        if (sweep := self.sweep) is None:
            return "Outdated." if self.shown else "This trains dozens of models, which may take minutes here."
        if sweep.complete:
            return self.words(sweep)
        done = f"{len(sweep.found)} of {len(sweep.values)} values"
        if sweep.running:
            return f"Training: {done}" if sweep.values else "Starting…"
        return f"Stopped after {done}." if sweep.values else "Stopped."

    def _is_outdated(self, sweep: Sweep) -> bool:
        scene = self.store.scene
        same_points = sweep.scene.document is scene.document and sweep.scene.data is scene.data
        same = same_points and sweep.question == self.question()
        return not same or bool(what_changed(sweep.scene, scene, (sweep.question.setting,)))

    def _click(self, at: QPointF) -> None:
        if sweep := self.shown:
            across = self.chart.pixels(self.across(sweep)[1] * np.array(sweep.values), 1.0)[:, 0]
            self.store.set_params(**{sweep.question.setting: sweep.values[np.abs(across - at.x()).argmin()]})

    def _start(self, after_seconds: float = 0.0) -> None:
        self.sweep = sweep = Sweep(self.store.scene, self.question())

        def work(job: Job) -> None:
            job.still_newest_after(after_seconds)
            job.pause()
            if not suits_plain_numpy(sweep.scene.problem):
                wait_for_change_over(job.pause)
            values = ladder(sweep.scene, sweep.question.setting, self.rungs)
            with one_thread():
                for found in self.along(sweep, values, job.pause):
                    self.background.post_for(job, add, values, found)

        def add(values: list[float], found: Any) -> None:
            sweep.values, self.shown = values, sweep
            sweep.found.append(found)
            sweep.running = not sweep.complete
            self.changed.emit()

        self.background.runner.submit(work, cancel_running=True)
        self.changed.emit()

    def _stop(self) -> None:
        self.background.cancel()
        if self.sweep:
            self.sweep.running = False
        self.changed.emit()
