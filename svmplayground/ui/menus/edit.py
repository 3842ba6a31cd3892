"""Undo, the selection, the tools and the classes."""

from collections.abc import Callable
from functools import partial

import numpy as np

from svmplayground.lessons.draft import Revisions
from svmplayground.scene import edits
from svmplayground.scene.history import History
from svmplayground.ui.canvas.canvas import Canvas
from svmplayground.ui.canvas.markers import class_icon
from svmplayground.ui.canvas.tools import TOOLS, relabel
from svmplayground.ui.dialogs import ask_text
from svmplayground.ui.editor.editor import Editor
from svmplayground.ui.menus.builder import MenuBuilder
from svmplayground.ui.store import Store
from svmplayground.ui.text import caption


def fill(
    menu: MenuBuilder,
    store: Store,
    canvas: Canvas,
    editor: Editor,
    paste: Callable[[], None],
    escape: Callable[[], None],
) -> None:
    _add_undo(menu, store, editor)
    menu.separate()
    menu.add("paste", "Paste Table", paste, "Ctrl+V")
    menu.separate()
    _add_selection(menu, store, canvas, escape)
    menu.separate()
    for name, tool in TOOLS.items():
        use = partial(store.show, tool=name)
        menu.add(name, tool.title, use, tool.key, about=tool.hint, checked=partial(_tool_is, store, name))
    menu.separate()
    _add_classes(menu, store)
    of_classes = ("add-class", "rename-class")
    menu.only_where(lambda: store.scene.has_labels, "relabel", "relabel-selected")
    menu.only_where(partial(_has_classes, store), *of_classes, *(f"class-{n}" for n in range(1, 10)))


def _add_undo(menu: MenuBuilder, store: Store, editor: Editor) -> None:
    def history() -> History | Revisions:
        return (editor.is_active and editor.revisions) or store.history

    undo = menu.add(
        "undo",
        "Undo",
        lambda: (editor if editor.is_active else store).undo(),
        "Ctrl+Z",
        enabled=lambda: history().undo_name or store.history.undo_name,
    )
    redo = menu.add(
        "redo",
        "Redo",
        lambda: (editor if editor.is_active else store).redo(),
        "Ctrl+Shift+Z",
        "Ctrl+Y",
        enabled=lambda: history().redo_name,
    )

    def name_the_steps() -> None:
        undo.setText(f"Undo {history().undo_name or ''}".strip())
        redo.setText(f"Redo {history().redo_name or ''}".strip())

    menu.menu.aboutToShow.connect(name_the_steps)


def _has_classes(store: Store) -> bool:
    return store.scene.params.task.has_classes


def _tool_is(store: Store, name: str) -> bool:
    return store.display.tool == name


def _add_selection(menu: MenuBuilder, store: Store, canvas: Canvas, escape: Callable[[], None]) -> None:
    def anything_selected() -> int:
        return len(store.selection)

    def delete() -> None:
        store.edit("Delete Points", lambda data: edits.delete_points(data, store.selection))

    def label() -> None:
        relabel(store, store.selection)

    menu.add("select-all", "Select All", lambda: store.select(store.scene.data.ids), "Ctrl+A")
    menu.add("select-next", "Select Next Point", partial(_select_neighbour, store, canvas, 1), "N")
    menu.add(
        "select-previous", "Select Previous Point", partial(_select_neighbour, store, canvas, -1), "Shift+N"
    )
    menu.add("escape", "Deselect", escape, "Esc")
    menu.add("delete", "Delete Selected", delete, "Del", "Backspace", enabled=anything_selected)
    menu.add("relabel-selected", "Relabel Selected", label, "L", enabled=anything_selected)


def _select_neighbour(store: Store, canvas: Canvas, step: int) -> None:
    """From left to right across the picture."""
    scene = store.scene
    if len(scene.data):
        order = scene.data.ids[np.argsort(canvas.picture.projection.places(slice(None))[:, 0], kind="stable")]
        here = np.flatnonzero(order == store.selection[0])[0] if len(store.selection) else min(0, -step)
        store.select([order[(here + step) % len(order)]])


def _add_classes(menu: MenuBuilder, store: Store) -> None:
    classes = menu.submenu("Class", partial(_has_classes, store))
    keyed = [
        classes.add(f"class-{n}", f"Class {n}", partial(_pick, store, n - 1), str(n)) for n in range(1, 10)
    ]

    def name_the_classes() -> None:
        names = store.scene.data.class_names
        for action in classes.menu.actions()[len(keyed) :]:
            classes.menu.removeAction(action)
            action.deleteLater()
        extra = [
            classes.menu.addAction("", partial(_pick, store, slot)) for slot in range(len(keyed), len(names))
        ]
        for slot, action in enumerate(keyed + extra):
            action.setText(caption(names[slot]) if slot < len(names) else f"Class {slot + 1}")
            action.setIcon(class_icon(store.display.theme, slot))

    def rename() -> None:
        slot, document = store.display.slot, store.scene.document

        def apply(name: str) -> None:
            if store.scene.document is document and slot < len(store.scene.data.class_names):
                store.edit_deliberately(
                    "Rename Class", lambda data: edits.rename_class(data, slot, name.strip())
                )

        ask_text(menu.owner, "Rename Class", "Name:", store.scene.data.class_names[slot], apply)

    classes.menu.aboutToShow.connect(name_the_classes)
    menu.add(
        "add-class", "Add Class", lambda: _pick(store, len(store.scene.data.class_names)), "Ctrl+Shift+N"
    )
    menu.add("rename-class", "Rename Class…", rename, "F2")


def _pick(store: Store, slot: int) -> None:
    store.edit("Add Class", lambda data: edits.with_class(data, slot))
    if slot < len(store.scene.data.class_names):
        store.show(slot=slot)
