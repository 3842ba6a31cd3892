"""Small editable canvases, each with a model of its own, and the wall that lays them out and feeds them."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from svmplayground.scene.scene import Scene
from svmplayground.ui.background import Background
from svmplayground.ui.canvas.canvas import Canvas
from svmplayground.ui.store import Store
from svmplayground.ui.text import tooltip
from svmplayground.ui.views.compare.pins import figures
from svmplayground.ui.widgets.basics import column, label, set_role
from svmplayground.work.fit import Fit
from svmplayground.work.insight.logistic import LogisticSolving
from svmplayground.work.solving import Solving

# In a drag one other tile solves every few moves: counted in moves, so that a slow computer is not swamped.
_MOVES_A_TURN = 3
_TURN_SECONDS = (0.035, 0.25)  # at least, and at most
_BEST_SHAPE = 1.25  # a tile's width over its height


class Tile(QWidget):
    answered = Signal()  # with a glimpse or a result, or with a failure

    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__(parent)
        self._store = store
        self.canvas = Canvas(store, bare=True)
        self.background = Background("compare", self)
        self.title, self.shape, self.score = label(role="large"), label(), label(role="note")
        self.fit: Fit | None = None
        self.asked: Scene | None = None
        self.waiting = False  # for a first answer to what was asked
        self._failure = ""
        self.solver: type[Solving | LogisticSolving] = Solving
        self._solving: Solving | LogisticSolving | None = None
        self.background.failed.connect(self._fail)
        self.canvas.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.canvas.setMinimumSize(60, 40)
        self.setLayout(column(self.title, self.canvas, self.shape, self.score, spacing=2))

    @property
    def is_done(self) -> bool:
        fit = self.fit
        return bool(self._failure or (fit and fit.scene is self.asked and not fit.running))

    def ask(self, scene: Scene) -> None:
        if self._solving is None:
            solving = self.solver(
                self.background.runner, lambda fit: self.background.post(self._receive, solving, fit)
            )
            self._solving = solving
        self.asked, self.waiting, self._failure = scene, True, ""
        self._solving.request(scene)

    def clear(self) -> None:
        """Stop, and forget the model and the solver's memory."""
        self.background.cancel()
        self.fit = self.asked = self._solving = None
        self.waiting, self._failure = False, ""
        self.canvas.show_fit(None)

    def caption(self, title: str, held_out: str) -> None:
        fit = self.fit
        shape, score = (
            (self._failure, "")
            if self._failure
            else figures(fit, self._store.display, self._store.hides_model)
        )
        self.title.setText(title)
        self.shape.setText(shape)
        self.score.setText((held_out or score) if score else " ")
        self.shape.setToolTip(tooltip(fit.findings[0].sentence) if fit and fit.findings else "")
        self.canvas.setAccessibleName(f"Canvas: {title}")

    def _receive(self, solving: object, fit: Fit) -> None:
        if solving is self._solving:
            self.fit = fit
            self.waiting &= fit.scene is not self.asked
            self.canvas.show_fit(fit)
            self.answered.emit()

    def _fail(self, reason: str) -> None:
        self.fit, self.waiting, self._failure = None, False, reason
        self.canvas.show_fit(None)
        self.answered.emit()


class Wall(QWidget):
    """Tiles take turns to solve, so that a drag is not starved. Only the one in hand follows every move."""

    changed = Signal()

    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__(parent)
        self._store = store
        self._pool: list[Tile] = []
        self._scenes: list[Scene] = []
        self._in_hand: Tile | None = None
        self._turn = 0
        self._rest = QTimer(self, singleShot=True)
        self._last_move = self._move_seconds = 0.0
        self._rest.timeout.connect(self._ask_the_next)
        self._arrangement = (0, 0)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(10, 6, 10, 6)
        self._grid.setSpacing(10)
        self.hide()

    @property
    def tiles(self) -> list[Tile]:
        return self._pool[: len(self._scenes)]

    @property
    def is_done(self) -> bool:
        return all(tile.is_done and not self._is_behind(place) for place, tile in enumerate(self.tiles))

    def clear(self) -> None:
        self._scenes = []
        self._rest.stop()
        for tile in self._pool:
            tile.clear()

    def discard(self) -> None:
        """With its view, which as the stage's child it would outlive."""
        for background in self.findChildren(Background):
            background.close(0)
        self.deleteLater()

    def follow(self, scenes: Sequence[Scene], logistic: Sequence[bool]) -> None:
        """One tile for each. After `clear` where their number, or which are logistic regressions, changes."""
        self._scenes = list(scenes)
        while len(self._pool) < len(scenes):
            self._pool.append(Tile(self._store, self))
            self._pool[-1].canvas.installEventFilter(self)
            self._pool[-1].answered.connect(self._pass_the_turn)
        for tile, scene, is_logistic in zip(self.tiles, scenes, logistic, strict=True):
            tile.solver = LogisticSolving if is_logistic else Solving
            asked = tile.asked
            if asked and (asked.document, asked.columns, asked.params.kernel_kind, asked.params.task) != (
                scene.document,
                scene.columns,
                scene.params.kernel_kind,
                scene.params.task,
            ):
                tile.clear()
        self._arrange()
        self._ask_the_next()

    def caption(self, titles: Sequence[str], role: str, scores: Sequence[str]) -> None:
        """Where one title wraps they all get its height, so that the canvases stay alike."""
        for tile, title, score in zip(self.tiles, titles, scores, strict=True):
            set_role(tile.title, role)
            tile.caption(title, score)
        width = self.width() // self._arrangement[1] - 2 * self._grid.spacing()
        box = QRect(0, 0, width, 0), Qt.TextFlag.TextWordWrap
        height = max(t.title.fontMetrics().boundingRect(*box, t.title.text()).height() for t in self.tiles)
        for tile in self.tiles:
            tile.title.setMinimumHeight(height)

    def hurry(self, scene_for: Callable[[int], Scene]) -> None:
        """After an edit: the tile in hand need not wait for its turn."""
        if (tile := self._in_hand) in self.tiles and tile and tile.asked:
            now, place = time.perf_counter(), self._pool.index(tile)
            self._last_move, self._move_seconds = now, now - self._last_move
            self._scenes[place] = scene_for(place)
            if self._is_behind(place):
                tile.ask(self._scenes[place])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonRelease):
            pressed = event.type() == QEvent.Type.MouseButtonPress
            self._in_hand = next((tile for tile in self._pool if pressed and tile.canvas is watched), None)
            for tile in self._pool:
                tile.canvas.set_leisurely(pressed and tile is not self._in_hand)
        return False

    def _is_behind(self, place: int) -> bool:
        asked = self._pool[place].asked
        return not (asked and asked.asks_the_same(self._scenes[place]))

    def _pass_the_turn(self) -> None:
        self._ask_the_next()
        self.changed.emit()

    def _ask_the_next(self) -> None:
        tiles = self.tiles
        if self._rest.isActive() or any(tile.waiting for tile in tiles if tile is not self._in_hand):
            return
        for place in (*range(self._turn, len(tiles)), *range(min(self._turn, len(tiles)))):
            if self._is_behind(place):
                self._turn = place + 1
                tiles[place].ask(self._scenes[place])
                if self._in_hand:
                    least, most = _TURN_SECONDS
                    self._rest.start(round(1000 * min(max(_MOVES_A_TURN * self._move_seconds, least), most)))
                return

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        self.changed.emit()

    def _arrange(self) -> None:
        count = len(self._scenes)
        if not count:
            return
        columns = max(range(1, count + 1), key=partial(self._picture_size, count))
        if (count, columns) == self._arrangement:
            return
        self._arrangement = count, columns
        for place, tile in enumerate(self._pool):
            self._grid.removeWidget(tile)
            self._grid.setColumnStretch(place, int(place < columns))
            self._grid.setRowStretch(place, int(place * columns < count))
            tile.setVisible(place < count)
        for place, tile in enumerate(self.tiles):
            self._grid.addWidget(tile, *divmod(place, columns))

    def _picture_size(self, count: int, columns: int) -> float:
        captions = 4 * self.fontMetrics().height()
        return min(self.width() / columns / _BEST_SHAPE, self.height() / -(-count // columns) - captions)
