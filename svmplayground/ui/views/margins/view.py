"""The distribution of y·f(x), with counts for each side of the boundary and the margin."""

from functools import partial
from typing import Any, ClassVar

import numpy as np
from PySide6.QtWidgets import QSizePolicy

from svmplayground.phrases import NOTHING, counted, number
from svmplayground.svm.insight.margin_values import ZONES
from svmplayground.svm.models.multiclass import BINARY
from svmplayground.svm.models.tasks import CLASSIFY
from svmplayground.ui.background import Background
from svmplayground.ui.text import one_line
from svmplayground.ui.views.base import DrawerView, Obstacle, Workbench
from svmplayground.ui.views.margins.distribution import Distribution, Request, distribution
from svmplayground.ui.views.margins.histogram import Histogram
from svmplayground.ui.widgets.basics import button, column, explained, label, row
from svmplayground.ui.widgets.segments import Segments

_PAGES = [
    ("training", "Training points", "The points that the model was trained on."),
    ("test", "Test points", "The held-out points, which the model has never seen."),
]


class MarginsView(DrawerView):
    SERVES_SPARSE = True
    OPTIONS: ClassVar[dict[str, tuple[Any, ...]]] = {"page": ("training", "test")}

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._asked: Request | None = None
        self._result: Distribution | None = None
        self.background = Background("margins", self)
        self.background.failed.connect(self.store.notice)
        self.pages = Segments(_PAGES, lambda _: self.changed.emit())
        self.histogram = Histogram()
        self.histogram.chosen.connect(self._select_bar)
        self.zones = {
            zone: button(name, f"{about} Click to select them.", partial(self._select_zone, zone))
            for zone, (name, about) in CLASSIFY.zones.items()
        }
        for each in self.zones.values():
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.note = label(role="note")
        self.setLayout(column(self.pages, self.histogram, row(*self.zones.values(), spacing=3), self.note))

    def title(self, listed: str) -> str:
        return self.store.scene.params.task.distribution

    def state(self) -> dict[str, bool | int | float | str]:
        counts = np.bincount(self._result.zones, minlength=len(ZONES)) if self._result else [0] * len(ZONES)
        return {"page": self.pages.value, **dict(zip(ZONES, map(int, counts), strict=True))}

    def configure(self, options: dict[str, Any]) -> None:
        self.pages.set_value(options.get("page", self.pages.value))
        self.changed.emit()

    def page_obstacle(self) -> Obstacle | None:
        lacks_them = self.pages.value == "test" and not self.store.scene.data.held_out.any()
        return Obstacle("There are no test points.") if lacks_them else None

    def deactivate(self) -> None:
        self.background.cancel()
        self._asked = self._result = None

    def refresh(self) -> None:
        fit = self.store.fit
        assert fit
        has_test = bool(fit.scene.data.held_out.any())
        self.pages.setVisible(has_test)
        held_out = has_test and self.pages.value == "test"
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
        histogram.shown = result
        histogram.lay_out((1, result.counts.shape[1] if result else 0), self.store.display.theme)
        if result is None:
            self.note.setText("Working out f at every point…")
            return
        histogram.marked = np.unique(result.bars.of_point[np.isin(result.ids, self.store.selection)])
        histogram.title, note = _words(result)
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
