"""What each chart of the Scores view is given."""

from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from svmplayground.ui.views.base import Obstacle, Workbench
from svmplayground.work.insight.evidence import Evidence


class Shown(NamedTuple):
    source: str
    evidence: Evidence | None
    outdated: bool


class Page(QWidget):
    changed = Signal()
    shows_rows = True  # whether it is about the rows that are scored, so that the notes on them apply

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.store, self.examiner = bench.store, bench.examiner

    def obstacle(self) -> Obstacle | None:
        return None

    def present(self, shown: Shown) -> None:
        raise NotImplementedError

    def leave(self) -> None:
        """Stop all work."""
