"""The sheet of shortcuts, and what this program is."""

from collections.abc import Sequence
from functools import partial
from html import escape

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMenu, QMessageBox, QTextBrowser, QWidget

from svmplayground import __version__
from svmplayground.scene.samples import TABLES
from svmplayground.ui.dialogs import APP_NAME, pop_up
from svmplayground.ui.menus.builder import MenuBuilder, shortcut_text
from svmplayground.ui.widgets.basics import column

_ON_THE_CANVAS = [
    ("Click", "Place a point, or select one"),
    ("Drag", "Move points"),
    ("Right click", "Delete a point"),
    ("Shift+click, drag", "Select several"),
    ("Wheel", "Zoom"),
    ("Middle drag", "Pan"),
    ("Arrows", "Move the crosshair, or the selection"),
    ("Shift+arrows", "The same, finely"),
    ("Ctrl+arrows", "Pan"),
    ("Space", "Click at the crosshair"),
    ("1 … 9", "Pick the class"),
]


def fill(menu: MenuBuilder, menus: Sequence[QMenu]) -> None:
    menu.add("shortcuts", "Shortcuts", partial(_show_shortcuts, menu.owner, menus), "F1", "?")
    menu.add("about", f"About {APP_NAME}", partial(_show_about, menu.owner))


def _show_shortcuts(parent: QWidget, menus: Sequence[QMenu]) -> None:
    sections = [("Canvas", _ON_THE_CANVAS)]
    for menu in menus:
        sections.append((menu.title().replace("&", ""), _shortcuts_in(menu)))
    columns = ["", "", ""]
    for title, keys in sorted(sections, key=lambda section: -len(section[1])):
        rows = "".join(
            f"<tr><td style='white-space: pre'><b>{escape(k)}</b>  </td><td>{escape(what)}</td></tr>"
            for k, what in keys
        )
        shortest = min(range(len(columns)), key=lambda index: columns[index].count("<tr>"))
        columns[shortest] += f"<h3>{title}</h3><table cellpadding='1'>{rows}</table>"
    dialog = QDialog(parent)
    dialog.setWindowTitle("Shortcuts")
    sheet = QTextBrowser()
    sheet.setAccessibleName("Shortcuts")
    sheet.setHtml(
        f"<table width='100%' cellpadding='8'><tr>{''.join(f'<td width=33%>{c}</td>' for c in columns)}</tr></table>"
    )
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    dialog.setLayout(column(sheet, buttons, margin=10))
    dialog.resize(parent.size() * 0.9)
    pop_up(dialog)


def _shortcuts_in(menu: QMenu) -> list[tuple[str, str]]:
    return [
        (shortcut_text(action), action.iconText())
        for action in menu.actions()
        if not action.shortcut().isEmpty()
    ]


def _show_about(parent: QWidget) -> None:
    credits = "\n".join(f"{title}: {credit}" for title, credit in TABLES.values())
    text = f"{APP_NAME} {__version__}\nSee a support vector machine train, live.\n\n{credits}"
    pop_up(QMessageBox(QMessageBox.Icon.NoIcon, APP_NAME, text, QMessageBox.StandardButton.Ok, parent))
