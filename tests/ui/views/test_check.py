import math

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from svmplayground.ui.views.check.overlay import curves
from tests.driver import LEFT, case_scene
from tests.paths import CASES

HARD = {"kernel": "linear", "C": math.inf}
POLY = {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1}
TEXTBOOK = {
    "three_points_hard": (HARD, {"w": "1/2, 1/2", "b": "-2", "alpha": "1/4, 0, 1/4"}, "0.25"),
    "four_points_hard": (HARD, {"w": "(1, -1)", "b": "-1", "alpha": "0.5 0.5 1 0"}, "1"),
    "seven_points": (HARD, {"w": "-2, 2", "b": "1", "alpha": "0, 2, 2, 0, 1, 3, 0"}, "4"),
    "xor_poly2": (POLY | {"C": math.inf}, {"alpha": "1/8, 1/8, 1/8, 1/8"}, "0.25"),
    "five_points_1d_poly2_soft": (POLY | {"C": 100}, {"b": "9", "alpha": "0, 2.5, 0, 7.33, 4.83"}, "22/3"),
}


def type_keys(text):
    """Through the window, as the keyboard's come, so that shortcuts get their chance."""
    keys = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return, "\b": Qt.Key.Key_Backspace}
    for each in text:
        QTest.keyClick(QApplication.focusWindow(), keys.get(each, each))


def click_on(app, widget):
    QTest.mouseClick(app.window.windowHandle(), LEFT, pos=widget.mapTo(app.window, widget.rect().center()))


def fill_in(app, **texts):
    view = app.window.drawer.view
    for part, text in texts.items():
        click_on(app, view.fields[part])
        app.key("Ctrl+A")
        type_keys(text or "\b")
    app.settle()
    return view.marking.verdict


def test_every_textbook_case_is_covered():
    assert {path.name for path in CASES.glob("textbook_*")} == {f"textbook_{name}.csv" for name in TEXTBOOK}


@pytest.mark.parametrize("name", TEXTBOOK)
def test_a_textbook_case_is_entered_answered_and_checked(app, name):
    settings, answer, optimum = TEXTBOOK[name]
    app.key("Ctrl+N")
    table = app.open_view("points").table
    table.setFocus()
    table.go_to(0, 0)
    rows = (CASES / f"textbook_{name}.csv").read_text().split()[1:]
    for line in rows:
        type_keys(line.replace(",", "\t") + "\n")
        app.settle()
    panel = app.window.model_panel
    app.store.set_params(**{key: value for key, value in settings.items() if key != "C"})
    app.type_into(panel.C.entry, settings["C"])
    app.key("Ctrl+U")
    app.settle()
    view, scene = app.window.drawer.view, app.store.scene
    assert len(scene.data) == len(rows)
    assert app.canvas.picture.fit is None
    assert not view.report.isVisible()
    assert fill_in(app, **answer).is_right
    assert view.report.headline.text().startswith("Right")
    assert view.report.objectives.rows[1][1:] == (optimum,) * 3
    assert not fill_in(app, alpha=", ".join("1" * len(rows))).is_right
    assert app.store.scene.data is scene.data
    assert app.store.scene.params == scene.params


def test_a_broken_condition_leads_to_its_points_and_a_mistake_keeps_the_picture(app):
    app.load(case_scene("textbook_three_points_hard.csv", **HARD))
    app.press(app.open_view("line").type_one)
    app.settle()
    view = app.window.drawer.view
    fill_in(app, w="1, 2", b="-9.5")
    assert (
        view.report.conditions[0].text() == "✗ y·f ≥ 1. Point 1 has y·f = −0.5. The same is true of point 2."
    )
    app.press(view.report.selectors[0])
    assert app.store.selection.tolist() == app.store.scene.data.ids[:2].tolist()
    drawn = view.overlay.marking
    for level, lines in enumerate(curves(drawn, app.canvas.picture.viewport.bounds), -1):
        assert np.vstack(lines) @ (1, 2) - 9.5 == pytest.approx(level)
    fill_in(app, b="sqrt(")
    assert view.mistake.text().startswith("In b:")
    assert view.overlay.marking is drawn
    assert len(app.store.scene.data) == 3
    app.press(view.reveal)
    app.settle()
    assert app.canvas.picture.fit is not None


def test_what_is_typed_over_numbers_works_no_shortcut(app):
    app.load(case_scene("textbook_three_points_hard.csv", **HARD))
    app.store.select(app.store.scene.data.ids[:1])
    scene, tool = app.store.scene, app.store.display.tool
    click_on(app, app.open_view("line").guess.figures)
    type_keys("\b-0.5 sqrt inf")
    click_on(app, app.window.model_panel.C.entry)
    type_keys("0.5")
    app.window.model_panel.C.entry.setModified(False)
    inspect = app.open_view("inspect")
    app.press(inspect.tabs.buttons["points"])
    app.settle()
    click_on(app, inspect.pages["points"].table)
    type_keys("-0.5")
    assert app.store.scene is scene
    assert app.store.display.tool == tool
    app.key("Esc")
    type_keys("3")
    assert len(app.store.scene.data.class_names) == 3


@pytest.mark.parametrize(("settings", "part"), [(HARD, "w"), (POLY, "alpha")])
def test_the_answer_can_be_typed_at_once_and_the_keys_return_to_the_canvas(app, settings, part):
    app.load(case_scene("textbook_three_points_hard.csv", **settings))
    scene = app.store.scene
    app.key("Ctrl+U")
    app.settle()
    field = app.window.drawer.view.fields[part]
    type_keys("0.5, -3")
    assert (field.text(), app.store.scene) == ("0.5, -3", scene)
    app.key("Ctrl+U")
    assert (app.window.drawer.key, field.text()) == (None, "0.5, -3")
    assert app.canvas.hasFocus()
    app.key("Ctrl+U", "Ctrl+2")
    assert app.canvas.hasFocus()


@pytest.mark.parametrize("key", ["inspect", "scores", "line"])
def test_no_number_field_of_any_page_lets_a_digit_work_a_shortcut(app, key):
    app.load(case_scene("textbook_seven_points.csv", kernel="linear"))
    view, classes = app.open_view(key), app.store.scene.data.class_names
    pages = [{name: page} for name, own in view.OPTIONS.items() for page in own] or [{}]
    tried = set()
    for options in pages:
        view.configure(options)
        app.window.drawer.refresh()
        app.settle()
        for field in {each for each in app.window.findChildren(QLineEdit) if each.isVisible()} - tried:
            tried.add(field)
            click_on(app, field)
            type_keys("0.5")
            field.setModified(False)
            assert app.store.scene.data.class_names == classes, field.accessibleName()
    assert tried
