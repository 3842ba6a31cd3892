"""What the pages of the view have in common."""

from PySide6.QtWidgets import QWidget

from svmplayground.ui.store import Store
from svmplayground.ui.views.inspect.findings import Findings
from svmplayground.ui.views.notation import Notation


class Page(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store

    def present(self, findings: Findings, notation: Notation) -> None:
        """Only the page on show is asked."""
