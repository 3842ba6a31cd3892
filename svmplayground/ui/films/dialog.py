"""Asks what to film, and has the film made while the window goes on."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QWidget

from svmplayground.errors import InputError
from svmplayground.formats.atomic import write_atomically
from svmplayground.formats.document_limits import Progress
from svmplayground.lessons.lesson import Slider
from svmplayground.phrases import number
from svmplayground.ui.child import made_by_a_child
from svmplayground.ui.dialogs import ask_to_save, file_stem
from svmplayground.ui.drawer import Drawer
from svmplayground.ui.files.waiting import WorkDialog
from svmplayground.ui.films.order import FILMED_VIEWS, FilmOrder, checked_sweep, swept_settings
from svmplayground.ui.store import Store
from svmplayground.ui.teaching.player import Player
from svmplayground.ui.text import one_line, parse_number
from svmplayground.ui.views import VIEWS
from svmplayground.ui.widgets.basics import Choice, column, explained, holding, label, row

_STEP = "step"
_SWEEPS = {
    "C": ("C", 0.01, 100),
    "gamma": ("γ", 0.01, 10),
    "degree": ("the degree", 1, 6),
    "coef0": ("c₀", 0, 5),
    "nu": ("ν", 0.05, 0.9),
    "epsilon": ("ε", 0.01, 1),
}


class FilmDialog(QDialog):
    def __init__(
        self, window: QWidget, store: Store, player: Player, drawer: Drawer, waiting: WorkDialog
    ) -> None:
        super().__init__(window)
        self.setWindowTitle("Export Film")
        self._window, self._store, self._player, self._drawer, self._waiting = (
            window,
            store,
            player,
            drawer,
            waiting,
        )
        subjects = [(name, f"A sweep of {_SWEEPS[name][0]}") for name in swept_settings(store.scene)]
        subjects += [(key, VIEWS[key].title) for key in FILMED_VIEWS]
        subjects += [(_STEP, f"Step {player.index + 1} of the lesson")] if player.lesson else []
        self.subject = Choice("Film", "What the film shows.", lambda _: self._refresh(), subjects)
        self.subject.keep_whole()
        self.subject.set_value(
            _STEP if player.lesson else drawer.key if drawer.key in FILMED_VIEWS else subjects[0][0]
        )
        self.ends = [explained(QLineEdit(), name, "An end of the sweep.") for name in ("From", "To")]
        self._range = holding(
            row(label("From", wrap=False), self.ends[0], label("to", wrap=False), self.ends[1])
        )
        self.problem = label(role="warning")
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Save | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self._ask_where)
        buttons.rejected.connect(self.reject)
        about = label("A GIF plays in slides and on web pages.", "note")
        self.setLayout(column(self.subject, self._range, about, self.problem, buttons, margin=14, spacing=10))
        self._refresh()

    def _refresh(self) -> None:
        self._range.setVisible(self.subject.value in _SWEEPS)
        for entry, end in zip(self.ends, _SWEEPS.get(self.subject.value, ())[1:], strict=False):
            entry.setText(number(end))
        self.problem.hide()

    def _order(self) -> FilmOrder:
        subject, scene, notation = self.subject.value, self._store.scene, self._store.display.notation
        order = FilmOrder(scene, notation=notation)
        if subject == _STEP:
            return order._replace(lesson=self._player.lesson, step=self._player.index)
        if not scene.problem.is_solvable:
            raise InputError(f"A film needs {scene.params.task.needs}.")
        if subject in FILMED_VIEWS:
            state = self._drawer.built(subject).state()
            return order._replace(
                view=subject, options={key: state[key] for key in ("page", "q", "map") if key in state}
            )
        low, high = (parse_number(entry.text()) for entry in self.ends)
        if low is None or high is None:
            raise InputError("Type a number for each end of the sweep.")
        factor = notation.factor if subject == "C" else 1
        return order._replace(sweep=checked_sweep(scene, Slider(subject, low / factor, high / factor)))

    def _ask_where(self) -> None:
        try:
            order = self._order()
        except InputError as error:
            self.problem.setText(str(error))
            self.problem.show()
            return
        self.accept()
        name = f"{file_stem(order.scene.title)}.gif"
        ask_to_save(self._window, "Export Film", name, partial(_make, order, self._store, self._waiting))


def _make(order: FilmOrder, store: Store, waiting: WorkDialog, path: Path) -> None:
    def make(progress: Progress) -> None:
        write_atomically(path, made_by_a_child("svmplayground.ui.films.making:make_film", order, progress))

    waiting.run(f"Filming {path.name}…", make, lambda _: store.notice.emit(f"Wrote {one_line(path.name)}."))
