"""The actions and the claims of the lessons on losses and overfitting."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict
from sklearn.svm import SVC

from svmplayground.phrases import number
from svmplayground.svm.evaluation.folds import stratified_folds
from tests.driver import LEFT
from tests.ui.lesson_steps import alphas, answer, libsvm, margins, points, says, step, view


def click_chart(chart, x, y):
    QTest.mouseClick(chart.viewport(), LEFT, pos=QPointF(*chart.pixels(x, y)[0]).toPoint())


def training_errors(app, **changes):
    data = app.store.scene.data
    return (libsvm(app, **changes).predict(data.X) != data.y).sum()


def held_out_error(app, **changes):
    data = app.store.scene.data
    split = PredefinedSplit(stratified_folds(data.y, data.class_names).of_row)
    return (cross_val_predict(libsvm(app, **changes), data.X, data.y, cv=split) != data.y).mean()


def squared_hinge_f(X, y):
    """At C = 1."""
    peer = SVC(kernel="precomputed", C=1e8, tol=1e-8).fit(X @ X.T + np.eye(len(y)) / 2, y)
    return peer.decision_function(X @ X.T), alphas(peer, len(y))


@step("losses")
def an_error_pays_its_slack(app):
    worst = margins(app).min()
    click_chart(view(app).losses.chart, worst, 1 - worst)
    says(app, f"ξ = {number(1 - worst)}")


@step("losses")
def convex_from_one(app):
    slack = np.linspace(0, 3, 50)
    assert [np.diff(slack**sigma, 2).min() > -1e-12 for sigma in (0.99, 1, 1.5)] == [False, True, True]
    answer(app, "σ of 1 or more")


@step("losses")
def a_small_power_counts_violations(app):
    page = view(app).losses
    app.type_into(page.power.entry, 0.05)
    app.settle()
    total = float(page.chart.figure.curves[-1].name.split(": ")[1])
    assert total == pytest.approx((margins(app) < 1 - 1e-6).sum(), rel=0.1)
    assert page.verdict.text().startswith("Not convex")


@step("losses")
def the_squared_sum_is_another_dial(app):
    app.type_into(app.window.model_panel.C.entry, 0.1)
    app.settle()
    total = np.maximum(0, 1 - margins(app)).sum()
    says(app, f"Σξ = {number(total)}", f"= {number(0.1 / 2 / total)}.")


@step("losses")
def every_point_pulls(app):
    X, y = points(app)
    peer = LogisticRegression(tol=1e-10).fit(X, y)
    pulls = 1 / (1 + np.exp(y * peer.decision_function(X)))
    assert pulls.min() > 0
    assert (pulls * y) @ X == pytest.approx(peer.coef_[0], abs=1e-5)
    answer(app, "All of them")
    says(app, f"only {len(libsvm(app).support_)} of the 40")


@step("losses")
def the_squared_hinge_pulls_past_C(app):
    X, y = points(app)
    f, alpha = squared_hinge_f(X, y)
    assert alpha[6] == pytest.approx(2 * (1 - y[6] * f[6]), rel=1e-4)
    assert alpha[6] > alphas(libsvm(app), len(y))[6] == 1
    answer(app, "Squared hinge")


@step("losses")
def an_outlier_turns_the_boundaries(app):
    canvas = view(app).wall.tiles[0].canvas
    start, end = (canvas.picture.viewport.point(at).toPoint() for at in ((3.5, 0), (8, 4)))
    QTest.mousePress(canvas, LEFT, pos=start)
    QTest.mouseMove(canvas, end)
    QTest.mouseRelease(canvas, LEFT, pos=end)
    app.settle()
    X, y = points(app)
    squared = (squared_hinge_f(X, y)[0] * y < 0).sum()
    logistic = (LogisticRegression(tol=1e-10).fit(X, y).predict(X) != y).sum()
    assert training_errors(app) == 1
    says(app, f"hinge 1, squared hinge {squared}, logistic {logistic}.")
    X = np.r_[X[:6], [(20, 10)], X[7:]]
    assert (SVC(kernel="linear").fit(X, y).predict(X) != y).sum() > 1


@step("overfitting")
def training_error_falls(app):
    before, after = training_errors(app), training_errors(app, gamma=5)
    says(app, f"gets {before} training")
    assert after < before
    answer(app, "It falls")
    says(app, f"It is {after}.")


@step("overfitting")
def held_out_error_rises(app):
    assert held_out_error(app) > 1.5 * held_out_error(app, gamma=0.1)
    answer(app, "More errors")


@step("overfitting")
def the_dip(app):
    page = view(app).pages.overfitting
    errors = [held_out_error(app, gamma=gamma) for gamma in page.sweep.values]
    assert errors[0] > min(errors) < errors[-1]
    click_chart(page.chart, best := page.sweep.values[np.argmin(errors)], 0.5)
    says(app, f"At γ = {number(best)}, the model gets {training_errors(app, gamma=best)} training")


@step("overfitting")
def support_vectors_bound_leaving_one_out(app):
    data, peer = app.store.scene.data, libsvm(app)
    wrong = np.flatnonzero(cross_val_predict(peer, data.X, data.y, cv=LeaveOneOut()) != data.y)
    assert set() < set(wrong) <= set(peer.support_)
    answer(app, "Always")
    says(app, f"at most {len(peer.support_)} errors in {len(data)}")


@step("overfitting")
def alpha_levels_off(app):
    assert alphas(libsvm(app, C=1000), 20) == pytest.approx(alphas(libsvm(app, C=1e6), 20), abs=1e-5)
    answer(app, "It stops growing")
    says(app, f"with {len(libsvm(app).support_)} support vectors")


@step("overfitting")
def a_level_path_is_a_hard_support_vector(app):
    alpha = alphas(libsvm(app, C=1e6), 20)
    for point in np.flatnonzero(alpha):  # the two have one path
        click_chart(view(app).pages.paths.chart, 30, alpha.max())
        assert app.store.selection.tolist() == [point]
