"""The points on the loss, beside the 0/1 loss that it stands in for."""

from typing import Any

import numpy as np
import pyqtgraph as pg

from svmplayground.formats.tables.phrases import counted
from svmplayground.svm.formulations import Formulation
from svmplayground.svm.insight.inspection import Case
from svmplayground.ui.store import Store
from svmplayground.ui.text import number
from svmplayground.ui.theme import Theme, tinted
from svmplayground.ui.views.inspect.findings import Findings
from svmplayground.ui.views.inspect.page import Page
from svmplayground.ui.views.notation import Notation
from svmplayground.ui.views.one_machine import side_slots
from svmplayground.ui.widgets.basics import column, label
from svmplayground.ui.widgets.chart import Chart
from svmplayground.ui.widgets.formula import Formula

_MOST_DOTS = 400
_SLACK = r"\xi_i = \max(0,\ 1 - y_i f(x_i))"


class LossPage(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.formula, self.note = Formula(), label(role="note")
        self.chart = Chart("The points on the loss", "<i>y·f</i>(<i>x</i>)", "loss", height=190)
        self.hinge, self.step = pg.PlotCurveItem(antialias=True), pg.PlotCurveItem(antialias=True)
        self.sides = pg.ScatterPlotItem(antialias=True), pg.ScatterPlotItem(antialias=True)
        self.selected = pg.ScatterPlotItem(antialias=True)
        self._legend = pg.LegendItem(offset=(-4, 4))
        self._legend.setParentItem(self.chart.getViewBox())
        self._legend.mouseDragEvent = lambda event: event.ignore()
        self._looks: tuple[Theme, tuple[int, int], Formulation] | None = None
        self._span: tuple[float, float, Formulation] | None = None
        for item in (self.step, self.hinge, self.selected, *self.sides):
            self.chart.addItem(item)
        for side in self.sides:
            side.sigClicked.connect(self._clicked)
        self.setLayout(column(self.formula, self.chart, self.note))

    def present(self, findings: Findings, notation: Notation) -> None:
        found = findings.inspection
        loss = found.model.params.formulation
        paid = found.slack**loss.power
        self.formula.set_latex(_SLACK, "The slack is the larger of 0 and 1 minus y f")
        self._restyle(self.store.display.theme, side_slots(findings.fit, findings.machine), loss)
        count = len(found.sign)
        sample = np.arange(0, count, -(-count // _MOST_DOTS))
        for side, sign in zip(self.sides, (-1, 1), strict=True):
            own = sample[found.sign[sample] == sign]
            side.setData(found.agreement[own], paid[own], data=findings.ids[own])
        chosen = findings.places_of(self.store.selection[:_MOST_DOTS])
        self.selected.setData(found.agreement[chosen], paid[chosen])
        shown = found.agreement[np.r_[sample, chosen]]
        # Whole numbers, so that the axes keep still through most of a drag.
        self._set_span(min(-1.0, float(np.floor(shown.min()))), max(3.0, float(np.ceil(shown.max()))), loss)
        wrong = counted(int(found.counts[Case.WRONG_SIDE]), "error")
        sampled = f" Showing {len(sample):,} of {count:,} points." if len(sample) < count else ""
        total = number(float(paid.sum()), 4)
        self.note.setText(
            f"The {loss.loss_name} is never below the 0/1 loss: Σξ{loss.exponent} = {total}, with {wrong}.{sampled}"
        )

    def _set_span(self, low: float, high: float, loss: Formulation) -> None:
        if (low, high, loss) != self._span:
            self._span = low, high, loss
            along = np.append(np.linspace(low, 1.0, 2 if loss.power == 1 else 60), high)
            self.hinge.setData(along, heights := loss.loss(along))
            self.step.setData([low, 0.0, 0.0, high], [1.0, 1.0, 0.0, 0.0])
            self.chart.setRange(xRange=(low, high), yRange=(0, heights[0]), padding=0.04)

    def _restyle(self, theme: Theme, slots: tuple[int, int], loss: Formulation) -> None:
        if (theme, slots, loss) == self._looks:
            return
        self._looks = theme, slots, loss
        self.chart.set_theme(theme)
        self.hinge.setPen(pg.mkPen(theme.ink, width=1.6 * theme.scale))
        self.step.setPen(pg.mkPen(theme.warning, width=1.6 * theme.scale, dash=(4, 3)))
        dots = [(side, theme.class_colour(slot), 8) for side, slot in zip(self.sides, slots, strict=True)]
        for item, colour, size in (*dots, (self.selected, tinted(theme.accent, 0.3), 19)):
            item.setBrush(pg.mkBrush(colour))
            item.setPen(pg.mkPen(theme.accent if item is self.selected else theme.paper, width=0.8))
            item.setSize(round(size * theme.scale))
        self._legend.clear()
        self._legend.setLabelTextColor(theme.ink)
        self._legend.setLabelTextSize(f"{round(9 * theme.scale)}pt")
        self._legend.addItem(self.hinge, f"{loss.loss_name} loss ξ{loss.exponent}")
        self._legend.addItem(self.step, "0/1 loss")

    def _clicked(self, _: object, spots: Any) -> None:
        self.store.select([spots[0].data()])
