"""Zoom, the drawer's views, the notation and the theme."""

from collections.abc import Callable
from functools import partial

from svmplayground.scene.dataset import is_table
from svmplayground.scene.view import COLUMNS
from svmplayground.svm.formulations.notation import NOTATIONS
from svmplayground.ui.appearance import Appearance
from svmplayground.ui.canvas.canvas import Canvas
from svmplayground.ui.drawer import Drawer
from svmplayground.ui.menus import figure
from svmplayground.ui.menus.builder import MenuBuilder
from svmplayground.ui.store import Store
from svmplayground.ui.views import VIEWS, listed

_ZOOM = 1.4


def fill(
    menu: MenuBuilder,
    store: Store,
    canvas: Canvas,
    drawer: Drawer,
    looks: Appearance,
    copy_view: Callable[[], None],
) -> None:
    menu.add("fit", "Fit to Data", lambda: store.look(bounds=None), "F", "Ctrl+0")
    menu.add("zoom-in", "Zoom In", partial(canvas.zoom, _ZOOM), "+", "=", "Ctrl++")
    menu.add("zoom-out", "Zoom Out", partial(canvas.zoom, 1 / _ZOOM), "-", "Ctrl+-")
    menu.add(
        "equal-aspect",
        "Equal Aspect",
        lambda: store.look(equal_aspect=not store.scene.view.equal_aspect, bounds=None),
        checked=lambda: store.scene.view.equal_aspect and store.scene.view.projection == COLUMNS,
        enabled=lambda: len(store.scene.view.axes) == 2 and store.scene.view.projection == COLUMNS,
    )

    def is_open(key: str) -> bool:
        return drawer.key == key

    def toggle(key: str) -> None:
        drawer.open(None if is_open(key) else key)

    def put_in_order() -> None:
        for keys in listed(is_table(store.scene.data)).values():
            for key in keys:
                menu.menu.insertAction(end_of_views, menu.actions.named[f"view-{key}"])

    menu.separate()
    menu.add("contents", "All Views…", drawer.show_contents, "Ctrl+J")
    for key, view in VIEWS.items():
        menu.add(
            f"view-{key}", view.title, partial(toggle, key), view.shortcut, checked=partial(is_open, key)
        )
    end_of_views = menu.menu.addSeparator()
    menu.menu.aboutToShow.connect(put_in_order)
    menu.add("copy-view", "Copy View as Picture", copy_view, "Ctrl+Shift+V", enabled=lambda: drawer.key)
    menu.separate()
    figure.fill(menu.submenu("Figure"), store)
    notation = menu.submenu("Notation")
    titles = {
        name: f"{own.regulariser} + C Σξ, with {own.alpha}" + ("" if own.with_half else " and twice the C")
        for name, own in NOTATIONS.items()
    }
    notation.add_choices("notation", titles, lambda: store.display.notation.name, store.choose_notation)
    notation.separate()
    widths = {False: "RBF width as γ", True: "RBF width as σ, where γ = 1 / 2σ²"}
    notation.add_choices("sigma", widths, lambda: store.display.notation.with_sigma, store.choose_sigma)
    themes = {"system": "Follow the System", "light": "Light", "dark": "Dark"}
    menu.submenu("Theme").add_choices("theme", themes, lambda: looks.theme_choice, looks.choose_theme)
    menu.add(
        "present", "Present", looks.toggle_presenting, "F5", "F11", checked=lambda: store.display.presenting
    )
