import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox

from svmplayground.formats.scene_file import read_scene
from svmplayground.scene.samples import sample_scene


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
    [(path, text)] = second.window.autosave.earlier_work()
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


def test_a_failed_save_is_a_message(app, tmp_path):
    (tmp_path / "gone").mkdir()
    save_as(app, tmp_path / "gone" / "mine.svmplay")
    (tmp_path / "gone").rename(tmp_path / "moved")
    app.key("Ctrl+S")
    assert "mine.svmplay" in app.dialog(QMessageBox).text()
