"""The solver that works with w, against numpy's KKT check and LIBSVM."""

import numpy as np
import pytest
from sklearn.svm import SVR, NuSVC, OneClassSVM

from svmplayground import fit
from svmplayground.estimator import SVC
from svmplayground.svm.base.outcome import Interrupted
from svmplayground.svm.solvers import linear
from tests.optimality import assert_optimal, blobs, train


@pytest.fixture
def unaided(monkeypatch):
    monkeypatch.setattr(linear, "CompiledSolver", lambda *_: pytest.fail("SMO had to finish"))


@pytest.mark.parametrize("loss", ["hinge", "squared"])
@pytest.mark.parametrize(
    ("count", "columns", "C"), [(2000, 17, 1), (900, 130, 0.01), (400, 1500, 1), (500, 9, 1e4)]
)
def test_it_needs_no_kernel_row(count, columns, C, loss, unaided):
    X, y = blobs(count, columns)
    X, weights = X + 1e5, np.random.default_rng(1).uniform(0.2, 3, count)
    assert_optimal(train(X, y, weights=weights, kernel="linear", C=C, loss=loss), X, y, weights)


@pytest.mark.parametrize("seed", range(24))
def test_random_problems_with_offsets_huge_C_and_tiny_tol(seed):
    random = np.random.default_rng(seed)
    X, y = blobs(
        random.integers(600, 900), random.integers(8, 60), 2 + seed % 2, random.uniform(0.1, 9), seed
    )
    X = X * 10 ** random.uniform(-1, 1, X.shape[1]) + 10 ** random.uniform(-1, 4)
    settings = {"C": 10 ** random.uniform(-5, 4), "tol": 10 ** random.uniform(-5, -3)}
    loss = "squared" if seed % 3 else "hinge"
    assert_optimal(train(X, y, kernel="linear", loss=loss, **settings), X, y)


def test_the_other_tasks_agree_with_libsvm(unaided):
    X, y = blobs(500, 12)
    ours, theirs = {"kernel": "linear", "scale": "none", "tol": 1e-6}, {"kernel": "linear", "tol": 1e-7}
    target = X[:, 0] - 2 * X[:, 1] + np.sin(5 * X[:, 2])
    regression = fit(X, target, task="regress", C=2, epsilon=0.3, **ours)
    np.testing.assert_allclose(
        regression.predict(X), SVR(C=2, epsilon=0.3, **theirs).fit(X, target).predict(X), atol=2e-3
    )
    expected = NuSVC(nu=0.7, **theirs).fit(X, y).decision_function(X)
    np.testing.assert_allclose(fit(X, y, nu=0.7, **ours).decision_function(X), expected, atol=2e-3)
    found = fit(X + 1, task="outliers", nu=0.2, **ours).decision_function(X + 1)
    expected = OneClassSVM(nu=0.2, **theirs).fit(X + 1).decision_function(X + 1)
    np.testing.assert_allclose(found / np.ptp(found), expected / np.ptp(expected), atol=1e-4)


def test_smo_finishes_what_the_weights_cannot(monkeypatch):
    monkeypatch.setattr(linear, "_ATTEMPTS", 0)
    X, y = blobs(400, 10)
    assert_optimal(train(X, y, kernel="linear"), X, y)


def test_a_stopped_solve_already_predicts():
    (X, y), pauses = blobs(2000, 20, apart=4), iter(range(8))

    def pause():
        if next(pauses, None) is None:
            raise Interrupted

    model = train(X, y, pause, kernel="linear")
    assert model.status == "not_converged" and (model.predict(X) == y).mean() > 0.95


def test_max_iter_ends_it():
    with pytest.warns(match="max_iter|steps"):
        assert SVC(kernel="linear", max_iter=2).fit(*blobs(400, 10)).n_iter_.max() == 2
