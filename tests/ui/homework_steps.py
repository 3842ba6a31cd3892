"""The steps of the lessons on working an SVM out by hand."""

import numpy as np
import pytest
from PySide6.QtTest import QTest
from sklearn.svm import SVC

from tests.ui.lesson_steps import alphas, answer, gram, libsvm, margins, points, says, step, view


def turn(app, times):
    for _ in range(times):
        assert not app.window.player.is_done
        app.press(view(app).derivation.pager.next)
        app.settle()


def asks_without_telling(app):
    assert app.canvas.picture.fit is None


def fill_in(app, **texts):
    """Returns the hint."""
    card = app.window.lesson_card
    assert not app.window.player.is_done
    for name, text in texts.items():
        card.answer.entries[name].clear()
        QTest.keyClicks(card.answer.entries[name], text)
    app.press(card.answer.check)
    app.settle()
    return card.hint.accessibleName()


@step("lagrangian")
def beyond_the_margin_alpha_is_zero(app):
    assert not view(app).lagrangian.figures.isVisible()
    answer(app, "0")
    assert alphas(libsvm(app), 3)[margins(app) > 1.1].tolist() == [0]


@step("lagrangian")
def the_derivative_in_w(app):
    turn(app, 1)
    (X, y), alpha = points(app), alphas(libsvm(app), 3)
    assert (alpha * y) @ X == pytest.approx((0.5, 0.5), abs=1e-6)
    says(app, "Here w = (0.5, 0.5)")


@step("lagrangian")
def the_derivative_in_b(app):
    turn(app, 1)
    assert alphas(libsvm(app), 3) @ points(app)[1] == pytest.approx(0, abs=1e-6)
    says(app, "add up to the same")


@step("lagrangian")
def the_box(app):
    assert view(app).state()["stage"] == "L"
    answer(app, "α is at most C")
    assert alphas(libsvm(app), 3) == pytest.approx([0.2, 0, 0.2])
    says(app, "C = 0.2", "Here 2 points")
    assert (view(app).state()["stage"], app.banner) == ("slack", "")


@step("lagrangian")
def the_dual_is_left(app):
    turn(app, 2)
    peer = libsvm(app)
    assert alphas(peer, 3).sum() - (peer.coef_**2).sum() / 2 == pytest.approx(0.24)
    says(app, "dual is 0.24", "primal is 0.24")


@step("lagrangian")
def squared_slack_has_no_box(app):
    answer(app, "There is no limit")
    X, y = points(app)
    peer = SVC(kernel="precomputed", C=1e10, tol=1e-9).fit(X @ X.T + np.eye(3) / 0.2, y)
    alpha = alphas(peer, 3)
    assert alpha.max() > 0.1
    assert alpha == pytest.approx(0.2 * (1 - y * app.store.fit.model.decision(X)[:, 0]), abs=1e-3)


@step("homework")
def its_support_vectors(app):
    asks_without_telling(app)
    for place in ((3, 3), (4, 3), (1, 1)):
        app.click(place)
    assert "Point 2 has y·f = 1.5" in fill_in(app)
    app.click((4, 3))
    fill_in(app)
    assert sorted(libsvm(app).support_) == [0, 2]


@step("homework")
def the_best_line(app):
    asks_without_telling(app)
    assert fill_in(app, w="1, 0") == "Give b too."
    assert "point 1 has y·f = 0." in fill_in(app, b="-3")
    fill_in(app, w="1/2, 1/2", b="-2")
    assert (*libsvm(app).coef_[0], *libsvm(app).intercept_) == pytest.approx((0.5, 0.5, -2), abs=1e-5)
    says(app, "w = (0.5, 0.5) and b = −2")


@step("homework")
def its_margin_and_f(app):
    asks_without_telling(app)
    assert "whole width" in fill_in(app, margin="sqrt(2)", f="3/2")
    fill_in(app, margin=f"{2 / np.linalg.norm(libsvm(app).coef_):.2f}")
    says(app, f"f = {libsvm(app).decision_function([(4, 3)])[0]:.1f}")


@step("homework")
def its_multipliers(app):
    asks_without_telling(app)
    fill_in(app, alpha="1/4, 0, 1/4")
    assert alphas(libsvm(app), 3) == pytest.approx([0.25, 0, 0.25], abs=1e-5)
    says(app, "dual is 0.25")


@step("homework")
def many_right_answers(app):
    says(app, "w = (−2, 2) and b = 1")
    assert np.isclose(margins(app), 1, atol=1e-4).sum() == 4
    X, y = points(app)
    for second, allowed in ((0.9, False), (1, True), (4, True), (4.1, False)):
        alpha = np.array([0, second, 4 - second, 0, second - 1, 5 - second, 0])
        assert (*(alpha * y) @ X, alpha @ y) == pytest.approx((-2, 2, 0))
        assert (alpha >= 0).all() == allowed
    fill_in(app, alpha="2: 2, 3: 2, 5: 1, 6: 3")
    says(app, "from 1 to 4")


@step("homework")
def xor(app):
    asks_without_telling(app)
    fill_in(app, alpha="1/8, 1/8, 1/8, 1/8")
    assert np.array_equal(gram(app, points(app)[0]), 1 + 8 * np.eye(4))
    assert libsvm(app).decision_function([(0, 2), (3, 0)]) == pytest.approx(0, abs=1e-5)
