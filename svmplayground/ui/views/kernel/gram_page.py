"""The Gram matrix, its eigenvalues, and the verdict on Mercer's condition."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from svmplayground.formats.tables.phrases import counted
from svmplayground.scene.scene import Scene
from svmplayground.svm.insight.gram import Gram
from svmplayground.ui.background import Background
from svmplayground.ui.store import Store
from svmplayground.ui.text import number
from svmplayground.ui.theme import Theme
from svmplayground.ui.views.kernel.colours import value_colour
from svmplayground.ui.views.kernel.matrix import Cell, Matrix
from svmplayground.ui.widgets.basics import column, explained, label, set_role
from svmplayground.ui.widgets.chart import Chart
from svmplayground.work.insight.influence import gram_of

_ABOUT_MERCER = (
    "Mercer's condition: K is an inner product exactly when no Gram matrix, of any points, has a negative "
    "eigenvalue."
)


class GramPage(QWidget):
    changed = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._asked: Scene | None = None
        self._result: tuple[Scene, Gram] | None = None
        self._plotted: tuple[Gram | None, Theme] | None = None
        self._background = Background("gram", self)
        self._background.failed.connect(store.notice)
        self.matrix = Matrix()
        self.matrix.picked.connect(self._pick)
        self.entry, self.sample = label(), label(role="note")
        self.verdict = explained(label(), "Verdict on Mercer's condition", _ABOUT_MERCER)
        self.chart = Chart("Eigenvalues", "", "|eigenvalue|", height=110)
        self.chart.getPlotItem().layout.setContentsMargins(2, 8, 10, 0)
        self.bars = [pg.PlotCurveItem(connect="pairs") for _ in range(2)]  # positive, negative
        for bars in self.bars:
            self.chart.addItem(bars)
        layout = column(self.matrix, self.entry, self.chart, self.verdict, self.sample, spacing=5)
        layout.setStretchFactor(self.matrix, 5)
        layout.setStretchFactor(self.chart, 2)
        self.setLayout(layout)

    @property
    def gram(self) -> Gram | None:
        return self._result[1] if self._result else None

    @property
    def finding(self) -> str:
        """indefinite, no_negative, overflow, or nothing yet."""
        if (gram := self.gram) is None:
            return ""
        return "overflow" if not len(gram.eigenvalues) else "indefinite" if gram.negatives else "no_negative"

    def stop(self) -> None:
        self._background.cancel()
        self._asked = self._result = None

    def refresh(self) -> None:
        scene, theme = self._store.scene, self._store.display.theme
        # Any fit at all shows that numba is loaded: two threads that import it at once break it.
        if self._store.fit and not (self._asked and self._asked.asks_the_same(scene)):
            self._asked = scene
            self._background.run(lambda _: (scene, gram_of(scene)), self._receive, cancel_running=False)
        if self._result:
            own = self._result[0]
            same_kind = own.document is scene.document and own.params.kernel_kind == scene.params.kernel_kind
            self._result = self._result if same_kind else None
        gram = self.gram if self.finding != "overflow" else None
        self._plot(gram, theme)
        set_role(self.verdict, "warning" if self.finding in ("indefinite", "overflow") else "")
        if not (self._result and gram):
            self.matrix.show_gram(None, np.empty(0, dtype=np.int64), None, theme)
            self.verdict.setText(
                "K is undefined or too large for float64 here, so there is no verdict." if self.gram else ""
            )
            self.entry.clear()
            self.sample.clear()
            return
        own = self._result[0]
        rows = own.problem.rows[gram.rows]
        cell = self._cell(own.data.ids[rows].tolist())
        self.matrix.show_gram(gram, own.data.y[rows], cell, theme)
        if cell:
            first, second = rows[list(cell)] + 1
            self.entry.setText(f"K(point {first}, point {second}) = {number(gram.matrix[cell], 4)}")
        else:
            self.entry.setText("Click a cell to select its two points.")
        self.verdict.setText(self._verdict(own, gram))
        self.sample.setText(_sample_note(own, gram))

    def _receive(self, result: tuple[Scene, Gram]) -> None:
        self._result = result
        self.changed.emit()

    def _cell(self, ids: list[int]) -> Cell | None:
        chosen = self._store.selection[:2].tolist()
        if not chosen or not set(chosen) <= set(ids):
            return None
        return ids.index(chosen[0]), ids.index(chosen[-1])

    def _pick(self, row: int, column: int) -> None:
        if self._result:
            scene, gram = self._result
            self._store.select(scene.problem.ids[gram.rows[list(dict.fromkeys((row, column)))]])

    def _verdict(self, scene: Scene, gram: Gram) -> str:
        if gram.negatives:
            found = counted(gram.negatives, "negative eigenvalue")
            return (
                f"{found} (red), down to {number(gram.eigenvalues[-1])}. "
                "Mercer's condition fails: this K is no inner product."
            )
        fit = self._store.current_fit
        if scene.params.make_kernel().is_mercer:
            rest = "That alone proves nothing, but theory shows that this K is an inner product."
        elif fit and fit.model.indefinite:
            rest = "But training met one on other points, so Mercer's condition fails."
        else:
            rest = "That proves nothing: other points may give this K one."
        return f"No negative eigenvalue here. {rest}"

    def _plot(self, gram: Gram | None, theme: Theme) -> None:
        """A bar for each eigenvalue, on a log scale, standing on the level of rounding."""
        if (gram, theme) == self._plotted:
            return
        self._plotted = gram, theme
        self.chart.set_theme(theme)
        values, tolerance = (gram.eigenvalues, gram.tolerance) if gram else (np.zeros(1), 0.0)
        floor = math.log10(tolerance or 1e-12)
        spacing = 0.8 * self.chart.width() / len(values)
        width = (
            min(14.0, 0.7 * spacing) if spacing > 6 else math.ceil(spacing) + 1.0
        )  # thin gaps would shimmer
        for bars, sign, colour in zip(
            self.bars, (1, -1), (value_colour(theme, 1), theme.warning), strict=True
        ):
            ranks = np.flatnonzero(sign * values > tolerance)
            ends = np.column_stack([np.full(len(ranks), floor), np.log10(sign * values[ranks])])
            stroke = pg.mkPen(colour, width=width * self.devicePixelRatioF())
            stroke.setCapStyle(Qt.PenCapStyle.FlatCap)
            bars.setData(
                np.repeat(ranks + 1.0, 2), ends.ravel(), pen=stroke, connect="pairs", antialias=False
            )
        top = math.floor(floor + 12)
        powers = [
            (power, number(float(f"1e{power}")).replace("1×", "")) for power in range(top, top - 12, -5)
        ]
        self.chart.getAxis("left").setTicks([powers])
        marked = np.unique(np.linspace(0, len(values), min(len(values), 4) + 1).round().clip(1)).tolist()
        self.chart.getAxis("bottom").setTicks([[(rank, f"{rank:.0f}") for rank in marked]])
        room = 0.5 + 0.04 * len(values)
        self.chart.setRange(xRange=(1 - room, len(values) + room), yRange=(floor, floor + 13.5), padding=0)


def _sample_note(scene: Scene, gram: Gram) -> str:
    total, taken = len(scene.problem.rows), len(gram.rows)
    which = f"All {total:,}" if taken == total else f"An even sample: {taken} of {total:,}"
    scaled = "" if scene.encoder.scale == "none" else ", scaled"
    return (
        f"{which} training points{scaled}. "
        f"Eigenvalues within {number(gram.tolerance, 1)} of 0 count as rounding, and have no bar."
    )
