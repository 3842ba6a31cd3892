"""New, open, save and export."""

from collections.abc import Callable
from functools import partial

from svmplayground.scene.scene import Scene
from svmplayground.ui.canvas.canvas import Canvas
from svmplayground.ui.editor.files import DraftFiles
from svmplayground.ui.files.applying import Applier
from svmplayground.ui.files.exporting import Exporter
from svmplayground.ui.files.opening import Opener
from svmplayground.ui.files.saving import Saver
from svmplayground.ui.menus.builder import MenuBuilder
from svmplayground.ui.store import Store


def fill(
    menu: MenuBuilder,
    store: Store,
    canvas: Canvas,
    opener: Opener,
    saver: Callable[[], Saver | DraftFiles],
    exporter: Exporter,
    applier: Applier,
    show_gallery: Callable[[str], None],
    export_film: Callable[[], None],
) -> None:
    """`saver` says who saves what is being worked on: a scene or a lesson."""

    def new() -> None:
        store.apply(Scene.empty(), "New Canvas")
        store.show(tool="points")
        canvas.setFocus()

    menu.add(
        "new", "New", new, "Ctrl+N", about="Start on an empty canvas. Undo brings the points back."
    ).setIconText("Clear")
    menu.add("open", "Open…", opener.ask, "Ctrl+O")
    about = "Lessons, samples and recent work."
    menu.add("gallery", "Gallery…", partial(show_gallery, "lessons"), "Ctrl+G", about=about).setIconText(
        "Lessons"
    )
    menu.add("recent", "Recent Work…", partial(show_gallery, "recent"), "Ctrl+Shift+O")
    menu.separate()
    menu.add("save", "Save", lambda: saver().save(), "Ctrl+S")
    menu.add("save-as", "Save As…", lambda: saver().save_as(), "Ctrl+Shift+S")
    menu.separate()
    menu.add("export", "Export…", exporter.export, "Ctrl+E", about="The model, the points or the picture.")
    menu.add(
        "export-points",
        "Export Points…",
        exporter.export_points,
        "Ctrl+Shift+E",
        enabled=lambda: len(store.scene.data),
    )
    menu.add(
        "export-film", "Export Film…", export_film, about="A GIF of a sweep, of a view or of a lesson's step."
    )
    menu.add("copy-picture", "Copy Picture", exporter.copy_picture, "Ctrl+Shift+C")
    menu.add("copy-code", "Copy as scikit-learn Code", exporter.copy_code, "Ctrl+Shift+K")
    menu.add("apply-model", "Apply Model to a File…", applier.offer_current, "Ctrl+Shift+A")
    menu.separate()
    menu.add("quit", "Quit", menu.owner.close, "Ctrl+Q")
