import numpy as np
import pytest
from PySide6.QtTest import QTest
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from svmplayground.scene.edits import hold_out
from svmplayground.scene.samples import sample_scene
from svmplayground.ui.views import VIEWS
from tests.driver import scene_of

POSITIVE = [[1, 1], [2, 3], [1, 2], [4, 1], [5, 2], [4, 3]], [0, 0, 0, 1, 1, 1]


@pytest.fixture
def own(app):
    app.press(app.window.model_panel.kernel.buttons["own"])
    app.settle()
    return app.window.model_panel.own


def keys(app, own, text):
    own.entry.setFocus()
    own.entry.selectAll()
    QTest.keyClicks(own.entry, text)
    app.settle()


def marked(own):
    return [each.cursor.selectedText() for each in own.entry.extraSelections()]


def test_a_typed_kernel_trains_takes_no_shortcut_and_is_one_step_to_undo(app, own):
    before, display = app.store.scene.params, app.store.display
    keys(app, own, "exp(-l1/2) + (dot/9 + coef0)^2")
    panel, data = app.window.model_panel, app.store.scene.data
    assert (app.store.display, app.store.scene.params.C) == (display, before.C)
    assert [slider.isVisible() for slider in (panel.gamma, panel.degree, panel.coef0)] == [False, False, True]
    K = np.exp(-cdist(data.X, data.X, "cityblock") / 2) + (data.X @ data.X.T / 9 + 1) ** 2
    peer = SVC(kernel="precomputed", C=before.C, tol=1e-9).fit(K, data.y)
    assert app.store.current_fit.model.decision(data.X)[:, 0] == pytest.approx(
        peer.decision_function(K), abs=5e-3
    )
    app.key("Ctrl+Z")
    assert app.store.scene.params == before
    assert own.entry.text() == "exp(-gamma*dist)"
    app.key("Esc", "K")
    assert app.store.scene.params.kernel == "linear"


def test_each_example_gets_its_verdict(app, own):
    for index in range(own.examples.count()):
        app.choose(own.examples, name := own.examples.itemText(index))
        app.settle()
        assert app.store.current_fit
        assert own.verdict.text().startswith(
            "Mercer: " + ("disproved" if name == "Cut-off bump" else "proved")
        )


def test_a_mistake_is_marked_while_the_last_picture_stays(app, own):
    for text, place, reason in [
        ("exp(-gama*dist)", "gama", "Did you mean gamma"),
        ("exp(x1*z3)", "z3", "no feature 3"),
        ("exp(x1*z2)", "exp(x1*z2)", "must equal"),
        ("exp(1 + log(dist))/(1/l1 - 1/l1)", "log(dist)", "must be finite"),
        ("exp(dot +", "+", "missing"),
    ]:
        fit = app.store.fit
        own.entry.setFocus()
        own.entry.setPlainText(text)  # as if pasted: typed, its sound beginnings would take effect
        app.settle()
        assert marked(own) == [place]
        assert reason in own.complaint.text()
        assert app.store.current_fit is fit is app.canvas.picture.frame.fit
    app.key("Esc")
    assert (own.entry.text(), marked(own), app.canvas.hasFocus()) == ("exp(-gamma*dist)", [], True)


def test_a_drag_that_breaks_a_map_is_explained_everywhere_and_can_be_undone(app):
    app.load(scene_of(*POSITIVE, kernel="map", map="x1, log(x1), x2"))
    own = app.window.model_panel.own
    app.drag((1, 1), (-0.3, 1), steps=1)
    app.settle()
    assert marked(own) == ["log(x1)"]
    assert "undefined" in app.banner
    assert app.status.startswith("No model")
    assert app.canvas.picture.frame
    assert app.canvas.picture.provisional
    for key in VIEWS:
        app.open_view(key)
    app.key("Ctrl+Z")
    app.settle()
    assert app.store.current_fit
    assert not marked(own)
    assert not app.canvas.picture.provisional


def test_a_scene_that_lacks_a_feature_says_so(app):
    app.load(scene_of(*POSITIVE, kernel="formula", formula="x3*z3"))
    assert marked(app.window.model_panel.own) == ["x3"]
    assert "no feature 3" in app.banner


def test_a_test_point_where_the_map_is_undefined_is_refused_too(app):
    scene = scene_of([*POSITIVE[0], [-1, 2]], [*POSITIVE[1], 0], kernel="map", map="x2, log(x1)")
    app.load(scene.with_held_out(hold_out(scene.data, np.arange(7) == 6)))
    assert marked(app.window.model_panel.own) == ["log(x1)"]
    assert "x = (-1, 2)" in app.banner


@pytest.mark.parametrize("typed", [{"map": "sqrt(x1), x2, x1*x2"}, {"formula": "sqrt(x1)*sqrt(z1)"}])
def test_where_f_is_undefined_there_is_no_line_and_every_view_copes(app, typed):
    scene = scene_of(*POSITIVE, kernel=next(iter(typed)), C=100, **typed)
    app.load(scene.with_view(bounds=scene.fitted_bounds()._replace(left=-4.0)))
    frame = app.canvas.picture.frame
    assert np.abs(frame.fit.model.decision(np.concatenate(frame.boundary))).max() < 0.01
    assert np.concatenate(frame.margins)[:, 0].min() > 0
    assert len(np.unique(frame.image[:, frame.xs < 0])) == 1
    for key in VIEWS:
        app.open_view(key)
        app.hover((-1, 2))
        app.settle()
        app.window.grab()
    assert app.open_view("lift").state()["separates"]


def test_the_longest_formula_does_not_widen_the_window(app, own):
    width, text = app.canvas.width(), "+".join(["exp(-gamma*dist)"] * 29)
    own.entry.setPlainText(text)
    app.settle()
    assert app.store.current_fit.model.params.formula == text
    own.entry.setPlainText(text + "+1234567890")
    app.settle()
    assert "limit of 500" in own.complaint.text()
    assert (app.window.width(), app.canvas.width()) == (1280, width)


def test_ticks_edit_the_map_and_lift_shows_its_own_plane(app, own):
    app.load(sample_scene("circles", size=40).with_params(kernel="map", map="x1,  x1^2", tol=1e-7))
    for term in ("x2^2", "x1", "x1*x2"):
        app.press(own.map.buttons[term])
    lift = app.open_view("lift").lift
    assert own.entry.text() == "x1^2, x2^2, x1*x2"
    (a, b), y = app.store.scene.data.X.T, app.store.scene.data.y
    peer = SVC(kernel="linear", tol=1e-9).fit(phi := np.c_[a * a, b * b, a * b], y)
    assert lift.kind == "own"
    assert lift.points.risen @ lift.plane[:3] + lift.plane[3] == pytest.approx(
        peer.decision_function(phi), abs=1e-3
    )
    assert f"{abs(peer.coef_[0, 1]):.3g} x₂²" in " ".join(own.map.weights.text().split())


@pytest.mark.parametrize(("settings", "kind"), [({}, "bowl"), ({"kernel": "map", "map": "x1, x1^2"}, "own")])
def test_one_feature_lifts_into_the_plane(app, settings, kind):
    app.load(scene_of([[1], [2], [4], [5], [6]], [1, 1, 0, 0, 1], C=100, tol=1e-7, **settings))
    view = app.open_view("lift")
    assert (view.kind, view.state()["separates"]) == (kind, True)
    roots = sorted(line[0, 0] for line in view.lift.boundary)
    assert roots == pytest.approx(sorted(np.roots([2 / 3, -16 / 3, 9])), abs=1e-3)
    assert view.lift.points.risen @ view.lift.plane[:3] + view.lift.plane[3] == pytest.approx(view.lift.f)
    view.space.grab()
