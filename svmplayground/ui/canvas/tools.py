"""What a press, a drag and a release do to the points or the view."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from svmplayground.arrays import Floats, Ints
from svmplayground.scene import edits
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.scene import Scene
from svmplayground.scene.view import Bounds
from svmplayground.ui.canvas.graph_paper import moved_together, snapped, snaps
from svmplayground.ui.canvas.overlay import Drag
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.canvas.tube import Widen, is_on_edge
from svmplayground.ui.store import NO_EDITING, Store
from svmplayground.ui.theme import tinted
from svmplayground.work.drawing.columns import Columns


class Tool(NamedTuple):
    title: str
    key: str
    hint: str


TOOLS = {
    "select": Tool(
        "Select", "V", "Point at a row to read it, and click or drag to select. To edit, press P."
    ),
    "points": Tool(
        "Points", "P", "Click to add a point, drag to move, right-click to delete. Keys 1–9 pick the class."
    ),
    "spray": Tool("Spray", "S", "Drag to spray points of the current class."),
    "erase": Tool("Erase", "E", "Drag over points to erase them."),
    "relabel": Tool("Relabel", "R", "Drag over points to give them the current class or target."),
    "pan": Tool("Pan", "H", "Drag to move the view, and scroll to zoom."),
}
BRUSHES = ("spray", "erase", "relabel")
_STILL_A_CLICK = 4  # pixels
_SPRAY_SPACING = 9


def hint_for(scene: Scene, tool: str) -> str:
    if scene.is_surface and tool == "relabel":
        return "Drag over points to give them the target that is set above."
    if scene.params.task.has_classes or tool not in ("points", "spray"):
        return TOOLS[tool].hint
    hint = TOOLS[tool].hint.removesuffix(" Keys 1–9 pick the class.").replace(" of the current class", "")
    if scene.target is None:
        return hint
    if not scene.is_surface:
        return f"{hint} Drag the tube's edge to set ε." if tool == "points" else hint
    return f"{hint} New points get the target that is set above."


def grabs_tube(picture: Picture, at: QPointF) -> bool:
    """A point under the pointer comes first."""
    is_free = picture.display.tool in ("points", "select")
    return is_free and is_on_edge(picture, at) and point_under(picture, at) is None


def brush_radius(picture: Picture, tool: str) -> float:
    return (34 if tool == "spray" else 22) * picture.theme.scale


def point_under(picture: Picture, at: QPointF) -> int | None:
    """The id of the nearest point within reach."""
    reach, x = picture.marker_radius + 3, picture.pixels[:, 0]
    near = np.flatnonzero((x >= at.x() - reach) & (x <= at.x() + reach))[::-1]  # the newest wins a tie
    distance = np.hypot(*(picture.pixels[near] - (at.x(), at.y())).T)
    if not (distance <= reach).any():
        return None
    nearest = near[distance == distance.min()]
    on_show = picture.crowd.leads(nearest).argmax() if len(nearest) > 1 else 0
    return int(picture.scene.data.ids[nearest[on_show]])


def look_at(store: Store, picture: Picture, bounds: Bounds) -> None:
    store.look(**picture.projection.looking_at(bounds))


def refuses_places(store: Store, picture: Picture) -> bool:
    """Whether a place in this picture is no point of the data, which the user is then told."""
    if refusal := picture.projection.refusal:
        store.notice.emit(refusal)
    return bool(refusal)


def place_points(store: Store, places: Floats, name: str, gesture: object = None) -> None:
    """New points of the current class or target. Columns that are not shown come from the slice."""
    scene = store.scene
    X = np.tile(scene.anchor(), (len(places), 1))
    X[:, scene.view.axes] = Columns(scene).values_at(places)
    if scene.is_surface:
        X[:, scene.target] = current_target(store)
    store.edit(name, lambda data: edits.add_points(data, X, store.display.slot), gesture)


def shift_points(store: Store, ids: Ints, places: Floats, gesture: object) -> None:
    scene, axes, rows = store.scene, store.scene.view.axes, store.scene.data.rows_of(ids)
    values = Columns(scene).values_at(places)
    if scene.data.has_gaps:  # a gap stays one unless the point moves along that axis
        unmoved = values == scene.shown(rows)[:, : len(axes)]
        values = np.where(unmoved, scene.data.X[rows[:, None], axes], values)
    store.edit("Move Points", lambda data: edits.move_points(data, ids, axes, values), gesture)


def begin(store: Store, picture: Picture, at: QPointF, button: Qt.MouseButton, shift: bool) -> Drag:
    """Carry out a press, and return what follows the mouse."""
    tool, hit = store.display.tool, point_under(picture, at)
    if button == Qt.MouseButton.RightButton:
        if hit is not None:
            store.edit("Delete Point", lambda data: edits.delete_points(data, [hit]))
        return Drag()
    if button == Qt.MouseButton.MiddleButton or tool == "pan":
        return _Pan(store, at)
    if button != Qt.MouseButton.LeftButton:
        return Drag()
    use_tool = partial(_use_tool, store, picture, at, hit, shift)
    return Widen(store, picture, at, use_tool) if not shift and grabs_tube(picture, at) else use_tool()


def _use_tool(store: Store, picture: Picture, at: QPointF, hit: int | None, shift: bool) -> Drag:
    tool = store.display.tool
    if store.display.guard == NO_EDITING:
        return Drag() if hit is None else _Lasso(store, at, hit, shift=True)
    if shift or tool == "select" or (store.display.guard and tool == "points" and hit is None):
        return _Lasso(store, at, hit, shift)
    if tool in ("points", "spray") and refuses_places(store, picture):
        return _Lasso(store, at, hit, shift)
    if tool in BRUSHES:
        return _Brush(store, picture, at)
    return _Carry(store, picture, at, hit)


class _Carry(Drag):
    """Moves the point under the mouse with the rest of the selection, or a point that it has just placed."""

    def __init__(self, store: Store, picture: Picture, at: QPointF, hit: int | None) -> None:
        self._store, self._pressed_at, self._moving = store, at, False
        self._grip = picture.viewport.place(at)
        place = snapped(picture, self._grip)
        if hit is None and snaps(picture):  # a second point on a crossing would hide the first
            there = np.flatnonzero((picture.scene.shown() == place).all(axis=1))
            hit = int(picture.scene.data.ids[there[-1]]) if len(there) else None
        if hit is None:
            store.select([])
            place_points(store, place[None, :], "Add Point", self)
            self._ids = store.scene.data.ids[-1:]
        else:
            if hit not in store.selection:
                store.select([hit])
            self._ids = store.selection
        self._starts = store.scene.shown(store.scene.data.rows_of(self._ids))
        self._held = int((self._ids == hit).argmax())

    def move(self, picture: Picture, to: QPointF) -> None:
        self._moving |= (to - self._pressed_at).manhattanLength() > _STILL_A_CLICK
        if self._moving:
            rect = picture.viewport.rect  # a point dropped outside the plot would seem lost
            inside = np.clip((to.x(), to.y()), (rect.left(), rect.top()), (rect.right(), rect.bottom()))
            by = picture.viewport.to_data(inside) - self._grip
            shift_points(self._store, self._ids, moved_together(picture, self._starts, self._held, by), self)


class _Brush(Drag):
    def __init__(self, store: Store, picture: Picture, at: QPointF) -> None:
        self._store, self._tool = store, store.display.tool
        self._last = np.array([at.x(), at.y()])
        self._random = np.random.default_rng(len(picture.scene.data))
        self._apply(picture, self._last, 3)

    def move(self, picture: Picture, to: QPointF) -> None:
        here = np.array([to.x(), to.y()])
        puffs = int(np.hypot(*(here - self._last)) // _SPRAY_SPACING)
        if puffs or self._tool != "spray":
            self._apply(picture, here, puffs)
            self._last = here

    def _apply(self, picture: Picture, here: Floats, puffs: int) -> None:
        """Along the whole stroke since the last event, so that a fast hand leaves no gaps."""
        store, radius, stroke = self._store, brush_radius(picture, self._tool), here - self._last
        if self._tool == "spray":
            along, turn, reach = self._random.random((3, puffs, 1))
            scatter = radius * reach**0.7 * np.hstack([np.cos(2 * np.pi * turn), np.sin(2 * np.pi * turn)])
            pixels = self._last + along * stroke + scatter
            pixels = pixels[[picture.viewport.rect.contains(x, y) for x, y in pixels.tolist()]]
            if len(pixels):
                place_points(store, picture.viewport.to_data(pixels), "Spray", self)
            return
        offsets = picture.pixels - self._last
        nearest = np.clip(offsets @ stroke / max(stroke @ stroke, 1e-9), 0, 1)[:, None] * stroke
        ids = picture.scene.data.ids[np.hypot(*(offsets - nearest).T) <= radius]
        if self._tool == "erase":
            store.edit("Erase", lambda data: edits.delete_points(data, ids), self)
        else:
            relabel(store, ids, self)


class _Lasso(Drag):
    """A drag selects a rectangle, and a click a point. Shift-click adds a point or takes it out."""

    def __init__(self, store: Store, at: QPointF, hit: int | None, shift: bool) -> None:
        self._store, self._box, self._hit, self._shift = store, QRectF(at, at), hit, shift

    def move(self, picture: Picture, to: QPointF) -> None:
        self._box.setBottomRight(to)

    def release(self, picture: Picture) -> None:
        box, selection = self._box.normalized(), self._store.selection[: None if self._shift else 0]
        if self._hit is not None and box.width() + box.height() <= _STILL_A_CLICK:
            others = selection[selection != self._hit]
            self._store.select(others if len(others) < len(selection) else np.append(selection, self._hit))
            return
        inside = (picture.pixels >= (box.left(), box.top())) & (picture.pixels <= (box.right(), box.bottom()))
        self._store.select(picture.scene.data.ids[inside.all(axis=1)])

    def paint(self, painter: QPainter, picture: Picture) -> None:
        painter.setPen(pen(picture.theme.accent, 1))
        painter.setBrush(tinted(picture.theme.accent, 0.12))
        painter.drawRect(self._box.normalized())


class _Pan(Drag):
    def __init__(self, store: Store, at: QPointF) -> None:
        self._store, self._last = store, at

    def move(self, picture: Picture, to: QPointF) -> None:
        look_at(self._store, picture, picture.viewport.panned(to - self._last))
        self._last = to


def target_range(scene: Scene) -> tuple[float, float]:
    """The targets' own, unless they are all alike."""
    values = scene.data.X[:, scene.target]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    room = 0.0 if low < high else max(1.0, abs(low))
    return low - room, high + room


def round_target(scene: Scene, value: float) -> float:
    """To about a hundredth of their range."""
    low, high = target_range(scene)
    return round(value, 2 - math.floor(math.log10(high - low) + 0.5))


def current_target(store: Store) -> float:
    scene, chosen = store.scene, store.display.target
    return round_target(scene, float(scene.data.typical_point[scene.target])) if chosen is None else chosen


def relabel(store: Store, ids: Ints, gesture: object = None) -> None:
    def edit(data: Dataset) -> Dataset:
        if (target := store.scene.target) is None:
            return edits.relabel_points(data, ids, store.display.slot)
        return edits.move_points(data, ids, (target,), [current_target(store)] * len(ids))

    if store.scene.is_surface:  # or the mean would drift under the brush
        store.show(target=current_target(store))
    store.edit("Relabel", edit, gesture)
