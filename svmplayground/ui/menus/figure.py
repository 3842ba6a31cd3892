"""The scene's style: graph paper, labels, what is left out, and black and white."""

from dataclasses import asdict
from functools import partial

from svmplayground.scene.view import COLUMNS, PENCIL_AND_PAPER, Bounds, Style
from svmplayground.ui.canvas.graph_paper import on_the_grid
from svmplayground.ui.menus.builder import MenuBuilder
from svmplayground.ui.store import Store

_GROUPS = (
    {"grid": "Grid", "snap": "Snap to the Grid", "origin_axes": "Axes through the Origin"},
    {"numbered": "Number the Points", "named": "Name the Points"},
    {"solution": "Solution", "shading": "Shading", "black_and_white": "Black and White"},
)
_ROOM = 0.12  # beyond the origin, as a share of the view


def fill(menu: MenuBuilder, store: Store) -> None:
    menu.add("pencil", "Pencil and Paper", partial(_toggle_pencil, store), checked=partial(_is_pencil, store))
    for group in _GROUPS:
        menu.separate()
        for name, text in group.items():
            menu.add(
                f"figure-{name}",
                text,
                partial(_toggle, store, name),
                checked=partial(_is_on, store, name),
                enabled=partial(_applies, store, name),
            )
    menu.separate()
    menu.add(
        "onto-grid",
        "Move the Points onto the Grid",
        lambda: store.edit("Move onto the Grid", lambda _: on_the_grid(store.scene)),
        enabled=partial(_applies, store, "snap"),
    )


def _is_on(store: Store, name: str) -> bool:
    return bool(getattr(store.scene.style, name))


def _applies(store: Store, name: str) -> bool:
    style, by_columns = store.scene.style, store.scene.view.projection == COLUMNS
    needs = {"snap": style.grid and by_columns, "origin_axes": by_columns, "shading": style.solution}
    return needs.get(name, True)


def _is_pencil(store: Store) -> bool:
    """Any labels will do, and the solution may be shown or not."""
    style = store.scene.style
    return style.grid and style.black_and_white and not style.shading


def _toggle_pencil(store: Store) -> None:
    style = store.scene.style
    if _is_pencil(store):
        _restyle(store, asdict(Style(solution=style.solution)))
    else:
        _restyle(store, PENCIL_AND_PAPER.unusual() | {"numbered": style.numbered or not style.named})


def _toggle(store: Store, name: str) -> None:
    _restyle(store, {name: not _is_on(store, name)})


def _restyle(store: Store, changes: dict[str, bool]) -> None:
    store.restyle(**changes)
    view = store.scene.view
    if not (changes.get("origin_axes") and view.bounds and view.projection == COLUMNS):
        return
    across, up = _with_zero(*view.bounds[:2]), _with_zero(*view.bounds[2:])
    if across and up:
        store.look(bounds=Bounds(*across, *up))
    else:
        store.notice.emit("The origin is far from these points. Zoom out to see its axes.")


def _with_zero(low: float, high: float) -> tuple[float, float] | None:
    """None where that would more than double the view."""
    span = high - low
    return None if max(low, -high) > span else (min(low, -_ROOM * span), max(high, _ROOM * span))
