"""Zoom, the drawer's views, the notation and the theme."""

from collections.abc import Callable
from functools import partial

from svmplayground.scene.view import COLUMNS
from svmplayground.ui.appearance import Appearance
from svmplayground.ui.canvas.canvas import Canvas
from svmplayground.ui.drawer import Drawer
from svmplayground.ui.menus import figure
from svmplayground.ui.menus.builder import MenuBuilder
from svmplayground.ui.store import Store
from svmplayground.ui.views import QUESTIONS, VIEWS, topics_of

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
        if is_open(key):
            drawer.open(None)
        else:
            drawer.open_topic(topics_of(key)[0])

    menu.separate()
    menu.add("contents", "All Views…", drawer.show_contents, "Ctrl+J")
    for question in QUESTIONS:
        menu.separate()
        for key, view in VIEWS.items():
            if view.question == question:
                menu.add(
                    f"view-{key}",
                    view.title,
                    partial(toggle, key),
                    view.shortcut,
                    checked=partial(is_open, key),
                )
    menu.add("copy-view", "Copy View as Picture", copy_view, "Ctrl+Shift+V", enabled=lambda: drawer.key)
    menu.separate()
    figure.fill(menu.submenu("Figure"), store)
    notation = menu.submenu("Notation")
    halves = {True: "½‖w‖², with α and C", False: "‖w‖², with λ = 2α and C′ = 2C"}
    notation.add_choices("half", halves, lambda: store.display.with_half, lambda on: store.show(with_half=on))
    notation.separate()
    widths = {False: "RBF width as γ", True: "RBF width as σ, where γ = 1 / 2σ²"}
    notation.add_choices(
        "sigma", widths, lambda: store.display.with_sigma, lambda on: store.show(with_sigma=on)
    )
    themes = {"system": "Follow the System", "light": "Light", "dark": "Dark"}
    menu.submenu("Theme").add_choices("theme", themes, lambda: looks.theme_choice, looks.choose_theme)
    menu.add(
        "present", "Present", looks.toggle_presenting, "F5", "F11", checked=lambda: store.display.presenting
    )
