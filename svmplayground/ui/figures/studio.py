"""Opens a view where nobody sees it, waits for its work, and makes its figure."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QAbstractAnimation, QEvent, QEventLoop, QSize, Qt, QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication, QLayout, QWidget

from svmplayground.errors import InputError
from svmplayground.formats.schema import require_known
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.training.trainer import Trainer
from svmplayground.ui.background import Background
from svmplayground.ui.canvas.canvas import Canvas, Stage
from svmplayground.ui.drawer import Drawer
from svmplayground.ui.figures.marks import STARTS_WORK
from svmplayground.ui.figures.sheet import Sheet
from svmplayground.ui.render import start_qt
from svmplayground.ui.scoring.examiner import Examiner
from svmplayground.ui.store import Display, Store
from svmplayground.ui.theme import dress
from svmplayground.ui.views import VIEWS, view_class
from svmplayground.ui.views.base import Workbench
from svmplayground.ui.widgets.basics import row
from svmplayground.work.assessment import finished_fit
from svmplayground.work.fit import Fit

_STAGE, _WALL, _PAGE = QSize(560, 520), QSize(900, 420), QSize(520, 600)
_QUIET_ROUNDS = 8  # Qt passes a new size up by one parent in each round of events


def page_options(name: str) -> tuple[str, dict[str, Any]]:
    """The view and the options that NAME[:PAGE] stands for. A page's last word is enough."""
    view, _, page = name.partition(":")
    require_known(view, [*VIEWS, "margins"], "--view", "view")
    if view == "margins":
        require_known(page or "training", ("training", "test"), "--view margins", "page")
        return "scores", {"page": page or "training", "chart": "margins"}
    pages = view_class(view).named_pages()
    if not page:
        return view, {}
    page = page if page in pages else next((each for each in pages if each.endswith(f":{page}")), page)
    require_known(page, pages, f"--view {view}", "page")
    return view, pages[page]


@contextmanager
def view_sheet(
    source: Scene | Fit,
    view: str,
    options: Mapping[str, Any],
    display: Display | None = None,
    canvas: bool = True,
    pause: Pause = lambda: None,
) -> Iterator[Sheet]:
    start_qt()
    studio = Studio(source, display or Display(), pause)
    try:
        yield studio.sheet(view, options, canvas)
    finally:
        studio.discard()


class Studio(QWidget):
    """The parts of a window that a view needs."""

    def __init__(self, source: Scene | Fit, display: Display, pause: Pause, page: QSize = _PAGE) -> None:
        super().__init__()
        self._pause = pause
        self._failures: list[str] = []
        self.store = store = Store(source.scene if isinstance(source, Fit) else source, self)
        store.display = replace(display, presenting=False)
        self.canvas = Canvas(store)
        self._stage = Stage(self.canvas)
        self.drawer = Drawer(Workbench(store, self.canvas, self._stage, Examiner(store, self)), QWidget())
        self.drawer.header.hide()
        self._solved: Scene | None = None
        if isinstance(source, Fit):
            self._solved = source.scene
            store.set_fit(replace(source, scene=store.scene), late=False)
        store.notice.connect(self._failures.append)
        store.fit_changed.connect(self._show_fit)
        layout = row(self._stage, self.drawer)
        layout.setSizeConstraint(
            QLayout.SizeConstraint.SetNoConstraint
        )  # the offscreen platform would complain
        self.setLayout(layout)
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        dress(self, display.theme)
        self._stage.setFixedSize(_STAGE * display.theme.scale)
        self.drawer.setFixedSize(page * display.theme.scale)
        self.show()

    @property
    def shows_the_canvas(self) -> bool:
        return self._stage.currentWidget() is self.canvas

    def sheet(self, key: str, options: Mapping[str, Any], canvas: bool) -> Sheet:
        drawer, title = self.drawer, VIEWS[key].title
        view = drawer.built(key)
        self._solve()
        self._show_fit()
        view.configure(dict(options))
        self._solve()  # an option can hold points out
        drawer.open(key)
        self.settle()
        self.work_out(key)
        sheet = drawer.sheet(canvas)
        for name, value in options.items():
            if name in (view.PAGED_BY, *view.PARTS) and view.state().get(name, value) != value:
                raise InputError(f"“{title}” has no page “{value}” for these points and settings.")
        return sheet

    def work_out(self, key: str) -> None:
        """Start whatever work the open view would wait to be asked for, and wait for it."""
        for button in self.drawer.built(key).findChildren(QAbstractButton):
            if button.property(STARTS_WORK) and button.isVisible():
                button.click()
                self.settle()
        if any(each.error for each in self.findChildren(Background)):
            raise InputError(f"“{VIEWS[key].title}” could not be worked out. {' '.join(self._failures[-1:])}")

    def discard(self) -> None:
        self.drawer.open(None)
        for background in self.findChildren(Background):
            background.close()
        self.hide()
        self.deleteLater()
        QApplication.sendPostedEvents(self, QEvent.Type.DeferredDelete)

    def _show_fit(self) -> None:
        self.canvas.show_fit(self.store.stand_in or self.store.fit)

    def _solve(self) -> None:
        scene = self.store.scene
        if scene.problem.is_solvable and not (self._solved and self._solved.asks_the_same(scene)):
            self._solved = scene
            self.store.set_fit(_fit_of(scene, self._pause), late=False)

    def settle(self) -> None:
        """Solve the scene, and handle events until nothing is left to do."""
        quiet = 0
        while quiet < _QUIET_ROUNDS:
            self._pause()
            self._solve()
            self._stage.setFixedSize(
                (_STAGE if self.shows_the_canvas else _WALL) * self.store.display.theme.scale
            )
            self.drawer.setVisible(self.shows_the_canvas)
            was_busy = self._is_busy()
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
            quiet = 0 if was_busy or self._is_busy() else quiet + 1
            time.sleep(0 if quiet else 0.004)

    def _is_busy(self) -> bool:
        running = QAbstractAnimation.State.Running
        return (
            any(each.runner.busy for each in self.findChildren(Background))
            or any(each.isSingleShot() and each.isActive() for each in self.findChildren(QTimer))
            or any(each.state() == running for each in self.findChildren(QAbstractAnimation))
        )


def _fit_of(scene: Scene, pause: Pause) -> Fit:
    return finished_fit(scene, scene.problem.solve(Trainer(warm=False), pause), watch=lambda _: pause())
