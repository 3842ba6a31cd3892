import threading

import numpy as np
import pytest
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator

from svmplayground.scene.edits import hold_out
from svmplayground.scene.samples import sample_scene
from svmplayground.ui.views.tune import overfitting, sweep
from tests.driver import scene_of
from tests.ui.lesson_steps import alphas, libsvm
from tests.ui.lesson_steps_on_fitting import click_chart, held_out_error, training_errors

SCENE = sample_scene("overlap", size=30, seed=2).with_params(gamma=0.2, scale="none", tol=1e-7)


def opened(app, page, scene=SCENE):
    app.load(scene)
    app.window.drawer.built("tune").configure({"page": page})
    return getattr(app.open_view("tune").pages, page)


@pytest.mark.parametrize("setting", ["C", "gamma"])
def test_the_three_curves_are_libsvms_and_a_click_applies(app, setting, tmp_path):
    page = opened(app, "overfitting")
    app.press(page.against.buttons[setting])
    app.settle()
    found, curves = page.sweep, {curve.name: curve.y for curve in page.chart.figure.curves}
    for at in range(0, len(found.values), 3):
        change = {setting: found.values[at]}
        assert curves["training error"][at] == pytest.approx(training_errors(app, **change) / 30)
        assert curves["held-out error"][at] == pytest.approx(held_out_error(app, **change))
        assert curves["support vectors"][at] == pytest.approx(len(libsvm(app, **change).support_) / 30)
    click_chart(page.chart, 2, 0.5)
    app.settle()
    assert getattr(app.store.scene.params, setting) == 2
    assert page.sweep is found
    drawing = QSvgGenerator()
    drawing.setFileName(str(tmp_path / "chart.svg"))
    with QPainter(drawing) as painter:
        page.chart.paint_figure(painter)
    assert "held-out error" in (text := (tmp_path / "chart.svg").read_text("utf-8"))
    assert "<image" not in text


def test_test_points_replace_the_folds_after_an_edit(app):
    page, data = opened(app, "overfitting"), SCENE.data
    test = np.arange(30) % 3 == 0
    app.load(app.store.scene.with_held_out(hold_out(data, test)))
    peer = libsvm(app).fit(data.X[~test], data.y[~test])
    assert page.state()["held_out_error"] == pytest.approx(1 - peer.score(data.X[test], data.y[test]))
    assert "on the 10 test points" in page.summary.text()


def test_large_data_waits_to_be_asked_and_cancel_keeps_what_was_found(app, monkeypatch):
    gate, real = threading.Event(), overfitting.errors_along

    def gated(*given):
        for at, errors in enumerate(real(*given)):
            gate.wait(60 * (at == 3))
            yield errors

    monkeypatch.setattr(overfitting, "errors_along", gated)
    monkeypatch.setattr(sweep, "is_small", lambda scene: False)
    page = opened(app, "overfitting")
    assert page.sweep is None
    app.press(page.start)
    app.wait_until(lambda: page.summary.text().startswith("Training: 3 of"))
    app.press(page.cancel)
    gate.set()
    app.settle()
    assert page.summary.text().startswith("Stopped after 3 of")
    assert len(page.chart.figure.curves[0].y) == 3
    app.click((0, 3))
    app.settle()
    assert page.chart.faded
    assert page.start.isVisible()


def test_a_kernel_without_gamma_offers_one(app):
    page = opened(app, "overfitting", SCENE.with_params(kernel="linear"))
    app.press(page.against.buttons["gamma"])
    app.settle()
    app.press(page.offer.way_out)
    app.settle()
    assert page.current.question.setting == "gamma"


def test_paths_are_libsvms_multipliers(app):
    found = opened(app, "paths").sweep
    for C, alpha in list(zip(found.values, found.found, strict=True))[::10]:
        assert alpha == pytest.approx(alphas(libsvm(app, C=C), 30), abs=2e-3 * C)


def test_a_path_and_its_point_select_each_other_in_either_notation(app):
    """With the nearest pair at ±1, α = min(C, ½)."""
    page = opened(app, "paths", scene_of([(-1, 0), (1, 0), (400, 0)], "abb", kernel="linear"))
    app.store.choose_notation("margins")
    app.store.select([1])
    app.settle()
    path = page.chart.figure.curves[-1]
    assert path.y[-10:] == pytest.approx(np.minimum(path.x, 1)[-10:], rel=1e-3)
    click_chart(page.chart, path.x[-5], page.chart.figure.up.low)
    app.settle()
    assert app.store.selection.tolist() == [2]
    assert page.state()["selected_path"] == "zero"
    click_chart(page.chart, path.x[0], page.chart.figure.up.high)
    assert path.x[0] == 2 * app.store.scene.params.C


def test_paths_follow_the_chosen_machine(app):
    page = opened(app, "paths", sample_scene("three-classes", size=30))
    app.press(page.offer.way_out)
    app.settle()
    assert (np.isnan(page.sweep.found[0]) == (app.store.scene.data.y == 2)).all()
