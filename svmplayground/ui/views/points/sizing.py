"""Sizes the table's cells from a few of them: Qt's own measuring would read thousands."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView

from svmplayground.ui.canvas.axes import text_metrics
from svmplayground.ui.store import Store
from svmplayground.ui.text import one_line
from svmplayground.ui.views.points.entries import brief
from svmplayground.ui.views.points.sheet import CLASS, PREDICTED, RESIDUAL, SIDE, VALUE, Sheet
from svmplayground.ui.views.points.verdicts import SIDES

_MEASURED_ROWS, _MEASURED_COLUMNS = 12, 20
_SPARE_PADDING = 3  # pixels that a column can give up and still show its text


class Sizer:
    def __init__(self, table: QTableView, sheet: Sheet, store: Store) -> None:
        self._table, self._sheet, self._store = table, sheet, store
        self._sized_for: tuple[object, ...] = ()

    def fit(self) -> None:
        """Cheap when nothing has changed, and then it leaves alone the widths that the user has dragged."""
        table, sheet, theme = self._table, self._sheet, self._store.display.theme
        scene, room = sheet.scene, table.viewport().width()
        wanted = (
            scene.document,
            sheet.fields,
            scene.target,
            scene.data.class_names,
            sheet.last_row,
            sheet.sorting is None,
            theme,
            room,
        )
        if wanted == self._sized_for:
            return
        self._sized_for = wanted
        across, down = table.horizontalHeader(), table.verticalHeader()
        down.setDefaultSectionSize(round(24 * theme.scale))
        across.setDefaultSectionSize(round(84 * theme.scale))
        widths = [self._width(column) for column in range(min(len(sheet.fields), _MEASURED_COLUMNS))]
        spare = (room - sum(widths)) // len(widths)
        if spare < -_SPARE_PADDING:  # it will scroll anyway
            spare = 0
        for column, width in enumerate(widths):
            across.resizeSection(column, width + spare)
        down.setFixedWidth(round(text_metrics(theme).horizontalAdvance(str(sheet.last_row)) + 16))

    def _width(self, column: int) -> int:
        sheet, theme = self._sheet, self._store.display.theme
        field, measure = sheet.fields[column], text_metrics(theme).horizontalAdvance
        if field in (CLASS, PREDICTED):
            content = max(measure(one_line(name)) for name in sheet.scene.data.class_names) + 24 * (
                field == CLASS
            )
        elif field == SIDE:
            content = max(map(measure, SIDES))
        elif field in (VALUE, RESIDUAL) and sheet.scene.target is not None:  # they may not be known yet
            largest = float(abs(sheet.scene.data.X[:, sheet.scene.target]).max(initial=0.0))
            content = max(measure(brief(-largest * 1.0001234)), measure("−0.08888"))
        else:
            texts = [sheet.index(row, column).data() for row in range(min(sheet.last_row, _MEASURED_ROWS))]
            number = (
                "−0.08888" if sheet.scene.data.n_features > 2 else "−0.8888"
            )  # a wide table scrolls anyway
            content = max(map(measure, [number if field >= 0 else "−0.888", *texts]))
        arrow = 0 if sheet.sorting is None else 14
        title = measure(sheet.headerData(column, Qt.Orientation.Horizontal)) + 5 + arrow
        return round(min(max(content, title) + 10, 160 * theme.scale))
