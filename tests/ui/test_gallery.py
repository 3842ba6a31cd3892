import shutil
import subprocess
import sys
import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from svmplayground.formats.csv_out import points_csv
from svmplayground.lessons.loading import BUNDLED, COURSES
from svmplayground.scene.samples import GENERATED, TABLES, generate, sample_scene
from svmplayground.ui.gallery import pictures, shelves
from svmplayground.ui.gallery.dialog import Gallery
from svmplayground.ui.theme import DARK, LIGHT
from tests.driver import LEFT, scene_of
from tests.paths import ROOT


def opened(app, key="Ctrl+G"):
    app.key(key)
    gallery = app.dialog(Gallery)
    app.wait_until(gallery.isActiveWindow)
    return gallery


def click(grid, title):
    [item] = grid.findItems(title, Qt.MatchFlag.MatchExactly)
    grid.scrollToItem(item)
    QTest.mouseClick(grid.viewport(), LEFT, pos=grid.visualItemRect(item).center())


def pictured(scene, theme=LIGHT):
    card = shelves.Card("", lambda _: shelves.Subject(scene), lambda: None)
    return pictures.preview(card, theme, 330, lambda: None).image


def test_every_lesson_and_sample_has_a_picture_and_opens_by_the_keys(app):
    gallery = opened(app)
    for shelf, count in (("lessons", len(BUNDLED | COURSES)), ("samples", len(GENERATED) + len(TABLES))):
        app.settle()
        grid = gallery.grids[shelf]
        assert grid.isVisible()
        assert [each.image is not None for each in grid.previews.values()] == [True] * count
        if shelf == "samples":  # lessons may share their points
            assert len({bytes(each.image.constBits()) for each in grid.previews.values()}) == count
        app.key("Ctrl+G")
    app.key("Ctrl+G", "Right", "Return")
    app.refocus()
    assert app.window.player.lesson.title == list(BUNDLED.values())[1]


def test_a_sample_keeps_C_only_within_its_task(app):
    app.store.set_params(kernel="poly", C=float("inf"))
    for title, kept in (("XOR", True), ("Curve", False)):
        app.press(app.window.data_panel.sample)
        click(app.dialog(Gallery).grids["samples"], title)
        app.refocus()
        assert (app.store.scene.title, app.store.scene.params.hard_margin) == (title, kept)
        assert app.window.data_panel.sample.text() == f"{title}…"


def test_a_double_click_on_a_card_places_no_point(app):
    def click_the_canvas():
        QTest.mouseClick(app.window.windowHandle(), LEFT, pos=app.canvas.mapTo(app.window, app.pixel((0, 0))))
        return len(app.store.scene.data)

    app.press(app.window.data_panel.sample)
    click(app.dialog(Gallery).grids["samples"], "Blobs")
    assert click_the_canvas() == 200
    app.wait_until(lambda: click_the_canvas() == 201)


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_the_picture_is_of_the_solved_scene_in_the_theme(qapp, theme):
    """The class on the left is blue, and that on the right orange."""
    image = pictured(scene_of([[-1, 1], [-1, -1], [1, 1], [1, -1]], "aabb", kernel="linear"), theme)
    left, right = (image.pixelColor(x, 100) for x in (20, 310))
    assert left.blue() > left.red()
    assert right.red() > right.blue()
    assert abs(left.lightness() - QColor(theme.paper).lightness()) < 80


def test_without_a_whole_solution_the_points_are_drawn_alone(qapp, monkeypatch):
    def is_shaded(scene):
        return pictured(scene).pixelColor(8, 100) != QColor(LIGHT.paper)

    assert is_shaded(sample_scene("blobs"))
    assert not is_shaded(sample_scene("blobs", size=2001))
    assert not is_shaded(sample_scene("xor").with_params(kernel="linear", C=np.inf))
    monkeypatch.setattr(pictures, "MOST_SECONDS", -1)
    assert not is_shaded(sample_scene("blobs"))


def test_recent_work_is_pictured_or_says_why_not(app, tmp_path):
    app.click((0, 0.2))
    work = app.store.scene
    app.load(sample_scene("xor"))
    app.window.autosave.finish()
    (tmp_path / "table.csv").write_bytes(points_csv(generate("moons")))
    (tmp_path / "large.csv").write_bytes(b"1,2,a\n" * 500_000)
    (tmp_path / "broken.toml").write_text("[[step")
    for name in ("scene-1.svmplay", "lesson-1.toml"):
        shutil.copy(ROOT / "tests" / "released" / name, tmp_path)
    excuses = {
        "table.csv": "",
        "scene-1.svmplay": "",
        "lesson-1.toml": "",
        "large.csv": "3 MB: too large to picture",
        "broken.toml": "Cannot be read",
        "<b>gone.csv": "Moved or deleted",
    }
    for name in excuses:
        app.window.recent.add(tmp_path / name)
    grid = opened(app, "Ctrl+Shift+O").grids["recent"]
    app.settle()
    assert {grid.cards[at].title: each.excuse for at, each in grid.previews.items()} == excuses | {
        "moons": ""
    }
    assert all((each.image is None) == bool(each.excuse) for each in grid.previews.values())
    click(grid, "moons")
    app.settle()
    app.refocus()
    np.testing.assert_array_equal(app.store.scene.data.X, work.data.X)
    click(opened(app, "Ctrl+Shift+O").grids["recent"], "<b>gone.csv")
    assert "gone.csv" in app.dialog(QMessageBox).text()


def test_a_file_that_never_answers_holds_up_nothing(app, tmp_path, monkeypatch):
    reached, answers = threading.Event(), threading.Event()
    monkeypatch.setattr(shelves, "is_scene", lambda _: reached.set() or not answers.wait(60))
    (tmp_path / "far.csv").write_text("x,label\n1,a\n2,b\n")
    app.window.recent.add(tmp_path / "far.csv")
    gallery, before = opened(app, "Ctrl+Shift+O"), app.store.scene
    app.wait_until(reached.is_set)
    app.key("Ctrl+G")
    app.wait_until(lambda: gallery.grids["lessons"].previews)
    assert not gallery.grids["recent"].previews
    app.key("Esc")
    app.refocus()
    assert app.store.scene is before
    answers.set()


def test_the_window_starts_without_the_gallery():
    code = "import sys, svmplayground.ui.app; sys.exit(any('gallery' in name for name in sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
