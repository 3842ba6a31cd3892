"""The actions and the claims of the lessons on ν, outliers and regression."""

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import r2_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC, SVR, NuSVC, OneClassSVM

from svmplayground.phrases import number
from svmplayground.svm.evaluation.folds import stratified_folds
from tests.ui.lesson_steps import answer, libsvm, points, says, step, view, width
from tests.ui.lesson_steps_on_fitting import click_chart


def nu_peer(app, nu):
    """With its margin errors, and the C that it is the machine of."""
    X, y = points(app)
    peer = NuSVC(kernel="linear", nu=nu, tol=1e-8).fit(X, y)
    return peer, (y * peer.decision_function(X) < 1 - 1e-4).sum(), np.abs(peer.dual_coef_).max()


def one_class(app, **changes):
    params, X = app.store.scene.params, app.store.scene.data.X
    peer = OneClassSVM(**{"nu": params.nu, "gamma": params.gamma, "tol": 1e-7} | changes).fit(X)
    return peer, peer.decision_function(X)


def svr(app, **changes):
    params, problem = app.store.scene.params, app.store.scene.problem
    settings = {"C": params.C, "epsilon": params.epsilon, "gamma": params.gamma, "tol": 1e-8}
    return SVR(**settings | changes).fit(problem.X, problem.y), problem.X, problem.y


def set_nu(app, nu):
    app.type_into(app.window.model_panel.nu.entry, nu)


@step("nu")
def nu_lies_between_the_counts(app):
    peer, errors, _ = nu_peer(app, 0.33)
    says(app, f"νn = 13.2. There are {errors} margin errors and {len(peer.support_)} support")
    set_nu(app, 0.62)
    peer, errors, _ = nu_peer(app, 0.62)
    assert errors <= 24.8 <= len(peer.support_)
    says(app, f"{errors} ≤ 24.8 ≤ {len(peer.support_)}")


@step("nu")
def the_dual_bounds_them(app):
    peer, errors, _ = nu_peer(app, 0.33)
    assert 13 / 40 < 0.33 < 14 / 40
    assert errors <= 13 < len(peer.support_)
    answer(app, "At most 13")


@step("nu")
def it_is_the_machine_of_some_C(app):
    (_, _, before), (peer, _, C) = nu_peer(app, 0.3), nu_peer(app, 0.72)
    assert before > C
    assert libsvm(app, C=C).coef_ == pytest.approx(peer.coef_, abs=1e-4)
    answer(app, "It falls")
    says(app, f"C = {number(C)}", f"margin is {number(width(peer))}")


@step("nu")
def too_small_a_nu_has_no_margin(app):
    X, y = points(app)
    balance = np.vstack([y * X.T, y, np.ones(40)])  # multipliers that give w = 0
    assert linprog(np.zeros(40), A_eq=balance, b_eq=[0, 0, 0, 0.1], bounds=(0, 1 / 40)).success
    set_nu(app, 0.1)


@step("nu")
def the_smaller_class_limits_nu(app):
    assert sorted(np.bincount(app.store.scene.data.y)) == [6, 54]
    with pytest.raises(ValueError, match="infeasible"):
        nu_peer(app, 0.21)
    set_nu(app, 0.19)


@step("outliers")
def a_larger_nu_shrinks_the_boundary(app):
    (before, _), (peer, f) = one_class(app), one_class(app, nu=0.4)
    plane = np.mgrid[-7:7:60j, -7:7:60j].reshape(2, -1).T
    assert (peer.predict(plane) > 0).sum() < (before.predict(plane) > 0).sum()
    answer(app, "It gets smaller")
    says(app, f"{(f < -1e-3).sum()} ≤ 24 ≤ {len(peer.support_)}")


@step("outliers")
def far_away_f_is_minus_rho(app):
    peer, _ = one_class(app)
    near, far = peer.decision_function([[-4, 2.5], [99, 99]])
    assert near < 0
    assert far == pytest.approx(-peer.offset_[0])
    app.hover((-4, 2.5))


@step("outliers")
def the_farthest_has_the_lowest_f(app):
    _, f = one_class(app)
    app.click(app.store.scene.data.X[f.argmin()])
    says(app, f"f = {number(f.min())}")


@step("outliers")
def a_narrow_kernel_wraps_the_strays(app):
    peer, f = one_class(app, gamma=3)
    assert f.min() > -1e-3
    assert {19, 39, 59} <= set(peer.support_)
    answer(app, "It also encloses the far points")
    says(app, " 0 outliers", "νn = 6")


@step("regression")
def a_wide_tube_needs_few_vectors(app):
    (before, X, y), (peer, _, _) = svr(app), svr(app, epsilon=1.2)
    says(app, f"the {len(before.support_)} points")
    assert len(peer.support_) < len(before.support_)
    assert np.ptp(peer.predict(X)) < np.ptp(before.predict(X))
    answer(app, "It falls")
    says(app, f"{len(peer.support_)} support vectors", f"R² is {number(peer.score(X, y))}")


@step("regression")
def slack_is_the_distance_to_the_tube(app):
    peer, X, y = svr(app)
    residual = (y - peer.predict(X))[21]
    assert peer.dual_coef_[0, peer.support_ == 21] == pytest.approx(3)
    click_chart(view(app).losses.chart, residual, residual - 0.5)
    says(app, f"ξ is {number(residual - 0.5)[:4]}")


@step("regression")
def a_far_point_pulls_no_harder(app):
    before, X, y = svr(app)
    answer(app, "It stays")
    app.settle()
    after, _, moved = svr(app)
    assert moved[21] - y[21] == pytest.approx(2, abs=0.01)
    assert after.predict(X) == pytest.approx(before.predict(X), abs=1e-3)


@step("regression")
def cheap_slack_flattens(app):
    peer, X, y = svr(app, C=0.05)
    app.type_into(app.window.model_panel.C.entry, 0.05)
    says(app, f"R² is {number(peer.score(X, y))}", f"{(np.abs(peer.dual_coef_) >= 0.05).sum()} points have")


@step("regression")
def the_training_score_flatters(app):
    peer, X, y = svr(app)
    unseen = r2_score(y, cross_val_predict(peer, X, y, cv=PredefinedSplit(stratified_folds(y, ()).of_row)))
    assert unseen < peer.score(X, y) - 0.25
    says(app, f"R² is {number(peer.score(X, y))}")
    answer(app, "Much lower")
    app.settle()
    assert view(app).headline.text().startswith(f"Cross-validated R² {unseen:.3f}"[:-1])


def words_and_peer(app):
    data, vectoriser = app.store.scene.data, TfidfVectorizer(token_pattern=r"\w+")
    return vectoriser, SVC(kernel="linear").fit(vectoriser.fit_transform(data.levels[0]), data.y)


@step("words")
def most_columns_are_zero(app):
    assert f"{len(words_and_peer(app)[0].vocabulary_)} different words" in app.window.lesson_card.ask.text()
    answer(app, "0")


@step("words")
def a_cold_soup_is_unhappy(app):
    vectoriser, peer = words_and_peer(app)
    assert app.store.scene.data.class_names[peer.predict(vectoriser.transform(["cold soup"]))[0]] == "unhappy"
    app.qtbot.keyClicks(view(app).weights.sentence, "cold soup")


@step("words")
def the_order_of_words_is_lost(app):
    before = view(app).state()["typed_f"]
    answer(app, "It stays the same")
    assert view(app).weights.sentence.text() == "It was awful, not delicious"
    assert view(app).state()["typed_f"] == before != 0
