"""The actions and the claims of the first six lessons, from the hyperplane to duality."""

import numpy as np
import pytest
from scipy.optimize import minimize

from svmplayground.phrases import number
from tests.driver import RIGHT
from tests.ui.lesson_steps import alphas, answer, libsvm, margins, points, says, separable, step, view, width


def lay_line(app, *handles):
    """Drag the first line's handles to two places, and return its margin by plain geometry."""
    for end, place in enumerate(handles):
        app.drag(view(app).lines[0][end], place)
        app.settle()
    return margin_of(app, view(app).lines[0])


def margin_of(app, line):
    (X, y), (start, end) = points(app), np.array(line)
    normal = (end - start)[::-1] * (1, -1) / np.linalg.norm(end - start)
    distance = y * ((X - start) @ normal)
    assert (distance > 0).all() or (distance < 0).all()
    return 2 * np.abs(distance).min()


@step("hyperplane")
def many_lines_separate(app):
    assert view(app).state()["separating"] == 0
    assert lay_line(app, (0, 2.6), (2.6, -0.5)) < width(libsvm(app))


@step("hyperplane")
def the_widest_is_safest(app):
    assert np.argmax([margin_of(app, line) for line in view(app).lines]) == 1
    assert view(app).state()["separating"] == 3
    answer(app, "Line 2")


@step("hyperplane")
def the_widest(app):
    mine = lay_line(app, (-0.5, 2.5), (2.5, -0.5))
    app.press(view(app).reveal)
    says(app, f"widest margin is {number(3 / 2**0.5)}", "touches 3 points")
    assert view(app).state()["best_share"] == pytest.approx(mine / width(libsvm(app)), 1e-3)


@step("geometry")
def w_points_uphill(app):
    model = app.store.fit.model
    w = model.machines[0].w
    assert np.diff(model.decision(np.array([[0, 0], w / np.linalg.norm(w)]))[:, 0]) == pytest.approx(
        np.linalg.norm(w)
    )
    answer(app, "It rises")


@step("geometry")
def the_probe(app):
    app.drag(view(app)._probe, (4, -0.5))


@step("geometry")
def scaling_leaves_the_boundary(app):
    before = view(app).lines
    app.type_into(view(app).geometry_page.factor.entry, 2)
    assert view(app).lines == before
    assert margins(app).min() == pytest.approx(1, 1e-4)
    peer, (X, _) = libsvm(app), points(app)
    along = X @ peer.coef_[0] / np.linalg.norm(peer.coef_)
    assert width(peer) == pytest.approx(along[4:].min() - along[:4].max(), 1e-4)


@step("geometry")
def through_the_origin(app):
    says(app, "w = (0.667, 0.667) and b = −1.33")
    app.canvas.setFocus()
    app.key("Ctrl+A")
    app.drag((1.5, 2), (0.5, 1))
    says(app, "Now w = (0.667, 0.667)")
    assert abs(libsvm(app).decision_function([[0, 0]])[0]) < 0.1


@step("hard-margin")
def a_bystander_moves(app):
    says(app, "2/‖w‖ = 2.12")
    app.drag((1.5, 2), (1.2, 1.8))
    app.settle()
    assert not app.window.player.is_done  # that was a support vector
    app.key("Ctrl+Z")
    app.drag((3, 3), (4, 0.5))
    assert libsvm(app).coef_[0] == pytest.approx([2 / 3, 2 / 3], 1e-4)


@step("hard-margin")
def a_support_vector_goes(app):
    assert margins(app)[libsvm(app).support_] == pytest.approx(1, 1e-4)
    app.click((3, 3), RIGHT)
    app.settle()
    assert not app.window.player.is_done
    app.key("Ctrl+Z")
    app.click((1.5, 2), RIGHT)
    says(app, f"now {number(width(libsvm(app)))}")


@step("hard-margin")
def the_boundary_bisects_the_hulls(app):
    app.drag((1.5, 2), (2, 1.5))
    answer(app, "In the middle")
    X, y = points(app)
    sums = {"type": "eq", "fun": lambda u: [u[y > 0].sum() - 1, u[y < 0].sum() - 1]}
    nearest = minimize(
        lambda u: np.sum(((u * y) @ X) ** 2),
        np.full(10, 0.2),
        bounds=[(0, 1)] * 10,
        constraints=sums,
        tol=1e-12,
    )
    ends = np.array([nearest.x[y == side] @ X[y == side] for side in (-1, 1)])
    assert app.store.fit.model.decision(ends)[:, 0] == pytest.approx([-1, 1], abs=1e-3)
    says(app, f"the margin, {number(np.linalg.norm(ends[1] - ends[0]))}")


@step("hard-margin")
def the_hulls_meet(app):
    app.drag((1.5, 2), (-1.2, 0.5))
    assert not separable(*points(app))


@step("soft-margin")
def overlap_needs_slack(app):
    assert not separable(*points(app))
    app.press(app.window.model_panel.hard)


@step("soft-margin")
def slack_over_one_is_an_error(app):
    slack = np.maximum(0, 1 - margins(app))
    app.click(points(app)[0][slack.argmax()])
    says(app, f"ξ is {number(slack.max())}")
    assert slack.sum() >= (margins(app) < 0).sum() > 0


@step("soft-margin")
def cheap_slack_widens(app):
    before = libsvm(app)
    says(app, f"margin is {number(width(before))} wide")
    answer(app, "It widens")
    after = libsvm(app)
    says(app, "C = 0.1", f"it is {number(width(after))}", f"{len(after.support_)} support vectors")
    assert width(after) > 1.2 * width(before)
    assert set(np.flatnonzero(margins(app) < 0.999)) <= set(after.support_)


@step("soft-margin")
def a_large_C_is_a_hard_margin(app):
    hard = libsvm(app, C=1e6)
    assert separable(*points(app))
    assert [np.allclose(libsvm(app, C=C).coef_, hard.coef_, atol=0.02) for C in (0.1, 1, 100)] == [
        False,
        False,
        True,
    ]
    assert alphas(hard, 40).max() < 100
    answer(app, "C = 100")


def click_where(app, wanted):
    alpha = alphas(libsvm(app), 14)
    row = np.flatnonzero(wanted(alpha))[0]
    app.click(points(app)[0][row])
    return alpha[row], margins(app)[row]


@step("kkt")
def outside(app):
    _, yf = click_where(app, lambda alpha: alpha == 0)
    says(app, f"y·f = {number(yf)}.")
    assert yf >= 1


@step("kkt")
def free(app):
    alpha, _ = click_where(app, lambda alpha: (alpha > 0) & (alpha < 1))
    says(app, f"α = {number(alpha)} and y·f = 1.")


@step("kkt")
def bounded(app):
    _, yf = click_where(app, lambda alpha: alpha == 1)
    says(app, f"y·f = {number(yf)}, and slack {number(1 - yf)}")


@step("kkt")
def no_free_vector(app):
    app.type_into(app.window.model_panel.C.entry, 0.001)
    assert set(alphas(libsvm(app), 14)) <= {0, 0.001}
    says(app, f"b = {number(libsvm(app).intercept_[0])}")  # LIBSVM takes the middle too


@step("duality")
def no_gap(app):
    answer(app, "Equal")
    says(app, "primal is 0.25 and the dual is 0.25")


@step("duality")
def the_other_notation(app):
    says(app, "primal here is 0.25")
    app.press(view(app).notations.buttons["margins"])
    says(app, "doubles, to 0.5", "w = (0.5, 0.5) and b = −2")


@step("duality")
def the_gap_closes(app):
    assert not view(app).isVisible()
    answer(app, "The primal")
    app.wait_until(lambda: view(app).state()["converged"])
    steps, peer = view(app).player.replay.recording, libsvm(app)
    optimum = np.abs(peer.dual_coef_).sum() - np.sum(peer.coef_**2) / 2
    assert steps.dual.max() - 1e-5 <= optimum <= steps.primal.min() + 1e-5
    assert (np.diff(steps.dual) >= 0).all()
    assert steps.primal[-1] - steps.dual[-1] < 1e-2
