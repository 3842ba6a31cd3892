"""The one sentence on the canvas: what is missing, what is being waited for, or what is surprising."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QRect, Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton

from svmplayground.scene.scene import Scene
from svmplayground.svm.models.tasks import OUTLIERS
from svmplayground.ui.canvas.canvas import Canvas
from svmplayground.ui.canvas.tools import hint_for
from svmplayground.ui.scheduler import Scheduler
from svmplayground.ui.scoring.examiner import Examiner
from svmplayground.ui.store import Store
from svmplayground.ui.tasks import choose_task
from svmplayground.ui.text import one_line
from svmplayground.ui.widgets.basics import label, set_role
from svmplayground.work.fit import Fit

_NOTICE_MILLISECONDS = 6000


class Message(NamedTuple):
    sentence: str
    warning: bool = False
    button: str = ""
    action: Callable[[], object] | None = None
    role: str = "primary"  # of the button: "link" for a way that few will want


def missing_data(scene: Scene) -> str:
    """Why there is nothing to solve, if there is not."""
    problem = scene.problem
    if problem.is_solvable:
        return ""
    if not len(scene.data):
        return scene.params.task.invitation
    if scene.data.held_out.all():
        return "Every point is held out for testing, so there is nothing to train on."
    if not (scene.params.task.has_classes and problem.classes):
        return "Every training point has weight 0, so there is nothing to train on."
    name, key = one_line(problem.classes[0]), 2 if problem.slots[0] == 0 else 1
    return f"All points are in class {name}. An SVM needs a second class: press {key}, then click."


class Banner(QFrame):
    """Clicks on it fall through to the canvas; only its button takes them."""

    tuning_wanted = Signal()

    def __init__(self, store: Store, canvas: Canvas, scheduler: Scheduler, examiner: Examiner) -> None:
        super().__init__(canvas)
        self.setObjectName("banner")
        self._store, self._canvas, self._scheduler, self._examiner = store, canvas, scheduler, examiner
        self._notice, self._hinted_tool, self._hint_wanted = "", store.display.tool, True
        self._data, self._task, self._expected = store.scene.data, store.scene.params.task, ""
        self.message: Message | None = None
        self.text, self.button = label(), QPushButton(self)
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.button.clicked.connect(lambda: self.message and self.message.action and self.message.action())
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 6, 10, 6)
        row.addWidget(self.text, 1)
        row.addWidget(self.button)
        for widget in (self, self.text):
            widget.setMouseTracking(True)
        self._notice_timer = QTimer(self, singleShot=True, interval=_NOTICE_MILLISECONDS)
        self._notice_timer.timeout.connect(partial(self._tell, ""))
        canvas.installEventFilter(self)
        store.notice.connect(self._tell)
        store.scene_changed.connect(self._on_edit)
        store.fit_changed.connect(self._refresh)
        examiner.changed.connect(self._refresh)
        store.background_work_changed.connect(self._refresh)
        store.display_changed.connect(self._on_display)
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            QTimer.singleShot(0, self, self._place)
        return False

    def expect_data(self, sentence: str) -> None:
        """Say this instead of asking for points, while a file is on its way."""
        self._expected = sentence
        self._refresh()

    def give_way(self) -> None:
        """To a view or a lesson, which has a request of its own in place of the tool's hint."""
        self._hinted_tool, self._hint_wanted = self._store.display.tool, False
        self._on_display()

    def _tell(self, sentence: str) -> None:
        self._notice = sentence
        if sentence:
            self._notice_timer.start()
        self._refresh()

    def _on_edit(self) -> None:
        if self._store.scene.data is not self._data:
            self._data, self._hint_wanted, self._notice = self._store.scene.data, False, ""
        if self._store.scene.params.task != self._task:
            self._task, self._hint_wanted = self._store.scene.params.task, True
        self._refresh()

    def _on_display(self) -> None:
        if self._store.display.tool != self._hinted_tool:
            self._hinted_tool, self._hint_wanted = self._store.display.tool, True
        self._refresh()
        QTimer.singleShot(0, self, self._place)

    def _choose(self) -> Message | None:
        store, fit = self._store, self._store.fit
        if store.background_work:
            return Message(store.background_work.sentence, False, "Stop", store.background_work.stop)
        if self._notice:
            return Message(self._notice)
        if sentence := missing_data(store.scene):
            if self._expected or len(store.scene.problem.classes) != 1:
                return Message(self._expected or sentence)
            return Message(
                sentence, False, "Find outliers instead", partial(choose_task, store, OUTLIERS.name), "link"
            )
        if store.refusal:
            return Message(
                f"{store.refusal}{' The faint picture is the last that worked.' * bool(fit)}", True
            )
        if store.phase:
            return Message(f"The model has converged. {store.phase}…", False, "Stop", self._scheduler.stop)
        if store.late and self._scheduler.is_held_up_by_compiling:
            return Message(
                "Compiling the solver for this computer. It happens once, and takes about a minute."
            )
        if store.late and fit is None:
            return Message("Starting the solver…")
        if store.late:
            shown = "boundary" if store.scene.target is None else "picture"
            sentence = f"Solving. The faint {shown} is not the answer yet."
            return Message(sentence, False, "Stop", self._scheduler.stop)
        is_shown = fit and store.stand_in is None and not (store.hides_model and fit.converged)
        if fit and is_shown and (message := self._about(fit)):
            return message
        hinting = (
            self._hint_wanted
            and not (store.display.presenting or store.display.guard)
            and not self._canvas.overlays
        )
        return Message(hint_for(store.scene, self._hinted_tool)) if hinting else None

    def _about(self, fit: Fit) -> Message | None:
        """A poor held-out score comes first, unless the fit itself shows the cause and the cure."""
        own, held_out = next(iter(fit.findings), None), self._examiner.finding(self._examiner.lead)
        if own and (own.kind == "unfinished" or fit.is_cut_short):
            return Message(own.sentence, not fit.converged, "Resume", self._scheduler.resume)
        if (finding := own if own and own.remedy else held_out or own) is None:
            return None
        sentence, remedy = finding.sentence, finding.remedy
        is_useless = held_out is not None and held_out.kind == "baseline"
        if is_useless and finding is own:
            sentence += " On held-out rows it does not beat the baseline."
        warning = is_useless or not fit.converged
        if remedy:
            return Message(sentence, warning, remedy.label, partial(self._store.set_params, **remedy.changes))
        if is_useless:
            return Message(sentence, warning, "Tune", self.tuning_wanted.emit)
        return Message(sentence, warning)

    def _refresh(self) -> None:
        before, message = self.message, self._choose()
        self.message = message
        self.setVisible(message is not None)
        if message and (before is None or before[:3] != message[:3]):
            self.text.setText(message.sentence)
            self.button.setText(message.button)
            set_role(self.button, message.role)
            self.button.setVisible(bool(message.button))
            set_role(self, "warning" if message.warning else "", "tone")
            self._place()

    def _place(self) -> None:
        plot = self._canvas.picture.viewport.rect.toRect()
        self.ensurePolished()
        button = 0 if self.button.isHidden() else self.button.sizeHint().width() + 8
        wanted = self.text.fontMetrics().horizontalAdvance(self.text.text()) + 32 + button
        width = min(wanted, plot.width() - 16)
        height = max(
            self.text.heightForWidth(width - 26 - button), self.button.sizeHint().height() * bool(button)
        )
        caption = (self.text.fontMetrics().height() * 3 // 2 + 4) * bool(self._canvas.overlays)
        at_top = QRect(plot.center().x() - width // 2, plot.top() + caption + 8, width, height + 14)
        above_the_readout = plot.bottom() - at_top.bottom() - 2 * self.text.fontMetrics().height() - 8
        self.setGeometry(min(at_top, at_top.translated(0, above_the_readout), key=self._points_covered))

    def _points_covered(self, area: QRect) -> int:
        pixels = self._canvas.picture.pixels
        x, y = pixels[:: len(pixels) // 20_000 + 1].T
        return int(
            (
                (abs(x - area.center().x()) < area.width() / 2)
                & (abs(y - area.center().y()) < area.height() / 2 + 4)
            ).sum()
        )
