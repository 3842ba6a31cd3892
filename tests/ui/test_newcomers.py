"""What somebody meets who has never seen the window, or who hears it through a screen reader."""

import json
import math

import pytest
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QFileDialog, QLineEdit

from svmplayground.ui.gallery.dialog import Gallery
from svmplayground.ui.speech import spoken
from tests.driver import scene_of
from tests.web.test_graded import file_of


def test_the_toolbar_clears_the_canvas_and_leads_to_the_lessons_in_words(app):
    clear, lessons = (app.window.toolbar.buttons[name] for name in ("new", "gallery"))
    assert (clear.text(), lessons.text()) == ("Clear", "Lessons")
    app.press(clear)
    app.click((0, 0))
    app.settle()
    assert len(app.store.scene.data) == 1
    assert app.window.banner.button.property("role") == "link"
    app.press(lessons)
    assert app.dialog(Gallery).grids["lessons"].isVisible()


def test_the_first_lesson_marks_the_point_that_it_calls_wrong(launch):
    app = launch("lesson:hyperplane")
    app.settle()
    assert len(app.window.drawer.view.overlay.drawing.wrong) == 1
    app.key("PgDown")
    app.settle()
    assert len(app.window.drawer.view.overlay.drawing.wrong) == 0


def test_a_draft_that_was_left_behind_is_mentioned_once(launch, tmp_path):
    (folder := tmp_path / "home" / "drafts").mkdir(parents=True)
    kept = {
        "title": "Mine",
        "steps": [{"data": {"sample": "xor"}, "text": "{α|λ}"}],
        "index": 0,
        "path": None,
    }
    (folder / "a.json").write_text(json.dumps(kept))
    first = launch()
    first.wait_until(lambda: "not saved: Mine" in first.banner)
    second = launch()
    second.settle()
    assert "Mine" not in second.banner
    second.window.drafts.resume(folder / "a.json")
    assert second.window.editor.draft.step["text"] == "{α}"


def test_a_screen_reader_gets_the_points_and_the_result(app):
    app.load(scene_of([[0, 0], [3, 4]], "AB", kernel="linear", C=math.inf))
    canvas = QAccessible.queryAccessibleInterface(app.canvas)
    app.wait_until(
        lambda: "Point 2 is at (3, 4), class B. The model has 2 support" in canvas.text(QAccessible.Text.Name)
    )
    app.store.show(hide_model=True)
    app.wait_until(lambda: "support" not in canvas.text(QAccessible.Text.Name))


@pytest.mark.parametrize(
    ("latex", "words"),
    [
        (r"\frac{2}{\|w\|}", "2 over the norm of w"),
        (r"w^\top x + b \ge 1", "w transposed x + b ≥ 1"),
        (r"{\textstyle\sum_i}\,\alpha_{i} y_i^2", "the sum over i α i y i squared"),
    ],
)
def test_a_formula_is_spoken_in_words(latex, words):
    assert spoken(latex) == words


def test_the_window_marks_a_folder(launch, tmp_path):
    app = launch("lesson:soft-margin")
    (folder := tmp_path / "handed in").mkdir()
    (folder / "a.json").write_text(file_of(app.window.player.lesson, "Ann", {"3": {"choice": 2}}))
    app.window.named_actions["mark"].trigger()
    for path in (folder, tmp_path / "marks.csv"):
        dialog = app.dialog(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
    app.settle()
    assert (tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()[1].endswith("a.json,1,0,1,")
