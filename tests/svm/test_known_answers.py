"""Problems whose answers are known: closed forms, published results, and scikit-learn."""

import json

import numpy as np
import pytest
from sklearn.datasets import load_svmlight_file
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC, LinearSVC

from svmplayground import fit
from svmplayground.errors import NotSeparableError
from tests.optimality import assert_optimal, blobs, case, train
from tests.paths import CASES, PUBLIC_DATA, needs_public_data

EXPECTED = json.loads((CASES / "expected.json").read_text("utf-8"))
KERNELS = [
    {"kernel": "linear"},
    {"kernel": "poly", "gamma": 0.3, "degree": 3, "coef0": 1},
    {"kernel": "poly", "gamma": 0.5, "degree": 2, "coef0": 0},
    {"kernel": "rbf", "gamma": 0.4},
    {"kernel": "sigmoid", "gamma": 0.01, "coef0": -0.5},
]


@pytest.mark.parametrize("name", EXPECTED)
def test_exact_answer(name):
    expected, (X, y) = EXPECTED[name], case(name)
    if expected["status"] == "not_separable":
        with pytest.raises(NotSeparableError):
            fit(X, y, **expected["params"])
        return
    model = fit(X, y, **expected["params"])
    (machine,), share = model.report()["machines"], expected.get("tolerance", 0.01)
    alpha = np.zeros(len(y))
    alpha[machine["support"]] = machine["alpha"]
    found = machine | {"decision": model.decision_function(X), "alpha": alpha}
    assert model.status == "converged"
    assert machine["dual"] == pytest.approx(expected["dual"], rel=share)
    for key in {"decision", "alpha", "b", "w"} & set(expected):
        floor = 1e-9 if key == "w" else share
        np.testing.assert_allclose(found[key], expected[key], rtol=share, atol=floor, err_msg=key)


@pytest.mark.parametrize("seed", range(5))
def test_tied_vote_goes_to_the_earliest_class_in_any_row_order(seed):
    X, y = case("vote_tie.csv")
    order, place = np.random.default_rng(seed).permutation(len(y)), [[4.313, 4.137]]
    model = fit(X[order], y[order], kernel="linear", C=100)
    assert (model.decision_function(place)[0] >= 0).tolist() in ([True, False, True], [False, True, False])
    assert model.predict(place).tolist() == ["a"]


def test_middle_class_against_the_rest_has_no_w_and_no_margin():
    report = fit(*case("ovr_middle_class.csv"), kernel="linear", multiclass="ovr").report()
    assert [machine["margin"] is None for machine in report["machines"]] == [False, True, False]
    assert report["machines"][1]["w"] == [0, 0]
    json.dumps(report, allow_nan=False)


def test_indefinite_sigmoid_is_named_and_has_no_margin_or_primal():
    report = fit(*case("sigmoid.csv"), kernel="sigmoid", gamma=0.05, scale="none").report()
    assert report["status"] == "converged" and "sigmoid" in report["warnings"][0]
    assert report["machines"][0]["margin"] is None and report["machines"][0]["primal"] is None


def test_timestamps_are_told_apart():
    X, y = case("timestamps.csv")
    assert fit(X, y, gamma=0.5, C=10, scale="standard").predict(X).tolist() == y.tolist()


def test_fractional_labels_stay_two_classes():
    X, y = case("fractional_labels.csv")
    assert fit(X, y.astype(float)).report()["classes"] == ["1.2", "1.7"]


def _public(name):
    if name.startswith("synth"):
        table = np.loadtxt(PUBLIC_DATA / name, skiprows=1)
        return table[:, :2], table[:, 2]
    X, y = load_svmlight_file(PUBLIC_DATA / name)
    return X.toarray(), y


@needs_public_data
@pytest.mark.parametrize(
    ("training", "test", "settings", "accuracy"),
    [
        ("svmguide1", "svmguide1.t", {"gamma": 0.25, "scale": "none"}, 0.66925),
        ("svmguide1", "svmguide1.t", {"gamma": 0.25, "scale": "minmax"}, 0.9615),
        ("svmguide1", "svmguide1.t", {"gamma": 2, "C": 2, "scale": "minmax"}, 0.96875),
        ("synth.tr", "synth.te", {"gamma": 4, "scale": "none"}, 0.904),
    ],
)
def test_published_accuracy(training, test, settings, accuracy):
    X, y = _public(test)
    model = fit(*_public(training), **settings)
    # The figures come from solves to tol = 1e-3. One row of svmguide1.t has f = 0.0002 at the exact optimum.
    undecided = (np.abs(model.decision_function(X)) < 3e-4).sum()
    assert abs((model.predict(X) == y).sum() - round(accuracy * len(y))) <= min(undecided, 1)


@pytest.mark.parametrize("class_weight", [None, "balanced"])
@pytest.mark.parametrize(("count", "classes"), [(150, 2), (150, 4), (1500, 2)])
@pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: kernel["kernel"])
def test_decision_values_are_scikit_learns(kernel, count, classes, class_weight):
    X, y = blobs(count, 3, classes)
    y[: count // 4] = 0
    settings = kernel | {"C": 2, "tol": 1e-7, "class_weight": class_weight}
    theirs = SVC(decision_function_shape="ovo", **settings).fit(X, y).decision_function(X)
    model = train(X, y, **settings | {"class_weight": class_weight or "none"})
    assert_optimal(model, X, y)
    # Ours is optimal to 1e-7. LIBSVM keeps kernel values in float32, which limits the agreement.
    expected = theirs[:, None] if classes == 2 else -theirs
    np.testing.assert_allclose(model.decision(X), expected, atol=3e-3, rtol=3e-3)


@pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: kernel["kernel"])
def test_one_against_the_rest_is_scikit_learns(kernel):
    X, y = blobs(150, 3, 3, apart=3)
    theirs = OneVsRestClassifier(SVC(tol=1e-7, **kernel)).fit(X, y).decision_function(X)
    ours = fit(X, y, scale="none", multiclass="ovr", tol=1e-7, **kernel).decision_function(X)
    np.testing.assert_allclose(ours, theirs, atol=3e-3)


@pytest.mark.parametrize("count", [90, 1500])
def test_joint_linear_machine_is_crammer_and_singers(count):
    X, y = blobs(count, 3, 4, apart=3)
    centred = X - X.mean(axis=0)
    theirs = LinearSVC(multi_class="crammer_singer", tol=1e-6, max_iter=10**5, random_state=0).fit(centred, y)
    ours = fit(X + 1000, y, kernel="linear", multiclass="joint", scale="none", tol=1e-7)
    np.testing.assert_allclose(ours.decision_function(X + 1000), theirs.decision_function(centred), atol=1e-3)
