"""The table's model: a row for each point, then an empty one. Only the cells in sight are ever worked out."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor, QIcon

from svmplayground.arrays import Floats, Ints
from svmplayground.phrases import NOTHING, number
from svmplayground.scene.cells import Cells
from svmplayground.svm.base.labels import sorted_names
from svmplayground.svm.base.outcome import NO_ROWS
from svmplayground.ui.canvas.markers import class_icon
from svmplayground.ui.store import Store
from svmplayground.ui.text import MISSING, one_line, tooltip
from svmplayground.ui.theme import LEFT, RIGHT
from svmplayground.ui.views.points.entries import brief, exactly
from svmplayground.ui.views.points.verdicts import SIDES, Verdicts
from svmplayground.ui.widgets.item_models import ROOT, Index

# A column's field is a feature's index, or one of these. The carried columns count down from CARRIED.
CLASS, PREDICTED, VALUE, RESIDUAL, SIDE, WEIGHT, FILE_ROW, CARRIED = range(-1, -9, -1)
NEW = -1  # in place of an id: the point being typed into the last row

_ROLE = Qt.ItemDataRole
_MOST_FEATURES_IN_FRONT = 3  # with more the class would be out of sight, so it comes first
_MOST_UNRANKED = 12  # a few points are being typed, and should stay where they are
_HEADINGS = {
    CLASS: ("Class", "The true class."),
    PREDICTED: ("Predicted", "The model's class."),
    RESIDUAL: ("Residual", "The target less the prediction. It is red outside the tube."),
    SIDE: ("Verdict", "Outside the boundary, on it, or inside."),
    FILE_ROW: ("File row", "Its row in the file, as a spreadsheet numbers it."),
}


class Sheet(QAbstractTableModel):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.scene = store.scene
        self.verdicts: Verdicts | None = None
        self.fields = self._fields()
        self.draft: dict[int, str] = {}  # what has been typed into the last row, by field
        self.sorting = self._first_sorting()  # a field, and whether it descends
        self.order: Ints = np.arange(len(self.scene.data))  # the dataset's row for each of the table's
        self.is_protected = store.is_protected  # then there is no last row to type into
        self._sorted_for: tuple[object, ...] = ()
        self._selected = np.zeros(len(self.scene.data), dtype=bool)

    def follow(self, verdicts: Verdicts | None, may_reorder: bool) -> None:
        """Catch up with the store. No dataChanged is sent, which would wipe an open editor: repaint instead."""
        before, scene = self.scene, self._store.scene
        other = scene.document is not before.document or scene.data.feature_names != before.data.feature_names
        other |= (scene.data.weights is None) != (before.data.weights is None)
        other |= (scene.params.task, scene.target) != (before.params.task, before.target)
        resets = other or len(scene.data) != len(before.data) or self.is_protected != self._store.is_protected
        if resets:
            self.beginResetModel()
        is_relevant = verdicts and self._store.is_relevant(verdicts.fit)
        self.scene, self.verdicts, data = scene, verdicts if is_relevant else None, scene.data
        self.is_protected = self._store.is_protected
        if other:
            self.fields, self.draft, self.sorting = self._fields(), {}, self._first_sorting()
        by_model = self.sorting and self.sorting[0] in (PREDICTED, VALUE, RESIDUAL, SIDE)
        wanted = (data, self.sorting, verdicts if by_model else None)
        if resets or (may_reorder and wanted != self._sorted_for):
            self._sorted_for, self.order = wanted, self._sorted()
        self._selected = np.zeros(len(data), dtype=bool)
        self._selected[data.rows_of(self._store.selection)] = True
        if resets:
            self.endResetModel()

    @property
    def rows_to_type_in(self) -> int:
        return int(not self.is_protected)

    @property
    def last_row(self) -> int:
        return len(self.order)

    @property
    def typed_columns(self) -> list[int]:
        return [column for column, field in enumerate(self.fields) if field >= CLASS]

    def id_at(self, row: int) -> int:
        return int(self.scene.data.ids[self.order[row]]) if 0 <= row < self.last_row else NEW

    def ids_between(self, one: int, other: int) -> Ints:
        return self.scene.data.ids[self.order[min(one, other) : max(one, other) + 1]]

    def row_of(self, point: int) -> int | None:
        if point == NEW:
            return self.last_row
        found = np.flatnonzero(self.order == self.scene.data.rows_of(point)) if self.last_row else NO_ROWS
        return int(found[0]) if len(found) else None

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.last_row + self.rows_to_type_in

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.fields)

    def flags(self, index: Index) -> Qt.ItemFlag:
        typed = index.isValid() and self.fields[index.column()] >= CLASS and not self.is_protected
        return Qt.ItemFlag.ItemIsEnabled | (Qt.ItemFlag.ItemIsEditable if typed else Qt.ItemFlag.NoItemFlags)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole) -> Any:
        if role not in (_ROLE.DisplayRole, _ROLE.ToolTipRole):
            return None
        if orientation == Qt.Orientation.Vertical:
            if role == _ROLE.ToolTipRole:
                return None
            return str(self.order[section] + 1) if section < self.last_row else "+"
        field, verdicts = self.fields[section], self.verdicts
        if field >= 0:
            title = about = self.scene.data.feature_names[field]
            about += " (the target)" * (field == self.scene.target)
        elif field <= CARRIED:
            title = about = self.cells(field).name
        elif field == WEIGHT:
            source = self.scene.data.weight_name
            title, about = (
                "Weight",
                "It multiplies the price of its row's slack."
                + f" From the column “{source}”." * bool(source),
            )
        elif field == VALUE:
            title, about = (verdicts.title, verdicts.about) if verdicts else ("f(x)", "The decision value.")
        else:
            title, about = _HEADINGS[field]
        return one_line(title) if role == _ROLE.DisplayRole else tooltip(about)

    def cells(self, field: int) -> Cells:
        """Of a feature or a carried column."""
        data = self.scene.data
        if field < 0:
            return data.carried[CARRIED - field]
        return data.feature(field)

    def is_text(self, field: int) -> bool:
        return field in (CLASS, PREDICTED, SIDE) or (
            not CARRIED < field < 0 and self.cells(field).kind in ("text", "date", "time")
        )

    def text(self, row: int, field: int) -> str:
        """In full, as it is edited."""
        if row >= self.last_row:
            return self.draft.get(field, "")
        data, at = self.scene.data, self.order[row]
        if field == CLASS:
            return data.class_names[data.y[at]]
        if field >= 0 or field <= CARRIED:
            own = self.cells(field)
            return (
                own.text(at)
                if own.levels is not None or own.reading.is_moment or np.isnan(own.values[at])
                else exactly(float(own.values[at]))
            )
        if field == FILE_ROW:
            return (
                "added"
                if not (line := int(data.file_rows[at]))
                else str(line)
                if line > 0
                else f"test {-line}"
            )
        if field == WEIGHT and data.weights is not None:
            return brief(float(data.weights[at]))
        if not self.verdicts or (known := self._judged_row(at)) < 0:
            return NOTHING
        fit = self.verdicts.fit
        if field == SIDE:
            return SIDES[self.verdicts.sides[known]]
        if field == RESIDUAL:
            return number(float(self.verdicts.residuals[known]))
        if field == VALUE and fit.scene.target is not None:
            return brief(float(self.verdicts.values[known]))
        if field == VALUE:
            dust = 1e-12 if fit.model.params.task.has_classes else self.verdicts.tolerance / 1000
            return number(float(self.verdicts.values[known]), 3, dust)
        return NOTHING if fit.predicted is None else fit.scene.data.class_names[fit.predicted[known]]

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        if (answer := _ANSWERS.get(role)) is None or not index.isValid():
            return None
        return answer(self, index.row(), self.fields[index.column()])

    def _shown(self, row: int, field: int) -> str:
        data = self.scene.data
        if row == self.last_row:
            offered = data.class_names[min(self._store.display.slot, len(data.class_names) - 1)]
            return one_line(self.draft.get(field, offered if field == CLASS else ""))
        if not (text := self.text(row, field)):
            return MISSING
        if field >= 0 and not self.is_text(field):
            return brief(float(data.X[self.order[row], field]))
        return one_line(text, 200)

    def _tip(self, row: int, field: int) -> str | None:
        is_test = field == CLASS and row < self.last_row and self.scene.data.held_out[self.order[row]]
        return (
            tooltip(text + (" (a test point)" if is_test else ""))
            if (text := self.text(row, field))
            else None
        )

    def _icon(self, row: int, field: int) -> QIcon | None:
        if field != CLASS or row == self.last_row:
            return None
        data, at = self.scene.data, self.order[row]
        return class_icon(self._store.display.theme, int(data.y[at]), bool(data.held_out[at]))

    def _ink(self, row: int, field: int) -> QColor | None:
        theme = self._store.display.theme
        if row == self.last_row:
            return None if field in self.draft else QColor(theme.muted)
        is_faint = CARRIED < field < CLASS or not self.text(row, field)
        return (
            QColor(theme.warning) if self._is_wrong(row, field) else QColor(theme.muted) if is_faint else None
        )

    def _is_wrong(self, row: int, field: int) -> bool:
        if field not in (PREDICTED, RESIDUAL, SIDE) or (text := self.text(row, field)) == NOTHING:
            return False
        if field == RESIDUAL and self.verdicts:
            problem = self.verdicts.fit.scene.problem
            beyond = abs(self.verdicts.residuals[self._judged_row(self.order[row])]) - problem.epsilon
            return bool(beyond > self.verdicts.tolerance)
        return text == SIDES[0] if field == SIDE else text != self.text(row, CLASS)

    def _paper(self, row: int, field: int) -> QColor | None:
        selected = row < self.last_row and self._selected[self.order[row]]
        return QColor(self._store.display.theme.wash) if selected else None

    def _judged_row(self, at: int) -> int:
        assert self.verdicts
        judged, data = self.verdicts.fit.scene.data, self.scene.data
        return at if judged.ids is data.ids else int(judged.rows_of(data.ids[at]))

    def _fields(self) -> list[int]:
        task, target = self.scene.params.task, self.scene.target
        features = [at for at in range(self.scene.data.n_features) if at != target]
        verdict = [CLASS, PREDICTED, VALUE] if task.has_truth else [VALUE, SIDE]
        verdict = verdict if target is None else [target, VALUE, RESIDUAL]
        verdict += [WEIGHT] * (self.scene.data.weights is not None)
        row = [FILE_ROW] * self.scene.data.is_from_file
        carried = [CARRIED - at for at in range(len(self.scene.data.carried))]
        if len(features) <= _MOST_FEATURES_IN_FRONT:
            return row + features + verdict + carried
        return row + verdict + carried + features

    def _first_sorting(self) -> tuple[int, bool] | None:
        """The strangest rows first."""
        ranks = not self.scene.params.task.has_truth and len(self.scene.data) > _MOST_UNRANKED
        return (VALUE, False) if ranks else None

    def _sorted(self) -> Ints:
        if self.sorting is None:
            return np.arange(len(self.scene.data))
        field, descending = self.sorting
        keys = self._keys(field)
        return np.argsort(-keys if descending else keys, kind="stable")

    def _keys(self, field: int) -> Floats:
        data, verdicts = self.scene.data, self.verdicts
        if field == CLASS:
            return _ranks(data.class_names)[data.y]
        if field >= 0 or field <= CARRIED:
            own = self.cells(field)
            if own.levels is None:
                return own.values
            return np.where(own.is_gap, np.nan, _ranks(own.levels)[own.values.astype(np.int64)])
        if field == FILE_ROW:
            return np.where(data.file_rows > 0, data.file_rows, np.nan)
        if field == WEIGHT and data.weights is not None:
            return data.weights
        if verdicts is None or not verdicts.fit.is_scored:
            return np.zeros(len(data))
        judged = verdicts.fit.scene.data
        keys = verdicts.residuals if field == RESIDUAL else verdicts.order
        if field == PREDICTED:
            keys = _ranks(judged.class_names)[verdicts.fit.predicted]
        rows = judged.rows_of(data.ids)
        return np.where(rows >= 0, keys[rows], np.nan)


def _ranks(names: tuple[str, ...]) -> Floats:
    rank = {name: at for at, name in enumerate(sorted_names(names))}
    return np.array([rank[name] for name in names], dtype=np.float64)


_ANSWERS: dict[int, Any] = {
    _ROLE.DisplayRole: Sheet._shown,
    _ROLE.EditRole: Sheet.text,
    _ROLE.ToolTipRole: Sheet._tip,
    _ROLE.DecorationRole: Sheet._icon,
    _ROLE.ForegroundRole: Sheet._ink,
    _ROLE.BackgroundRole: Sheet._paper,
    _ROLE.TextAlignmentRole: lambda sheet, row, field: LEFT if sheet.is_text(field) else RIGHT,
}
