"""Puts the parts together. None of them knows the window: each is given the parts that it needs."""

from pathlib import Path

from PySide6.QtCore import QSettings, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QFocusEvent
from PySide6.QtWidgets import QMainWindow, QMenu

from svmplayground.errors import InputError
from svmplayground.lessons.lesson import Lesson
from svmplayground.scene.scene import Scene
from svmplayground.ui.appearance import Appearance
from svmplayground.ui.arrangement import Arrangement, Parts
from svmplayground.ui.background import Background
from svmplayground.ui.canvas.banner import Banner
from svmplayground.ui.canvas.canvas import Canvas, Stage
from svmplayground.ui.dialogs import APP_NAME, complain, pop_up
from svmplayground.ui.drawer import Drawer
from svmplayground.ui.editor.editor import Editor
from svmplayground.ui.editor.files import DraftFiles
from svmplayground.ui.files.applying import Applier
from svmplayground.ui.files.autosave import Autosave
from svmplayground.ui.files.exporting import Exporter
from svmplayground.ui.files.handing_out import Publisher
from svmplayground.ui.files.opening import Opener
from svmplayground.ui.files.saving import Recent, Saver
from svmplayground.ui.menus import edit, file, help, lessons, model, view
from svmplayground.ui.menus.builder import Actions, MenuBuilder
from svmplayground.ui.narrator import Narrator
from svmplayground.ui.panels.data import DataPanel
from svmplayground.ui.panels.model import ModelPanel
from svmplayground.ui.panels.status import StatusLine
from svmplayground.ui.panels.toolbar import Toolbar
from svmplayground.ui.scheduler import Scheduler
from svmplayground.ui.scoring.examiner import Examiner
from svmplayground.ui.store import Store
from svmplayground.ui.teaching.card import LessonCard
from svmplayground.ui.teaching.player import Player
from svmplayground.ui.text import one_line
from svmplayground.ui.theme import icon
from svmplayground.ui.views.base import Workbench


class Window(QMainWindow):
    def __init__(self, scene: Scene, home: Path) -> None:
        """`home` is the folder for settings and autosaved work."""
        super().__init__()
        self.settings = QSettings(str(home / "settings.ini"), QSettings.Format.IniFormat, self)
        self.store = store = Store(scene, self)
        self.appearance = Appearance(self, store, self.settings)
        self.canvas = Canvas(store)
        self.scheduler = Scheduler(store, self.canvas.show_fit, self.canvas.wait_until_painted, self)
        self.narrator = Narrator(store, self.canvas)
        self.examiner = Examiner(store, self)
        self.banner = Banner(store, self.canvas, self.scheduler, self.examiner)
        self.stage = Stage(self.canvas)
        self.model_panel, self.data_panel = ModelPanel(store), DataPanel(store)
        self.drawer = Drawer(Workbench(store, self.canvas, self.stage, self.examiner), self.data_panel)
        self.player = Player(store, self.drawer, self)
        self.lesson_card = LessonCard(self.player)
        self.recent = Recent(self.settings)
        self.autosave = Autosave(store, home / "autosave", self)
        self.saver = Saver(self, store, self.recent)
        self.opener = Opener(self, store, self.recent, self.saver)
        self.exporter = Exporter(self, store, self.canvas, self.scheduler, self.drawer)
        self.applier = Applier(self, store, self.exporter.readiness, self.exporter.writes)
        self.editor = Editor(store, self.drawer, self.player, self)
        self.drafts = DraftFiles(self, self.editor, self.opener, self.exporter.writes, home / "drafts")
        self.drafts.saved.connect(self.recent.add)
        QTimer.singleShot(0, self, self.drafts.mention_a_draft)
        self.editor.toggled.connect(lambda: self.lesson_card.lead_back_to_editor(bool(self.editor.revisions)))
        self.publisher = Publisher(self, store, self.player, self.editor)
        self.data_panel.columns_wanted.connect(lambda: self.drawer.open("columns"))
        self.data_panel.words_wanted.connect(lambda: self.drawer.open("scores", {"chart": "weights"}))
        self.data_panel.samples_wanted.connect(lambda: self.show_gallery("samples"))
        self.banner.tuning_wanted.connect(lambda: self.drawer.open("tune"))
        store.succeeded.connect(self.saver.hand_on)
        self.opener.model_opened.connect(self.applier.offer_saved)
        self.player.lesson_wanted.connect(self.opener.open_lesson)
        self.opener.lesson_opened.connect(self._start_lesson)
        self.drawer.opened.connect(self.banner.give_way)
        self.player.stepped.connect(self.banner.give_way)
        self.opener.busy_with.connect(self.banner.expect_data)

        self._actions = Actions()
        self.named_actions = self._actions.named
        self._fill_the_menus()
        self.toolbar, self.status = Toolbar(store, self.named_actions), StatusLine(store, self.examiner)
        self.setStatusBar(self.status)
        self.arrangement = Arrangement(
            self,
            Parts(
                store,
                self.player,
                self.editor,
                self.drafts,
                self.canvas,
                self.stage,
                self.lesson_card,
                self.toolbar,
                self.model_panel,
                self.drawer,
            ),
        )

        self._described: tuple[object, ...] = ()
        store.scene_changed.connect(self._on_edit)
        for signal in (
            store.selection_changed,
            store.display_changed,
            store.background_work_changed,
            self.drawer.opened,
            self.editor.toggled,
            self.editor.changed,
            self.player.stepped,
        ):
            signal.connect(self.update_actions)
        store.fit_changed.connect(self._show_fit)
        store.notice.connect(self._on_notice)
        self.update_actions()
        self.setWindowIcon(icon("app"))
        self.setAcceptDrops(True)
        self.canvas.setFocus()
        if geometry := self.settings.value("geometry"):
            self.restoreGeometry(geometry)

    def _fill_the_menus(self) -> None:
        def saver() -> Saver | DraftFiles:
            return self.drafts if self.editor.is_active else self.saver

        def menu(title: str) -> MenuBuilder:
            menus.append(self.menuBar().addMenu(title))
            return MenuBuilder(menus[-1], self._actions, self)

        menus: list[QMenu] = []
        store, canvas, opener, exporter = self.store, self.canvas, self.opener, self.exporter
        file.fill(
            menu("&File"),
            store,
            canvas,
            opener,
            saver,
            exporter,
            self.applier,
            self.show_gallery,
            lambda: self.publisher.offer_film(self.drawer),
        )
        edit.fill(menu("&Edit"), store, canvas, self.editor, opener.paste, self.escape)
        model.fill(menu("&Model"), store, self.model_panel.toggle_hard_margin, self.stop)
        view.fill(menu("&View"), store, canvas, self.drawer, self.appearance, exporter.copy_view)
        lessons.fill(menu("&Lessons"), self.player, opener, self.drafts, self.publisher, self.show_gallery)
        help.fill(menu("&Help"), menus)

    def open_lesson(self, source: str) -> None:
        """A path, or lesson:NAME."""
        self.opener.open_lesson(source)

    def show_gallery(self, shelf: str) -> None:
        from svmplayground.ui.gallery.dialog import Gallery
        from svmplayground.ui.gallery.shelves import shelves

        offered = shelves(self.store, self.opener, self.recent, self.autosave)
        pop_up(Gallery(self, offered, shelf, self.store.display.theme))

    def _start_lesson(self, lesson: Lesson) -> None:
        try:
            self.player.start(lesson)
        except InputError as error:
            complain(self, str(error))

    def update_actions(self) -> None:
        self._actions.update()
        path = self.saver.paths.get(self.store.scene.document)
        title = one_line(path.name if path else self.store.scene.title).replace("[*]", "[*][*]")
        self.setWindowTitle(f"{title} – {APP_NAME}")

    def stop(self) -> None:
        """An export first, since the banner names that."""
        (self.store.background_work or self.scheduler).stop()

    def escape(self) -> None:
        """Back out of one thing: long work, the selection, or presenting."""
        if self.store.can_stop:
            self.stop()
        elif len(self.store.selection):
            self.store.select([])
        elif self.store.display.presenting:
            self.appearance.toggle_presenting()
        self.canvas.setFocus()

    def _on_edit(self) -> None:
        """The moves of a drag change no action."""
        scene, history = self.store.scene, self.store.history
        described = (
            scene.document,
            scene.params,
            scene.view.equal_aspect,
            history.undo_name,
            history.redo_name,
        )
        if described != self._described:
            self._described = described
            self.update_actions()

    def _on_notice(self, sentence: str) -> None:
        self.update_actions()  # saving changes the title
        if not self.canvas.isVisible():  # and with it the banner
            self.status.text.set_parts([sentence])

    def _show_fit(self) -> None:
        store = self.store
        # The scheduler has passed this fit on already, and perhaps a newer one since. But a quick fit of new
        # data can get there before the old data's is cleared away, and go with it.
        is_passed_on = self.scheduler.background.runner.busy and self.canvas.has_fit
        if store.stand_in or store.fit is None or not is_passed_on:
            self.canvas.show_fit(store.stand_in or store.fit)
        self.canvas.set_late(store.refusal is not None or (store.late and not store.phase))
        self.named_actions["stop"].setEnabled(self.store.can_stop)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """A field that is done with the keys hands them to the window."""
        self.canvas.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.opener.open_path(
            Path(next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()))
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.store.display.presenting:
            self.settings.setValue("geometry", self.saveGeometry())
        self.editor.close()
        self.player.leave()
        self.drawer.open(None)
        self.appearance.remember()
        self.settings.sync()
        for writer in (self.saver, self.exporter):
            writer.background.runner.wait()
        self.autosave.finish()
        backgrounds = self.findChildren(Background)
        for background in backgrounds:
            background.cancel()
        for background in backgrounds:
            background.close(0.5)
