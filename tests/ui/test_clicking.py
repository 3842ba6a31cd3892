import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog
from sklearn.svm import SVC

from tests.driver import LEFT, MIDDLE, RIGHT, SHIFT

FIRST, SECOND = [(-3, 1), (-2, -2), (-4, -1)], [(2, 2), (3, -1), (4, 1)]


@pytest.fixture
def clicked(app):
    app.key("Ctrl+N")
    for place in FIRST:
        app.click(place)
    app.key("2")
    for place in SECOND:
        app.click(place)
    app.settle()
    return app


def oracle(scene):
    return SVC(C=scene.params.C, gamma=scene.params.gamma, tol=1e-8).fit(scene.data.X, scene.data.y)


def test_it_opens_on_a_solved_example_with_a_hint(app):
    assert "SVM Playground" in app.window.windowTitle()
    assert app.status.startswith("Converged")
    assert app.banner.startswith("Click to add a point")
    assert app.canvas.picture.frame.boundary


def test_clicks_give_the_boundary_margins_and_support_vectors_of_libsvm(clicked):
    picture, expected = clicked.canvas.picture, oracle(clicked.store.scene)
    assert pytest.approx(np.array(FIRST + SECOND), abs=0.02) == picture.scene.data.X
    assert picture.frame.fine
    assert np.abs(expected.decision_function(np.vstack(picture.frame.boundary))).max() < 1e-3
    assert np.abs(expected.decision_function(np.vstack(picture.frame.margins))) == pytest.approx(1, abs=1e-3)
    assert sorted(picture.fit.model.support) == sorted(expected.support_)
    assert f"{len(expected.support_)} support vectors" in clicked.status
    assert "training accuracy 100% (6 of 6)" in clicked.status


def test_no_points_and_one_class_get_a_sentence_and_no_boundary(app):
    app.key("Ctrl+N")
    assert app.canvas.picture.frame is None
    assert "Click to place points" in app.banner
    app.click((0, 0))
    app.settle()
    assert "second class" in app.banner
    assert app.canvas.picture.frame is None


def test_the_boundary_follows_during_a_drag_which_is_one_step_to_undo(clicked):
    before, bounds = clicked.store.scene.data.X, clicked.canvas.picture.viewport.bounds
    QTest.mousePress(clicked.canvas, LEFT, pos=clicked.pixel(SECOND[0]))
    for place in [(1, 2), (-1, 3)]:
        QTest.mouseMove(clicked.canvas, clicked.pixel(place))
        clicked.settle()
        assert clicked.store.scene.data.X[3] == pytest.approx(place, abs=0.03)
        boundary = np.vstack(clicked.canvas.picture.frame.boundary)
        assert np.abs(oracle(clicked.store.scene).decision_function(boundary)).max() < 1e-3
    QTest.mouseRelease(clicked.canvas, LEFT)
    assert clicked.canvas.picture.viewport.bounds == bounds
    clicked.key("Ctrl+Z")
    assert np.array_equal(clicked.store.scene.data.X, before)


def test_undo_takes_the_boundary_away_and_redo_brings_it_back(clicked):
    clicked.key(*["Ctrl+Z"] * 3)
    assert clicked.canvas.picture.frame is None
    clicked.key(*["Ctrl+Z"] * 4)
    assert clicked.store.scene.title == "Moons"
    clicked.key(*["Ctrl+Shift+Z"] * 7)
    clicked.settle()
    assert len(clicked.store.scene.data) == 6
    assert clicked.canvas.picture.frame.boundary


def test_moving_a_point_that_is_no_support_vector_changes_nothing(app):
    scene, before = app.store.scene, app.store.fit.model
    row = int(np.abs(before.decision(scene.data.X)).argmax())
    app.drag(scene.data.X[row], scene.data.X[row] + (0.15, 0.1))
    app.settle()
    assert not np.array_equal(app.store.scene.data.X, scene.data.X)
    assert app.store.scene.params == scene.params
    assert app.store.fit.model.decision(scene.data.X) == pytest.approx(
        before.decision(scene.data.X), abs=1e-12
    )


def test_right_click_deletes_only_the_point_under_it(clicked):
    clicked.click((0, -4), RIGHT)
    clicked.click(FIRST[1], RIGHT)
    assert pytest.approx(np.array([FIRST[0], FIRST[2], *SECOND]), abs=0.02) == clicked.store.scene.data.X


def test_a_number_key_creates_its_class(clicked):
    clicked.key("4")
    clicked.click((0, 4))
    clicked.settle()
    assert clicked.store.scene.data.class_names == ("A", "B", "C", "D")
    assert clicked.store.fit.model.classes == ("A", "B", "D")


def test_the_brushes_spray_relabel_and_erase(app):
    app.key("Ctrl+N", "S")
    app.drag((-4, 0), (4, 0))
    data = app.store.scene.data
    assert len(data) > 30
    assert np.abs(data.X[:, 1]).max() < 1
    app.key("2", "R")
    app.drag((2, -2), (2, 2))
    relabelled = app.store.scene.data
    assert relabelled.y[np.abs(data.X[:, 0] - 2) < 0.3].all()
    assert not relabelled.y[np.abs(data.X[:, 0] - 2) > 0.5].any()
    app.key("E")
    app.drag((2, -2), (2, 2))
    assert app.store.scene.data.class_counts().tolist() == [relabelled.class_counts()[0], 0]
    app.key("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert not len(app.store.scene.data)


def test_a_selection_moves_relabels_and_deletes_together(clicked):
    clicked.drag((-5, -3), (-1, 3), modifier=SHIFT)
    clicked.drag(FIRST[0], (-3, 2))
    assert clicked.store.scene.data.X[:3] == pytest.approx(np.array(FIRST) + np.array([0, 1]), abs=0.04)
    clicked.key("L")
    assert clicked.store.scene.data.y.all()
    clicked.key("Del")
    assert len(clicked.store.scene.data) == 3


def test_pan_zoom_and_fit_move_the_view_without_a_solve(clicked):
    fit, at = clicked.store.fit, QPointF(clicked.pixel((2, 2)))
    before = clicked.canvas.picture.viewport
    keys, phase = Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    wheel = QWheelEvent(at, at, QPoint(), QPoint(0, 480), Qt.MouseButton.NoButton, keys, phase, False)
    QApplication.sendEvent(clicked.canvas, wheel)
    zoomed = clicked.canvas.picture.viewport
    assert zoomed.pixels_per_unit[0] > 1.5 * before.pixels_per_unit[0]
    assert zoomed.place(at) == pytest.approx(before.place(at))
    clicked.drag((2, 2), (1, 2), MIDDLE)
    assert clicked.canvas.picture.viewport.bounds.left == pytest.approx(zoomed.bounds.left + 1, abs=0.02)
    clicked.key("F")
    clicked.settle()
    picture = clicked.canvas.picture
    assert all(picture.viewport.rect.contains(*pixel) for pixel in picture.pixels.tolist())
    assert picture.viewport.pixels_per_unit[0] == pytest.approx(-picture.viewport.pixels_per_unit[1])
    assert picture.frame.lens.bounds == picture.viewport.bounds
    assert clicked.store.fit is fit


def test_hovering_shows_f_and_the_class(clicked):
    clicked.hover((1, 0.5))
    f = oracle(clicked.store.scene).decision_function([clicked.store.cursor])[0]
    assert clicked.canvas.readout().endswith(f"f(x) = {f:.2f}   →  B")


def test_points_are_placed_and_nudged_from_the_keyboard(app):
    app.key("Ctrl+N", "Left", "Left", "Space", "2", *["Right"] * 4, "Space")
    step = 16 / app.canvas.picture.viewport.pixels_per_unit[0]
    assert pytest.approx(np.array([[-2 * step, 0], [2 * step, 0]]), abs=1e-9) == app.store.scene.data.X
    app.key("N", "Up", "Up")
    assert app.store.scene.data.X[0] == pytest.approx([-2 * step, 2 * step])
    app.key("Ctrl+Z")
    assert app.store.scene.data.X[0, 1] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("name", ["<b>a & b", "=1+1"])
def test_a_class_is_renamed_and_the_name_stays_text(clicked, name):
    chip = clicked.window.toolbar.classes.chips[1]
    QTest.mouseDClick(chip, LEFT)
    dialog = clicked.dialog(QInputDialog)
    QTest.keyClicks(dialog.focusWidget(), name)
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    clicked.settle()
    assert name in clicked.store.fit.model.classes
    assert chip.text() == name.replace("&", "&&")
    assert "<b>" not in chip.toolTip()
    assert name in clicked.window.data_panel.summary.text()
    assert clicked.window.data_panel.summary.textFormat() == Qt.TextFormat.PlainText


def test_the_hint_gives_way_to_a_view(app):
    app.open_view("lift")
    assert app.banner == ""


def test_a_lesson_on_another_task_brings_no_hint(launch):
    app = launch("lesson:regression")
    app.wait_until(lambda: app.window.player.step)
    app.settle()
    assert app.banner == ""
