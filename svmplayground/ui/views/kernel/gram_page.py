"""The Gram matrix, its eigenvalues, and the verdict on Mercer's condition."""

import math

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QPen
from PySide6.QtWidgets import QWidget

from svmplayground.phrases import counted, number
from svmplayground.scene.scene import Scene
from svmplayground.svm.insight.gram import Gram
from svmplayground.ui.background import Background
from svmplayground.ui.figures.marks import prompt
from svmplayground.ui.store import Store
from svmplayground.ui.theme import Theme
from svmplayground.ui.views.base import slots_of
from svmplayground.ui.views.kernel.matrix import Cell, Matrix, value_colour
from svmplayground.ui.widgets.basics import column, explained, label, set_role
from svmplayground.ui.widgets.chart import Axis, Chart, Curve
from svmplayground.ui.widgets.plot import Plot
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
        self._background = Background("gram", self)
        self._background.failed.connect(store.notice)
        self.matrix = Matrix()
        self.matrix.picked.connect(self._pick)
        self.entry, self.sample = label(), label(role="note")
        self.verdict = explained(label(), "Verdict on Mercer's condition", _ABOUT_MERCER)
        self.chart = Plot("Eigenvalues", "The size of each, on a log scale. Negative ones are red.")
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
            same_kind = (
                own.document is scene.document
                and own.columns == scene.columns
                and own.params.kernel_kind == scene.params.kernel_kind
            )
            self._result = self._result if same_kind else None
        gram = self.gram if self.finding != "overflow" else None
        self.chart.present(_spectrum(gram, theme) if gram else None)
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
        self.matrix.show_gram(gram, slots_of(own, rows), cell, theme)
        if cell:
            first, second = rows[list(cell)] + 1
            self.entry.setText(f"K(point {first}, point {second}) = {number(gram.matrix[cell], 4)}")
        else:
            self.entry.setText(prompt("Click a cell to select its two points."))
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


class Spectrum(Chart):
    @property
    def least_height(self) -> float:
        return 95 * self.theme.scale


def _spectrum(gram: Gram, theme: Theme) -> Spectrum:
    """A bar for each eigenvalue, on a log scale, standing on the level of rounding."""
    values, floor = gram.eigenvalues, max(gram.tolerance, 1e-300)
    half = 0.35 if len(values) < 70 else 0.5  # thin gaps would shimmer
    bars = []
    for sign, colour in ((1, value_colour(theme, 1)), (-1, QColor(theme.warning))):
        ranks = np.flatnonzero(sign * values > floor)
        heights = np.where([False, True, True, False], sign * values[ranks, None], floor)
        sides = ranks[:, None] + 1 + half * np.array([-1, -1, 1, 1])
        bars.append(Curve(sides.ravel(), heights.ravel(), QPen(Qt.PenStyle.NoPen), fill=colour))
    top = math.floor(math.log10(floor) + 12)
    powers = [10.0**power for power in range(top, top - 12, -5)]
    ranks = np.unique(np.linspace(0, len(values), min(len(values), 4) + 1).round().clip(1))
    across = Axis("eigenvalues, in order", 0.4, len(values) + 0.6, marked=ranks.tolist())
    up = Axis(
        "size", floor, min(floor * 10**13.5, 1e308), True, lambda at: number(at).replace("1×", ""), powers
    )
    return Spectrum(theme, across, up, bars)


def _sample_note(scene: Scene, gram: Gram) -> str:
    total, taken = len(scene.problem.rows), len(gram.rows)
    which = f"All {total:,}" if taken == total else f"An even sample: {taken} of {total:,}"
    scaled = "" if scene.encoder.scale == "none" else ", scaled"
    return (
        f"{which} training points{scaled}. "
        f"Eigenvalues within {number(gram.tolerance, 1)} of 0 count as rounding, and have no bar."
    )
