"""New, open, save and export."""

from functools import partial

from svmplayground.scene.scene import Scene
from svmplayground.ui.menus.builder import MenuBuilder


def fill(menu: MenuBuilder) -> None:
    store, window = menu.store, menu.window
    opener, saver, exporter = window.opener, window.saver, window.exporter
    editor, drafts = window.editor, window.drafts

    def new() -> None:
        store.apply(Scene.empty(), "New Canvas")
        store.show(tool="points")
        window.canvas.setFocus()

    menu.add("new", "New", new, "Ctrl+N")
    menu.add("open", "Open…", opener.ask, "Ctrl+O")
    about = "Lessons, samples and recent work."
    menu.add("gallery", "Gallery…", window.show_gallery, "Ctrl+G", about=about)
    menu.add("recent", "Recent Work…", partial(window.show_gallery, "recent"), "Ctrl+Shift+O")
    menu.separate()
    menu.add("save", "Save", lambda: (drafts if editor.is_active else saver).save(), "Ctrl+S")
    menu.add("save-as", "Save As…", lambda: (drafts if editor.is_active else saver).save_as(), "Ctrl+Shift+S")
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
