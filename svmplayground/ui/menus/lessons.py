"""The lessons, and moving through one."""

from collections.abc import Callable
from functools import partial

from svmplayground.lessons.loading import BUNDLED, COURSES, PREFIX, SUFFIX
from svmplayground.ui.dialogs import ask_to_open
from svmplayground.ui.editor.files import DraftFiles
from svmplayground.ui.files.handing_out import Publisher
from svmplayground.ui.files.opening import Opener
from svmplayground.ui.menus.builder import MenuBuilder
from svmplayground.ui.teaching.player import Player
from svmplayground.ui.text import caption


def fill(
    menu: MenuBuilder,
    player: Player,
    opener: Opener,
    drafts: DraftFiles,
    publisher: Publisher,
    show_gallery: Callable[[str], None],
) -> None:
    def next_lesson() -> None:
        opener.open_lesson(player.following or PREFIX + next(iter(BUNDLED)))

    def ask_for_a_file() -> None:
        filters = f"Lessons (*{SUFFIX});;All files (*)"
        ask_to_open(menu.owner, "Open Lesson", filters, lambda path: opener.open_lesson(str(path)))

    menu.add("choose-lesson", "Choose a Lesson…", partial(show_gallery, "lessons"))
    menu.add("open-lesson", "Open Lesson File…", ask_for_a_file, "Ctrl+L")
    _fill_writing(menu.submenu("Write a Lesson"), drafts, player)
    menu.separate()
    about = "The lesson, or else this scene, as one web page for students."
    menu.add("hand-out", "Hand Out…", partial(publisher.offer, answers=False), about=about)
    menu.add("hand-out-answers", "Hand Out with Solutions…", partial(publisher.offer, answers=True))
    about = "A page with no answers in it. Each student gets other points, and saves a file to hand in."
    menu.add(
        "hand-out-graded", "Hand Out as Graded Homework…", partial(publisher.offer, graded=True), about=about
    )
    menu.add("mark", "Mark Handed-in Files…", publisher.offer_marking)
    menu.separate()
    menu.add("next-step", "Show, Then Next Step", player.advance, "PgDown", enabled=lambda: player.lesson)
    menu.add(
        "previous-step", "Previous Step", partial(player.move, -1), "PgUp", enabled=lambda: player.lesson
    )
    menu.add("next-lesson", "Next Lesson", next_lesson, "Ctrl+PgDown")
    menu.add("restart-step", "Restart Step", partial(player.move, 0), "Ctrl+R", enabled=lambda: player.lesson)
    menu.add("leave-lesson", "Leave Lesson", player.leave, "Ctrl+W", enabled=lambda: player.lesson)


def _fill_writing(menu: MenuBuilder, files: DraftFiles, player: Player) -> None:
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
    for name, title in (BUNDLED | COURSES).items():
        bundled.add(f"lesson-from-{name}", title, partial(files.open, PREFIX + name))
    drafts = menu.submenu("Continue a Draft").menu

    def list_the_drafts() -> None:
        drafts.clear()
        for file, text in files.drafts():
            drafts.addAction(caption(text), partial(files.resume, file))
        if drafts.isEmpty():
            drafts.addAction("Nothing yet").setEnabled(False)

    drafts.aboutToShow.connect(list_the_drafts)
