"""Whatever the data and settings, `converged` means that the optimality conditions hold."""

import numpy as np
import pytest

from svmplayground.svm.models.params import Params
from svmplayground.svm.solvers.kernel_values import kernel_matrix, kernel_sum
from tests.optimality import assert_optimal, blobs, gram, train


def _changed(change, **shape):
    X, y = blobs(**{"count": 80} | shape)
    return change(X), y


DATA = {
    "plain": lambda: blobs(80),
    "large": lambda: blobs(1300),
    "two points": lambda: blobs(2),
    "three points": lambda: blobs(3),
    "one feature": lambda: blobs(60, 1),
    "many features": lambda: blobs(40, 120),
    "duplicates": lambda: tuple(np.concatenate([part, part[:30], part[:10]]) for part in blobs(60)),
    "contradictions": lambda: _changed(np.round),
    "constant column": lambda: _changed(lambda X: np.column_stack([X, np.full(len(X), 0.1)])),
    "no signal, unbalanced": lambda: (blobs(600, apart=0)[0], (np.arange(600) % 6 == 0).astype(np.int64)),
    "all in one place": lambda: _changed(np.ones_like, count=9),
}
BADLY_SCALED = {
    "offset": lambda classes: _changed(lambda X: X + np.array([1e9, 0]), classes=classes),
    "stretched": lambda classes: _changed(lambda X: X * [1e8, 1], classes=classes),
    "squeezed": lambda classes: _changed(lambda X: X * [1e-8, 1], classes=classes),
    "huge": lambda classes: _changed(lambda X: X * 1e6, classes=classes),
}


@pytest.mark.parametrize("C", [1e-3, 1, 1e3, 1e6])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid"])
@pytest.mark.parametrize("data", DATA)
def test_two_classes(data, kernel, C):
    X, y = DATA[data]()
    assert_optimal(train(X, y, kernel=kernel, C=C), X, y)


@pytest.mark.parametrize("C", [1e-3, 1, 1e4])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("data", DATA)
def test_two_classes_under_the_squared_hinge(data, kernel, C):
    X, y = DATA[data]()
    assert_optimal(train(X, y, kernel=kernel, C=C, loss="squared"), X, y)


@pytest.mark.parametrize("loss", ["hinge", "squared"])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("mode", ["ovo", "ovr", "joint"])
def test_weights_of_very_different_sizes(mode, kernel, loss):
    X, y = blobs(150, 2, 3)
    weights = 10.0 ** np.random.default_rng(0).uniform(-30, 2, len(y))
    settings = {"kernel": kernel, "multiclass": mode, "loss": loss, "class_weight": {"1": 5}}
    assert_optimal(train(X, y, weights=weights, **settings), X, y, weights)


@pytest.mark.parametrize("C", [1e-3, 1, 1e4])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid"])
@pytest.mark.parametrize("mode", ["ovo", "ovr", "joint"])
def test_several_unbalanced_classes(mode, kernel, C):
    X, y = blobs(300, 2, 4)
    y[:90] = 1
    assert_optimal(train(X, y, kernel=kernel, C=C, multiclass=mode, class_weight="balanced"), X, y)


@pytest.mark.parametrize("C", [1e-3, 1, 1e6])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("data", BADLY_SCALED)
def test_badly_scaled_columns(data, classes, kernel, C):
    X, y = BADLY_SCALED[data](classes)
    assert_optimal(train(X, y, kernel=kernel, C=C, multiclass="joint"), X, y)


@pytest.mark.parametrize("C", [1e9, 1e30, np.inf])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("classes", [2, 3])
def test_separable_classes_at_any_large_c(classes, kernel, C):
    X, y = blobs(120, 2, classes, apart=40, seed=1)
    assert_optimal(train(X, y, kernel=kernel, C=C, multiclass="joint"), X, y)


@pytest.mark.parametrize("tol", [1e-1, 1e-9])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_other_tolerances(kernel, tol):
    X, y = blobs(900)
    assert_optimal(train(X, y, kernel=kernel, tol=tol), X, y)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_tolerance_beyond_float64_ends_and_says_how_far_it_got(kernel):
    solution = train(*blobs(100), kernel=kernel, tol=1e-300).machines[0].solution
    assert solution.stop.has_boundary and 1e-300 < solution.violation < 1e-11


@pytest.mark.parametrize("C", [1e-6, 1e-12])
def test_tiny_c_gives_the_difference_of_the_class_means(C):
    X, y = blobs(200)
    model = train(X, y, kernel="linear", C=C)
    expected = C * (X[y == 1].sum(axis=0) - X[y == 0].sum(axis=0))
    np.testing.assert_allclose(model.machines[0].w, expected, rtol=1e-6)
    assert model.margin(model.machines[0]) == pytest.approx(2 / np.linalg.norm(expected))


@pytest.mark.parametrize("count", [100, 1500])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_row_order_does_not_matter(kernel, count):
    X, y = blobs(count, 2, 3)
    by_class = np.argsort(y, kind="stable")
    first, second = train(X, y, kernel=kernel, C=10), train(X[by_class], y[by_class], kernel=kernel, C=10)
    np.testing.assert_allclose(first.decision(X), second.decision(X), atol=0.01, rtol=0.01)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid"])
def test_kernel_values_are_exact_to_rounding(kernel):
    X, params = blobs(75, 3)[0] * np.geomspace(0.01, 30, 75)[:, None], Params(kernel, gamma=0.7)
    expected, coef = gram(params, X, X[:23]).astype(float), np.linspace(-1, 2, 23)
    size = np.abs(expected).max(axis=1, keepdims=True) + 1
    assert np.abs((kernel_matrix(params.make_kernel(), X, X[:23]) - expected) / size).max() < 3e-15
    sums = kernel_sum(params.make_kernel(), X, X[:23], coef)
    assert np.abs((sums - expected @ coef) / size[:, 0]).max() < 1e-13
