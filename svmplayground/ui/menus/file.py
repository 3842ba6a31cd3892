"""New, open, save and export."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from svmplayground.scene.scene import Scene
from svmplayground.ui.menus.builder import MenuBuilder
from svmplayground.ui.panels.data import SAMPLES, open_sample
from svmplayground.ui.text import caption


def fill(menu: MenuBuilder) -> None:
    store, window = menu.store, menu.window
    opener, saver, exporter = window.opener, window.saver, window.exporter

    def new() -> None:
        store.apply(Scene.empty(), "New Canvas")
        store.show(tool="points")
        window.canvas.setFocus()

    menu.add("new", "New", new, "Ctrl+N")
    menu.add("open", "Open…", opener.ask, "Ctrl+O")
    samples = menu.submenu("Open Sample")
    for name, title in SAMPLES.items():
        samples.add(f"sample-{name}", title, partial(open_sample, store, name))
    _list_on_show(menu.submenu("Open Recent").menu, window.recent.entries, opener.open_path)
    _list_on_show(menu.submenu("Recover Earlier Work").menu, window.autosave.earlier_work, opener.recover)
    menu.separate()
    menu.add("save", "Save", saver.save, "Ctrl+S")
    menu.add("save-as", "Save As…", saver.save_as, "Ctrl+Shift+S")
    menu.separate()
    menu.add("export", "Export…", exporter.export, "Ctrl+E", about="The model, the points or the picture.")
    menu.add(
        "export-points",
        "Export Points…",
        exporter.export_points,
        "Ctrl+Shift+E",
        enabled=lambda: len(store.scene.data),
    )
    menu.add("copy-picture", "Copy Picture", exporter.copy_picture, "Ctrl+Shift+C")
    menu.add("copy-code", "Copy as scikit-learn Code", exporter.copy_code, "Ctrl+Shift+K")
    menu.add("apply-model", "Apply Model to a File…", window.applier.offer_current, "Ctrl+Shift+A")
    menu.separate()
    menu.add("quit", "Quit", window.close, "Ctrl+Q")


def _list_on_show(
    menu: QMenu, entries: Callable[[], Iterable[tuple[Path, str]]], choose: Callable[[Path], object]
) -> None:
    def refill() -> None:
        menu.clear()
        for path, text in entries():
            menu.addAction(caption(text), partial(choose, path))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    menu.aboutToShow.connect(refill)
