"""What the pages of the view have in common."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtWidgets import QWidget

from svmplayground.svm.formulations.notation import Notation
from svmplayground.ui.store import Store
from svmplayground.ui.views.inspect.findings import Findings
from svmplayground.ui.widgets.basics import SPACER, button, label, row


class Page(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store

    def present(self, findings: Findings, notation: Notation) -> None:
        """Only the page on show is asked."""


class Pager(QWidget):
    def __init__(self, parts: Iterable[tuple[str, str]], action: Callable[[], object]) -> None:
        """Each part is a value and a title. `action` hears only of the user's clicks."""
        super().__init__()
        self._action, self.value = action, ""
        self.title = label(role="heading", wrap=False)
        self.back = button("Back", "The part before this one.", partial(self._turn, -1), "link")
        self.next = button("Next", "The part after this one.", partial(self._turn, 1), "link")
        self.back.setText("‹ Back")
        self.next.setText("Next ›")
        self.setLayout(row(self.title, SPACER, self.back, self.next))
        self.set_parts(parts)

    def set_parts(self, parts: Iterable[tuple[str, str]]) -> None:
        self._titles = dict(parts)
        self.set_value(self.value if self.value in self._titles else next(iter(self._titles)))

    def set_value(self, value: str) -> None:
        self.value = value
        self.title.setText(self._titles.get(value, ""))

    def _turn(self, by: int) -> None:
        """Round and round: a button that became disabled would lose the keys."""
        values = list(self._titles)
        self.set_value(values[(values.index(self.value) + by) % len(values)])
        self._action()
