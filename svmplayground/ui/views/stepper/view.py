"""Step through SMO: the transport, the figures, and three pages."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, ClassVar

import numpy as np
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from svmplayground.phrases import NOTHING
from svmplayground.svm.base.outcome import NO_ROWS
from svmplayground.ui.text import one_line
from svmplayground.ui.views.base import DrawerView, Obstacle, Workbench, needs_at_most, needs_solution
from svmplayground.ui.views.notation import as_written
from svmplayground.ui.views.one_machine import needs_one_machine
from svmplayground.ui.views.stepper import words
from svmplayground.ui.views.stepper.charts import Closing
from svmplayground.ui.views.stepper.cost_page import CostPage
from svmplayground.ui.views.stepper.pair import PairDiagram, PairOverlay
from svmplayground.ui.views.stepper.player import SIZES, SPEEDS, Player
from svmplayground.ui.widgets.basics import SPACER, Choice, button, column, explained, holding, label, row
from svmplayground.ui.widgets.number_slider import JumpSlider
from svmplayground.ui.widgets.segments import Segments
from svmplayground.work.insight.replay import Replay

MOST_POINTS = 10_000
_PAGES = {
    "pair": ("Next step", "The multipliers that the next step moves, and why those."),
    "gap": ("Primal, dual", "The two objectives at every step, closing on the optimum."),
    "cost": ("Cost", "How the steps and the time grow with the number of points."),
}
_FIGURES = {
    "Primal": "The cost of the machine so far. It is never below the optimum.",
    "Dual": "What SMO maximises. It is never above the optimum.",
    "Gap": "Primal minus dual: the most that is left to gain.",
    "KKT violation": "The steepest slope of the dual that a pair could still climb. SMO stops when it is tiny.",
}


class StepperView(DrawerView):
    OPTIONS: ClassVar = {
        "page": tuple(_PAGES),
        "position": ("start", "clipped", "end"),
        "speed": SPEEDS,
        "q": SIZES,
        "run": ("play", "measure"),
    }

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.overlay = self.rings = PairOverlay()
        self.player = player = Player(self)
        self._standing_in: tuple[Replay | None, int] = None, 0
        self._due: set[str | None] = set()  # presets that wait for the recording
        self.rewind = button("Rewind", "Go back to the first multipliers.", partial(player.go_to, 0))
        self.back = button("Back", "Undo one step.", lambda: player.go_to(max(0, player.step - 1)))
        self.play = button("Play", "Take one step after another, or pause.", player.play_or_pause, "primary")
        self.forward = button("Step", "Optimise the ringed pair.", lambda: player.go_to(player.step + 1))
        self.end = button("End", "Go to the last recorded step.", partial(player.go_to, -1))
        self.slider = explained(JumpSlider(), "Step", "Scrub through the steps.")
        self.slider.actionTriggered.connect(lambda _: player.go_to(self.slider.sliderPosition()))
        speeds = [(speed, f"{speed:,}/s") for speed in SPEEDS]
        self.speed = Choice("Speed", "How many steps Play takes a second.", player.set_speed, speeds)
        sizes = [(size, f"q = {size}") for size in SIZES]
        about = "The size of the working set: how many multipliers one step solves for. SMO is q = 2."
        self.working_set = Choice("Working set", about, player.set_size, sizes)
        self.position = label(role="heading")
        self.remark = label(role="note")
        self.figures = {name: explained(label(), name, about) for name, about in _FIGURES.items()}
        self.pages = Segments([(key, *text) for key, text in _PAGES.items()], lambda _: self.changed.emit())
        self.diagram, self.reason = PairDiagram(), label()
        self.closing, self.cost = Closing(), CostPage()
        pair = column(self.diagram, self.reason, SPACER)
        pair.setStretch(0, 100)
        self._pages: dict[str, QWidget] = {"pair": holding(pair), "gap": self.closing, "cost": self.cost}
        for source in (player, self.cost):
            source.changed.connect(self.changed)
            source.background.failed.connect(self.store.notice)
        self._lay_out()

    def _lay_out(self) -> None:
        table = QGridLayout()
        table.setVerticalSpacing(0)
        for place, (name, figure) in enumerate(self.figures.items()):
            table.addWidget(label(name, "note", wrap=False), 0, place)
            table.addWidget(figure, 1, place)
            table.setColumnStretch(place, 1)
        transport = self.rewind, self.back, self.play, self.forward, self.end
        self.rewind.setText("|‹")
        self.end.setText("›|")
        buttons, heading = (
            holding(row(*transport, self.slider, spacing=3)),
            row(self.position, self.working_set, self.speed),
        )
        buttons.setObjectName("tight")
        for choice in (self.working_set, self.speed):
            choice.keep_whole()
            choice.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        heading.setStretch(0, 1)
        buttons.layout().setStretchFactor(self.slider, 1)  # type: ignore[union-attr]
        layout = column(heading, self.remark, buttons, table, self.pages)
        for page in self._pages.values():
            layout.addWidget(page, 1)
        layout.addStretch()
        self.setLayout(layout)

    @property
    def speaks_of_canvas(self) -> bool:
        return self.pages.value == "pair"

    def state(self) -> dict[str, bool | int | float | str]:
        player = self.player
        recording = player.replay.recording if player.replay else None
        move = recording.move(player.step) if recording else None
        return {
            "page": self.pages.value,
            "step": player.step,
            "steps": player.steps,
            "q": player.size,
            "pair_steps": player.replay.by_pairs.steps if player.replay else 0,
            "playing": player.playing,
            "clipped": bool(move and move.clipped),
            "converged": bool(recording and recording.converged and player.step == player.steps),
            "capped": bool(recording and not recording.converged),
            "measured": self.cost.progress == "done",
        }

    @classmethod
    def at_rest(cls, options: Mapping[str, Any]) -> Mapping[str, Any]:
        still = {name: value for name, value in options.items() if name != "run"}
        return still | {"position": "end"} if options.get("run") == "play" else still

    @property
    def shows_times(self) -> bool:
        return self.pages.value == "cost"

    def configure(self, options: dict[str, Any]) -> None:
        self.pages.set_value(options.get("page", self.pages.value))
        self.player.set_size(options.get("q", self.player.size))
        if options.get("position") in ("start", "end"):
            self.player.go_to(0 if options["position"] == "start" else -1)
        self._due = {options.get("position"), options.get("run")}
        self.player.set_speed(options.get("speed", self.player.speed))

    def film(self, count: int, settle: Callable[[], None]) -> Iterator[None]:
        """Between two states the multipliers move along the step itself. Of many steps the first get more time."""
        if (replay := self.player.replay) is None:
            return
        shares, steps = np.linspace(0, 1, count), self.player.steps
        for position in (steps * shares ** (2 if steps > count else 1)).tolist():
            self.player.go_to(int(position))
            settle()
            self.store.set_stand_in(replay.fit_at(int(position), position % 1))
            yield

    def obstacle(self) -> Obstacle | None:
        store = self.store
        if obstacle := needs_at_most(store, MOST_POINTS, "Every step is recorded here"):
            return obstacle
        if obstacle := needs_one_machine(store) or needs_solution(store):
            return obstacle
        assert store.fit is not None
        # A fit that is an edit behind can have other machines.
        model, many = store.fit.model, len(store.scene.problem.classes) > 2
        chosen = store.fit.machine_index(store.display.machine)
        if model.scheme.is_joint or many == model.scheme.is_single or chosen is None:
            return Obstacle("Waiting for the solver…")
        return None

    def deactivate(self) -> None:
        self.player.stop()
        self._show_on_canvas()

    def refresh(self) -> None:
        fit, player, display = self.store.fit, self.player, self.store.display
        assert fit is not None
        display = display if fit.model.params.task.has_classes else as_written(display, fit.model.params)
        player.follow(fit, fit.machine_index(display.machine) or 0)
        self._apply_due_presets()
        self._show_on_canvas()
        self._show_transport()
        replay, page, notation = player.replay, self.pages.value, display.notation
        shown = words.objectives(replay, player.step, notation.factor) if replay else {}
        for name, figure in self.figures.items():
            figure.setText(shown.get(name, NOTHING))
        self.remark.setText(words.about_the_problem(replay, notation) if replay else "")
        self.remark.setVisible(bool(self.remark.text()))
        for key, widget in self._pages.items():
            widget.setVisible(key == page and replay is not None)
        if replay is None:
            return
        move = replay.recording.move(player.step)
        is_over = player.step == player.steps
        self.rings.ids = NO_ROWS if is_over else replay.ids_of(replay.recording.pairs[player.step])
        if page == "pair":
            self.diagram.show_move(move, display, (move.pair % replay.posed.copies).tolist() if move else ())
            self.diagram.setVisible(move is not None)
            if is_over:
                self.reason.setText(words.ending(replay, notation.factor))
            else:
                self.reason.setText(
                    words.why_chosen(replay, move, notation)
                    if move
                    else words.about_the_set(replay, player.step, notation)
                )
        elif page == "gap":
            self.closing.show_step(replay, player.step, display)
        else:
            self.cost.refresh(display.theme)

    def _apply_due_presets(self) -> None:
        player, replay = self.player, self.player.replay
        if replay is None:
            return
        due, self._due = self._due, set()
        if "clipped" in due:
            moves = map(replay.recording.move, range(player.steps))
            player.go_to(next((step for step, move in enumerate(moves) if move and move.clipped), 0))
        if "play" in due and not player.playing:
            player.play_or_pause()
        if "measure" in due and self.cost.progress != "running":
            self.cost.follow(replay)
            self.cost.start_or_stop()

    def _show_on_canvas(self) -> None:
        replay, step = now = self.player.replay, self.player.step
        self.cost.follow(replay)
        if now != self._standing_in:
            self._standing_in, self.rings.ids = now, NO_ROWS
            self.store.set_stand_in(replay.fit_at(step) if replay else None)

    def _show_transport(self) -> None:
        player, replay = self.player, self.player.replay
        text = "Recording the steps…"
        if replay:
            total = f"{player.steps:,}" if replay.recording.converged else f"the first {player.steps:,}"
            text = f"Step {player.step:,} of {total}"
            if not replay.fit.model.scheme.is_single:
                text += f" · {one_line(replay.fit.machine_titles[replay.index])}"
        self.position.setText(text)
        self.play.setText("Pause" if player.playing else "Play")
        self.play.setAccessibleName(self.play.text())
        self.speed.set_value(player.speed)
        self.working_set.set_value(player.size)
        self.slider.setRange(0, player.steps)
        self.slider.setPageStep(player.steps // 10 + 1)
        self.slider.setValue(player.step)
