"""Seeded random use of the whole window: every tool, control, menu item and view, without waiting for solves."""

import itertools
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import shiboken6
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QSlider,
    QWidget,
)

from svmplayground.errors import InputError
from svmplayground.formats.csv_out import points_csv
from svmplayground.lessons.loading import BUNDLED, COURSES
from svmplayground.scene.samples import TITLES, generate, sample_scene
from svmplayground.svm.training.trainer import Trainer
from svmplayground.ui.canvas.canvas import Canvas
from svmplayground.work.assessment import finished_fit
from tests.driver import LEFT, MIDDLE, PLAIN, RIGHT, SHIFT
from tests.paths import CASES
from tests.ui.errands import Errands, parts_in_use
from tests.ui.passengers import passengers

TYPED = ["0.01", "0.3", "1", "2", "7", "50", "1000", "-1", "0", "inf", "x", "", "<b>"]
PROSE = ["It is {margin}.", r"$\frac{2}{w}$", "{w} <b>", "{a|b} $^$", "{view.page}", "So.", "{nothing}"]
KEYS = [
    "Left",
    "Right",
    "Up",
    "Down",
    "Space",
    "Return",
    "Tab",
    "Del",
    "Ctrl+Z",
    "Ctrl+Shift+Z",
    "1",
    "2",
    "3",
]
MOST_POINTS = 1500  # a cold fit of anything up to here is quick enough to check


class Monkey:
    def __init__(self, app, seed, folder, waits=False):
        """If it `waits` for the window before each action, timing cannot change what it finds on screen."""
        self.seed, self.waits, self.log, self._count = seed, waits, [], itertools.count()
        self.app, self.window, self.folder = app, app.window, folder
        self.chance, self.compared = random.Random(seed), 0
        self.errands, self.reached = Errands(app, self.chance), Counter()
        (folder / "large.csv").write_bytes(points_csv(generate("overlap", 0, 1200)))
        (folder / "wide.csv").write_bytes(points_csv(sample_scene("penguins").data))
        (folder / "line.csv").write_text("x,label\n1,a\n2,a\n4,b\n5,b\n6,a\n")
        (folder / "mixed.csv").write_text(passengers())
        self.files = [*sorted(folder.glob("*.csv")), *sorted(CASES.iterdir())]

    def act(self):
        if self.waits:
            self._rest()
        self.chance.seed(
            f"{self.seed} {next(self._count)}"
        )  # so that one action's draws never shift the next's
        name, before = "pop-up", (self.window.drawer.key, len(self.app.store.scene.data))
        if popup := QApplication.activePopupWidget():
            if popup.findChild(QAbstractButton):
                self._on_control(popup)
            elif isinstance(popup, QMenu) and self.window.editor.is_active and popup.actions():
                self.chance.choice(popup.actions()).trigger()
            else:
                QTest.keyClick(popup, self.chance.choice("lfwci"))
            popup.close()
        elif dialog := QApplication.activeModalWidget():
            name = type(dialog).__name__
            self._answer(dialog)
        else:
            actions = {
                self._on_canvas: 30,
                self._on_control: 36,
                self._menu_item: 20,
                self._key: 10,
                self._open: 2,
                self._open_bundled: 3,
                self._write_lesson: 25 if self.window.editor.is_active else 0.5,
                self._reprice: 3,
                self._change_role: 3,
                **self.errands.weights(),
            }
            action = self.chance.choices(list(actions), list(actions.values()))[0]
            name = action.__name__
            action()
        self.log.append((name, self.chance.random(), *before))
        for _ in range(self.chance.choice([1, 1, 3])):
            QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.reached.update(parts_in_use(self.window, self.folder))
        if len(self.app.store.scene.data) > MOST_POINTS:
            self.window.opener.open_sample("xor")

    def check(self):
        """At rest, the picture is that of a cold fit of the scene."""
        while popup := QApplication.activePopupWidget():
            popup.close()
        while dialog := QApplication.activeModalWidget():
            dialog.reject()
        self._rest()
        store = self.app.store
        scene, fit = store.scene, store.fit
        if not scene.problem.is_solvable:
            assert fit is None
            assert self.app.canvas.picture.frame is None
            return
        if store.refusal or fit is None:  # a typed kernel, say, that is undefined at some point
            with pytest.raises(InputError):
                finished_fit(scene, scene.problem.solve(Trainer(warm=False)))
            return
        assert fit.scene.asks_the_same(scene)
        if fit.findings and fit.findings[0].kind == "unfinished":  # the monkey pressed Stop
            return
        cold = scene.problem.solve(Trainer(warm=False))
        assert fit.model.status == cold.status, scene.params
        if not fit.converged:
            return
        X = scene.problem.X
        rounding = max(machine.solution.violation for machine in (*cold.machines, *fit.model.machines))
        unit = 1.0 if scene.target is None else scene.problem.y.std() or 1.0
        np.testing.assert_allclose(
            fit.model.decision(X), cold.decision(X), 0.03, unit * (0.03 + 10 * rounding), err_msg=scene.params
        )
        picture = self.app.canvas.picture
        if self.app.canvas.isVisible() and not store.stand_in and not store.hides_model:
            assert picture.fit is fit
            assert picture.frame.fine
            traced, wanted = picture.frame.lens, picture.lens()
            wanted = wanted._replace(bounds=traced.bounds) if wanted.fits_data else wanted
            assert traced == wanted, (traced, wanted, self.log[-5:])
        self.compared += 1

    def hand_out(self):
        """To the end, which the dialog's Cancel would never let it reach."""
        self.check()
        self.window.named_actions[self.chance.choice(["hand-out", "hand-out-answers"])].trigger()
        if dialog := QApplication.activeModalWidget():
            self._answer(dialog)
        self.app.settle()
        self.reached["hand-out"] += "out.html" in parts_in_use(self.window, self.folder)

    def _rest(self):
        view = self.window.drawer.view
        if view and view.state().get("playing"):  # a long replay would keep the window from resting
            view.play.click()
        self.app.settle()

    def _spot(self, widget):
        return QPoint(
            self.chance.randrange(max(widget.width(), 1)), self.chance.randrange(max(widget.height(), 1))
        )

    def _stroke(self, widget, button=LEFT, modifier=PLAIN, start=None):
        at = start or self._spot(widget)
        QTest.mousePress(widget, button, modifier, at)
        for _ in range(self.chance.choice([0, 0, 2, 5])):
            at += QPoint(self.chance.randint(-40, 40), self.chance.randint(-40, 40))
            QTest.mouseMove(widget, at)
            QApplication.processEvents()
            if not shiboken6.isValid(widget):  # its dialog has closed
                return
        QTest.mouseRelease(widget, button, modifier, at)

    def _on_canvas(self):
        canvases = [each for each in self.window.findChildren(Canvas) if each.isVisible()]
        if not canvases:  # Compare has the stage, and no model yet
            return
        canvas = self.chance.choice(canvases)
        start, pixels = self._spot(canvas), canvas.picture.pixels
        if len(pixels) and self.chance.random() < 0.5:
            start = QPoint(*map(round, pixels[self.chance.randrange(len(pixels))]))
        QTest.mouseMove(canvas, start)
        button = self.chance.choices([LEFT, RIGHT, MIDDLE], [12, 4, 1])[0]
        self._stroke(canvas, button, self.chance.choices([PLAIN, SHIFT], [6, 1])[0], start)

    def _on_control(self, within=None):
        control = self.chance.choice(
            [each for each in (within or self.window).findChildren(QWidget) if _is_control(each)]
        )
        if isinstance(control, QLineEdit):
            self.app.type_into(control, self.chance.choice(TYPED))
        elif isinstance(control, QComboBox):
            for _ in range(self.chance.randint(1, 3)):
                QTest.keyClick(control, self.chance.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
        elif isinstance(control, QAbstractButton):
            self.app.press(control)
        elif control.accessibleName() == "Points" and isinstance(control, QSlider):
            QTest.mouseClick(control, LEFT, pos=QPoint(self.chance.randrange(control.width() // 2), 5))
        else:
            control.setFocus()
            self._stroke(control.viewport() if isinstance(control, QAbstractScrollArea) else control)

    def _menu_item(self):
        actions = self.window.named_actions
        name = self.chance.choice(sorted(actions.keys() - {"quit"}))
        # Restyling the whole window and handing out are slow, and would crowd out the rest.
        if (
            not name.startswith(("theme", "present", "hand-out", "export-film"))
            or self.chance.random() < 0.25
        ):
            actions[name].trigger()

    def _write_lesson(self):
        """Open the editor, on this scene or on a draft, or work in it."""
        drafts, panel = self.window.drafts, self.window.arrangement.editor_panel
        if not self.window.editor.is_active:
            kept = self.chance.choice([None, *drafts.drafts()[:1]])
            drafts.resume(kept[0]) if kept else drafts.new()
        elif not panel.isVisible():  # in a narrow window it takes turns with the settings
            panel.preview.swap.click()
        elif self.chance.random() < 0.3:
            box = self.chance.choice(
                [each for each in panel.findChildren(QPlainTextEdit) if each.isVisible()]
            )
            box.setFocus()
            box.selectAll()
            QTest.keyClicks(box, self.chance.choice(PROSE))
        else:
            self._on_control(self.chance.choice([panel, panel.form]))

    def _reprice(self):
        """The loss and weights, more often than the menus alone would reach them."""
        scene, what = self.app.store.scene, self.chance.choice(["loss", "classes", "rows"])
        if what == "loss":
            self.window.named_actions["loss-squared"].trigger()
        elif what == "classes":
            name = self.chance.choice(scene.data.class_names)
            self.app.store.set_params(class_weight={name: self.chance.choice([0.2, 5])})
        else:
            weights = np.array(self.chance.choices([0.0, 0.5, 1.0, 3.0], k=len(scene.data)))
            self.app.store.edit("Weigh", lambda data: replace(data, weights=weights, weight_name="<b>"))

    def _change_role(self):
        """And come back to the view that was open, which must follow."""
        drawer, key = self.window.drawer, self.window.drawer.key
        drawer.open("columns")
        listing = drawer.view.list
        if listing.listed and listing.isVisible():
            index = listing.model().index(self.chance.randrange(len(listing.listed)))
            listing.setCurrentIndex(index)
            QTest.keyClick(listing, Qt.Key.Key_Space)
            QTest.keyClick(listing.menu, self.chance.choice("lffwci"))
        drawer.open(key)

    def _key(self):
        self.app.key(*self.chance.choices(KEYS, k=2))

    def _open(self):
        self.window.opener.open_path(
            self.chance.choice(self.files[:4] if self.chance.random() < 0.5 else self.files)
        )

    def _open_bundled(self):
        """As the gallery's cards do, which random clicks would seldom reach."""
        if self.chance.random() < 0.25:
            self.window.open_lesson(f"lesson:{self.chance.choice([*BUNDLED, *COURSES])}")
        else:
            self.window.opener.open_sample(self.chance.choice(list(TITLES)))

    def _answer(self, dialog: QDialog):
        if isinstance(dialog, QFileDialog):
            saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
            path = self.folder / f"out.{dialog.defaultSuffix()}" if saving else self.chance.choice(self.files)
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()
            if dialog.isVisible():  # the path was a folder
                dialog.reject()
        elif self.chance.random() < 0.5:
            self._on_control(dialog)
        else:
            QTest.keyClick(
                dialog, self.chance.choice([Qt.Key.Key_Return, Qt.Key.Key_Return, Qt.Key.Key_Escape])
            )


def _is_control(widget):
    usable = widget.isVisible() and widget.isEnabled() and not isinstance(widget, Canvas)
    own = type(widget).__module__.startswith("svmplayground") and "mousePressEvent" in vars(type(widget))
    return usable and (
        own or isinstance(widget, QAbstractButton | QComboBox | QLineEdit | QSlider | QAbstractScrollArea)
    )
