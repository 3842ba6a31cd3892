"""Uses the window as a person does: with mouse and key events."""

import numpy as np
import shiboken6
from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from svmplayground.scene.dataset import Dataset
from svmplayground.scene.scene import Scene
from svmplayground.svm.models.params import Params
from svmplayground.ui.background import Background
from tests.paths import CASES

LEFT, RIGHT, MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.MiddleButton
PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier


def scene_of(X, labels, **params):
    """Unscaled unless asked."""
    names, y = np.unique([str(label) for label in labels], return_inverse=True)
    columns = [f"x{k + 1}" for k in range(np.shape(X)[1])]
    return Scene.of(Dataset.of(X, y, names.tolist(), columns), Params(**{"scale": "none"} | params))


def case_scene(name, **params):
    table = np.loadtxt(CASES / name, delimiter=",", skiprows=1, dtype=str)
    return scene_of(table[:, :2].astype(float), table[:, 2], **params)


class LayoutWatch(QObject):
    """Notes whether any widget of a window is laid out again."""

    moved = False

    def __init__(self, window):
        super().__init__()
        self._widgets = [window, *window.findChildren(QWidget)]

    def __enter__(self):
        for widget in self._widgets:
            widget.installEventFilter(self)
        return self

    def __exit__(self, *exception):
        shiboken6.delete(self)  # which takes it off every widget that is left

    def eventFilter(self, watched, event):
        self.moved |= event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize)
        return False


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        self.store, self.canvas = window.store, window.canvas
        qtbot.waitExposed(window)
        window.activateWindow()
        self.wait_until(lambda: window.isActiveWindow() or QApplication.activeModalWidget())

    def wait_until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)

    def settle(self):
        """Wait until no worker is busy, nothing is left to be shown, and the layout has come to rest."""

        def quiet():
            busy = any(each.runner.busy for each in self.window.findChildren(Background))
            QApplication.processEvents()
            parts = (self.window.drawer, self.window.status, self.window.player, self.window.editor)
            return not (busy or any(part.refresh_is_due for part in parts))

        def at_rest():
            with LayoutWatch(self.window) as watch:
                return quiet() and quiet() and not watch.moved

        try:
            self.wait_until(lambda: quiet() and at_rest())
        except Exception as error:
            busy = [each.parent() for each in self.window.findChildren(Background) if each.runner.busy]
            error.add_note(f"Busy: {busy}. View: {self.window.drawer.key}. {self.store.scene.params}")
            raise

    def load(self, scene):
        self.store.apply(scene, "Open")
        self.settle()

    def open_view(self, key):
        self.window.drawer.open(key)
        self.settle()
        return self.window.drawer.view

    def pick_view(self, key, page=None):
        """From the drawer's contents, and then to a page by the view's own control, without waiting for its work."""
        drawer = self.window.drawer
        self.press(drawer.picker)
        self.press(drawer.contents.entries[key])
        self.refocus()
        if page:
            self.turn_to(page)
        return drawer.view

    def turn_to(self, page):
        drawer = self.window.drawer
        if drawer.key == "scores":
            self.pick(drawer.view.chart_choice, page)
        elif drawer.key == "tune":
            self.press(drawer.view.pages.tabs.buttons[page])
        elif page in drawer.view.tabs.buttons:
            self.press(drawer.view.tabs.buttons[page])
        else:
            self.press(drawer.view.tabs.buttons["derivation"])
            self.settle()
            for _ in range(9):
                if drawer.view.state()["page"] == page:
                    break
                self.press(drawer.view.derivation.pager.next)
                self.settle()

    def pick(self, choice, value):
        self.choose(choice, dict(choice._options)[value])

    def open_margins(self):
        self.window.drawer.open("scores", {"chart": "margins"})
        self.settle()
        return self.window.drawer.view.margins

    def pixel(self, place):
        return self.canvas.picture.viewport.point(place).toPoint()

    def click(self, place, button=LEFT, modifier=PLAIN):
        """On the canvas, at a place in the data's units."""
        QTest.mouseClick(self.canvas, button, modifier, self.pixel(place))

    def hover(self, place):
        QTest.mouseMove(self.canvas, self.pixel(place) + QPoint(1, 0))
        QTest.mouseMove(self.canvas, self.pixel(place))
        QApplication.processEvents()

    def drag(self, start, end, button=LEFT, modifier=PLAIN, steps=4):
        first, last = self.pixel(start), self.pixel(end)
        QTest.mousePress(self.canvas, button, modifier, first)
        for step in range(1, steps + 1):
            QTest.mouseMove(self.canvas, first + (last - first) * (step / steps))
        QTest.mouseRelease(self.canvas, button, modifier, last)

    def key(self, *sequences):
        for sequence in sequences:
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(sequence))

    def press(self, button):
        assert button.isVisible()
        assert button.isEnabled()
        # A stretched check box reacts only on its box and text.
        QTest.mouseClick(button, LEFT, pos=QPoint(min(10, button.width() // 2), button.height() // 2))

    def type_into(self, entry, text):
        QTest.mouseClick(entry, LEFT)
        entry.setFocus()
        entry.selectAll()
        QTest.keyClicks(entry, str(text))
        QTest.keyClick(entry, Qt.Key.Key_Return)

    def choose(self, choice, text):
        """Step a drop-down to this entry with the arrow keys."""
        target = choice.findText(text)
        assert target >= 0, [choice.itemText(index) for index in range(choice.count())]
        assert choice.isVisible()
        choice.showPopup()
        view = choice.view()
        view.setCurrentIndex(view.model().index(target, 0))
        QTest.keyClick(view, Qt.Key.Key_Return)
        self.refocus()

    def give_role(self, listing, title, role):
        """Click a line of a list of columns, and choose from its menu."""
        index = listing.model().index(listing.listed.index(listing.columns.titles.index(title)))
        listing.scrollTo(index)
        QTest.mouseClick(listing.viewport(), LEFT, pos=listing.visualRect(index).center())
        QTest.keyClick(listing.menu, role[0])
        assert not listing.menu.isVisible()
        self.refocus()

    def refocus(self):
        """After a pop-up or a dialog; there is no window manager to do it."""
        self.window.activateWindow()
        self.wait_until(self.window.isActiveWindow)

    def dialog(self, kind):
        """The visible dialog of this class, once there is one."""
        self.wait_until(lambda: any(each.isVisible() for each in self.window.findChildren(kind)))
        return next(each for each in self.window.findChildren(kind) if each.isVisible())

    @property
    def status(self):
        return self.window.status.text.whole

    @property
    def banner(self):
        return self.window.banner.text.text() if self.window.banner.isVisible() else ""
