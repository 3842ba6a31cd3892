"""The distribution of y·f(x), with counts for each side of the boundary and the margin."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QSizePolicy

from svmplayground.phrases import NOTHING, counted, number
from svmplayground.svm.insight.margin_values import ZONES
from svmplayground.svm.models.multiclass import BINARY
from svmplayground.svm.models.tasks import CLASSIFY
from svmplayground.ui.background import Background
from svmplayground.ui.text import one_line
from svmplayground.ui.views.base import Obstacle, Workbench, needs_solution
from svmplayground.ui.views.scores.distribution import Distribution, Request, distribution
from svmplayground.ui.views.scores.histogram import Histogram
from svmplayground.ui.views.scores.page import Page, Shown
from svmplayground.ui.widgets.basics import button, column, explained, label, row


class MarginsPage(Page):
    shows_rows = False

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._asked: Request | None = None
        self._result: Distribution | None = None
        self.background = Background("margins", self)
        self.background.failed.connect(self.store.notice)
        self.histogram = Histogram()
        self.histogram.chosen.connect(self._select_bar)
        self.zones = {
            zone: button(name, f"{about} Click to select them.", partial(self._select_zone, zone))
            for zone, (name, about) in CLASSIFY.zones.items()
        }
        for each in self.zones.values():
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.note = label(role="note")
        self.setLayout(column(self.histogram, row(*self.zones.values(), spacing=3), self.note))

    def state(self) -> dict[str, int]:
        counts = np.bincount(self._result.zones, minlength=len(ZONES)) if self._result else [0] * len(ZONES)
        return dict(zip(ZONES, map(int, counts), strict=True))

    def obstacle(self) -> Obstacle | None:
        return needs_solution(self.store)

    def leave(self) -> None:
        self.background.cancel()
        self._asked = self._result = None

    def present(self, shown: Shown) -> None:
        fit = self.store.fit
        assert fit
        held_out = shown.source == "test" and bool(fit.scene.data.held_out.any())
        request = Request(fit, fit.machine_index(self.store.display.machine), held_out)
        if request != (asked := self._asked):
            another = asked is None or asked[1:] != request[1:] or not self.store.is_relevant(asked.fit)
            self._asked, self._result = request, None if another else self._result
            self.background.run(lambda job: distribution(request, job.pause), self._receive, another)
        self._show(self._result)

    def _receive(self, result: Distribution) -> None:
        self._result = result
        self.changed.emit()

    def _show(self, result: Distribution | None) -> None:
        histogram, counts = self.histogram, self.state()
        is_moved = result and result.request.fit.model.output.threshold
        names = self.store.scene.params.task.zones
        for zone, each in self.zones.items():
            name, about = names.get(zone, ("", ""))
            each.setVisible(zone in names)
            explained(each, name or zone, f"{about} Click to select them.")
            name = "Below 0" if is_moved and zone == "wrong" else name
            each.setText(f"{f'{counts[zone]:,}' if result else NOTHING}\n{name}")
            each.setEnabled(bool(counts[zone]))
        title, note = _words(result) if result else ("", "Working out f at every point…")
        if result:
            histogram.marked = np.unique(result.bars.of_point[np.isin(result.ids, self.store.selection)])
        histogram.show_bars(result, title, self.store.display.theme)
        self.note.setText(note)

    def _select_bar(self, _: int, bar: int) -> None:
        if shown := self.histogram.shown:
            self.store.select(shown.ids[shown.bars.of_point == bar])

    def _select_zone(self, zone: str) -> None:
        if shown := self.histogram.shown:
            self.store.select(shown.ids[shown.zones == ZONES.index(zone)])


def _words(result: Distribution) -> tuple[str, str]:
    """The axis title, and the note below."""
    fit, machine, _ = result.request
    model = fit.model
    judge = model.scheme if machine is None or model.scheme.is_joint else BINARY
    title, note = model.params.task.distribution_axis or (judge.margin_title, judge.about_margin)
    if machine is not None and model.scheme.is_joint:
        note = f"Only class “{one_line(model.classes[machine])}”. {note}"
    elif machine is not None and not model.scheme.is_single:
        note = f"Only the machine “{one_line(fit.machine_titles[machine])}”. {note}"
    if threshold := model.output.threshold:
        wrong = counted(int(np.isin(result.ids, fit.misclassified_ids()).sum()), "point")
        note = f"Margins are measured from f = 0. The threshold of {number(threshold)} misclassifies {wrong}."
    if model.indefinite and model.classes:
        note += " This kernel is indefinite, so these values are not distances."
    if result.unseen:
        note += f" Left out: {counted(result.unseen, 'point')} whose class has no training point."
    if result.weightless:
        note += f" Left out: {counted(result.weightless, 'point')} of weight 0."
    return title, note
