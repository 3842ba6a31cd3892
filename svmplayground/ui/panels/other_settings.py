"""A dialog for every setting that has no control of its own, made from the list in `params.py`."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from svmplayground.errors import InputError
from svmplayground.svm.models.params import DEFAULTS, SETTINGS
from svmplayground.svm.models.settings import OneOf, Setting, Switch
from svmplayground.ui.store import Store
from svmplayground.ui.widgets.basics import Choice, button, check_box, column, explained, label, row

_WITH_OWN_CONTROL = {
    "task",
    "kernel",
    "formula",
    "map",
    "C",
    "nu",
    "epsilon",
    "loss",
    "gamma",
    "degree",
    "coef0",
}
_WITH_OWN_CONTROL |= {"multiclass", "scale", "class_weight", "text", "missing", "threshold", "probability"}


class OtherSettingsDialog(QDialog):
    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent)
        self.setWindowTitle("Other Settings")
        self._store, self._changes = store, dict[str, Any]()
        self.controls: dict[str, QWidget] = {}
        form, params = QFormLayout(), store.scene.params
        for name, setting in SETTINGS.items():
            if name not in _WITH_OWN_CONTROL and name not in params.idle():
                self.controls[name] = self._control(name, setting, getattr(params, name))
                about = label(f"{setting.about[0].upper()}{setting.about[1:]}.", "note")
                form.addRow(name, column(self.controls[name], about, spacing=2))
        self.message = label(role="warning")
        confirm = button("Apply", "Train with these settings.", self.accept, "primary")
        confirm.setDefault(True)
        buttons = row(None, button("Cancel", "Leave the settings as they are.", self.reject), confirm)
        self.setLayout(column(form, self.message, buttons, margin=12, spacing=10))
        self.setMinimumWidth(380)

    def accept(self) -> None:
        try:
            self._store.scene.with_params(**self._changes)
        except InputError as error:
            self.message.setText(str(error))
        else:
            self._store.set_params(**self._changes)
            super().accept()

    def _control(self, name: str, setting: Setting, value: Any) -> QWidget:
        change = partial(self._changes.__setitem__, name)
        if isinstance(setting, Switch):
            return check_box(name, setting.about, change, value)
        if isinstance(setting, OneOf):
            choice = Choice(name, setting.about, change, [(own, own) for own in setting.choices])
            choice.set_value(value)
            return choice
        entry = explained(QLineEdit("" if value is None else str(value)), name, setting.about)
        entry.textEdited.connect(lambda text: change(text.strip() or DEFAULTS[name]))
        return entry
