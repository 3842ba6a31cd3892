"""The kernel around the cursor, and how the support vectors add up to f there."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from svmplayground.phrases import counted
from svmplayground.svm.formulations.statement import Letters
from svmplayground.ui.background import Background
from svmplayground.ui.canvas.readout import position_name
from svmplayground.ui.figures.marks import prompt
from svmplayground.ui.text import one_line
from svmplayground.ui.views.base import Offer, Workbench, needs_columns, needs_solution
from svmplayground.ui.views.kernel.ledger import Ledger
from svmplayground.ui.views.kernel.overlay import InfluenceOverlay
from svmplayground.ui.views.notation import as_written
from svmplayground.ui.widgets.basics import column, label
from svmplayground.ui.widgets.formula import Formula
from svmplayground.work.drawing.columns import Columns
from svmplayground.work.insight.influence import Influence, influence_at


class CursorPage(QWidget):
    changed = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self.influence: Influence | None = None
        self._asked: tuple[object, ...] = ()
        self._overflowed = False
        self._background = Background("influence", self)
        self._background.failed.connect(bench.store.notice)
        self.overlay = InfluenceOverlay()
        self.formula, self.ledger = Formula(), Ledger()
        self.where, self.offer, self.note = label(), Offer(), label(role="note")
        layout = column(self.formula, self.offer, self.where, self.ledger, self.note)
        layout.setStretchFactor(self.ledger, 1)
        self.setLayout(layout)

    def stop(self) -> None:
        self._background.cancel()
        self._asked, self._overflowed = (), False
        self.influence = self.overlay.influence = None

    def refresh(self) -> None:
        store = self._bench.store
        if obstacle := needs_columns(store) or needs_solution(store):
            self.stop()
        else:
            self._ask()
        if self.influence and not store.is_relevant(self.influence.fit):
            self.influence = None
        seen = self.overlay.influence = self.influence
        params = store.scene.params
        display = store.display if params.task.has_classes else as_written(store.display, params)
        self.ledger.show_influence(seen, display)
        notation = display.notation
        said = params.formulation.statement(Letters(notation))
        weight = rf"{Letters(notation).half}{said.weight}"
        if seen and seen.fit.model.scheme.is_joint:
            weight = r"\text{weight}_i"
        self.formula.set_latex(
            rf"f(x)={{\textstyle\sum_i}}\,{weight}\,K(x_i,x){said.plus_bias}",
            "f of x is the sum of each support vector's weight times its kernel value, with an offset",
        )
        overflow = "K is undefined or too large for float64 here." if self._overflowed else ""
        self.where.setText(_where(seen) if seen else overflow)
        self.offer.set_obstacle(obstacle)
        self.note.setText(self._note(seen) if seen else "")

    def _ask(self) -> None:
        store, bounds = self._bench.store, self._bench.canvas.picture.viewport.bounds
        fit, scene, machine = store.fit, store.scene, store.display.machine
        assert fit is not None
        place = store.cursor or (
            0.45 * bounds.left + 0.55 * bounds.right,
            0.45 * bounds.bottom + 0.55 * bounds.top,
        )
        if (question := (fit, scene, place, machine, bounds)) != self._asked:
            self._asked = question
            work = partial(influence_at, fit, scene, place, machine=machine, bounds=bounds)
            self._background.run(
                lambda _: work(Columns(scene).row_at(place)), self._receive, cancel_running=False
            )

    def _receive(self, seen: Influence | None) -> None:
        self.influence, self._overflowed = seen, seen is None
        self.changed.emit()

    def _note(self, seen: Influence) -> str:
        store = self._bench.store
        scene, notes = store.scene, [prompt("Point at the canvas to move x.")]
        if len(seen.fit.model.machines) > 1 and store.display.machine is None:
            duel = seen.fit.model.scheme.by_votes
            notes.append(f"This is the winning class's {'narrowest duel' if duel else 'machine'} at x.")
        if scene.params.task.has_classes and not scene.params.formulation.has_C:
            notes.append("f and the multipliers are divided by ρ, as on the canvas.")
        if scene.encoder.scale != "none":
            notes.append("K is taken after scaling.")
        if scene.is_slice:
            notes.append("x and the shading lie in the slice; the shares use every column.")
        return " ".join(notes)


def _where(seen: Influence) -> str:
    titles = seen.fit.machine_titles
    machine = f" ({one_line(titles[seen.machine])})" if len(titles) > 1 else ""
    parts = [
        position_name(seen.fit.scene.data, axis, value)
        for axis, value in zip(seen.axes, seen.place, strict=False)
        if axis != seen.fit.scene.target
    ]
    place = f"({', '.join(parts)})" if len(parts) == 2 else parts[0]
    return f"At x = {place}: {counted(len(seen.ids), 'support vector')}{machine}"
