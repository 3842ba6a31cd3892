"""What takes several right moves in a row, so that random clicks would seldom get there."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from svmplayground.lessons.loading import load_lesson
from svmplayground.scene.dataset import is_table
from svmplayground.svm.kernels.typed import TYPED
from svmplayground.ui.files.export_dialog import OFFERS as EXPORTS
from svmplayground.ui.files.export_dialog import PICTURES, ExportDialog
from svmplayground.ui.gallery.dialog import Gallery
from svmplayground.ui.panels.own_kernel import choose_kernel
from svmplayground.ui.tasks import OFFERS, choose_task, offer_of
from svmplayground.ui.teaching.answer_row import AnswerRow
from svmplayground.ui.views import VIEWS
from svmplayground.ui.widgets.formula_entry import FormulaEntry
from svmplayground.ui.widgets.plot import Plot
from tests.driver import PLAIN
from tests.ui.sheets import PAGES

FORMULAS = {
    "formula": ["exp(-l1)", "(dot+1)^3", "cos(9*dist)", "-dot", "log(dot)", "1/dist", "x1*z2", "0"],
    "map": ["x1, x1^2", "sin(40*x1), x2", "sqrt(x1)", "1/x1, x2", "exp(x1^4)", "x1*x2, x9", "1"],
}
ANSWERS = ["1", "-1", "1, 1", "0.5, -1/2", "sqrt(2)", "0, 0, 1, 1", "1/0", "1e999", "<b>", ""]
PARTS = (
    *OFFERS,
    *TYPED,
    *VIEWS,
    *("table", "gallery", "lesson", "homework", "editor", "presenting"),
    *(f"out{suffix}" for suffix in PICTURES),
)


def parts_in_use(window, folder):
    """Which of `PARTS` the window is showing, or has just written."""
    store, step = window.store, window.player.step
    written = [path for suffix in (*PICTURES, ".html") if (path := folder / f"out{suffix}").exists()]
    for path in written:
        path.unlink()
    showing = {
        offer_of(store.scene.params): store.fit,
        store.scene.params.kernel: store.fit,
        window.drawer.key: window.drawer.obstacle is None,
        "table": is_table(store.scene.data),
        "gallery": isinstance(QApplication.activeModalWidget(), Gallery),
        "lesson": step,
        "homework": step and step.question,
        "editor": window.editor.is_active,
        "presenting": store.display.presenting,
    }
    return [part for part in PARTS if showing.get(part)] + [path.name for path in written]


class Errands:
    def __init__(self, app, chance):
        self.app, self.window, self.chance = app, app.window, chance

    def weights(self):
        step = self.window.player.step
        return {
            self._change_task: 2,
            self._type_a_kernel: 4 if self.app.store.scene.params.kernel in TYPED else 0.7,
            self._open_a_topic: 3,
            self._spin_the_wheel: 2,
            self._browse: 0.5,
            self._export_a_figure: 0.7,
            self._click_on: 6 if step else 0,
            self._do_homework: 8 if step and step.question else 0.3,
        }

    def _change_task(self):
        choose_task(self.app.store, self.chance.choice(list(OFFERS)))

    def _type_a_kernel(self):
        kind = self.chance.choice(list(FORMULAS))
        choose_kernel(self.app.store, kind)
        QApplication.processEvents()
        entry = self.window.model_panel.findChild(FormulaEntry)
        if entry and entry.isVisible():
            entry.setFocus()
            entry.selectAll()
            QTest.keyClicks(entry, self.chance.choice(FORMULAS[kind]))

    def _open_a_topic(self):
        self.window.drawer.open(*self.chance.choice(PAGES))

    def _spin_the_wheel(self):
        plots = [own.viewport() for own in self.window.findChildren(Plot) if own.isVisible()]
        canvas, notch = (
            self.chance.choice([self.app.canvas, *plots]),
            QPoint(0, self.chance.choice([-1200, -120, 120, 1200])),
        )
        at = QPointF(canvas.width() * self.chance.random(), canvas.height() * self.chance.random())
        buttons, phase = Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
        for _ in range(self.chance.choice([1, 3, 12])):
            QApplication.sendEvent(canvas, QWheelEvent(at, at, QPoint(), notch, buttons, PLAIN, phase, False))

    def _browse(self):
        self.window.show_gallery(self.chance.choice(["lessons", "samples", "recent"]))

    def _export_a_figure(self):
        """As far as the question of where to."""
        self.window.named_actions["export"].trigger()
        if isinstance(dialog := QApplication.activeModalWidget(), ExportDialog):
            dialog.formats.setCurrentRow(list(EXPORTS).index(self.chance.choice(list(PICTURES))))
            dialog.subject.setCurrentIndex(self.chance.randrange(dialog.subject.count()))
            dialog.confirm.click()

    def _click_on(self):
        self.app.key(self.chance.choices(["PgDown", "PgUp"], [5, 1])[0])

    def _do_homework(self):
        player, answers = self.window.player, self.window.findChild(AnswerRow)
        if not (player.step and player.step.question):
            lesson = load_lesson("lesson:homework")
            player.start(lesson, self.chance.randrange(len(lesson.steps)))
        elif entries := [each for each in answers.findChildren(QLineEdit) if each.isVisible()]:
            self.app.type_into(self.chance.choice(entries), self.chance.choice(ANSWERS))
        else:
            answers.check.click()
