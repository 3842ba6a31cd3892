"""The ways into the editor."""

from functools import partial

from svmplayground.lessons.loading import BUNDLED, PREFIX
from svmplayground.ui.editor.files import DraftFiles
from svmplayground.ui.menus.builder import MenuBuilder
from svmplayground.ui.teaching.player import Player
from svmplayground.ui.text import caption


def fill(menu: MenuBuilder, files: DraftFiles, player: Player) -> None:
    def edit_this() -> None:
        if player.lesson:
            files.open(player.lesson.address, player.index)

    menu.add("new-lesson", "New Lesson from This Scene", files.new, "Ctrl+Shift+L")
    menu.add(
        "edit-this-lesson",
        "Edit This Lesson",
        edit_this,
        enabled=lambda: player.lesson and player.lesson.address,
    )
    menu.add("edit-lesson", "Edit a Lesson File…", files.ask_to_open)
    bundled = menu.submenu("Start from a Bundled Lesson")
    for name, title in BUNDLED.items():
        bundled.add(f"lesson-from-{name}", title, partial(files.open, PREFIX + name))
    drafts = menu.submenu("Continue a Draft").menu

    def list_the_drafts() -> None:
        drafts.clear()
        for file, text in files.drafts():
            drafts.addAction(caption(text), partial(files.resume, file))
        if drafts.isEmpty():
            drafts.addAction("Nothing yet").setEnabled(False)

    drafts.aboutToShow.connect(list_the_drafts)
