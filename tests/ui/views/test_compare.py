import math
import threading

import numpy as np
import pytest
from PySide6.QtTest import QTest
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from svmplayground.phrases import number
from svmplayground.scene.samples import sample_scene
from svmplayground.ui.canvas.canvas import Canvas
from svmplayground.ui.text import one_line, percent
from svmplayground.ui.views.compare import view as compare
from svmplayground.work.insight import timing
from tests.driver import LEFT, case_scene


def opened(app, scene, page="C"):
    app.load(scene)
    view = app.open_view("compare")
    app.press(view.pages.buttons[page])
    app.settle()
    return view


def titles(view):
    return [one_line(tile.title.text()) for tile in view.wall.tiles]


def assert_three_Cs_are_libsvms(app, view):
    data = app.store.scene.data
    for tile, C in zip(view.wall.tiles, (0.1, 1, 100), strict=True):
        oracle = SVC(kernel="linear", C=C, tol=1e-8).fit(data.X, data.y)
        margin = number(2 / np.linalg.norm(oracle.coef_))
        assert tile.shape.text() == f"{len(oracle.support_)} support vectors · margin {margin}"
        assert tile.score.text() == f"training accuracy {percent(oracle.score(data.X, data.y))}"
        assert tile.canvas.picture.frame.fit.scene.data is data


def test_three_Cs_follow_a_drag_on_any_tile(app):
    view = opened(app, sample_scene("overlap", size=40).with_params(kernel="linear", scale="none", tol=1e-6))
    assert app.window.stage.currentWidget() is view.wall
    assert titles(view) == ["C = 0.1", "C = 1", "C = 100"]
    assert_three_Cs_are_libsvms(app, view)
    before, canvas = app.store.scene.data, view.wall.tiles[2].canvas
    start, end = (canvas.picture.viewport.point(place).toPoint() for place in (before.X[0], (2.5, 1.0)))
    QTest.mousePress(canvas, LEFT, pos=start)
    QTest.mouseMove(canvas, end)
    app.wait_until(lambda: all(tile.fit.scene.data is app.store.scene.data for tile in view.wall.tiles))
    QTest.mouseRelease(canvas, LEFT, pos=end)
    app.settle()
    assert (before.X != app.store.scene.data.X).any(axis=1).sum() == 1
    assert_three_Cs_are_libsvms(app, view)
    app.store.choose_notation("margins")
    app.settle()
    assert titles(view) == ["C = 0.1", "C = 1", "C = 100"]


def test_four_kernels(app):
    view = opened(app, sample_scene("circles", size=60).with_params(gamma=0.05, scale="none"), "kernels")
    data = app.store.scene.data
    assert titles(view) == ["Linear", "Poly", "RBF", "Sigmoid"]
    for tile, kernel in zip(view.wall.tiles, ("linear", "poly", "rbf", "sigmoid"), strict=True):
        oracle = SVC(kernel=kernel, gamma=0.05, coef0=kernel == "poly", tol=1e-8).fit(data.X, data.y)
        assert tile.score.text() == f"training accuracy {percent(oracle.score(data.X, data.y))}"
    app.press(view.use[1])
    assert app.store.scene.params.kernel == "poly"


def test_three_modes_show_cold_times_and_never_stale_ones(app, monkeypatch):
    gate, seconds = threading.Event(), {"ovo": 0.012, "ovr": 0.034, "joint": 2.5}
    monkeypatch.setattr(timing, "_solving_time", lambda p, _: gate.wait() and seconds[p.params.multiclass])
    gate.set()
    view = opened(app, sample_scene("moons"), "modes")
    assert "same machine" in view.about.text()
    app.press(view.example)
    app.settle()
    assert titles(view) == ["One vs one", "One vs rest", "Joint"]
    assert [time.text() for time in view.times[:3]] == ["12 ms", "34 ms", "2.5 s"]
    problem = app.store.scene.problem
    X, machine = problem.encoder.apply(problem.X), SVC(gamma=problem.params.gamma)
    for tile, oracle in zip(view.wall.tiles, (machine, OneVsRestClassifier(machine)), strict=False):
        assert tile.score.text().endswith(percent(oracle.fit(X, problem.y).score(X, problem.y)))
    gate.clear()
    app.store.set_params(C=5.0)
    app.window.drawer.refresh()
    shown = [time.text() for time in view.times[:3]]
    gate.set()
    assert shown == ["…"] * 3


@pytest.mark.parametrize("mode", ["ovo", "ovr", "joint"])
def test_each_timed_fit_starts_from_nothing(monkeypatch, mode):
    starts, real = [], timing.MachineSolves
    monkeypatch.setattr(timing, "MachineSolves", lambda *given: starts.append(given[-1]) or real(*given))
    monkeypatch.setattr(timing, "_ENOUGH_SECONDS", math.inf)
    timing.cold_seconds([sample_scene("five-classes", size=30).with_params(multiclass=mode)])
    assert starts == [None] * timing.ROUNDS


def test_a_pin_keeps_its_settings_until_it_is_unpinned(app):
    view = opened(app, case_scene("textbook_three_points_hard.csv", kernel="linear", C=math.inf))
    app.press(view.pin)
    app.settle()
    assert not view.pin.isEnabled()
    app.press(app.window.model_panel.kernel.buttons["rbf"])
    app.settle()
    assert titles(view) == ["Current settings", "Linear, C = ∞"]
    assert view.wall.tiles[1].shape.text() == "2 support vectors · margin 2.83"
    not_on_show = {"hinge_errors": -1, "squared_errors": -1, "logistic_errors": -1}
    assert (
        view.state() == {"page": "pins", "pins": 1, "models": 2, "solved": True, "timed": True} | not_on_show
    )
    app.load(sample_scene("overlap"))
    assert view.wall.tiles[1].shape.text() == "Not separable"
    app.press(view.unpin[1])
    app.settle()
    assert titles(view) == ["Current settings"]


def test_closed_it_gives_the_canvas_back_and_solves_nothing(app):
    tiles = opened(app, sample_scene("moons")).wall.tiles
    app.open_view(None)
    app.click((0, 0))
    app.settle()
    assert app.window.stage.currentWidget() is app.canvas
    assert [tile.asked for tile in tiles] == [None] * 3


def test_too_many_points_are_held_out_and_not_lost(app, monkeypatch):
    monkeypatch.setattr(compare, "MOST_POINTS", 100)
    app.load(sample_scene("moons"))
    view, drawer = app.open_view("compare"), app.window.drawer
    assert "There are 200" in drawer.reason.text()
    app.press(drawer.way_out)
    app.settle()
    assert (len(app.store.scene.data), np.bincount(app.store.scene.problem.y).tolist()) == (200, [10, 10])
    assert "test" in view.wall.tiles[0].score.text()


def test_a_view_started_afresh_leaves_no_canvases_behind(app):
    opened(app, sample_scene("moons"))
    app.open_view(None)
    app.window.drawer.start_afresh("compare")
    app.wait_until(lambda: app.window.stage.findChildren(Canvas) == [app.canvas])
    assert app.open_view("compare").state()["solved"]


def test_three_losses_follow_a_dragged_outlier(app):
    scene = sample_scene("blobs", size=30).with_params(kernel="linear", scale="none", tol=1e-6)
    view = opened(app, scene, "losses")
    assert titles(view) == ["Hinge", "Squared hinge", "Logistic regression"]
    tile = view.wall.tiles[2]
    start, end = (
        tile.canvas.picture.viewport.point(at).toPoint() for at in scene.data.X[[0, -1]] + [[0], [0.4]]
    )
    QTest.mousePress(tile.canvas, LEFT, pos=start)
    QTest.mouseMove(tile.canvas, end)
    app.wait_until(lambda: all(each.fit.scene.data is app.store.scene.data for each in view.wall.tiles))
    QTest.mouseRelease(tile.canvas, LEFT, pos=end)
    app.settle()
    X, y = app.store.scene.data.X, scene.data.y
    assert (scene.data.X != X).any(axis=1).sum() == 1
    oracle = LogisticRegression(tol=1e-10).fit(X, y)
    assert tile.fit.model.decision(X)[:, 0] == pytest.approx(oracle.decision_function(X), abs=1e-4)
    assert view.state()["logistic_errors"] == (oracle.predict(X) != y).sum() > 0
    assert [each.fit.model.params.loss for each in view.wall.tiles[:2]] == ["hinge", "squared"]
    picture = tile.canvas.picture
    assert picture.frame.boundary
    assert not picture.frame.margins
    assert view.wall.tiles[0].canvas.picture.frame.margins
    assert not any(map(len, tile.fit.support_ids(0)))
    assert [button.isVisible() for button in view.use[:3]] == [True, True, False]


def test_losses_say_why_they_cannot_be_compared(app):
    view = opened(
        app, sample_scene("three-classes", size=30).with_params(kernel="sigmoid", gamma=1.0), "losses"
    )
    assert "no minimum" in view.wall.tiles[2].shape.text()
    for change, reason in (({"multiclass": "joint"}, "joint machine"), ({"C": math.inf}, "hard margin")):
        app.store.set_params(kernel="rbf", **change)
        app.settle()
        assert reason in view.about.text()
        app.press(view.example)
        app.settle()
        assert view.state()["logistic_errors"] >= 0
