"""Dialogs that never block: each calls back with its answer."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFileDialog,
    QInputDialog,
    QMainWindow,
    QMessageBox,
    QWidget,
)

APP_NAME = "SVM Playground"


def pop_up(dialog: QDialog) -> None:
    """Show it over its parent, and delete it when it closes."""
    dialog.finished.connect(dialog.deleteLater)
    dialog.finished.connect(lambda: QTimer.singleShot(50, _hand_on_the_keys))
    dialog.open()
    dialog.activateWindow()


def size_within(dialog: QDialog, window: QWidget, width: float, height: float) -> None:
    dialog.resize(min(round(width), window.width() - 40), min(round(height), window.height() - 40))


def _hand_on_the_keys() -> None:
    """Without a window manager nobody else does, and the shortcuts would be dead."""
    if QApplication.activeWindow() is None:
        windows = (
            each
            for each in QApplication.topLevelWidgets()
            if isinstance(each, QMainWindow) and each.isVisible()
        )
        if window := QApplication.activeModalWidget() or next(windows, None):
            window.activateWindow()


def complain(parent: QWidget, sentence: str, icon: QMessageBox.Icon = QMessageBox.Icon.Warning) -> None:
    box = QMessageBox(icon, APP_NAME, sentence, QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    pop_up(box)


def inform(parent: QWidget, sentence: str) -> None:
    complain(parent, sentence, QMessageBox.Icon.Information)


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
    _ask_for_a_file(parent, dialog, then)


def ask_for_a_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    dialog = QFileDialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    _ask_for_a_file(parent, dialog, then)


def ask_to_save(parent: QWidget, title: str, suggested: str, then: Callable[[Path], object]) -> None:
    """The suggested name's suffix is added to a name typed without one."""
    suffix = Path(suggested).suffix
    dialog = QFileDialog(parent, title, filter=f"{suffix[1:].upper()} files (*{suffix});;All files (*)")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    _ask_for_a_file(parent, dialog, then, suggested)


def remember_folder(parent: QWidget, file: Path) -> None:
    """The next file dialog starts where this file is."""
    if settings := parent.window().findChild(QSettings):
        settings.setValue("folder", str(file.absolute().parent))


def _ask_for_a_file(
    parent: QWidget, dialog: QFileDialog, then: Callable[[Path], object], suggested: str = ""
) -> None:
    def answer() -> None:
        path = Path(dialog.selectedFiles()[0])
        remember_folder(parent, path)
        then(path)

    settings = parent.window().findChild(QSettings)
    last = Path(str(settings.value("folder", "")) if settings else "")
    usable = os.path.isdir(last)  # noqa: PTH112 (before Python 3.14, Path.is_dir raises on a forbidden folder)
    dialog.setDirectory(str((last if usable else Path()).absolute()))
    dialog.selectFile(suggested)
    dialog.accepted.connect(answer)
    pop_up(dialog)


def file_stem(title: str) -> str:
    """A scene's title as the start of a file name."""
    stem = "_".join(re.findall(r"[^\W_]+", re.sub(r"\.[a-z]\w*$", "", title.lower())))
    return stem or "untitled"
