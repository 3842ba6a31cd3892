"""Multiclass: each machine alone, the votes or scores at the cursor, and the contested regions."""

from functools import partial
from typing import Any, ClassVar

from svmplayground.ui.background import Background
from svmplayground.ui.figures.marks import prompt
from svmplayground.ui.views import VIEWS
from svmplayground.ui.views.base import (
    DrawerView,
    Obstacle,
    Workbench,
    needs_columns,
    needs_solution,
    open_example,
)
from svmplayground.ui.views.multiclass.board import MOST_ROWS, Board
from svmplayground.ui.views.multiclass.hatching import QUICK_VALUES, Hatching
from svmplayground.ui.views.multiclass.tally import Tally, about_machines
from svmplayground.ui.widgets.basics import SPACER, check_box, column, label
from svmplayground.work.drawing.columns import Columns
from svmplayground.work.drawing.frame import Frame
from svmplayground.work.insight.contested import Regions, contested


class MulticlassView(DrawerView):
    TASKS = VIEWS["multiclass"].tasks
    WHY_NOT_OTHERS = "It shows how several machines choose a class, and here there is one machine."
    OPTIONS: ClassVar = {"hatching": (False, True)}
    follows_cursor = True

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.overlay = self.hatching = Hatching()
        self.tally: Tally | None = None
        self._announced: dict[str, bool | int | float | str] = {}
        self._tracing = Background("hatch", self)
        self.board = Board(lambda index: self.store.show(machine=index))
        self.verdict, self.about, self.note = label(role="heading"), label(), label(role="note")
        self.hatch = check_box(
            "Hatch contested regions",
            "Where one-vs-one's vote ties, or one-vs-rest has several claimants or none.",
            lambda wanted: self.configure({"hatching": wanted}),
            checked=True,
        )
        layout = column(self.about, self.board, self.verdict, self.note, self.hatch, SPACER, spacing=8)
        layout.setStretchFactor(self.board, 100)
        self.setLayout(layout)

    def state(self) -> dict[str, bool | int | float | str]:
        tally, machine = self.tally, self.store.display.machine
        return {
            "mode": self.store.scene.params.multiclass,
            "machine": -1 if machine is None else machine,
            "hatching": self.hatching.wanted,
            "region": tally.region if tally else "",
            "winner": tally.fit.model.classes[tally.winner] if tally else "",
        }

    def configure(self, options: dict[str, Any]) -> None:
        self.hatching.wanted = options.get("hatching", self.hatching.wanted)
        self.hatch.setChecked(self.hatching.wanted)
        self.changed.emit()

    def obstacle(self) -> Obstacle | None:
        store = self.store
        if len(store.scene.problem.classes) < 3:
            sentence = "This needs three classes or more: with two there is only one machine."
            return Obstacle(sentence, "Open three classes", partial(open_example, store, "three-classes"))
        if store.fit and store.fit.model.scheme.is_single:
            return Obstacle("Waiting for the solver…")
        return needs_columns(store) or needs_solution(store)

    def activate(self) -> None:
        self.bench.canvas.frame_arrived.connect(self._trace_finely)
        self._trace_finely()

    def deactivate(self) -> None:
        self.bench.canvas.frame_arrived.disconnect(self._trace_finely)
        self._tracing.cancel()
        self.tally = self.hatching.traced = None

    def refresh(self) -> None:
        store, fit = self.store, self.store.fit
        assert fit is not None
        left, right, bottom, top = self.bench.canvas.picture.viewport.bounds
        self.hatching.place = place = store.cursor or (left / 2 + right / 2, bottom / 2 + top / 2)
        hidden = store.hides_model
        self.tally = tally = None if hidden else Tally.at(fit, Columns(store.scene).row_at(place))
        chosen = fit.machine_index(store.display.machine)
        self.board.show_tally(tally, chosen, store.display.theme)
        no_tally = "The answer is hidden." if hidden else "f is too large for float64 here."
        self.verdict.setText(tally.verdict() if tally else no_tally)
        self.about.setText(about_machines(fit, chosen))
        crowded = f" Only the {MOST_ROWS} leading classes are listed." * (len(fit.model.classes) > MOST_ROWS)
        invitation = "Click one to see it alone." if chosen is None else "Click it again to see them all."
        self.note.setText(f"{fit.model.scheme.about_tally} {prompt(invitation)}{crowded}")
        self.hatch.setEnabled(chosen is None and bool(fit.model.scheme.contested))
        if (state := self.state()) != self._announced:
            self._announced = state
            self.changed.emit()

    def _trace_finely(self) -> None:
        frame = self.bench.canvas.picture.frame
        if frame and frame.fine and frame.values.size > QUICK_VALUES:
            self._tracing.run(lambda _: contested(frame), partial(self._take, frame))

    def _take(self, frame: Frame, regions: Regions) -> None:
        if frame is self.bench.canvas.picture.frame:
            self.hatching.traced = frame, regions
            self.bench.canvas.update()
