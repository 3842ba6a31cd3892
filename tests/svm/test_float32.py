"""RBF values in float32: what float64 says of the result, and the ways back to float64."""

import numpy as np
import pytest

from svmplayground.svm.models.rough_terms import RoughTerms
from svmplayground.svm.solvers import solver
from svmplayground.svm.training import trainer
from svmplayground.svm.training.machines import MachineSolves
from tests.optimality import assert_optimal, blobs, train
from tests.svm.test_wide_and_many import train_cold


@pytest.fixture
def precisions(monkeypatch):
    """Whether each training began in float32."""
    seen, run = [], MachineSolves.run

    def watched(solves, *rest):
        run(solves, *rest)
        seen.append(solves.rows.in_singles)

    monkeypatch.setattr(MachineSolves, "run", watched)
    return seen


@pytest.mark.parametrize("seed", range(20))
def test_random_problems_meet_the_conditions_in_float64(seed, precisions):
    random = np.random.default_rng(seed)
    X, y = blobs(450, random.integers(8, 24), 2 + seed % 3, random.uniform(0.5, 5), seed)
    X[: seed % 4 * 50] += 10 ** random.uniform(0, 4)  # a far cluster defeats centring
    X += 10 ** random.uniform(0, 7)
    settings = {
        "C": 10 ** random.uniform(-3, 5),
        "gamma": 10 ** random.uniform(-3, 0),
        "tol": 10 ** random.uniform(-4, -3),
    }
    assert_optimal((train if seed % 2 else train_cold)(X, y, **settings), X, y, may_stretch=True)
    assert precisions[0]


def test_an_ordinary_table_stays_in_float32_and_a_tiny_tol_never_enters_it(precisions, monkeypatch):
    monkeypatch.setattr(solver.CompiledSolver, "_change_to_doubles", lambda _: pytest.fail("float64"))
    X, y = blobs(600, 20)
    train(X, y)
    assert_optimal(train(X, y, tol=1e-8), X, y)
    assert precisions == [True, False]


def test_a_failed_spot_check_trains_again_in_float64(precisions, monkeypatch):
    monkeypatch.setattr(trainer, "errors_in_f", lambda *_: np.ones(1))
    X, y = blobs(600, 20)
    assert_optimal(train(X, y), X, y)
    assert precisions == [True, False]


@pytest.mark.parametrize(("classes", "mode"), [(2, "ovo"), (5, "ovo"), (4, "ovr")])
def test_labels_are_those_of_f_even_on_a_boundary(classes, mode):
    X, y = blobs(500, 10, classes)
    model = train(X, y, multiclass=mode)
    near, far = X[:200].copy(), X[201:401].copy()
    for _ in range(40):  # pairs with different labels close in on a boundary
        middle = (near + far) / 2
        same = model.winners(model.decision(middle)) == model.winners(model.decision(near))
        near[same], far[~same] = middle[same], middle[~same]
    rows = np.vstack([near, far, X, X[:5] * 1e30])
    exact, rough = model.decision(rows), RoughTerms.of(model.terms)
    assert (model.predict(rows) == model.winners(exact)).all()
    assert (np.abs(rough.values(rows[:-5]).T - exact[:-5]) < rough.error / 4).all()
    assert (model.winners(rough.values(rows).T) != model.winners(exact)).any()
