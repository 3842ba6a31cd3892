"""The points on each price for slack, and the family ξ^σ that runs from the 0/1 loss through the hinges."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor

from svmplayground.arrays import Floats, Ints
from svmplayground.phrases import number
from svmplayground.svm.formulations import LOSSES
from svmplayground.svm.formulations.notation import Notation
from svmplayground.svm.formulations.statement import Statement
from svmplayground.svm.insight.inspection import (
    CONVEX_PRICES,
    Case,
    Inspection,
    powered_slack,
    price_of_squared_sum,
)
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.store import Store
from svmplayground.ui.theme import Theme, tinted
from svmplayground.ui.views.inspect.findings import Findings
from svmplayground.ui.views.inspect.page import Page
from svmplayground.ui.widgets.basics import column, holding, label, row, set_role
from svmplayground.ui.widgets.chart import Axis, Chart, Curve, Dots
from svmplayground.ui.widgets.number_slider import NumberSlider
from svmplayground.ui.widgets.plot import Plot

_MOST_DOTS, _MOST_SMALL_DOTS = 400, 80
_LEAST_SIGMA, _MOST_SIGMA = 0.05, 3.0
CURVES = ("all", "trained", "errors", "powers")  # the loss in use alone, with the 0/1 loss, and with ξ^σ too
_REACH = 10  # pixels
_CURVE_SLOTS = (7, 2, 3)  # of the theme's colours, clear of the first two classes'


class LossPage(Page):
    def __init__(self, store: Store, changed: Callable[[], object]) -> None:
        super().__init__(store)
        self._changed, self.curves = changed, CURVES[0]
        self._sigma: float | None = None  # None: that of the loss in use
        self._found: Inspection | None = None
        self._dots: tuple[Ints, Floats, Floats] | None = None  # id, y·f and loss
        self.chart = Plot(
            "The points on the losses",
            "What each point pays under each loss, with the totals above. "
            "The large dots are on the loss that was trained; click one to select it.",
        )
        self.chart.clicked.connect(self._select)
        self.power = NumberSlider(
            "The power σ of the slack",
            "Draws the loss ξ^σ: 1 is the hinge and 2 the squared hinge. It does not change the model.",
            lambda sigma, _: self.set_sigma(sigma),
            _LEAST_SIGMA,
            _MOST_SIGMA,
            steps=59,
        )
        self.verdict, self.note = label(), label(role="note")
        self._slider = slider = holding(row(label("Power σ", wrap=False), self.power))
        self.setLayout(column(self.chart, slider, self.verdict, self.note, spacing=4))

    @property
    def sigma(self) -> float:
        return self._sigma or float(self.store.scene.params.formulation.power)

    def state(self, notation: Notation) -> dict[str, float]:
        found = self._found
        tilde = price_of_squared_sum(found) if found else None
        total = float(found.slack.sum()) if found else 0.0
        return {"sigma": self.sigma, "total_slack": total, "C_tilde": notation.factor * (tilde or 0.0)}

    def present(self, findings: Findings, notation: Notation) -> None:
        self._found = found = findings.inspection
        count = len(found.sign)
        sample = np.arange(0, count, -(-count // _MOST_DOTS))
        chosen = findings.places_of(self.store.selection[:_MOST_DOTS])
        agreement = found.agreement[sample]
        self._dots = (
            findings.ids[sample],
            agreement,
            found.model.params.formulation.loss(agreement, found.level),
        )
        has_rivals = found.model.params.formulation in LOSSES.values()
        has_powers = self.curves in ("all", "powers")
        self._slider.setVisible(has_rivals and has_powers)
        self.verdict.setVisible(has_powers or not has_rivals)
        if has_rivals:
            self._compare(findings, sample, chosen)
        else:
            said = findings.statement(notation)
            self.chart.present(own_loss_figure(findings, said, self.store.display.theme, sample, chosen))
            self.verdict.setText(f"A point's slack is ξ = {said.loss}. Only those with slack pay.")
            set_role(self.verdict, "")
        sampled = f"Showing {len(sample):,} of {count:,} points." if len(sample) < count else ""
        self.note.setText(f"{_same_solution(found, notation) if has_powers else ''} {sampled}".strip())
        self.note.setVisible(bool(self.note.text()))

    def _compare(self, findings: Findings, sample: Ints, chosen: Ints) -> None:
        sigma = self.sigma
        self.chart.present(
            loss_figure(findings, self.store.display.theme, sigma, sample, chosen, self.curves)
        )
        self.power.set_value(sigma)
        self.verdict.setText(
            "Not convex: the loss rises above a chord. It can be drawn, but is not trained."
            if sigma < 1
            else "Convex: the loss stays on or under every chord."
        )
        set_role(self.verdict, "warning" if sigma < 1 else "")

    def set_sigma(self, sigma: float) -> None:
        self._sigma = min(max(sigma, _LEAST_SIGMA), _MOST_SIGMA)
        self._changed()

    def _select(self, at: QPointF) -> None:
        if self._dots:
            ids, agreement, paid = self._dots
            distances = np.hypot(*(self.chart.pixels(agreement, paid) - (at.x(), at.y())).T)
            if distances.min() <= _REACH:
                self.store.select([ids[distances.argmin()]])


def _same_solution(found: Inspection, notation: Notation) -> str:
    if (tilde := price_of_squared_sum(found)) is None:
        return ""
    C, name = "C", "C̃"
    total = f"Σξᵢ{C}ᵢ/{C}" if found.own_prices else "Σξ"
    return (
        f"This solution also minimises {notation.regulariser} + {name}({total})², "
        f"at {name} = {C}/(2{total})\u00a0=\u00a0{number(notation.factor * tilde)}."
    )


def loss_figure(
    findings: Findings, theme: Theme, sigma: float, sample: Ints, chosen: Ints, which: str
) -> Chart:
    found = findings.inspection
    loss, agreement = found.model.params.formulation, found.agreement
    shown = agreement[np.r_[sample, chosen]]
    # Whole numbers, so that the axes keep still through most of a drag.
    low, high = min(-1.0, float(np.floor(shown.min()))), max(3.0, float(np.ceil(shown.max())))
    along = np.unique(np.r_[np.linspace(low, high, 80), 1 - np.geomspace(1e-9, 1 - low, 50), 1.0])
    thin, errors = 1.4 * theme.scale, int(found.counts[Case.WRONG_SIDE])
    few = agreement[sample[:: -(-len(sample) // _MOST_SMALL_DOTS)]]
    curves = [Curve([low, 0, 0, high], [1, 1, 0, 0], pen(theme.muted, thin, (4, 3)), f"0/1: {errors:,}")]
    dots = [Dots(few, few < 0, QColor(theme.muted), 2)]
    if which == "trained":
        curves, dots = [], []
    for (name, price), slot in zip(CONVEX_PRICES.items(), _CURVE_SLOTS, strict=True):
        if which != "all" and name != loss.loss_name:
            continue
        colour = QColor(theme.ink) if name == loss.loss_name else theme.class_colour(slot)
        total = number(float(price(agreement).sum()))
        curves.append(Curve(along, price(along), pen(colour, thin), f"{name}: {total}"))
        dots.append(Dots(few, price(few), colour, 2))
    if sigma != loss.power:
        total = number(float(powered_slack(sigma, agreement).sum()))
        curves.append(
            Curve(
                along,
                powered_slack(sigma, along),
                pen(theme.accent, 2 * thin),
                f"power {number(sigma)}: {total}",
            )
        )
    if sigma < 1:
        span = np.r_[-1.0, along[(along > -1) & (along <= 1)]]
        bulge = Curve(
            span, powered_slack(sigma, span), pen(theme.warning, thin), fill=tinted(theme.warning, 0.2)
        )
        curves.insert(0, bulge)
    at = agreement[chosen]
    dots.append(Dots(at, loss.loss(at), tinted(theme.accent, 0.3), 9, QColor(theme.accent)))
    for sign, slot in zip((-1, 1), findings.fit.sides(findings.machine), strict=True):
        own = agreement[sample[found.sign[sample] == sign]]
        dots.append(Dots(own, loss.loss(own), theme.class_colour(slot), 4, QColor(theme.paper)))
    top = max(3.0, float(loss.loss(np.array([low]))[0]))
    return Chart(theme, Axis("y·f(x)", low, high), Axis("loss", 0, top), curves, dots)


def own_loss_figure(findings: Findings, said: Statement, theme: Theme, sample: Ints, chosen: Ints) -> Chart:
    """For a formulation with just one loss, in its own units."""
    found = findings.inspection
    level, shown = found.level, found.agreement[np.r_[sample, chosen]]
    loss = partial(found.model.params.formulation.loss, level=level)
    low, high = min(float(shown.min()), -level), max(float(shown.max()), level)
    room = (high - low) / 8 or found.unit
    along = np.array([low - room, -level, level, high + room])
    total = f"{said.loss}: {number(float(found.slack.sum()))} in all"
    at = found.agreement[chosen]
    dots = [Dots(at, loss(at), tinted(theme.accent, 0.3), 9, QColor(theme.accent))]
    for slot in np.unique(findings.slots[sample]).tolist():
        own = found.agreement[sample[findings.slots[sample] == slot]]
        dots.append(Dots(own, loss(own), theme.class_colour(slot), 4, QColor(theme.paper)))
    curve = Curve(along, loss(along), pen(theme.ink, 1.4 * theme.scale), total)
    across, up = Axis(said.reading, low - room, high + room), Axis("loss", 0, float(loss(along).max()))
    return Chart(theme, across, up, [curve], dots)
