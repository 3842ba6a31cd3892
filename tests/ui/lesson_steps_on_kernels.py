"""The actions and the claims of the lessons on kernels, and on solving with them."""

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton, QLabel
from scipy.spatial.distance import cdist
from sklearn.svm import SVC, LinearSVC

from tests.driver import SHIFT
from tests.ui.lesson_steps import (
    answer,
    eigenvalues,
    gram,
    libsvm,
    margins,
    points,
    says,
    separable,
    step,
    view,
)


@step("feature-map")
def a_kernel_bends(app):
    assert not separable(*points(app))
    app.press(app.window.model_panel.kernel.buttons["rbf"])
    assert (margins(app) > 0).all()


@step("feature-map")
def the_bowl(app):
    X, y = points(app)
    height = (X**2).sum(axis=1)
    assert height[y > 0].min() > height[y < 0].max()
    app.press(next(each for each in view(app).findChildren(QAbstractButton) if each.text() == "Rise"))
    app.wait_until(lambda: view(app).state()["rise"] == 1)


@step("feature-map")
def the_kernel_trick(app):
    X, y = points(app)
    assert separable(np.column_stack([X**2, X.prod(axis=1)]), y)
    app.click(X[0])
    app.click(X[-1], modifier=SHIFT)
    app.settle()
    x, z = X[app.store.selection]
    shown = [
        float(word.replace("−", "-")) for word in view(app).comparison.text().split() if word[-1].isdigit()
    ]
    assert shown == pytest.approx([(x @ z) ** 2] * 2, 1e-2)


@step("feature-map")
def the_surface_is_f(app):
    answer(app, "Only the support vectors")
    assert view(app).state()["map"] == "surface"
    says(app, f"Only the {len(libsvm(app).support_)} support vectors")


@step("mercer")
def rbf_is_an_inner_product(app):
    assert np.linalg.eigvalsh(gram(app, np.random.default_rng(0).normal(0, 3, (200, 2))))[0] > -1e-12
    assert eigenvalues(app)[0] > -1e-12
    answer(app, "No")


@step("mercer")
def sigmoid_fails(app):
    app.press(app.window.model_panel.kernel.buttons["sigmoid"])
    assert eigenvalues(app)[0] < -0.01


@step("mercer")
def a_negative_constant_fails(app):
    assert eigenvalues(app)[0] > -1e-10
    app.type_into(app.window.model_panel.coef0.entry, -1)
    says(app, "c₀ = −1")
    assert eigenvalues(app)[0] < -1


@step("mercer")
def no_margin_without_a_feature_space(app):
    balanced = np.eye(40) - 1 / 40  # the directions that keep Σ αy at 0
    assert np.linalg.eigvalsh(balanced @ gram(app, points(app)[0]) @ balanced)[0] < -0.01
    assert app.canvas.picture.frame.boundary
    assert "margin" not in app.status
    answer(app, "The dual can have several peaks")


def signed_multipliers(app):
    machine, a = app.store.stand_in.model.machines[0], np.zeros(16)
    a[machine.support] = machine.coef
    return a


def take_a_step(app):
    before = signed_multipliers(app)
    app.press(view(app).forward)
    app.settle()
    after = signed_multipliers(app)
    assert after.sum() == pytest.approx(0, abs=1e-12)
    return after[after != before]


def type_own(app, text):
    app.type_into(app.window.model_panel.own.entry, text)
    app.settle()


@step("own-kernel")
def a_term_for_xor(app):
    X, y = points(app)
    assert not separable(X, y)
    assert not separable(np.column_stack([X, X**2]), y)
    assert separable(np.column_stack([X, X.prod(axis=1)]), y)
    app.press(app.window.model_panel.own.map.buttons["x1*x2"])
    says(app, "3 terms")
    assert view(app).state()["separates"]


@step("own-kernel")
def xor_multiplied_out(app):
    answer(app, "−x₁x₂")
    X = np.random.default_rng(0).normal(size=(9, 2))
    assert libsvm(app).decision_function(X) == pytest.approx(-X.prod(axis=1), abs=1e-5)
    app.open_view("inspect")
    assert any(each.text() == "f(x) = −x₁x₂" for each in view(app).findChildren(QLabel))


@step("own-kernel")
def the_laplacian(app):
    type_own(app, "exp(-gamma*dist)")
    X, y = points(app)
    K = np.exp(-app.store.scene.params.gamma * cdist(X, X))
    assert np.linalg.eigvalsh(K).min() > 0
    peer = SVC(kernel="precomputed", C=10, tol=1e-9).fit(K, y)
    assert app.store.fit.model.decision(X)[:, 0] == pytest.approx(peer.decision_function(K), abs=5e-3)
    assert peer.score(K, y) == 1


@step("own-kernel")
def a_difference_of_kernels(app):
    type_own(app, "exp(-gamma*dist) - dot")
    X = points(app)[0]
    K = np.exp(-app.store.scene.params.gamma * cdist(X, X)) - X @ X.T
    says(app, f"eigenvalues: {(np.linalg.eigvalsh(K) < -1e-9).sum()}.")
    assert K.diagonal().min() < 0


@step("own-kernel")
def not_disproved(app):
    assert "nor disproved" in app.window.model_panel.own.verdict.text()
    squared = cdist(*[points(app)[0]] * 2, "sqeuclidean")
    assert np.linalg.eigvalsh(np.maximum(0, 1 - app.store.scene.params.gamma * squared)).min() > 0
    answer(app, "No")
    assert np.linalg.eigvalsh(np.maximum(0, 1 - app.store.scene.params.gamma * squared)).min() < -0.1
    assert "disproved here (" in app.window.model_panel.own.verdict.text()


@step("smo")
def two_at_a_time(app):
    answer(app, "Two")


@step("smo")
def a_clipped_step(app):
    while not view(app).state()["clipped"]:
        assert len(take_a_step(app)) == 2
    assert set(np.abs(take_a_step(app))) & {0, 1}
    app.settle()


@step("smo")
def to_the_end(app):
    assert not view(app).isVisible()
    answer(app, "More than 8")
    assert view(app).state()["steps"] > len(points(app)[0]) / 2 == 8
    says(app, f"took {view(app).state()['step']} steps")
    X = points(app)[0]
    assert app.store.stand_in.model.decision(X)[:, 0] == pytest.approx(
        libsvm(app).decision_function(X), abs=5e-3
    )


@step("smo")
def the_cost(app):
    app.press(view(app).cost.measure)
    app.settle()
    first, *_, last = view(app).cost.costs
    assert last.steps > first.steps
    assert last.steps * last.size / (first.steps * first.size) > 4 * last.size / first.size


@step("smo")
def a_larger_working_set(app):
    by_pairs = view(app).state()["steps"]
    says(app, f"takes {by_pairs} steps")
    answer(app, "Fewer")
    assert view(app).state()["steps"] < by_pairs / 2
    X, _ = points(app)
    assert app.store.stand_in.model.decision(X)[:, 0] == pytest.approx(
        libsvm(app).decision_function(X), abs=5e-3
    )
    says(app, f"q = 8 it takes {view(app).state()['steps']} steps")


@step("multiclass")
def a_machine_for_each_pair(app):
    answer(app, str(len(SVC().fit(np.eye(6), range(6)).intercept_)))
    assert len(app.store.fit.model.machines) == len(libsvm(app).intercept_) == 10


@step("multiclass")
def a_tie(app):
    app.hover((4.313, 4.137))
    ab, ac, bc = libsvm(app, decision_function_shape="ovo").decision_function([app.store.cursor])[0] > 0
    assert ab == bc != ac
    says(app, "Here that is A")


@step("multiclass")
def several_claim(app):
    data = app.store.scene.data
    app.hover((3.5, 1.5))
    f = [
        SVC(kernel="linear").fit(data.X, data.y == m).decision_function([app.store.cursor])[0]
        for m in range(3)
    ]
    assert sum(value > 0 for value in f) == 2
    says(app, f"largest f wins: {'ABC'[np.argmax(f)]}")


@step("multiclass")
def jointly(app):
    app.choose(app.window.model_panel.mode, "Joint")
    app.settle()
    data = app.store.scene.data
    centred = data.X - data.X.mean(axis=0)
    peer = LinearSVC(multi_class="crammer_singer", tol=1e-8, max_iter=10**6).fit(centred, data.y)
    assert app.store.fit.model.decision(data.X) == pytest.approx(peer.decision_function(centred), abs=0.02)
