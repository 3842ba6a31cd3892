"""The lower part of the side column: the data settings, or one view. It alone tells a view what has changed."""

import time
from importlib import import_module

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QScrollArea, QStackedWidget, QWidget

from svmplayground.ui.background import Background
from svmplayground.ui.views import DATA, GROUPS, VIEWS
from svmplayground.ui.views.base import DrawerView, Obstacle, Workbench
from svmplayground.ui.widgets.basics import SPACER, Choice, button, column, holding, label, row, scrolling
from svmplayground.ui.widgets.segments import Segments

_SHORTEST_REST_MILLISECONDS = 30


class Drawer(QWidget):
    opened = Signal()  # another view, or none
    refreshed = Signal()

    def __init__(self, bench: Workbench, data_panel: QWidget) -> None:
        super().__init__()
        self._bench = bench
        self.key: str | None = None
        self._views: dict[str, tuple[DrawerView, QScrollArea]] = {}
        self._last_in_group = {listing.group: key for key, listing in reversed(VIEWS.items())}
        self._active: DrawerView | None = None
        self.obstacle: Obstacle | None = None
        self.tabs = Segments([(group, group, about) for group, about in GROUPS.items()], self._open_group)
        self.picker = Choice("View", "The view shown below.", self.open)
        self.header = holding(row(self.tabs, self.picker))
        self.reason = label()
        self.way_out = button(
            "Make it apply", "Take the step that makes this view apply.", self._remove_obstacle, "primary"
        )
        self._pages = QStackedWidget()
        self._data_page = scrolling(data_panel)
        self._obstacle_page = holding(column(self.reason, row(self.way_out, SPACER), SPACER, spacing=10))
        self._pages.addWidget(self._data_page)
        self._pages.addWidget(self._obstacle_page)
        self.setLayout(column(self.header, self._pages, spacing=10))
        self.picker.hide()

        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self.refresh)
        self._next_refresh = 0.0
        store = bench.store
        for signal in (
            store.scene_changed,
            store.fit_changed,
            store.selection_changed,
            store.display_changed,
        ):
            signal.connect(self._refresh_soon)
        store.scene_changed.connect(self._withdraw_if_obstructed)
        store.cursor_moved.connect(
            lambda: self._active and self._active.follows_cursor and self._refresh_soon()
        )

    @property
    def view(self) -> DrawerView | None:
        return self._views[self.key][0] if self.key else None

    @property
    def page(self) -> QWidget:
        return self._pages

    @property
    def refresh_is_due(self) -> bool:
        return self._soon.isActive()

    def open(self, key: str | None) -> None:
        """A key of VIEWS, or None to close the drawer."""
        if key:
            self.built(key)
        self.key = key
        group = VIEWS[key].group if key else DATA
        self.tabs.set_value(group)
        self.picker.setVisible(key is not None)
        if key:
            self._last_in_group[group] = key
            views = [(k, listing.title) for k, listing in VIEWS.items() if listing.group == group]
            self.picker.set_options([*[(None, "Settings")] * (group == DATA), *views])
            self.picker.set_value(key)
        self.opened.emit()
        self.refresh()

    def refresh(self) -> None:
        started, view = time.perf_counter(), self.view
        self._soon.stop()
        self.obstacle = obstacle = view.hindrance() if view else None
        self._activate(None if obstacle else view)
        if obstacle:
            self.reason.setText(obstacle.sentence)
            self.way_out.setText(obstacle.button)
            self.way_out.setAccessibleName(obstacle.button or "Make it apply")
            self.way_out.setVisible(obstacle.action is not None)
        elif view:
            view.refresh()
            if view.overlay:
                self._bench.canvas.update()
        page = self._obstacle_page if obstacle else self._views[self.key][1] if self.key else self._data_page
        self._pages.setCurrentWidget(page)
        # A view gets a fifth of the time at most, which leaves room to paint it and keeps a drag smooth.
        now = time.perf_counter()
        rest = max(_SHORTEST_REST_MILLISECONDS / 1000, 4 * (now - started), view.rest_seconds if view else 0)
        self._next_refresh = now + min(0.5, rest)
        self.refreshed.emit()

    def built(self, key: str) -> DrawerView:
        if key not in self._views:
            self._build(key)
        return self._views[key][0]

    def start_afresh(self, key: str) -> DrawerView:
        """A view that is not open, as it was when first built."""
        if key in self._views:
            page = self._views.pop(key)[1]
            for background in page.findChildren(Background):
                background.close(0)
            page.deleteLater()
        return self.built(key)

    def _build(self, key: str) -> None:
        module, _, name = VIEWS[key].view.rpartition(".")
        view = getattr(import_module(f"svmplayground.ui.views.{module}"), name)(self._bench)
        view.changed.connect(self._refresh_soon)
        view.leads_to.connect(self.open)
        self._views[key] = view, scrolling(view)
        self._pages.addWidget(self._views[key][1])

    def _open_group(self, group: str) -> None:
        self.open(None if group == DATA else self._last_in_group[group])

    def _refresh_soon(self) -> None:
        if self.key and not self._soon.isActive():
            self._soon.start(max(0, round(1000 * (self._next_refresh - time.perf_counter()))))

    def _withdraw_if_obstructed(self) -> None:
        """At once, so that an overlay is never painted over a scene that it does not apply to."""
        if self._active and self._active.hindrance():
            self.refresh()

    def _activate(self, view: DrawerView | None) -> None:
        if view is self._active:
            return
        before, self._active = self._active, view
        canvas = self._bench.canvas
        canvas.overlays = [view.overlay] if view and view.overlay else []
        if before:
            before.deactivate()
        if view:
            view.activate()
        canvas.update()

    def _remove_obstacle(self) -> None:
        if (view := self.view) and (obstacle := view.hindrance()) and obstacle.action:
            obstacle.action()
            self._refresh_soon()
