import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from svmplayground.lessons.loading import load_lesson
from svmplayground.scene.view import Bounds
from tests.driver import LEFT, scene_of
from tests.file_dialogs import answer, name_file
from tests.ui.passengers import passenger_scene

FOUR = [[-2, 1], [-2, -1], [2, 1], [2, -1]], "AABB"


def begin(app):
    app.load(scene_of(*FOUR, kernel="linear", C=float("inf")))
    app.key("Ctrl+Shift+L")
    app.settle()
    return app.window.arrangement.editor_panel


def write(box, text):
    QTest.mouseClick(box.viewport(), LEFT)
    box.setFocus()
    QTest.keyClicks(box, text)


def pick(app, button, meaning):
    """From the button's menu. Returns the value that stood beside it."""
    app.press(button)
    menu = QApplication.activePopupWidget()
    action = next(each for each in menu.actions() if each.text().partition("\t")[0] == meaning)
    value = action.text().partition("\t")[2]
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    app.refocus()
    return value


def test_a_lesson_with_homework_is_made_saved_reopened_and_played(app, tmp_path):
    window, panel = app.window, begin(app)
    form, own = panel.form, app.store.own_scene
    app.type_into(panel.title, "Margins")
    write(form.boxes["text"], "The margin is ")
    assert pick(app, form.inserts["text"], "Width of the margin") == "4"
    assert panel.preview.texts["text"].accessibleName() == "The margin is 4"

    app.press(panel.add)
    app.choose(form.task, "Do something")
    write(form.boxes["ask"], "Halve it.")
    write(form.boxes["then"], "Now {points} points.")
    app.settle()
    pick(app, form.checks.add, "Width of the margin")
    (check,) = form.checks.rows
    app.choose(check.comparison, "≤")
    app.type_into(check.value, 2)
    assert check.now.text() == "now 4"
    app.press(form.record)
    app.settle()
    app.click((1, 0))
    app.settle()
    assert (form.performs.text(), check.now.text()[-1]) == ("Adds 1 point.", "✓")

    app.press(panel.add)
    assert len(app.store.scene.data) == 4
    app.choose(form.task, "Homework: work out numbers")
    write(form.boxes["ask"], "How wide?")
    app.key("Ctrl+S")
    name_file(app, path := tmp_path / "margins.toml")
    assert panel.state.text() == "Saved"
    app.press(panel.leave)
    assert app.store.scene is own
    assert not panel.isVisible()
    assert window.drafts.drafts() == []

    window.named_actions["edit-lesson"].trigger()
    name_file(app, path)
    assert [panel.steps.item(at).text()[3:] for at in range(3)] == [
        "The margin is {margin}",
        "Halve it.",
        "How wide?",
    ]
    app.press(panel.try_out)
    app.key("PgDown", "PgDown")
    app.settle()
    assert (window.player.is_done, window.lesson_card.text.text()) == (True, "Now 5 points.")
    app.key("PgDown")
    app.settle()
    for given, is_right in (("3", False), ("4", True)):
        app.type_into(window.lesson_card.answer.entries["margin"], given)
        app.settle()
        assert window.player.is_done == is_right
    app.press(window.lesson_card.leave)
    app.settle()
    assert panel.isVisible()
    assert (panel.state.text(), len(app.store.scene.data)) == ("Saved", 4)


def test_canvas_words_and_order_are_undone_in_turn(app):
    panel, editor = begin(app), app.window.editor
    app.click((0, 0.5))
    write(panel.form.boxes["text"], "First")
    app.press(panel.duplicate)
    write(panel.form.boxes["text"], " again")
    app.press(panel.up)
    app.press(panel.delete)

    def now():
        app.settle()
        return [step["text"] for step in editor.draft.steps], len(app.store.scene.data)

    seen = [now()]
    for _ in range(6):
        app.key("Ctrl+Z")
        seen.append(now())
    texts = [["First"], ["First again", "First"], ["First", "First again"], ["First"] * 2, ["First"], [""]]
    assert seen == [*((each, 5) for each in texts), ([""], 4)]
    app.key("Ctrl+Shift+Z")
    assert now() == ([""], 5)


def test_a_mistake_shows_at_its_field_and_stops_the_saving(app):
    panel = begin(app)
    form = panel.form
    write(form.boxes["then"], "{marign}")
    assert form.wrong.isAncestorOf(form.boxes["then"])
    assert form.wrong.mistake.text() == "then: there is no fact “marign”. Did you mean margin?"
    app.press(panel.add)
    assert form.wrong is None
    app.press(panel.save)
    assert QApplication.activeModalWidget() is None
    assert panel.steps.currentRow() == 0
    assert form.wrong.mistake.isVisible()


def test_a_prediction_keeps_its_right_answer_past_a_blank_one(app):
    panel = begin(app)
    app.choose(panel.form.task, "Make a prediction")
    choices = panel.form.choices
    app.type_into(choices.entries[3], "Never")
    app.press(choices.marks[3])
    (step,) = app.window.editor.lesson().steps
    assert (step.choices, step.answer) == (("Yes", "No", "Never"), 2)


def test_the_open_view_and_its_page_go_into_the_step(app):
    panel = begin(app)
    app.open_view("inspect").configure({"page": "kkt"})
    app.window.drawer.refresh()
    app.press(panel.add)
    app.open_view(None)
    first, second = app.window.editor.lesson().steps
    assert (first.view, first.view_options["page"], second.view) == ("inspect", "kkt", None)
    app.press(panel.leave)
    assert app.window.drawer.key is None


def test_a_draft_with_a_mistake_survives_a_kill_and_a_closing(launch, tmp_path):
    app = launch()
    write(begin(app).form.boxes["text"], "Half {done}")
    drafts = tmp_path / "home" / "drafts"
    app.wait_until(lambda: any("Half {done}" in file.read_text() for file in drafts.glob("*.json")))
    (file,) = drafts.iterdir()
    shutil.copy(file, drafts / "killed.json")  # what a kill would leave now
    app.click((0, 0.5))
    app.window.close()
    app = launch()
    found = []
    for file, _ in app.window.drafts.drafts():
        app.window.drafts.resume(file)
        found.append(
            (app.window.arrangement.editor_panel.form.boxes["text"].toPlainText(), len(app.store.scene.data))
        )
    assert sorted(found) == [("Half {done}", 4), ("Half {done}", 5)]
    assert len(app.store.own_scene.data) == 4


def test_closing_warns_once_if_the_draft_cannot_be_kept(app, tmp_path):
    panel = begin(app)
    (tmp_path / "home").mkdir(exist_ok=True)
    (tmp_path / "home" / "drafts").write_text("in the way")
    write(panel.form.boxes["text"], "Precious")
    app.press(panel.leave)
    assert "was not autosaved" in answer(app, QMessageBox)
    assert panel.isVisible()
    app.press(panel.leave)
    assert not panel.isVisible()


@pytest.mark.parametrize("name", ["duality", "feature-map"])
def test_looking_through_a_bundled_lesson_changes_nothing(app, name):
    window = app.window
    window.named_actions[f"lesson-from-{name}"].trigger()
    app.wait_until(lambda: window.editor.is_active)
    panel, opened = window.arrangement.editor_panel, window.editor.draft
    assert panel.steps.count() == len(load_lesson(f"lesson:{name}").steps)
    for _ in opened.steps:
        for _ in range(2):
            app.settle()
            assert (panel.form.wrong, window.editor.canvas_problem) == (None, "")
            assert window.width() == 1280
            assert panel.form.width() <= panel.form.parentWidget().width()
            panel.form.record.click()
        QTest.keyClick(panel.steps, Qt.Key.Key_Down)
    assert window.editor.draft == opened


def test_in_a_narrow_window_the_form_takes_turns_with_the_settings(launch):
    app = launch(size=(960, 540))
    panel, side = begin(app), app.window.arrangement.side
    for shown in (panel, side, panel):
        app.settle()
        assert [each for each in (panel, side) if each.isVisible()] == [shown]
        assert app.window.size().toTuple() == (960, 540)
        app.press(panel.preview.swap)
    app.window.drafts.close()
    assert side.isVisible()


def test_a_scene_that_no_step_can_hold_is_refused_and_undone(app):
    panel, editor = begin(app), app.window.editor
    before = editor.draft
    app.load(passenger_scene())
    assert "text columns or gaps" in panel.preview.caption.text()
    app.key("Ctrl+Z")
    app.settle()
    assert (editor.draft, editor.canvas_problem, len(app.store.scene.data)) == (before, "", 4)


def test_homework_offers_to_put_clicked_points_where_they_can_be_read_off(app):
    clicked = [[-2.07, 0.99], [-1.96, -1.1], [2.09, 1.04], [1.8, -0.97]]
    app.load(scene_of(clicked, "AABB", kernel="linear").with_view(bounds=Bounds(-4, 4, -4, 4)))
    app.key("Ctrl+Shift+L")
    app.settle()
    form = app.window.arrangement.editor_panel.form
    app.choose(form.task, "Homework: work out numbers")
    app.press(form.homework.tidy)
    app.settle()
    step = app.window.editor.draft.step
    assert [point[:2] for point in step["data"]["points"]] == FOUR[0]
    assert step["display"]["grid"]
    assert not form.homework.tidy.isVisible()
    app.key("Ctrl+Z")
    app.settle()
    assert app.store.scene.data.X.tolist() == clicked
    assert form.homework.tidy.isVisible()


def test_the_step_being_played_opens_in_the_editor_and_a_namesake_is_not_the_course(launch, tmp_path):
    (path := tmp_path / "smo.toml").write_text(
        "version = 2\ntitle = 't'\n[[step]]\ntext = 'One'\n[[step]]\ntext = 'Tow'"
    )
    app = launch(str(path))
    app.wait_until(lambda: app.window.player.lesson)
    app.key("PgDown", "PgDown")
    assert app.banner == "That was the last step."
    app.window.named_actions["edit-this-lesson"].trigger()
    app.wait_until(lambda: app.window.editor.is_active)
    assert (app.window.editor.draft.step["text"], app.window.drafts.path) == ("Tow", path)
