"""Which parts of the window show, and how wide: the canvas comes first."""

from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QLineEdit,
    QMainWindow,
    QSplitter,
    QToolTip,
    QWidget,
)

from svmplayground.svm.kernels.typed import TYPED
from svmplayground.ui.appearance import LOW_WINDOW
from svmplayground.ui.drawer import Drawer
from svmplayground.ui.editor.editor import Editor
from svmplayground.ui.editor.files import DraftFiles
from svmplayground.ui.panels.model import ModelPanel
from svmplayground.ui.panels.toolbar import Toolbar
from svmplayground.ui.store import Store
from svmplayground.ui.teaching.player import Player
from svmplayground.ui.text import tooltip
from svmplayground.ui.widgets.basics import SPACER, column, holding, row
from svmplayground.ui.widgets.cell_grid import CellGrid, CellPlot
from svmplayground.ui.widgets.figures import Figures
from svmplayground.ui.widgets.formula import Formula

if TYPE_CHECKING:
    from svmplayground.ui.editor.panel import EditorPanel

# Widths of the side column, at the usual text size.
_CLOSED, _NARROWEST_OPEN, _OPEN = 304, 360, 440
_EDITOR, _ROOM_FOR_BOTH = 330, 1200
_CANVAS_SHARE = 0.505
_TITLE_BAR = 40  # about: its size is known only once the window shows
_AWAY_FROM_THE_SIDE = {"tools"}


class Parts(NamedTuple):
    store: Store
    player: Player
    editor: Editor
    drafts: DraftFiles
    canvas: QWidget
    stage: QWidget
    lesson_card: QWidget
    toolbar: Toolbar
    model_panel: ModelPanel
    drawer: Drawer


class Arrangement(QObject):
    def __init__(self, window: QMainWindow, parts: Parts) -> None:
        super().__init__(window)
        self._window, self._parts = window, parts
        self._arranged_for: tuple[object, ...] = ()
        self._stage_height = 0
        self.side = SideColumn()
        self._column = column(parts.model_panel, parts.drawer, margin=10, spacing=14)
        self._column.addStretch(0)
        self._column.setStretchFactor(parts.drawer, 1)
        self.side.setLayout(self._column)
        self._strip = row(SPACER, SPACER, margin=4)
        self.strip = holding(self._strip)
        self.strip.hide()
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        self._over_the_canvas = column(parts.lesson_card, parts.toolbar, parts.stage, self.strip, spacing=0)
        self._over_the_canvas.setStretchFactor(parts.stage, 1)
        self._splitter.addWidget(holding(self._over_the_canvas))
        self._splitter.addWidget(self.side)
        self._splitter.setStretchFactor(0, 1)
        self.editor_panel: EditorPanel | None = None
        self._side_by_side = row(self._splitter, spacing=0)
        self._over_everything = column(self._side_by_side, spacing=0)
        window.setCentralWidget(holding(self._over_everything))
        room = window.screen().availableGeometry().size()
        window.resize((room * 0.8).expandedTo(room.boundedTo(QSize(1280, 720))))
        if room.height() < window.height() + _TITLE_BAR:
            window.setWindowState(Qt.WindowState.WindowMaximized)
        for watched in (window, parts.stage):
            watched.installEventFilter(self)
        for signal in (
            parts.store.display_changed,
            parts.drawer.opened,
            parts.player.stepped,
            parts.player.controls_changed,
        ):
            signal.connect(self._arrange)
        parts.editor.toggled.connect(self._show_the_editor)
        # The last step's control has gone, and Qt would hand its keys to Leave.
        parts.player.stepped.connect(parts.canvas.setFocus)

    @property
    def _shows_a_view(self) -> bool:
        player, key = self._parts.player, self._parts.drawer.key
        is_folded = (
            player.step and not player.step.panel and player.step.view == key and player.controls is not None
        )
        return key is not None and not is_folded

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            QTimer.singleShot(0, self, self._arrange)
        return False

    def _show_the_editor(self) -> None:
        parts = self._parts
        if parts.editor.is_active and self.editor_panel is None:
            from svmplayground.ui.editor.panel import EditorPanel

            self.editor_panel = EditorPanel(parts.editor, parts.drafts)
            self._side_by_side.insertWidget(0, self.editor_panel)
            self._over_the_canvas.insertWidget(0, self.editor_panel.preview)
            self.editor_panel.preview.swap.clicked.connect(self._arrange)
        if self.editor_panel:
            self.editor_panel.preview.swap.setChecked(False)
            parts.toolbar.keep_to_editing(parts.editor.is_active)
            parts.canvas.setFocus()
            self._arrange()

    def _place_the_editor(self, panel: "EditorPanel") -> bool:
        """Whether that leaves room for the side column. In a narrow window the two take turns."""
        window, parts, swap = self._window, self._parts, panel.preview.swap
        is_active, scale = parts.editor.is_active, parts.store.display.theme.scale
        is_narrow = is_active and window.width() < _ROOM_FOR_BOTH * scale
        if is_displaced := is_narrow and not swap.isChecked():
            self.side.hide()  # first, or the window would grow to hold both
            self._splitter.refresh()
        swap.setVisible(is_narrow)
        panel.setFixedWidth(round(_EDITOR * scale))
        panel.setVisible(is_active and not (is_narrow and swap.isChecked()))
        panel.preview.setVisible(is_active)
        return not is_displaced

    def _arrange(self) -> None:
        window, parts = self._window, self._parts
        display, step, is_open = parts.store.display, parts.player.step, self._shows_a_view
        needed = parts.player.controls
        situation = (
            display.theme.scale,
            is_open,
            needed,
            display.presenting,
            window.size(),
            self.editor_panel and (parts.editor.is_active, self.editor_panel.preview.swap.isChecked()),
            step,
        )
        if situation != self._arranged_for:
            self._arranged_for, self._stage_height = situation, window.height()
            self._show_only(needed)
            QTimer.singleShot(0, self, self._share_out_the_width)  # once the layout has followed
        else:
            self._share_out_the_width()

    def _show_only(self, needed: frozenset[str] | None) -> None:
        window, parts, is_open = self._window, self._parts, self._shows_a_view
        parts.model_panel.show_only(needed)
        # In a low window a lesson's card spans the whole width, in place of the menus and the tools.
        step, low = parts.player.step, window.height() < LOW_WINDOW
        home = self._over_everything if low else self._over_the_canvas
        if home.indexOf(parts.lesson_card) < 0:
            home.insertWidget(0, parts.lesson_card)
            parts.lesson_card.setVisible(step is not None)
        sparse = parts.store.display.presenting or (low and step is not None)
        window.menuBar().setVisible(not sparse)
        parts.toolbar.setVisible(needed is None or "tools" in needed)
        parts.drawer.header.setVisible(needed is None)
        parts.drawer.setVisible(needed is None or is_open or "data" in needed)
        # A few controls do not earn a column: they lie under the canvas. A typed kernel needs the height.
        is_typed = step is not None and step.scene.params.kernel in TYPED and "kernel" in (needed or ())
        has_column = needed is None or is_open or "data" in needed or is_typed
        panel_home: QBoxLayout = self._column if has_column else self._strip
        if panel_home.indexOf(parts.model_panel) < 0:
            panel_home.insertWidget(0 if has_column else 1, parts.model_panel, 0 if has_column else 3)
        has_room = self.editor_panel is None or self._place_the_editor(self.editor_panel)
        self.side.setVisible(has_column and has_room)
        self.strip.setVisible(not has_column and bool(needed and needed - _AWAY_FROM_THE_SIDE))

    def _share_out_the_width(self) -> None:
        window, parts, is_open = self._window, self._parts, self._shows_a_view
        # Only ever for a lower stage: a wider one makes the lesson's card lower, and the two would see-saw.
        if parts.stage.height() >= self._stage_height:
            return
        self._stage_height = max(parts.stage.height(), 1)
        width = self._splitter.width() if parts.editor.is_active else window.width()
        scale = parts.store.display.theme.scale
        wanted = max(_OPEN * scale, 0.29 * width) if is_open else _CLOSED * scale
        least = (_NARROWEST_OPEN if is_open else _CLOSED) * min(scale, max(1.0, width / 1100))
        spare = width * (1 - _CANVAS_SHARE * window.height() / self._stage_height)
        side = round(min(wanted, max(spare, least)))
        self._splitter.setSizes([width - side - 1, side])


_COMMANDS = (
    Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
)
_OF_NUMBERS = frozenset("0123456789.,+-=/")
_READ_ONLY = (
    "These numbers cannot be typed over. To try a w, b or α of your own, open Check your answer (Ctrl+U). "
    "Esc gives the keys back to the canvas."
)


class SideColumn(QWidget):
    """Clicks and keys that no control wants come up to here."""

    _clicked = QPoint()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._clicked = event.position().toPoint()
        if isinstance(self.childAt(self._clicked), Figures | Formula | QLineEdit):  # a disabled one
            self.setFocus()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and self._is_typing(event):
            if event.type() == QEvent.Type.KeyPress and self.hasFocus():
                QToolTip.showText(self.mapToGlobal(self._clicked), tooltip(_READ_ONLY), self)
            event.accept()
            return True
        return super().event(event)

    def _is_typing(self, event: QKeyEvent) -> bool:
        if event.modifiers() & _COMMANDS:
            return False
        if self.hasFocus():
            erases = event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete)
            return erases or (bool(event.text()) and event.text().isprintable())
        # A table selects points, so the letters and Delete still act on them.
        return (
            isinstance(self.focusWidget(), QAbstractItemView | CellGrid | CellPlot)
            and event.text() in _OF_NUMBERS
        )
