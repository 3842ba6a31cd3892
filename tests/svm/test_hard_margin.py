"""A hard margin is found where there is one, and refused with witnesses where there is none."""

import numpy as np
import pytest

from svmplayground.svm.base.outcome import Stop
from tests.optimality import assert_optimal, blobs, train

HARD = np.inf


def _slab(gap, count=200, turn=0.0):
    """Two classes that touch the planes x₁ = ±gap/2 along their whole length."""
    random, y = np.random.default_rng(0), np.arange(count) % 2
    X = np.column_stack([random.random(count), random.uniform(-1, 1, count)])
    X[:4] = [[0, -1], [0, -1], [0, 1], [0, 1]]
    X[:, 0] = (X[:, 0] + gap / 2) * (2 * y - 1)
    return X @ np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]]), y


@pytest.mark.parametrize("turn", [0.0, 0.7])
@pytest.mark.parametrize("gap", [1e-2, 1e-5, 1e-7, 1e-9])
def test_thin_gap_is_measured(gap, turn):
    X, y = _slab(gap, turn=turn)
    model = train(X, y, kernel="linear", C=HARD)
    assert model.margin(model.machines[0]) == pytest.approx(gap, rel=1e-3)
    assert (model.decision(X)[:, 0] * (2 * y - 1)).min() >= 1 - 1e-3


@pytest.mark.parametrize("overlap", [1e-2, 1e-9, 0.0])
def test_thin_overlap_is_refused(overlap):
    assert train(*_slab(-overlap, turn=0.7), kernel="linear", C=HARD).stop is Stop.NOT_SEPARABLE


@pytest.mark.parametrize(
    ("shape", "settings"),
    [
        ({"count": 3000}, {"kernel": "linear"}),
        ({"count": 500}, {"kernel": "poly"}),
        ({"count": 500}, {"kernel": "poly", "coef0": 0, "degree": 2}),
        ({"count": 600, "features": 100}, {"kernel": "linear"}),
        ({"count": 900, "features": 12}, {"kernel": "poly", "degree": 2}),
        ({"count": 200, "classes": 3}, {"kernel": "linear", "multiclass": "joint"}),
        ({"count": 600, "classes": 3, "features": 40}, {"kernel": "linear", "multiclass": "joint"}),
    ],
)
def test_overlapping_classes_are_refused_with_witnesses_that_suffice(shape, settings):
    X, y = blobs(**shape, apart=0.5)
    model = train(X, y, C=HARD, **settings)
    rows = model.offenders()
    assert model.stop is Stop.NOT_SEPARABLE
    # Were the witnesses separable, a nearly hard margin would leave none of them with slack.
    labels = np.unique(y[rows], return_inverse=True)[1]
    assert train(X[rows], labels, C=1e6, **settings).machines[0].solution.dual > 0.99e6


@pytest.mark.parametrize("mode", ["ovo", "ovr", "joint"])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid"])
def test_one_point_in_two_classes_is_the_witness(kernel, mode):
    X, y = blobs(60, 2, 3, apart=30, seed=1)
    X[7] = X[3]
    model = train(X, y, kernel=kernel, C=HARD, multiclass=mode)
    assert model.stop is Stop.NOT_SEPARABLE and {3, 7} <= set(model.offenders())


@pytest.mark.parametrize("far", [1e3, 1e8, 1e15])
@pytest.mark.parametrize("settings", [{"kernel": "linear"}, {"kernel": "poly", "degree": 5}])
def test_an_outlier_does_not_make_separable_classes_inseparable(settings, far):
    X, y = _slab(0.01)
    X[9] = far, far
    assert train(X, y, C=HARD, **settings).stop is not Stop.NOT_SEPARABLE


def test_rbf_separates_noisy_labels():
    X, y = blobs(150, apart=1)
    assert_optimal(train(X, y, C=HARD, gamma=20), X, y)


def test_rbf_gap_beyond_float64_is_not_called_inseparable():
    assert train(*blobs(1000, apart=1), C=HARD, gamma=0.1).stop is Stop.PRECISION


def test_indefinite_kernel_is_unbounded():
    assert train(*blobs(100), kernel="sigmoid", gamma=1, C=HARD).stop is Stop.UNBOUNDED


@pytest.mark.parametrize("kernel", ["linear", "sigmoid"])
def test_kernel_values_that_underflow_end_the_solve(kernel):
    X, y = _slab(0.5)
    assert train(X * 1e-200, y, kernel=kernel, gamma=1, C=HARD).status == "not_converged"


@pytest.mark.parametrize("unit", [1e-60, 1e-12, 1e12, 1e60])
def test_margin_scales_with_the_unit(unit):
    X, y = _slab(0.5)
    model = train(X * unit, y, kernel="linear", C=HARD)
    assert model.margin(model.machines[0]) / unit == pytest.approx(0.5, rel=1e-3)
