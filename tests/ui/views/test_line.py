import math
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sklearn.svm import SVC

from svmplayground.scene.samples import sample_scene
from svmplayground.ui.text import parse_number
from tests.driver import case_scene


def figures(page):
    return {name: values for name, *values in page.figures.rows}


def value(text):
    return parse_number(text.rstrip("%"))


def place(app, view, start, end):
    """Drag the last line's handles there."""
    for handle, target in enumerate((start, end)):
        app.drag(view.lines[-1][handle], target)
        app.settle()


@pytest.fixture
def view(app):
    app.load(case_scene("textbook_three_points_hard.csv", kernel="linear", C=math.inf))
    return app.open_view("line")


def test_the_answer_is_hidden_until_revealed_and_back_once_the_view_closes(app, view):
    assert app.canvas.picture.frame is None
    assert "hidden" in app.status
    assert {values[-1] for name, values in figures(view.guess).items() if name} == {"?"}
    app.press(view.reveal)
    app.settle()
    assert app.canvas.picture.frame.boundary
    assert [values[-1] for values in figures(view.guess).values()] == [
        "SVM",
        "0.5",
        "0.5",
        "−2",
        "2.83",
        "0",
        "100%",
    ]
    app.press(view.reveal)
    app.open_view(None)
    assert app.canvas.picture.frame.boundary


def test_dragged_lines_show_their_margin_errors_and_share(app, view):
    points = app.store.scene.data
    place(app, view, (2, 1.2), (2, 2.6))
    app.press(view.add)
    app.settle()
    place(app, view, (3.5, 1.2), (3.5, 2.6))
    app.press(view.reveal)
    app.settle()
    shown = figures(view.guess)
    assert [value(shown[name][0]) for name in ("w₁", "w₂", "b", "Margin")] == pytest.approx(
        [1, 0, -2, 2], abs=0.05
    )
    assert value(shown["Share of the best"][0]) == pytest.approx(100 * 2 / math.sqrt(8), abs=1.5)
    assert (shown["Errors"], shown["Margin"][1], shown["Share of the best"][1]) == (
        ["0", "1", "0"],
        "none",
        "0.0%",
    )
    assert (view.state()["separating"], view.state()["moved_line"]) == (1, True)
    assert app.store.scene.data is points

    app.drag((2, 1.9), (1.5, 1.9))
    app.settle()
    assert value(figures(view.guess)["Margin"][0]) == pytest.approx(1, abs=0.03)
    app.press(view.remove)
    app.settle()
    assert figures(view.guess)["Errors"] == ["1", "0"]


def test_the_keyboard_finds_the_optimum(app, view):
    # The points' box has its middle at (2.5, 2) and its corners √3.25 from there.
    app.type_into(view.guess.angle.entry, 135)
    app.type_into(view.guess.shift.entry, -0.5 / math.sqrt(2 * 3.25))
    app.press(view.reveal)
    app.settle()
    assert all(values[0] == values[1] for name, values in figures(view.guess).items() if name)
    assert view.state()["best_share"] == pytest.approx(1)
    QTest.keyClick(view.guess.angle.slider, Qt.Key.Key_Right)
    app.settle()
    assert view.guess.angle.entry.text() == "136"
    assert 0.9 < view.state()["best_share"] < 1


@pytest.mark.parametrize(("control", "text"), [("angle", "inf"), ("shift", "1e300")])
def test_an_unusable_number_is_refused(app, view, qtbot, control, text):
    before = view.lines
    with qtbot.waitSignal(app.store.notice):
        app.type_into(getattr(view.guess, control).entry, text)
    assert view.lines == before


def test_geometry_of_the_optimum_and_scaling_it(app, view):
    app.press(view.reveal)
    app.press(view.tabs.buttons["geometry"])
    app.settle()
    app.choose(view.picker, "The SVM's line")
    app.click((4, 3))
    app.settle()
    expected = ["(0.5, 0.5)", "−2", "2.83", "2.83", "(4, 3)", "4.95", "1.5", "2.12"]
    assert [text for _, text in view.geometry_page.figures.rows] == expected
    app.type_into(view.geometry_page.factor.entry, 2)
    app.settle()
    expected = ["(1, 1)", "−4", "1.41", "2.83", "(4, 3)", "4.95", "3", "2.12"]
    assert [text for _, text in view.geometry_page.figures.rows] == expected

    app.store.select([])
    app.press(view.geometry_page.origin.way_out)
    app.settle()
    assert app.canvas.picture.viewport.rect.contains(app.pixel((0, 0)))
    app.drag(view.overlay.drawing.probe, (1, 0))
    app.settle()
    distance = figures(view.geometry_page)["Its distance |f(x)|/‖w‖"][0]
    assert value(distance) == pytest.approx(3 / math.sqrt(2), abs=0.03)
    assert view.state()["moved_probe"]


@pytest.mark.parametrize("axes", [(0, 1), (1, 0)])
def test_soft_objectives_on_scaled_features_in_both_notations(app, axes):
    scene = sample_scene("overlap", size=60).with_params(kernel="linear", C=2.0, scale="minmax")
    app.load(scene.with_view(axes=axes))
    view = app.open_view("line")
    app.press(view.reveal)
    app.settle()
    X, sign = scene.data.X, 2 * scene.data.y - 1
    X = 2 * (X - X.min(axis=0)) / np.ptp(X, axis=0) - 1
    peer = SVC(kernel="linear", C=2, tol=1e-8).fit(X, sign)
    best = np.sum(peer.coef_**2) / 2 + 2 * np.maximum(0, 1 - sign * peer.decision_function(X)).sum()
    scales = np.linspace(0, 10, 20001)  # the first line is x₁ = 0 on these features
    own = np.min(scales**2 / 2 + 2 * np.maximum(0, 1 - np.outer(scales, sign * X[:, 0])).sum(axis=1))
    shown = figures(view.guess)
    assert list(map(value, shown["Objective"])) == pytest.approx([own, best], rel=1e-3)
    assert value(shown["Share of the best"][0]) == pytest.approx(100 * best / own, abs=0.1)
    assert np.array(view.lines[0])[:, axes.index(0)] == pytest.approx(scene.encoder.shift[0])
    app.store.choose_notation("margins")
    app.settle()
    assert list(map(value, figures(view.guess)["Objective"])) == pytest.approx([2 * own, 2 * best], rel=1e-3)
    app.press(view.skew.way_out)
    app.settle()
    assert (app.store.scene.encoder.scale, view.skew.isVisible()) == ("none", False)


def test_each_obstacle_offers_its_step(app):
    iris = sample_scene("iris").with_view(projection="columns")
    app.load(replace(iris, params=replace(iris.params, multiclass="joint")))
    view, drawer, steps = app.open_view("line"), app.window.drawer, []
    while drawer.obstacle and len(steps) < 6:
        steps.append(drawer.way_out.text())
        app.press(drawer.way_out)
        app.settle()
    assert steps == [
        "Train on the two shown",
        "Use one vs one",
        "Show the first machine",
        "Use the linear kernel",
    ]
    assert "Judged on" in view.guess.note.text()


def test_lines_are_judged_where_no_hard_margin_exists(app):
    app.load(sample_scene("xor", size=40).with_params(kernel="linear", C=math.inf))
    view = app.open_view("line")
    view.configure({"lines": 3, "revealed": True})
    app.settle()
    assert figures(view.guess)["Margin"] == ["none", "none", "none", "–"]
    assert "no line" in view.guess.note.text()
    assert not view.add.isEnabled()
