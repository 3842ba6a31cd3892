"""`fit` and the model that it returns."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

from svmplayground import fit
from svmplayground.errors import ConvergenceWarning, InputError
from tests.optimality import blobs, case
from tests.paths import ROOT

X, Y = blobs(30)


def _with(value):
    changed = X.copy()
    changed[4, 1] = value
    return changed


@pytest.mark.parametrize(
    ("points", "labels", "message"),
    [
        (_with(np.inf), Y, r"X\[4, 1\] is infinite"),
        (X[:, 0], Y, "reshape"),
        (X[:, :0], Y, "rows × features"),
        (X + 1j, Y, "real numbers"),
        ([[1, 2], [3]], [0, 1], "equal length"),
        ([[-1.7e308], [1.7e308]], [0, 1], "too far apart"),
        (X[:0], Y[:0], "at least one row"),
        (X, Y[:-1], "each of the 30 rows"),
        (X, np.where(Y, np.nan, 1), "only one class.*Left out 15 rows"),
        (*case("one_class.csv"), "only one class"),
        (np.zeros((101, 1)), np.arange(101).astype(str), "limit is 100 classes"),
    ],
)
def test_bad_data_is_refused(points, labels, message):
    with pytest.raises(InputError, match=message):
        fit(points, labels)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("C", [0, -1, np.nan, "much", True]),
        ("gamma", [0, np.inf, "scale"]),
        ("degree", [0, 2.5, 101]),
        ("coef0", [np.nan, np.inf]),
        ("tol", [0, np.inf]),
        ("kernel", ["cubic", 3]),
        ("multiclass", ["all"]),
        ("scale", [True]),
        ("class_weight", ["heavy", "a=", [1, 2], 3]),
        ("loss", ["cubic", 3]),
        ("max_seconds", [0, np.nan, "1"]),
    ],
)
def test_bad_setting_is_refused_by_name(name, values):
    for value in values:
        with pytest.raises(InputError, match=f"^{name} must be"):
            fit(X, Y, **{name: value})


@pytest.mark.parametrize(
    "labels", [[False, True], [-1, 1], [2**60, 2**60 + 1], [0.5, 2.0], ["no", "yes"], ["9", "10"]]
)
def test_labels_come_back_as_given_and_the_later_is_positive(labels):
    model = fit([[0], [1]], labels[::-1], kernel="linear", C=10)
    assert model.classes == labels
    assert [(type(label), label) for label in model.predict([[5], [-5]]).tolist()] == [
        (type(label), label) for label in labels
    ]
    assert model.decision_function([[0], [1]]) == pytest.approx([1, -1])


@pytest.mark.parametrize(
    "convert", [np.asfortranarray, np.ndarray.tolist, lambda X: np.repeat(X, 2, 1)[:, ::2]]
)
def test_memory_layout_does_not_matter(convert):
    assert fit(convert(X), Y).report() == fit(X, Y).report()


def test_defaults_are_resolved_from_the_data():
    assert fit(X, Y).report()["params"]["gamma"] == pytest.approx(1 / X.var(axis=0).sum())
    params = fit(np.column_stack([X * [1, 100], np.full(30, 0.1)]), Y).report()["params"]
    assert (params["scale"], params["gamma"]) == ("standard", pytest.approx(0.5))


@pytest.mark.parametrize("mode", ["ovo", "joint"])
@pytest.mark.parametrize(
    ("size", "settings"), [(1e200, {"kernel": "linear"}), (1e3, {"kernel": "poly", "degree": 90, "gamma": 1})]
)
def test_overflow_is_a_message(size, settings, mode):
    points, labels = blobs(30, 2, 3)
    with pytest.raises(InputError, match="overflow"):
        fit(points * size, labels, multiclass=mode, **settings)


def test_overflow_in_a_prediction_is_a_message():
    model = fit(X, Y, kernel="poly")
    for method in (model.predict, model.decision_function):
        with pytest.raises(InputError, match=r"Row 2 .* overflows"):
            method([[0, 0], [1e200, 1e200]])


def test_time_limit_warns_and_leaves_a_usable_model():
    points, labels = blobs(3000)
    with pytest.warns(ConvergenceWarning, match="time limit"):
        model = fit(points, labels, C=1e4, max_seconds=1e-9)
    assert model.status == "not_converged" and np.isfinite(model.decision_function(points)).all()
    json.dumps(model.report(), allow_nan=False)


def test_model_beyond_float64_warns_and_does_not_predict():
    with pytest.warns(ConvergenceWarning, match="float64"):
        model = fit(X + 1e9, Y, kernel="poly", scale="none")
    with pytest.raises(InputError, match="cannot predict"):
        model.predict(X)


def test_fresh_and_cached_builds_give_the_same_bytes(tmp_path):
    script = (
        "from svmplayground import fit; from tests.optimality import blobs; "
        "print([fit(*blobs(1500), kernel=kernel, C=100).report() for kernel in ('rbf', 'linear')])"
    )
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    fresh, cached = (
        subprocess.check_output([sys.executable, "-c", script], env=environment, cwd=ROOT) for _ in range(2)
    )
    assert list(tmp_path.rglob("*.nbc")) and b"'converged'" in fresh and fresh == cached


@pytest.mark.parametrize("gap", [None, np.nan])
def test_a_row_without_a_label_is_left_out(gap):
    with pytest.warns(UserWarning, match=r'Left out 1 row .*"y" \(row 2\)'):
        assert fit(X[:3], ["a", gap, "b"]).classes == ["a", "b"]


def test_a_masked_cell_is_a_gap():
    holed = fit(np.where(X > 1, np.nan, X), Y).decision_function(X)
    assert fit(np.ma.masked_greater(X, 1), Y).decision_function(X).tolist() == holed.tolist()
