"""Turns between the search's map and the pages that follow one setting."""

from typing import Any

from PySide6.QtWidgets import QWidget

from svmplayground.ui.views.base import DrawerView, Obstacle, Workbench
from svmplayground.ui.views.tune.alpha_paths import AlphaPathsPage
from svmplayground.ui.views.tune.overfitting import AGAINST, OverfittingPage
from svmplayground.ui.widgets.basics import column
from svmplayground.ui.widgets.segments import Segments

_PAGES = [
    ("map", "Search", "Cross-validated scores over C and γ together."),
    ("overfitting", "Overfitting", "Training and held-out error as one setting grows."),
    ("paths", "Multipliers", "Each point's multiplier as C grows."),
]
OPTIONS = {"page": [key for key, *_ in _PAGES], "against": [key for key, *_ in AGAINST]}


class Pages(DrawerView):
    def __init__(self, bench: Workbench, map_page: QWidget) -> None:
        super().__init__(bench)
        self._map_page = map_page
        self.overfitting, self.paths = OverfittingPage(bench), AlphaPathsPage(bench)
        self._sweeps = {"overfitting": self.overfitting, "paths": self.paths}
        for page in self._sweeps.values():
            page.changed.connect(self.changed)
        self.tabs = Segments(_PAGES, lambda _: self.changed.emit())
        self.setLayout(column(self.tabs, map_page, *self._sweeps.values()))

    @property
    def page(self) -> str:
        return str(self.tabs.value)

    @property
    def shows_map(self) -> bool:
        return self.page not in self._sweeps

    def state(self) -> dict[str, bool | int | float | str]:
        return {"page": self.page, **self.overfitting.state(), **self.paths.state()}

    def configure(self, options: dict[str, Any]) -> None:
        self.tabs.set_value(options.get("page", self.page))
        against = self.overfitting.against
        against.set_value(options.get("against", against.value))
        self.changed.emit()

    def page_obstacle(self) -> Obstacle | None:
        return None if self.shows_map else self._sweeps[self.page].obstacle()

    def deactivate(self) -> None:
        for page in self._sweeps.values():
            page.deactivate()

    def refresh(self) -> None:
        shown = self._sweeps.get(self.page)
        for page in self._sweeps.values():
            if page is not shown:
                page.hide()
                page.deactivate()
        self._map_page.setVisible(shown is None)
        self.rest_seconds = shown.rest_seconds if shown else 0.0
        if shown:
            shown.show()
            shown.refresh()
