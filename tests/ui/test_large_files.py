"""Large scenes, models and lessons are read behind a window that answers."""

import shutil
import threading

import pytest
from PySide6.QtWidgets import QMessageBox

from svmplayground.formats import document_limits, scene_file
from svmplayground.formats.models import json_model
from svmplayground.lessons import loading
from svmplayground.ui import restoring
from svmplayground.ui.files import waiting
from svmplayground.ui.files.applying import ApplyDialog
from svmplayground.ui.files.waiting import WorkDialog
from tests.paths import ROOT

RELEASED = ROOT / "tests" / "released"
SCENE, MODEL, LESSON = (RELEASED / name for name in ("scene-1.svmplay", "model-1.json", "lesson-1.toml"))


@pytest.fixture
def gate(monkeypatch):
    """Makes every file a large one, whose reading is held at 40% until this is set."""
    held = threading.Event()

    def read(path, kind, progress):
        assert threading.current_thread() is not threading.main_thread()
        progress(0.4)
        assert held.wait(60)
        return document_limits.file_bytes(path, kind, progress)

    monkeypatch.setattr(restoring, "QUICK_BYTES", 0)
    for module in (scene_file, json_model, loading):
        monkeypatch.setattr(module, "file_bytes", read)
    yield held
    held.set()


@pytest.fixture
def last_work(tmp_path):
    (folder := tmp_path / "home" / "autosave").mkdir(parents=True)
    return shutil.copy(SCENE, folder / "edited.two-1.svmplay")


def cancel(app, gate):
    before, dialog = app.store.scene.data, app.dialog(WorkDialog)
    app.wait_until(lambda: dialog.meter.value() == 40)
    app.press(dialog.cancel)
    gate.set()
    app.settle()
    assert app.store.scene.data is before and app.window.player.lesson is None
    assert not any(each.isVisible() for each in app.window.findChildren(ApplyDialog))


@pytest.mark.parametrize("path", [SCENE, MODEL, LESSON], ids=lambda path: path.name)
def test_the_window_shows_first_and_an_argument_can_be_cancelled(launch, gate, path):
    cancel(launch(str(path)), gate)


def test_cancelling_the_last_work_leaves_it_to_be_recovered(launch, gate, last_work):
    app = launch()
    cancel(app, gate)
    assert [path for path, *_ in app.window.autosave.earlier_work()] == [last_work]


def test_a_lesson_follows_the_last_work_and_gives_it_back(launch, gate, last_work):
    app = launch(str(LESSON))
    gate.set()
    app.wait_until(lambda: app.window.player.lesson)
    app.press(app.window.lesson_card.leave)
    assert (app.store.scene.title, app.store.history.undo_name) == ("Two points", None)


def test_an_edit_made_while_the_last_work_loads_is_kept(launch, gate, last_work, monkeypatch):
    monkeypatch.setattr(waiting, "_PATIENCE_MILLISECONDS", 600_000)  # the dialog would block the click
    app = launch()
    app.click((0, 0.2))
    gate.set()
    app.wait_until(lambda: app.store.scene.title == "Two points")
    app.refocus()
    app.key("Ctrl+Z")
    assert len(app.store.scene.data) == 61


def test_a_lesson_past_the_limit_is_a_message_in_the_window(launch, tmp_path):
    with (tmp_path / "huge.toml").open("wb") as file:
        file.truncate(20_000_001)
    app = launch(str(tmp_path / "huge.toml"))
    assert "larger than the limit of 20 MB for a lesson" in app.dialog(QMessageBox).text()
