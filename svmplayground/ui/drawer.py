"""The lower part of the side column: the data settings, or one view. It alone tells a view what has changed."""

import time
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QScrollArea, QStackedWidget, QWidget

from svmplayground.errors import InputError
from svmplayground.scene.dataset import is_table
from svmplayground.ui.background import Background
from svmplayground.ui.contents import Contents
from svmplayground.ui.figures.marks import without_prompts
from svmplayground.ui.figures.sheet import Sheet
from svmplayground.ui.tasks import offer_of
from svmplayground.ui.views import VIEWS, listed, view_class
from svmplayground.ui.views.base import DrawerView, Obstacle, WayOut, Workbench
from svmplayground.ui.widgets.basics import SPACER, button, column, holding, label, row, scrolling

_SHORTEST_REST_MILLISECONDS = 30


class Drawer(QWidget):
    opened = Signal()  # another view, or none
    refreshed = Signal()

    def __init__(self, bench: Workbench, data_panel: QWidget) -> None:
        super().__init__()
        self._bench = bench
        self.key: str | None = None
        self._views: dict[str, tuple[DrawerView, QScrollArea]] = {}
        self._contents: dict[bool, Contents] = {}
        self._active: DrawerView | None = None
        self.obstacle: Obstacle | None = None
        self._withheld: Obstacle | None = None
        self.data_tab = button("Data", "The sample, the scaling and the weights.", lambda: self.open(None))
        self.picker = button("Views", "Every view, under the question that it answers.", self.show_contents)
        header = row(self.data_tab, self.picker, spacing=3)
        for stretch, tab in ((1, self.data_tab), (3, self.picker)):
            tab.setCheckable(True)
            header.setStretchFactor(tab, stretch)
        self.header = holding(header)
        self.reason = label()
        self.way_out = WayOut(lambda: self.view.hindrance() if self.view else None, "primary")
        self.way_out.clicked.connect(self._refresh_soon)
        self._pages = QStackedWidget()
        self._data_page = scrolling(data_panel)
        self._obstacle_page = holding(column(self.reason, row(self.way_out, SPACER), SPACER, spacing=10))
        self._pages.addWidget(self._data_page)
        self._pages.addWidget(self._obstacle_page)
        self.setLayout(column(self.header, self._pages, spacing=10))
        self._name_the_view()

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
    def contents(self) -> Contents:
        if (of_table := is_table(self._bench.store.scene.data)) not in self._contents:
            self._contents[of_table] = Contents(self, listed(of_table), self.open)
        return self._contents[of_table]

    def sheet(self, canvas: bool = True) -> Sheet:
        """The open view as a figure. `canvas` lets the canvas stand beside a page that speaks of it."""
        if self.key is None or (view := self.view) is None:
            raise InputError("No view is open.")
        title = VIEWS[self.key].title
        if obstacle := self.obstacle or view.page_obstacle():
            raise InputError(f"“{title}” has no figure here. {without_prompts(obstacle.sentence)}")
        return Sheet(view, title, canvas)

    @property
    def refresh_is_due(self) -> bool:
        return self._soon.isActive()

    def open(self, key: str | None, options: dict[str, Any] | None = None) -> None:
        """A key of VIEWS, or None to close the drawer."""
        if key:
            view = self.built(key)
            if options:
                view.configure(options)
        self.key = key
        self.opened.emit()
        self.refresh()
        if self._active:
            self._active.take_the_keys()

    def show_contents(self) -> None:
        self._name_the_view()  # the click has toggled the button
        anchor = self.picker if self.header.isVisible() else self._bench.stage
        self.contents.drop_from(anchor, self.key, offer_of(self._bench.store.scene.params))

    def withhold(self, reason: str) -> None:
        """Show this in place of any view, until it is empty again."""
        self._withheld = Obstacle(reason) if reason else None
        self.refresh()

    def refresh(self) -> None:
        started, view = time.perf_counter(), self.view
        self._soon.stop()
        self.obstacle = obstacle = (self._withheld or view.hindrance()) if view else None
        self._activate(None if obstacle else view)
        if obstacle:
            self.reason.setText(obstacle.sentence)
            self.way_out.present(obstacle)
        elif view:
            view.refresh()
            if view.overlay:
                self._bench.canvas.update()
        page = self._obstacle_page if obstacle else self._views[self.key][1] if self.key else self._data_page
        self._pages.setCurrentWidget(page)
        self._name_the_view()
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
        """Return a view that is not open, as it was when first built."""
        self.forget(key)
        return self.built(key)

    def forget(self, key: str) -> None:
        """Discard a view that is not open, with all that was chosen in it."""
        if key in self._views:
            page = self._views.pop(key)[1]
            for background in page.findChildren(Background):
                background.close(0)
            page.deleteLater()

    def _build(self, key: str) -> None:
        view = view_class(key)(self._bench)
        view.changed.connect(self._refresh_soon)
        view.leads_to.connect(self.open)
        self._views[key] = view, scrolling(view)
        self._pages.addWidget(self._views[key][1])

    def _name_the_view(self) -> None:
        self.data_tab.setChecked(self.key is None)
        self.picker.setChecked(self.key is not None)
        title = self.built(self.key).title(VIEWS[self.key].title) if self.key else "Explore the model"
        self.picker.setText(f"{title}  ▾")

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
            if before.isAncestorOf(self.window().focusWidget()):
                canvas.setFocus()  # or Qt would pass the keys to whichever control comes next
            before.deactivate()
        if view:
            view.activate()
        canvas.update()
