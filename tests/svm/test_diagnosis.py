"""Each sentence is said when it is true, and its remedy cures it."""

from dataclasses import asdict

import numpy as np
import pytest

from svmplayground.svm.base.outcome import Interrupted, Stop
from svmplayground.svm.evaluation.diagnosis import diagnose
from tests.optimality import blobs, case, gram, train


def _data(scale=1.0, shift=0.0, **shape):
    X, y = blobs(**{"count": 120} | shape)
    return X * scale + shift, y


def _unbalanced(scale=1.0):
    X, y = blobs(200, apart=4)
    kept = (y == 0) | (np.arange(200) < 40)
    return X[kept] * scale, y[kept]


def _ring_round_a_few():
    X = blobs(300, apart=0)[0]
    return X, (np.linalg.norm(X, axis=1) < 0.8).astype(np.int64)


def _steep():
    X, y = case("poly_steep.csv")
    return X, np.unique(y.astype(float), return_inverse=True)[1]


SITUATIONS = [
    ("not_separable", _data, {"kernel": "linear", "C": np.inf}),
    ("not_separable", lambda: _data(shift=1e4), {"kernel": "poly", "C": np.inf}),
    ("unbounded", _data, {"kernel": "sigmoid", "gamma": 1, "C": np.inf}),
    ("too_thin", lambda: _data(count=900), {"gamma": 0.1, "C": np.inf}),
    ("overflow", lambda: _data(1e200), {"kernel": "linear"}),
    ("overflow", _data, {"kernel": "poly", "gamma": 1e3, "degree": 100}),
    ("overflow", _data, {"kernel": "poly", "coef0": 1e100}),
    ("precision", lambda: _data(shift=1e9), {"kernel": "poly"}),
    ("precision", _data, {"kernel": "poly", "C": 1e25}),
    ("rounded", _steep, {"kernel": "poly", "degree": 4, "gamma": 20, "coef0": 0, "C": 100}),
    ("rounded", _data, {"tol": 1e-20}),
    ("indefinite", _data, {"kernel": "sigmoid", "gamma": 1}),
    ("indefinite", _data, {"kernel": "poly", "coef0": -1}),
    ("flat", _ring_round_a_few, {"kernel": "linear"}),
    ("flat", _ring_round_a_few, {"kernel": "linear", "C": 1e-4}),
    ("flat", _ring_round_a_few, {"kernel": "linear", "C": 1e6}),
    ("flat", _ring_round_a_few, {"kernel": "linear", "C": 1e14}),
    ("flat", _ring_round_a_few, {"kernel": "poly", "degree": 1}),
    ("one_class_takes_all", _unbalanced, {"C": 1e-3}),
    ("one_class_takes_all", _unbalanced, {"C": 1e-9}),
    ("one_class_takes_all", lambda: _unbalanced(1e-5), {"kernel": "linear"}),
    ("one_class_takes_all", _unbalanced, {"gamma": 1e-7}),
    ("one_class_takes_all", _unbalanced, {"C": 1e-3, "loss": "squared"}),
    ("one_class_takes_all", _unbalanced, {"kernel": "linear", "C": 1e-5, "loss": "squared"}),
    ("one_class_takes_all", _ring_round_a_few, {"kernel": "linear", "loss": "squared"}),
    ("one_class_takes_all", _ring_round_a_few, {"kernel": "linear", "C": 1e6, "loss": "squared"}),
    ("unbounded", _data, {"kernel": "sigmoid", "gamma": 1, "C": 100, "loss": "squared"}),
    ("lopsided_columns", lambda: _data(np.array([1e3, 1])), {}),
]


def _findings(X, y, settings):
    return {finding.kind: finding for finding in diagnose(train(X, y, **settings), X, y)}


@pytest.mark.parametrize(("kind", "data", "settings"), SITUATIONS)
def test_remedy_cures_its_finding(kind, data, settings):
    X, y = data()
    model = train(X, y, **settings)
    first = diagnose(model, X, y)[0]
    assert first.kind == kind
    cured = train(X, y, **asdict(model.params) | first.remedy.changes)
    assert cured.stop is Stop.CONVERGED
    assert kind not in [finding.kind for finding in diagnose(cured, X, y)]


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_nothing_is_said_of_an_ordinary_fit(kernel):
    assert not _findings(*_data(), {"kernel": kernel})


def test_indefinite_means_a_negative_eigenvalue():
    X, y = _data()
    model = train(X, y, kernel="sigmoid", gamma=1)
    assert model.indefinite and np.linalg.eigvalsh(gram(model.params, X, X).astype(float))[0] < -0.1
    assert not train(np.eye(4), np.arange(4) % 2, kernel="sigmoid", gamma=1).indefinite


def test_flat_means_that_every_point_of_the_smaller_class_pays_in_full():
    X, y = _ring_round_a_few()
    model = train(X, y, kernel="linear", C=3)
    assert model.machines[0].solution.primal == pytest.approx(3 * 2 * y.sum())
    assert np.unique(model.decision(X)) == pytest.approx([-1])


def test_cheap_errors_are_not_laid_on_c_alone_where_there_are_weights():
    X, y = _unbalanced()
    light = dict.fromkeys(train(X, y).classes, 1e-4)
    finding = _findings(X, y, {"class_weight": light})["one_class_takes_all"]
    assert finding.sentence.startswith("C = 1, times the weights, makes")
    assert not _findings(X, y, {"class_weight": light} | finding.remedy.changes)


def test_an_unbounded_dual_names_its_loss():
    settings = {"kernel": "sigmoid", "gamma": 1, "C": 100, "loss": "squared"}
    assert "the squared hinge's dual" in _findings(*_data(), settings)["unbounded"].sentence


def test_contradiction_names_its_rows():
    X, y = _data()
    X[4], X[11] = [0.0, 2.5], [-0.0, 2.5]
    X[20] = X[22]  # the same class
    assert _findings(X, y, {})["contradiction"].rows.tolist() == [4, 11]


def test_a_stopped_solve_says_so():
    def stop():
        raise Interrupted

    X, y = _data(count=1000)
    assert [finding.kind for finding in diagnose(train(X, y, stop), X, y)] == ["unfinished"]
