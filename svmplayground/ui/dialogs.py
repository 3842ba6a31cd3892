"""Dialogs that never block: each calls back with its answer."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QInputDialog, QMessageBox, QWidget

APP_NAME = "SVM Playground"


def pop_up(dialog: QDialog) -> None:
    """Show it over its parent, and delete it when it closes."""
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def complain(parent: QWidget, sentence: str) -> None:
    box = QMessageBox(QMessageBox.Icon.Warning, APP_NAME, sentence, QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    pop_up(box)


def ask_text(parent: QWidget, title: str, prompt: str, text: str, then: Callable[[str], object]) -> None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(prompt)
    dialog.setTextValue(text)
    dialog.textValueSelected.connect(then)
    pop_up(dialog)


def ask_to_open(parent: QWidget, title: str, filters: str, then: Callable[[Path], object]) -> None:
    dialog = QFileDialog(parent, title, filter=filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    pop_up(dialog)


def ask_to_save(parent: QWidget, title: str, suggested: str, then: Callable[[Path], object]) -> None:
    """The suggested name's suffix is added to a name typed without one."""
    suffix = Path(suggested).suffix
    dialog = QFileDialog(parent, title, filter=f"{suffix[1:].upper()} files (*{suffix});;All files (*)")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(suggested)
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    pop_up(dialog)


def file_stem(title: str) -> str:
    """A scene's title as the start of a file name."""
    stem = "".join(letter if letter.isalnum() else "_" for letter in Path(title).stem.lower()).strip("_")
    return stem or "untitled"
