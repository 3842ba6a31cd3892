"""Compare: presets and pins in the drawer, their canvases on the stage."""

from functools import partial
from typing import Any, ClassVar

from PySide6.QtWidgets import QGridLayout, QWidget

from svmplayground.pipeline.study import FEWEST_TO_FOLD
from svmplayground.scene.dataset import is_table
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.outcome import Pause, pausing
from svmplayground.svm.evaluation.crossval import cross_validate
from svmplayground.svm.evaluation.folds import folds_for
from svmplayground.svm.evaluation.metrics import Metric
from svmplayground.svm.insight.logistic import logistic_model
from svmplayground.svm.models.tasks import CLASSIFY
from svmplayground.ui.background import Background
from svmplayground.ui.tasks import NU, OFFERS, offer_of
from svmplayground.ui.text import duration, score_text
from svmplayground.ui.views.base import DrawerView, Obstacle, WayOut, Workbench, needs_at_most, needs_problem
from svmplayground.ui.views.compare.contest import TunedKernels
from svmplayground.ui.views.compare.pins import (
    LOGISTIC,
    LOSS_PINS,
    MOST_PRESETS,
    Pin,
    nothing_to_compare,
    pin_of,
    pinned,
    presets,
    shared_settings,
    suits,
    title,
)
from svmplayground.ui.views.compare.tiles import Wall
from svmplayground.ui.widgets.basics import SPACER, button, column, explained, label, row
from svmplayground.ui.widgets.segments import Segments
from svmplayground.work.drawing import framing
from svmplayground.work.fit import Fit
from svmplayground.work.insight.evidence import TEST, can_be_scored, ranked
from svmplayground.work.insight.timing import ROUNDS, cold_seconds
from svmplayground.work.runner import Job

MOST_PINS = 5
_MOST_MODELS = max(MOST_PINS + 1, MOST_PRESETS)
MOST_POINTS = 20_000
_PAGES = {
    "C": CLASSIFY.about_price,
    "epsilon": (
        "Values of ε",
        "Points inside the tube cost nothing, so a wider one needs fewer support vectors.",
    ),
    "kernels": ("Kernels", "The kernel decides which shapes f can take."),
    "losses": ("Losses", "Drag one point far to the wrong side. See how far each boundary follows it."),
    "modes": ("Multiclass", "Three ways to get one prediction for more than two classes."),
    "pins": ("Pinned", "Pin the settings above, then change them and compare."),
}
_ABOUT_NU = ("Values of ν", "A larger ν lets more points into the margin, and so widens it.")
_ABOUT_TIMES = (
    f"Each time is a fit from nothing, run alone once the points are at rest: the quickest of up to {ROUNDS}."
)


class CompareView(DrawerView):
    SERVES_SPARSE = True
    OPTIONS: ClassVar = {"page": tuple(_PAGES)}

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._pins: dict[str, list[Pin]] = {offer: [] for offer in OFFERS}
        self._offer = ""  # that the pins on show are for
        self.wall = Wall(self.store, bench.stage)
        self.wall.changed.connect(self.changed)
        self.destroyed.connect(self.wall.discard)
        self._shown: list[Pin] = []
        self._timed: list[Scene] = []  # the scenes that the times are, or will be, for
        self._seconds: dict[Scene, float] = {}
        self._scores: dict[Scene, str] = {}
        self._scored_by, self._way = self.store.metric, ""
        self._timing = Background("timing", self)
        self.contest = TunedKernels(self.store)
        self.contest.changed.connect(self.changed)
        self.pages = Segments([(key, *words) for key, words in _PAGES.items()], lambda _: self.changed.emit())
        self.pages.setObjectName("tight")
        for each in self.pages.buttons.values():
            each.setMinimumWidth(30)
        self.about, self.shared = label(), label(role="note")
        self.pin = button(
            "Pin current settings", "Keep this model as a canvas of its own.", self._pin_current, "primary"
        )
        self.example = WayOut(self.page_obstacle)
        places = range(_MOST_MODELS)
        self.names = [label() for _ in places]
        self.times = [label(wrap=False) for _ in places]
        self.scores = [label(wrap=False) for _ in places]
        self.held_out = label("Held-out score", "heading", wrap=False)
        self.use = [button("Use", "Make these the current settings.", partial(self._use, k)) for k in places]
        self.unpin = [button("Unpin", "Remove this model.", partial(self._unpin, k)) for k in places]
        table = QGridLayout()
        table.setHorizontalSpacing(8)
        table.setColumnStretch(0, 1)
        table.addWidget(label("Model", "heading"), 0, 0)
        table.addWidget(self.held_out, 0, 1)
        table.addWidget(label("Time", "heading", wrap=False), 0, 2, 1, 3)
        for place in places:
            for across, widget in enumerate(self._row(place)):
                table.addWidget(widget, place + 1, across)
        buttons = row(self.pin, self.example, SPACER)
        self.method = label(role="note")
        notes = self.shared, self.method
        self.setLayout(
            column(self.pages, self.about, table, buttons, self.contest, *notes, SPACER, spacing=10)
        )

    @property
    def pins(self) -> list[Pin]:
        """Each task has its own."""
        return self._pins[offer_of(self.store.scene.params)]

    def state(self) -> dict[str, bool | int | float | str]:
        return {
            "page": self.pages.value,
            "pins": len(self.pins),
            "models": len(self.wall.tiles),
            "solved": bool(self.wall.tiles) and self.wall.is_done,
            "timed": bool(self._seconds),
            **{f"{pin['loss']}_errors": self._errors(pin) for pin in LOSS_PINS},
        }

    def configure(self, options: dict[str, Any]) -> None:
        self.pages.set_value(options.get("page", self.pages.value))
        self.changed.emit()

    def obstacle(self) -> Obstacle | None:
        return needs_problem(self.store) or needs_at_most(
            self.store, MOST_POINTS, "Every edit trains several models here"
        )

    def page_obstacle(self) -> Obstacle | None:
        return nothing_to_compare(self.pages.value, self.store)

    def activate(self) -> None:
        self.bench.stage.present(self.wall)
        self.store.scene_changed.connect(self._hurry)

    def deactivate(self) -> None:
        self.store.scene_changed.disconnect(self._hurry)
        self.wall.clear()
        self._forget_times()
        if self.contest.study is None:
            self.contest.stop()
        self.bench.stage.present(None)

    def refresh(self) -> None:
        scene, display, page = self.store.scene, self.store.display, self.pages.value
        alike, self._offer = self.page_obstacle(), offer_of(scene.params)
        words = _PAGES | {"C": _ABOUT_NU if self._offer == NU else scene.params.task.about_price}
        for key, each in self.pages.buttons.items():
            each.setVisible(key == page or suits(key, scene.params))
            each.setText(words[key][0])
            explained(each, *words[key])
        pins = [{}] if alike else presets(page, scene, display) or [{}, *self.pins]
        if pins != self._shown:
            self._shown = pins
            self.wall.clear()
        self.wall.follow([pinned(scene, pin) for pin in pins], [pin is LOGISTIC for pin in pins])
        self._keep_times()
        names = [title(pin, scene, display) for pin in pins]
        is_scored, is_tested = _can_be_folded(scene) and not self.store.hides_model, scene.data.held_out.any()
        scores = [
            self._scores.get(tile.fit.scene, "…") if tile.fit and tile.fit.converged else "–"
            for tile in self.wall.tiles
        ]
        source = f"{'test' if is_tested else 'cross-validated'} {self.store.metric.title}"
        captions = [f"{source} {score}" if is_scored and is_table(scene.data) else "" for score in scores]
        self.wall.caption(names, "heading" if page == "pins" else "large", captions)
        self.held_out.setVisible(is_scored)
        self.method.setText(f"The score is the {source}{self._way}. " * is_scored + _ABOUT_TIMES)
        self.contest.setVisible(is_scored and page == "kernels")
        self.contest.present()
        for place, (name, tile) in enumerate(zip(names, self.wall.tiles, strict=True)):
            self.names[place].setText(name)
            self.scores[place].setText(scores[place])
            seconds = self._seconds.get(tile.fit.scene) if tile.fit else None
            self.times[place].setText("…" if seconds is None and not self._seconds else duration(seconds))
            self.use[place].setAccessibleName(f"Use {name}")
            self.unpin[place].setAccessibleName(f"Unpin {name}")
        for place in range(_MOST_MODELS):
            there = place < len(pins)
            own = there and bool(pins[place]) and pins[place] is not LOGISTIC
            for widget, shown in zip(
                self._row(place),
                (there, there and is_scored, there, own, own and page == "pins"),
                strict=True,
            ):
                widget.setVisible(shown)
        self.about.setText(alike.sentence if alike else words[page][1])
        self.example.present(alike)
        self.pin.setVisible(not alike)
        self.pin.setEnabled(len(self.pins) < MOST_PINS and pin_of(scene.params) not in self.pins)
        self.shared.setText(
            self._what_is_shared(page, pins[0])
            + " Edit the points on any canvas." * (not self.store.is_protected)
        )

    def _errors(self, pin: Pin) -> int:
        """−1 where that model is not on show."""
        fit = next(
            (tile.fit for own, tile in zip(self._shown, self.wall.tiles, strict=False) if own is pin), None
        )
        return len(fit.misclassified_ids()) if fit and fit.predicted is not None else -1

    def _hurry(self) -> None:
        # The edit can have made the pins on show impossible.
        if self.hindrance() or self.page_obstacle() or self._offer != offer_of(self.store.scene.params):
            return
        self.wall.hurry(lambda place: pinned(self.store.scene, self._shown[place]))

    def _what_is_shared(self, page: str, pin: Pin) -> str:
        if page == "pins":
            return f"Up to {MOST_PINS} pins. They share the points and their scaling."
        if page == "kernels":
            return "The other settings, and the kernels' own, follow the panel above."
        return f"From the panel above: {shared_settings(pin, self.store.scene, self.store.display)}."

    def _row(self, place: int) -> tuple[QWidget, ...]:
        return self.names[place], self.scores[place], self.times[place], self.use[place], self.unpin[place]

    def _pin_current(self) -> None:
        if len(self.pins) < MOST_PINS and (pin := pin_of(self.store.scene.params)) not in self.pins:
            self.pins.append(pin)
        self.configure({"page": "pins"})

    def _use(self, place: int) -> None:
        self.store.set_params(**self._shown[place])

    def _unpin(self, place: int) -> None:
        self.pins[:] = [pin for pin in self.pins if pin is not self._shown[place]]
        self.changed.emit()

    def _keep_times(self) -> None:
        tiles = self.wall.tiles if self.wall.is_done and self.isVisible() else []
        fits, metric = [tile.fit for tile in tiles if tile.fit and tile.fit.converged], self.store.metric
        if (scenes := [fit.scene for fit in fits]) == self._timed and metric is self._scored_by:
            return
        self._forget_times()
        self._timed, self._scored_by, others = scenes, metric, self._timing.others()

        def work(job: Job) -> list[float]:
            while job.still_newest_after(framing.REST_SECONDS) and any(runner.busy for runner in others):
                pass
            for fit in pausing(fits if _can_be_folded(scenes[0]) else (), job.pause):
                self._timing.post_for(
                    job, self._show_score, fit.scene, *_held_out_score(fit, metric, job.pause)
                )
            job.pause()
            return cold_seconds(scenes, job.pause, [fit.scene for fit in fits if not fit.model.has_margin])

        if fits:
            self._timing.run(work, self._show_times)

    def _show_score(self, scene: Scene, score: str, way: str) -> None:
        self._scores[scene], self._way = score, way
        self.changed.emit()

    def _forget_times(self) -> None:
        self._timing.cancel()
        self._timed, self._seconds, self._scores = [], {}, {}

    def _show_times(self, seconds: list[float]) -> None:
        self._seconds = dict(zip(self._timed, seconds, strict=True))
        self.changed.emit()


def _can_be_folded(scene: Scene) -> bool:
    return can_be_scored(scene) and len(scene.data) >= FEWEST_TO_FOLD


def _held_out_score(fit: Fit, metric: Metric, pause: Pause) -> tuple[str, str]:
    """Return the score on the test rows or else across folds, and words for how the folds were made."""
    if fit.scene.test_rows():
        return score_text(metric, metric.of(ranked(fit, TEST, pause).said)), ""
    problem, solve = fit.scene.problem, None if fit.model.has_margin else logistic_model
    answers, folds, _ = cross_validate(problem, folds_for(problem), pause, solve=solve)
    return score_text(metric, metric.of(answers) if answers else None), f", in {folds.how}"
