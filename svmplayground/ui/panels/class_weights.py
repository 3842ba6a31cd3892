"""A dialog with a weight to type for each class."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from svmplayground.svm.models.class_weights import weight_by_class
from svmplayground.ui.dialogs import pop_up
from svmplayground.ui.store import Store
from svmplayground.ui.text import one_line, parse_number
from svmplayground.ui.widgets.basics import column, explained, holding, label, scrolling, set_role

_ABOUT = "A class's weight multiplies C for its points, so that an error on them costs more, or less."


def ask_class_weights(parent: QWidget, store: Store) -> None:
    pop_up(ClassWeightsDialog(parent.window(), store))


class ClassWeightsDialog(QDialog):
    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent)
        self.setWindowTitle("Class Weights")
        self._store, self._document = store, store.scene.document
        names, given = store.scene.data.class_names, store.scene.params.class_weight
        weights = weight_by_class(() if isinstance(given, str) else given, names)
        self.entries: dict[str, QLineEdit] = {}
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        for name, weight in zip(names, weights, strict=True):
            entry = QLineEdit(repr(weight).removesuffix(".0"))
            self.entries[name] = explained(entry, f"Weight of {one_line(name)}", _ABOUT)
            form.addRow(label(one_line(name, 24), wrap=False), entry)
        self.message = label(_ABOUT, "note")
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(scrolling(holding(form)), self.message, buttons, margin=12, spacing=10))
        self.setMinimumWidth(340)
        self._point_to(names[0])

    def accept(self) -> None:
        weights = {name: parse_number(entry.text()) for name, entry in self.entries.items()}
        for name, weight in weights.items():
            if weight is None or not 0 < weight < 1e308:
                self.message.setText(f"The weight of “{one_line(name, 24)}” must be a positive number.")
                set_role(self.message, "warning")
                self._point_to(name)
                return
        if self._store.scene.document is self._document:
            self._store.set_params(class_weight={name: each for name, each in weights.items() if each != 1})
        super().accept()

    def _point_to(self, name: str) -> None:
        self.entries[name].setFocus()
        self.entries[name].selectAll()
