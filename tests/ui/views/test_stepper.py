import math

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from sklearn.svm import SVC

from svmplayground.scene.samples import sample_scene
from svmplayground.svm.base.outcome import no_solution
from svmplayground.svm.insight import growth, stepping
from svmplayground.svm.solvers.solver import CompiledSolver
from tests.driver import LEFT, case_scene


def opened(app, scene):
    app.load(scene)
    return app.open_view("stepper")


def press(app, *buttons):
    for button in buttons:
        app.press(button)
        app.settle()


def figures(view):
    return [figure.text() for figure in view.figures.values()]


def on_canvas(app):
    return app.canvas.picture.fit.model.machines[app.canvas.picture.machine]


def test_the_textbook_problem_takes_one_step(app):
    view = opened(app, case_scene("textbook_three_points_hard.csv", kernel="linear", C=math.inf))
    assert view.position.text() == "Step 0 of 1"
    assert figures(view) == ["infeasible", "0", "–", "2"]
    assert view.rings.ids.tolist() == [0, 2]
    assert "i is point 1" in view.reason.text()
    assert view.reason.text().endswith("The peak is in the box: the dual rises by 0.25.")
    assert view.diagram.step.after.tolist() == [0.25, 0.25]
    assert not len(on_canvas(app).support)
    press(app, view.forward)
    assert figures(view) == ["0.25", "0.25", "0", "0"]
    assert [*on_canvas(app).w, on_canvas(app).bias] == pytest.approx([0.5, 0.5, -2])
    assert view.state()["converged"]
    app.store.choose_notation("margins")
    app.settle()
    assert figures(view)[:2] == ["0.5", "0.5"]


def test_a_small_C_clips_the_step(app):
    view = opened(app, case_scene("textbook_three_points_hard.csv", kernel="linear", C=0.1))
    # The dual along the segment is 2t − 4t², and the box ends at t = 0.1.
    assert view.reason.text().endswith("The box cuts the step short: the dual rises by 0.16.")
    assert (view.diagram.step.peak, view.diagram.step.reach) == (0.25, (0.0, 0.1))
    assert view.state()["clipped"]


@pytest.mark.parametrize(("sound", "dual"), [(0, "–"), (1, "0")])
def test_steps_that_rounding_swamps_are_not_shown(app, monkeypatch, sound, dual):
    class Swamped(CompiledSolver):
        def snapshot(self, stop, tol):
            now = super().snapshot(stop, tol)
            return now if now.iterations < sound else no_solution(stop)._replace(w=0 * now.w)

    monkeypatch.setattr(stepping, "smo_for", lambda rows, dual, cache_share: Swamped(rows, dual))
    view = opened(app, case_scene("textbook_three_points_hard.csv", kernel="linear", C=math.inf))
    assert (view.player.steps, figures(view)[1], view.state()["converged"]) == (0, dual, False)
    assert view.reason.text().endswith("rounding would swamp f. The ordinary fit's dual is 0.25.")
    view.configure({"page": "gap"})
    view.refresh()
    assert view.closing.isVisible()
    assert not view.grab().isNull()


def test_the_dual_never_falls_rewinding_is_exact_and_the_end_is_the_fit(app):
    view = opened(app, sample_scene("moons", size=30).with_params(scale="none"))

    def seen():
        return figures(view), view.reason.text(), app.canvas.picture.frame.values.tobytes()

    states = [seen()]
    while not view.state()["converged"]:
        press(app, view.forward)
        states.append(seen())
    duals = [float(state[0][1]) for state in states]
    assert len(duals) > 10
    assert duals == sorted(duals)
    data, last = app.store.scene.data, app.canvas.picture.fit.model
    oracle = SVC(gamma=app.store.scene.params.gamma, tol=1e-8).fit(data.X, data.y)
    assert last is not app.store.fit.model
    for expected in (oracle.decision_function(data.X), app.store.fit.model.decision(data.X)[:, 0]):
        assert last.decision(data.X)[:, 0] == pytest.approx(expected, abs=3e-3)
    press(app, view.back, view.back)
    assert seen() == states[-3]
    QTest.mouseClick(view.slider, LEFT, pos=QPoint(view.slider.width() // 2, 5))
    app.settle()
    assert abs(view.state()["step"] - len(states) / 2) <= 1
    assert seen() == states[view.state()["step"]]
    press(app, view.rewind)
    assert seen() == states[0]


def test_it_plays_pauses_and_stops_when_closed(app):
    view = opened(app, sample_scene("moons"))
    press(app, view.pages.buttons["gap"], view.play)
    assert view.play.text() == "Pause"
    press(app, view.play)
    assert not view.state()["playing"]
    app.choose(view.speed, "2,000/s")
    app.press(view.play)
    app.wait_until(lambda: view.state()["converged"] and not view.state()["playing"])
    app.settle()
    assert view.closing.chart.figure.curves[1].y[-1] == pytest.approx(
        app.store.fit.model.machines[0].solution.dual, 1e-4
    )
    app.press(view.play)
    app.open_view(None)
    assert not view.state()["playing"]
    assert app.canvas.picture.fit is app.store.fit


def test_an_edit_is_recorded_again_at_the_same_step(app):
    view = opened(app, sample_scene("moons"))
    press(app, view.forward, view.forward)
    app.click((5.0, -4.0))
    app.settle()
    assert view.state()["step"] == 2
    assert len(app.canvas.picture.fit.scene.data) == 201
    app.load(sample_scene("xor"))
    assert view.state()["step"] == 0
    app.store.apply(sample_scene("circles"), "Open")
    view.configure({"position": "end"})
    app.settle()
    assert view.state()["converged"]


def test_the_cap_is_stated(app, monkeypatch):
    monkeypatch.setattr(stepping, "MOST_STEPS", 7)
    view = opened(app, sample_scene("moons"))
    press(app, view.end)
    assert view.position.text() == "Step 7 of the first 7"
    assert "has not converged" in view.reason.text()


def test_an_indefinite_kernel_has_no_primal(app):
    view = opened(app, sample_scene("moons").with_params(kernel="sigmoid"))
    press(app, view.end, view.pages.buttons["gap"])
    assert figures(view)[0] == figures(view)[2] == "–"
    assert "indefinite" in view.closing.note.text()


def test_many_classes_lead_to_one_machine(app):
    view = opened(app, sample_scene("three-classes").with_params(multiclass="joint", scale="none"))
    press(app, app.window.drawer.way_out, app.window.drawer.way_out)
    app.choose(app.window.model_panel.machine, "B vs C")
    app.settle()
    press(app, view.end)
    assert view.position.text().endswith("B vs C")
    data = app.store.scene.data
    rows = np.flatnonzero(data.y > 0)
    oracle = SVC(gamma=app.store.scene.params.gamma, tol=1e-8).fit(data.X[rows], data.y[rows])
    assert on_canvas(app).support.tolist() == sorted(rows[oracle.support_])


def test_the_cost_is_measured_on_request_and_dropped_by_an_edit(app):
    view = opened(app, sample_scene("overlap"))
    press(app, view.pages.buttons["cost"])
    assert not view.cost.costs
    press(app, view.cost.measure)
    sizes, steps = np.log10(view.cost.growth.steps.figure.curves[0][:2])
    assert 10**sizes == pytest.approx(growth.SIZES)
    assert f"power {np.polyfit(sizes[-4:], steps[-4:], 1)[0]:.1f}," in view.cost.growth.note.text()
    app.store.set_params(C=2.0)
    app.settle()
    assert not view.state()["measured"]
    assert "power" not in view.cost.growth.note.text()


def test_a_gap_is_not_shown_between_numbers_that_read_the_same(app):
    view = opened(app, case_scene("textbook_four_points_hard.csv", kernel="linear", C=math.inf))
    press(app, view.end)
    primal, dual, gap = map(float, figures(view)[:3])
    assert dual == 1
    assert primal - dual == pytest.approx(gap, rel=0.5)
