"""Chooses the test points: a share of the data, or the rows of another file."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from svmplayground.arrays import Ints
from svmplayground.notes import Note
from svmplayground.phrases import counted
from svmplayground.scene import edits
from svmplayground.scene.dataset import Dataset
from svmplayground.svm.evaluation.folds import held_out_rows
from svmplayground.tables.matching.by_position import Signature
from svmplayground.tables.matching.columns import options_for
from svmplayground.tables.matching.test_rows import to_test_set
from svmplayground.tables.readers.files import read_table
from svmplayground.ui.background import Background
from svmplayground.ui.dialogs import ask_to_open, complain
from svmplayground.ui.store import Store
from svmplayground.ui.widgets.basics import Choice, button, column, holding, label, row
from svmplayground.work.runner import Job

SHARES = (0.0, 0.1, 0.2, 0.3, 0.5)
_MOST_REMEMBERED = 20


class Origin(NamedTuple):
    """Where some test points came from."""

    document: object
    ids: Ints
    share: float = 0.0  # of a split; 0 for a file
    seed: int = 0
    notes: tuple[str, ...] = ()


class HeldOutControls(QWidget):
    """A scene does not record which test points came from a file. So only a split made here can be split anew;
    any other test points stay until the user says whether to remove them or to train on them."""

    changed = Signal()
    added = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._origins: list[Origin] = []
        self._matched: tuple[object, Origin | None] = (None, None)
        self.reading = False
        self.background = Background("test-file", self)
        self.background.failed.connect(self._refuse)
        self.share = Choice(
            "Held-out share",
            "Keep this share of the points, evenly from any classes, out of training, to test on. "
            "Test points are drawn hollow.",
            self.split,
            [(share, f"Hold out {share:.0%}" if share else "Hold out nothing") for share in SHARES],
        )
        self.shuffle = button("Shuffle", "Hold out other points, with the next seed.", self._shuffle)
        self.open = button("Test file…", "Test on the rows of another file with the same columns.", self._ask)
        self.count = label()
        self.remove = button("Remove", "Take the test points out of the scene.", self._remove)
        self.train = button(
            "Train on them", "Turn the test points into training points.", lambda: self.split(0)
        )
        self._choosing = holding(row(self.share, self.shuffle, self.open))
        ending = row(self.count, self.remove, self.train)
        ending.setStretch(0, 1)
        self._ending = holding(ending)
        self.setLayout(column(self._choosing, self._ending))

    @property
    def origin(self) -> Origin | None:
        """Found by the ids, so that it follows undo and redo."""
        data, document = self._store.scene.data, self._store.scene.document
        if self._matched[0] is not data.held_out:
            held = data.ids[data.held_out]
            matches = (
                each
                for each in reversed(self._origins)
                if each.document is document and np.array_equal(each.ids[data.rows_of(each.ids) >= 0], held)
            )
            self._matched = data.held_out, next(matches, None) if len(held) else None
        return self._matched[1]

    @property
    def can_split(self) -> bool:
        return not self._store.scene.data.held_out.any() or bool(self.origin and self.origin.share)

    def refresh(self) -> None:
        origin, count = self.origin, int(self._store.scene.data.held_out.sum())
        self._choosing.setVisible(self.can_split)
        self._ending.setVisible(not self.can_split)
        self.share.set_value(origin.share if origin else 0.0)
        self.shuffle.setEnabled(count > 0)
        self.open.setText("Reading…" if self.reading else "Test file…")
        self.count.setText(counted(count, "test point"))

    def split(self, share: float, seed: int = 0) -> None:
        data = self._store.scene.data
        whole = self._store.scene.with_data(edits.hold_out(data, np.zeros(len(data), bool))).problem
        test_rows = np.zeros(len(data), bool)
        test_rows[whole.rows] = held_out_rows(whole, share, seed)
        if share and not test_rows.any():
            needy = "each class" if self._store.scene.params.task.has_classes else "the model"
            self._store.notice.emit(f"No point can be held out: {needy} needs one to train on.")
        self._remember(Origin(self._store.scene.document, data.ids[test_rows], share, seed))
        self._apply(edits.hold_out(data, test_rows), "Hold Out Points" if share else "Train on All Points")

    def read(self, path: Path) -> None:
        scene = self._store.scene

        def work(job: Job) -> tuple[Dataset, list[Note]]:
            options = options_for(Signature.of_names(scene.data))
            table = read_table(path, options, lambda _: job.pause())
            return to_test_set(table, scene.data, scene.encoder, scene.params.missing)

        def add(loaded: tuple[Dataset, list[Note]]) -> None:
            now, self.reading = self._store.scene, False
            if now.document is not scene.document:
                self.changed.emit()
            elif _vocabulary(now.data) != _vocabulary(scene.data):  # the file was matched to the old one
                self.read(path)
            else:
                own = edits.hold_out(now.data, np.zeros(len(now.data), bool)) if self.can_split else now.data
                data = edits.with_test_points(own, loaded[0])
                notes = (f"From {path.name}.", *(note.sentence for note in loaded[1]))
                self._remember(Origin(now.document, data.ids[data.held_out], notes=notes))
                self._apply(data, "Add Test File")

        self.reading = True
        self.background.run(work, add)
        self.changed.emit()

    def stop(self) -> None:
        self.background.cancel()
        self.reading = False

    def _ask(self) -> None:
        ask_to_open(self.window(), "Open a Test File", "All files (*)", self.read)

    def _refuse(self, reason: str) -> None:
        self.reading = False
        self.changed.emit()
        complain(self.window(), reason)

    def _shuffle(self) -> None:
        if origin := self.origin:
            self.split(origin.share, origin.seed + 1)

    def _remove(self) -> None:
        self._store.edit_deliberately(
            "Remove Test Points", lambda data: edits.delete_points(data, data.ids[data.held_out])
        )

    def _remember(self, origin: Origin) -> None:
        self._origins = [*self._origins[-_MOST_REMEMBERED:], origin]
        self._matched = None, None

    def _apply(self, data: Dataset, name: str) -> None:
        if data is not self._store.scene.data:
            self._store.apply(self._store.scene.with_held_out(data), name)
        if data.held_out.any():
            self.added.emit()
        self.changed.emit()


def _vocabulary(data: Dataset) -> tuple[object, ...]:
    return data.class_names, data.label_name, data.feature_names, data.levels
