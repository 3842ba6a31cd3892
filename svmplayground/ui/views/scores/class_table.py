"""Each class's size, precision and recall."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from svmplayground.phrases import NOTHING
from svmplayground.ui.canvas.markers import class_icon
from svmplayground.ui.text import one_line, percent, tooltip
from svmplayground.ui.theme import LEFT, RIGHT, Theme
from svmplayground.ui.widgets.basics import explained
from svmplayground.work.insight.evidence import Evidence

_COLUMNS = {
    "Class": "The true class.",
    "Points": "How many points of this class were scored.",
    "Precision": "Of the points predicted as this class, the share that belong to it.",
    "Recall": "Of the points of this class, the share that were found.",
}
_ROWS_IN_SIGHT = 5


class ClassTable(QTableWidget):
    def __init__(self) -> None:
        super().__init__(0, len(_COLUMNS))
        explained(self, "Precision and recall", "How well each class is told from the others.")
        self._shown: tuple[object, ...] = ()
        for column, (name, about) in enumerate(_COLUMNS.items()):
            item = QTableWidgetItem(name)
            item.setToolTip(tooltip(about))
            item.setTextAlignment(RIGHT if column else LEFT)
            self.setHorizontalHeaderItem(column, item)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)

    def present(self, evidence: Evidence | None, theme: Theme, outdated: bool) -> None:
        self.setVisible(evidence is not None)
        self.setEnabled(not outdated)
        if evidence is None:
            return
        confusion, names = evidence.answers.confusion, evidence.answers.classes
        if (shown := (names, evidence.slots.tobytes(), confusion.counts.tobytes(), theme)) == self._shown:
            return
        self._shown = shown
        self.setRowCount(len(names))
        figures = zip(confusion.counts.sum(axis=1), confusion.precision, confusion.recall, strict=True)
        for row, (size, *shares) in enumerate(figures):
            name = QTableWidgetItem(class_icon(theme, int(evidence.slots[row])), one_line(names[row]))
            name.setToolTip(tooltip(names[row]))
            self.setItem(row, 0, name)
            texts = [f"{size:,}", *(NOTHING if share is None else percent(share) for share in shares)]
            for column, text in enumerate(texts, 1):
                item = QTableWidgetItem(text)
                item.setTextAlignment(RIGHT)
                self.setItem(row, column, item)
        height = round(20 * theme.scale)
        self.verticalHeader().setMinimumSectionSize(height)
        self.verticalHeader().setDefaultSectionSize(height)
        self.horizontalHeader().setDefaultSectionSize(round(76 * theme.scale))
        self.horizontalHeader().setFixedHeight(height + 4)
        self.setFixedHeight(height * (min(len(names), _ROWS_IN_SIGHT) + 1) + 6)
