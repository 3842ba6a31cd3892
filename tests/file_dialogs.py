"""Answers dialogs with the keyboard."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit


def _leave(app, dialog, key, settle=True):
    QTest.keyClick(dialog.focusWidget() or dialog, key)
    if settle:
        app.settle()
    app.refocus()


def enter(app, dialog, settle=True):
    _leave(app, dialog, Qt.Key.Key_Return, settle)


def dismiss(app, dialog):
    _leave(app, dialog, Qt.Key.Key_Escape)


def answer(app, kind):
    """Close the message of this class, and return what it said."""
    box = app.dialog(kind)
    text = box.text()
    dismiss(app, box)
    return text


def name_file(app, path, settle=True):
    dialog = app.dialog(QFileDialog)
    entry = dialog.findChild(QLineEdit, "fileNameEdit")
    entry.setFocus()
    entry.setText(str(path))
    enter(app, dialog, settle)
