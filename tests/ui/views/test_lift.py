import re
import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from sklearn.svm import SVC

from svmplayground.scene.samples import sample_scene
from svmplayground.ui.background import Background
from svmplayground.ui.views.lift import lifter
from svmplayground.ui.views.lift.camera import Camera, section
from svmplayground.ui.views.lift.painting import cut_colour
from svmplayground.work.insight.lift_maps import BOX, PlaneTrainer
from tests.driver import LEFT, scene_of

# ‖x‖² is 1 inside and 9 outside, so the widest plane is f = (‖x‖² − 5) / 4.
RINGS = [(1, 0), (0, 1), (-1, 0), (0, -1), (3, 0), (0, 3), (-3, 0), (0, -3)]


def rings(**params):
    return scene_of(RINGS, "AAAABBBB", **{"C": np.inf, "tol": 1e-9} | params)


def opened(app, scene, kind):
    app.load(scene)
    view = app.open_view("lift")
    app.press(view.kinds.buttons[kind])
    app.settle()
    return view


def test_the_bowl_separates_rings_that_no_line_can(app):
    view = opened(app, rings(kernel="linear"), "bowl")
    assert app.status == "Not separable"
    own = view.lift.model.machines[0]
    assert own.w == pytest.approx([0, 0, 0.25], abs=1e-7)
    assert "w = (0, 0, 0.25), b\u00a0=\u00a0−1.25; 0 of 8 points" in view.summary.text()
    assert "status line is about the canvas's model" in view.summary.text()
    assert view.state()["separates"]
    assert np.hypot(*np.vstack(view.lift.boundary).T) == pytest.approx(5**0.5, abs=2e-3)
    on_the_circle = app.canvas.grab().toImage().pixelColor(app.pixel((2, 1)))
    assert on_the_circle == cut_colour(app.store.display.theme)
    assert view.overlay.shadow.legend.endswith("All else: the Linear model")


@pytest.mark.parametrize(
    ("kind", "image", "value"), [("bowl", "(1, 2, 5)", 136), ("squares", "(1, 2.83, 4)", 121)]
)
def test_the_inner_product_of_the_images_stands_beside_the_kernel(app, kind, image, value):
    view = opened(app, scene_of([(0, 1), (3, 4), (1, 2), (-2, 3)], "ABAB"), kind)
    app.store.select([2, 1])
    app.settle()
    assert view.pair.text().startswith(f"x = (1, 2)   →   φ(x) = {image}\nz = (3, 4)")
    assert view.comparison.text() == f"φ(x)ᵀφ(z) = {value}     K(x, z) = {value}"


def test_adopting_the_kernel_makes_the_canvas_the_same_model(app):
    view = opened(app, sample_scene("xor").with_params(tol=1e-7), "squares")
    app.press(view.adopt)
    app.settle()
    assert view.lift.f == pytest.approx(app.store.fit.model.decision(app.store.scene.data.X)[:, 0], abs=1e-4)
    assert "status line" not in view.summary.text()
    assert not view.adopt.isVisible()
    assert f"({200 - view.state()['errors']} of 200)" in app.status


def test_other_kernels_get_the_surface_labelled_as_f(app):
    app.load(sample_scene("moons").with_params(tol=1e-8))
    view, scene = app.open_view("lift"), app.store.scene
    oracle = SVC(gamma=scene.params.gamma, tol=1e-9).fit(scene.data.X, scene.data.y)
    expected, lift = oracle.decision_function(scene.data.X), view.lift
    assert view.state()["map"] == "surface"
    assert "not a feature map" in view.summary.text()
    assert "φ" not in view.pair.text()
    shown = [float(text.replace("−", "-")) for text in re.findall(r"f\(.\) = (\S+)", view.pair.text())]
    assert shown == pytest.approx(expected[[0, 100]], abs=6e-3)
    assert lift.points.risen @ lift.plane[:3] + lift.plane[3] == pytest.approx(expected, abs=1e-4)
    assert {level for level, _ in lift.cuts} == {-1, 0, 1}
    assert np.abs(oracle.decision_function(np.vstack(lift.boundary))).max() < 2e-3


def test_it_turns_by_mouse_and_keys_and_a_click_picks(app):
    view = opened(app, rings(), "bowl")
    space = view.space
    for row in (5, 6):
        QTest.mouseClick(space, LEFT, pos=QPoint(*space.shot.pixels[row, :2].round().astype(int).tolist()))
        app.settle()
    assert app.store.selection.tolist() == [6, 5]
    before = space.grab().toImage()
    QTest.mousePress(space, LEFT, pos=QPoint(100, 100))
    QTest.mouseMove(space, QPoint(140, 120))
    QTest.mouseRelease(space, LEFT, pos=QPoint(140, 120))
    assert space.camera == pytest.approx((10, 29))
    assert space.grab().toImage() != before
    assert app.store.selection.tolist() == [6, 5]
    app.key("Left", "Up")
    assert (view.state()["yaw"], view.state()["pitch"]) == pytest.approx((16, 24))
    app.key("Home")
    assert space.camera == Camera()


def test_the_points_rise_from_the_floor(app):
    view = opened(app, rings(), "squares")
    QTest.keyClick(view.slider, Qt.Key.Key_Home)
    assert view.space.shot.places[:, 2] == pytest.approx(-BOX[2])
    view.animation.setDuration(50)
    app.press(view.play)
    app.wait_until(lambda: view.state()["rise"] == 1)
    assert view.space.shot.places == pytest.approx(view.lift.points.risen)


def test_enlarging_swaps_with_the_canvas_until_the_view_closes(app):
    view = opened(app, rings(), "bowl")
    app.press(view.enlarge)
    app.settle()
    assert app.window.stage.currentWidget() is view.space
    assert view.small_canvas.isVisible()
    assert view.small_canvas.picture.fit is app.store.fit
    app.open_view(None)
    assert app.canvas.isVisible()
    assert app.open_view("lift").space.isVisible()
    assert app.canvas.isVisible()


def test_it_follows_an_edit_and_says_when_no_plane_exists(app):
    view = opened(app, rings(), "bowl")
    app.drag((3, 0), (0, 0))
    app.settle()
    assert view.summary.text().startswith("No plane separates")
    assert not view.state()["has_plane"]
    assert not view.lift.boundary


def test_a_slow_solve_takes_the_old_plane_away(app, monkeypatch):
    view = opened(app, rings(), "bowl")
    gate, train = threading.Event(), PlaneTrainer.train

    def held(self, scene, kind, pause):
        pause()
        gate.wait()
        return train(self, scene, kind, pause)

    monkeypatch.setattr(PlaneTrainer, "train", held)
    monkeypatch.setattr(lifter, "GLIMPSE_SECONDS", -1)
    app.store.set_params(C=5)
    try:
        app.wait_until(lambda: view.summary.text() == "Training the plane…")
        assert not view.state()["has_plane"]
    finally:
        gate.set()
    app.settle()
    assert "C = 5" in view.summary.text()


def test_more_features_get_a_reason_and_a_way_out(app):
    app.load(sample_scene("iris"))
    view, drawer = app.open_view("lift"), app.window.drawer
    assert "the model has 4" in drawer.reason.text()
    app.press(drawer.way_out)
    app.settle()
    assert view.state()["has_plane"]


def test_a_plane_through_a_corner_cuts_a_triangle():
    corners = section(np.append(1 / BOX, 0.0), 2.0) / BOX
    assert sorted(corners.round(9).tolist()) == [[0, 1, 1], [1, 0, 1], [1, 1, 0]]


@pytest.mark.parametrize(("key", "options"), [("lift", {"map": "bowl"}), ("kernel", {"page": "gram"})])
def test_no_work_starts_before_the_solver_has_loaded(app, monkeypatch, key, options):
    view = app.open_view(key)
    started = []
    monkeypatch.setattr(Background, "run", lambda self, *_, **__: started.append(self.runner._name))
    app.store.set_fit(None, late=False)
    view.configure(options)
    app.settle()
    assert not {"lift", "gram"} & set(started)


@pytest.mark.parametrize("key", ["lift", "kernel"])
def test_a_page_that_needs_the_solution_offers_the_remedy(app, key):
    view = opened(app, rings(kernel="linear"), "surface")
    offer = view.offer if key == "lift" else app.open_view(key).at_cursor.offer
    assert offer.way_out.text() == "Use a soft margin"
    app.press(offer.way_out)
    app.settle()
    assert not offer.isVisible()
    assert app.store.current_fit
