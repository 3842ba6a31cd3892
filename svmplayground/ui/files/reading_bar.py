"""The reader's guesses, each of which can be overridden."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QSpinBox, QWidget

from svmplayground.tables.columns.table import ReadOptions
from svmplayground.tables.readers.splitting import SEPARATORS
from svmplayground.ui.files.drafts import Draft
from svmplayground.ui.widgets.basics import Choice, column, explained, holding, label, row

_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western",
    "latin-1": "Latin-1",
    "mac_roman": "Mac Roman",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
}
# A field of ReadOptions: its title, its explanation, and the captions of its values.
_FIELDS: dict[str, tuple[str, str, dict[Any, str]]] = {
    "sheet": ("Sheet", "The worksheet, or the table in an archive, that is read.", {}),
    "separator": ("Separator", "What stands between the cells of a row.", SEPARATORS),
    "decimal": ("Decimal mark", "Whether one and a half is 1.5 or 1,5.", {".": "point", ",": "comma"}),
    "date_order": (
        "Dates",
        "Whether 01/02/2021 is in February or January.",
        {"dmy": "day first", "mdy": "month first"},
    ),
    "header": ("Header", "Whether the first row names the columns.", {True: "yes", False: "no"}),
    "index_base": ("First index", "The number of the first feature in LIBSVM data.", {0: "0", 1: "1"}),
    "encoding": ("Encoding", "How bytes stand for letters. Change it if names look garbled.", _ENCODINGS),
}
_GUESS_THE_LINES = -1


class ReadingBar(QWidget):
    def __init__(self, pasted: bool, changed: Callable[[ReadOptions], object]) -> None:
        super().__init__()
        self._pasted, self._changed = pasted, changed
        self._options = ReadOptions()
        self._sheets: tuple[str, ...] = ()
        self.choices = {
            name: Choice(title, about, partial(self.set, name)) for name, (title, about, _) in _FIELDS.items()
        }
        self.skip = explained(
            QSpinBox(minimum=_GUESS_THE_LINES, maximum=1_000_000),
            "Lines to skip",
            "How many lines of titles or comments stand above the table.",
        )
        self.skip.setKeyboardTracking(False)
        self.skip.setValue(_GUESS_THE_LINES)
        self.skip.valueChanged.connect(lambda n: self.set("skip_lines", None if n == _GUESS_THE_LINES else n))
        controls: dict[str, QWidget] = {**self.choices, "skip_lines": self.skip}
        self._cells = {
            name: holding(column(label(control.accessibleName(), "note", wrap=False), control, spacing=2))
            for name, control in controls.items()
        }
        layout = row(spacing=8)
        for cell in self._cells.values():
            layout.addWidget(cell, 1)
        self.setLayout(layout)

    def show_draft(self, draft: Draft) -> None:
        table = draft.table
        used = table.options if table else ReadOptions()
        self._sheets = (table.sheets if table else draft.peek.sheets if draft.peek else ()) or self._sheets
        for name, choice in self.choices.items():
            captions = _FIELDS[name][2] or {sheet: sheet for sheet in self._sheets}
            own, found = getattr(self._options, name), getattr(used, name)
            guessed = own is None and found is not None
            guess = f"{captions.get(found, found)} (guessed)" if guessed else "guess"
            choice.set_options([(None, guess), *captions.items()])
            choice.set_value(own)
            self._cells[name].setVisible(own is not None or self._applies(name, found, bool(table)))
        if table and any(own.is_order_unknown for own in table.columns):
            self.choices["date_order"].setItemText(0, "Choose…")
            self._cells["date_order"].show()
        guessed = table is not None and self._options.skip_lines is None
        self.skip.setSpecialValueText(f"{used.skip_lines or 0} (guessed)" if guessed else "guess")

    def _applies(self, name: str, found: object, was_read: bool) -> bool:
        if name == "encoding" and self._pasted:
            return False
        if was_read:
            return found is not None
        return name in ("decimal", "header", *(("sheet",) if self._sheets else ("separator", "encoding")))

    def set(self, name: str, value: Any) -> None:
        if value != getattr(self._options, name):
            self._options = replace(self._options, **{name: value})
            self._changed(self._options)
