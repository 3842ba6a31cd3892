import os

import numpy as np
import pytest
from PySide6.QtCore import QLockFile, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox

from svmplayground.formats.scene_file import read_scene
from svmplayground.scene.samples import sample_scene
from svmplayground.ui.files import autosave


def same_work(one, other):
    return np.array_equal(one.data.X, other.data.X) and (one.params, one.view) == (other.params, other.view)


def save_as(app, path):
    app.key("Ctrl+Shift+S")
    dialog = app.dialog(QFileDialog)
    name = dialog.findChild(QLineEdit, "fileNameEdit")
    name.setText(str(path))
    QTest.keyClick(name, Qt.Key.Key_Return)
    app.refocus()
    app.settle()


def test_the_next_launch_comes_back_to_the_same_picture(launch):
    first = launch()
    first.click((0, 0.2))
    first.key("K", "+", "Ctrl+Q")
    second = launch()
    assert same_work(second.store.scene, first.store.scene)
    assert second.store.history.undo_name is None


def test_an_edit_is_autosaved_without_quitting(app, tmp_path):
    app.click((0, 0.2))
    app.wait_until(lambda: list((tmp_path / "home" / "autosave").glob("edited.*.svmplay")))
    assert same_work(read_scene(next((tmp_path / "home" / "autosave").glob("*.svmplay"))), app.store.scene)


def test_work_survives_opening_something_else_and_quitting(launch):
    first = launch()
    first.click((0, 0.2))
    work = first.store.scene
    for name in ("xor", "blobs", "iris", "circles", "spirals"):
        first.load(sample_scene(name))
    first.key("Ctrl+Q")
    second = launch()
    assert second.store.scene.title == "Spirals"
    [(path, text, _)] = second.window.autosave.earlier_work()
    assert text.startswith("moons")
    second.window.opener.recover(path)
    second.settle()
    assert same_work(second.store.scene, work)


def test_two_windows_keep_separate_work(launch):
    zeroth = launch()
    zeroth.click((0, 0.2))
    zeroth.key("Ctrl+Q")
    windows = [launch(), launch()]
    assert [len(each.store.scene.data) for each in windows] == [61, 60]
    for each, place in zip(windows, [(1, 0.2), (-3, -2)], strict=True):
        each.click(place)
    for each in windows:
        each.window.close()
    again = [launch(), launch()]
    for each in windows:
        assert any(same_work(each.store.scene, other.store.scene) for other in again)


def leave_old_and_new_work(launch, folder):
    """The newer scene, and its lock file."""
    app = launch()
    app.click((0, 0.2))
    app.load(sample_scene("xor"))
    app.click((0, 0.2))
    app.key("Ctrl+Q")
    [older], [newer] = folder.glob("edited.moons*"), folder.glob("edited.xor*")
    os.utime(older, (1, 1))
    return app.store.scene, folder / f"{newer.name.split('.')[1]}.lock"


@pytest.mark.parametrize(
    "left",
    [b"", b"\0" * 60, b"1\npython\nanother-host\n0123\n4567\n"],
    ids=["empty", "zeros", "another host"],
)
def test_a_lock_that_nobody_holds_hides_no_work(launch, tmp_path, left):
    work, lock = leave_old_and_new_work(launch, tmp_path / "home" / "autosave")
    lock.write_bytes(left)
    assert same_work(launch().store.scene, work)


def test_work_comes_back_from_a_disk_that_takes_no_lock(launch, tmp_path, monkeypatch):
    work, _ = leave_old_and_new_work(launch, tmp_path / "home" / "autosave")

    class Unwritable(QLockFile):
        def __init__(self, name):
            super().__init__(str(tmp_path / "absent" / "lock"))

    monkeypatch.setattr(autosave, "QLockFile", Unwritable)
    assert same_work(launch().store.scene, work)


def test_a_held_lock_never_expires_and_the_second_window_says_so(launch, tmp_path):
    work, lock = leave_old_and_new_work(launch, tmp_path / "home" / "autosave")
    assert same_work(launch().store.scene, work)
    lock.write_bytes(b"")
    os.utime(lock, (1, 1))
    second = launch()
    second.wait_until(lambda: second.banner == "Your latest work is open in another window.")
    assert second.store.scene.title == "Moons"


def test_a_damaged_autosave_is_reported_and_left_alone(launch, tmp_path):
    damaged = tmp_path / "home" / "autosave" / "edited.moons-1.svmplay"
    damaged.parent.mkdir(parents=True)
    damaged.write_text('{"format": ')
    app = launch()
    assert "could not be restored" in app.dialog(QMessageBox).text()
    app.window.close()
    assert damaged.read_text() == '{"format": '


def test_save_then_save_again_and_reopen_from_the_recent_files(app, tmp_path):
    save_as(app, tmp_path / "mine")
    app.click((0, 0.2))
    work = app.store.scene
    app.key("Ctrl+S")
    app.settle()
    assert app.window.windowTitle().startswith("mine.svmplay")
    app.key("Ctrl+N")
    app.window.opener.open_path(app.window.recent.paths()[0])
    app.settle()
    assert same_work(app.store.scene, work)


def test_a_remembered_folder_that_cannot_be_looked_at_stops_no_save(app, tmp_path):
    app.window.settings.setValue("folder", str(tmp_path / ("m" * 300)))
    save_as(app, tmp_path / "mine")
    assert same_work(read_scene(tmp_path / "mine.svmplay"), app.store.scene)


def test_a_failed_save_is_a_message(app, tmp_path):
    (tmp_path / "gone").mkdir()
    save_as(app, tmp_path / "gone" / "mine.svmplay")
    (tmp_path / "gone").rename(tmp_path / "moved")
    app.key("Ctrl+S")
    assert "mine.svmplay" in app.dialog(QMessageBox).text()
