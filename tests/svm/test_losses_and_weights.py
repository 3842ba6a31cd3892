"""The squared hinge, class weights, row weights and a function as the kernel, each against an oracle."""

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.metrics.pairwise import laplacian_kernel, rbf_kernel
from sklearn.svm import SVC

from svmplayground import fit, load_model
from svmplayground.errors import InputError
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.models.params import Params
from svmplayground.svm.solvers import gram
from svmplayground.svm.training.trainer import Trainer
from tests.optimality import assert_optimal, blobs, names

TIGHT = {"tol": 1e-8, "scale": "none", "gamma": 0.4}
PROBES = np.random.default_rng(9).normal(size=(40, 2)) * 2


def peer(**settings):
    return SVC(tol=1e-9, gamma=0.4, decision_function_shape="ovo", **settings)


def assert_agree(model, expected):
    """With three classes scikit-learn makes the earlier of a pair positive."""
    sign = 1 if len(model.classes) == 2 else -1
    np.testing.assert_allclose(model.decision_function(PROBES), sign * expected, atol=1e-4, rtol=0)


def laplacian(A, B):
    return np.exp(-0.4 * np.abs(A[:, None] - B).sum(axis=2))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("C", [0.01, 1, 30])
def test_the_squared_hinge_is_a_hard_margin_with_a_ridge(C, classes):
    X, y = blobs(120, 2, classes)
    weights = 1 + np.arange(120) % 3
    ridged = rbf_kernel(X, gamma=0.4) + np.diag(1 / (2 * C * weights))
    expected = peer(kernel="precomputed", C=1e10).fit(ridged, y).decision_function(rbf_kernel(PROBES, X, 0.4))
    assert_agree(fit(X, y, C=C, loss="squared", sample_weight=weights, **TIGHT), expected)


def test_the_joint_squared_hinge_minimises_its_primal():
    X, y = blobs(18, 2, 3)
    features, own = np.column_stack([X - X.mean(axis=0), np.ones(18)]), y[:, None] == np.arange(3)

    def clearances(v):
        f = features @ v[:9].reshape(3, 3)
        return (f[own][:, None] - f - ~own + v[9:, None]).ravel()

    best = minimize(
        lambda v: v[:9] @ v[:9] / 2 + 2 * v[9:] @ v[9:],
        np.ones(27),
        jac=lambda v: np.r_[v[:9], 4 * v[9:]],
        constraints={"type": "ineq", "fun": clearances},
        options={"ftol": 1e-14, "maxiter": 500},
    )
    model = fit(X, y, kernel="linear", C=2, loss="squared", multiclass="joint", **TIGHT)
    np.testing.assert_allclose(model.decision_function(X), features @ best.x[:9].reshape(3, 3), atol=1e-4)
    assert model.report()["machines"][0]["primal"] == pytest.approx(best.fun, rel=1e-6)


def test_the_squared_hinge_follows_edits_and_a_new_c():
    X, y = blobs(90)
    trainer, random = Trainer(), np.random.default_rng(0)
    for step in range(30):
        X = X.copy()
        X[random.integers(90)] += random.normal(size=2)
        count, params = 60 + step, Params(C=1 + step // 10, loss="squared", gamma=0.4, scale="none")
        model = trainer.train(X[:count], y[:count], names(y), params, Encoder.none(2))
        assert_optimal(model, X[:count], y[:count])


def test_an_indefinite_kernel_can_leave_the_squared_hinge_without_a_maximum():
    with pytest.warns(Warning, match="sigmoid kernel is indefinite here"):
        assert fit(*blobs(60), kernel="sigmoid", gamma=1, C=100, loss="squared").status == "not_converged"


@pytest.mark.parametrize("given", [{"yes": 5, "no": 0.5}, "yes=5,no=0.5", " no = 5e-1, yes=5,"])
def test_class_weights_by_name(given):
    X, y = blobs(90, 2, 3)
    y = np.array(["maybe", "no", "yes"])[y]
    model = fit(X, y, class_weight=given, **TIGHT)
    assert_agree(model, peer(class_weight={"yes": 5, "no": 0.5}).fit(X, y).decision_function(PROBES))
    assert model.report()["params"]["class_weight"] == {"no": 0.5, "yes": 5}


@pytest.mark.parametrize("given", [{1: 4}, {1.0: 4}, {np.int64(1): 4}, "+1=4"])
def test_a_numeric_class_is_found_however_it_is_spelt(given):
    X, y = blobs(40)
    assert_agree(
        fit(X, y, class_weight=given, **TIGHT), peer(class_weight={1: 4}).fit(X, y).decision_function(PROBES)
    )


def test_a_class_name_may_hold_commas_and_equals_signs():
    assert Params(class_weight="<=50K=1,a, b=2").class_weight == (("<=50K", 1.0), ("a, b", 2.0))


@pytest.mark.parametrize("classes", [2, 3])
def test_row_weights(classes):
    X, y = blobs(120, 2, classes)
    weights = np.random.default_rng(0).uniform(0.1, 5, 120)
    expected = peer().fit(X, y, sample_weight=weights).decision_function(PROBES)
    assert_agree(fit(X, y, sample_weight=weights, **TIGHT), expected)


@pytest.mark.parametrize("loss", ["hinge", "squared"])
@pytest.mark.parametrize("mode", ["ovo", "ovr", "joint"])
def test_a_weight_of_two_is_a_repeated_row_and_of_zero_an_absent_one(mode, loss):
    X, y = blobs(80, 2, 4)
    weights = np.where(y == 1, 0, np.arange(80) % 3)
    weighted = fit(X, y, sample_weight=weights, multiclass=mode, loss=loss, **TIGHT)
    repeated = fit(X.repeat(weights, 0), y.repeat(weights), multiclass=mode, loss=loss, **TIGHT)
    np.testing.assert_allclose(
        weighted.decision_function(PROBES), repeated.decision_function(PROBES), atol=1e-5
    )
    assert weighted.classes == [0, 2, 3]
    assert all(weights[machine["support"]].all() for machine in weighted.report()["machines"])


def test_a_row_of_weight_zero_does_not_stand_in_a_hard_margins_way():
    model = fit([[0], [1], [2], [3]], [0, 1, 0, 1], kernel="linear", C=np.inf, sample_weight=[1, 0, 7, 1])
    assert model.decision_function([[2], [3]]) == pytest.approx([-1, 1])


def test_scaling_gamma_and_balance_are_worked_out_without_the_weights():
    X, y = blobs(90)
    X, y[:30], weights = X * [1, 50], 0, np.arange(90) % 4
    Z, probes = ((values - X.mean(axis=0)) / X.std(axis=0) for values in (X, PROBES))
    balance = dict(enumerate(90 / (2 * np.bincount(y))))
    expected = SVC(gamma=0.5, tol=1e-9, class_weight=balance).fit(Z, y, weights).decision_function(probes)
    assert_agree(fit(X, y, sample_weight=weights, class_weight="balanced", tol=1e-8), expected)


def test_the_new_settings_survive_a_file(tmp_path):
    X, y = blobs(40)
    model = fit(X, y, loss="squared", class_weight={0: 2}, sample_weight=np.ones(40))
    model.save(tmp_path / "m.json")
    assert load_model(tmp_path / "m.json").report() == model.report()
    assert {"loss": "squared", "weights": "sample_weight"}.items() <= model.report()["params"].items()


@pytest.mark.parametrize("most_stored", [5000, 85, 0], ids=["one matrix", "one a machine", "on demand"])
@pytest.mark.parametrize("classes", [2, 3])
def test_a_function_as_the_kernel(classes, most_stored, monkeypatch):
    monkeypatch.setattr(gram, "MOST_STORED_POINTS", most_stored)
    X, y = blobs(120, 2, classes)
    trained = peer(kernel="precomputed", C=5).fit(laplacian_kernel(X, gamma=0.4), y)
    model = fit(X, y, kernel=laplacian, C=5, **TIGHT)
    assert_agree(model, trained.decision_function(laplacian_kernel(PROBES, X, 0.4)))
    assert model.report()["params"]["kernel"] == "function" and model.report()["machines"][0]["margin"] > 0


@pytest.mark.parametrize("suffix", ["json", "py", "onnx", "model"])
def test_a_function_cannot_be_saved(suffix, tmp_path):
    with pytest.raises(InputError, match="the kernel is a Python function"):
        fit(*blobs(20), kernel=laplacian).save(tmp_path / f"m.{suffix}")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (
            {"kernel": lambda A, B: (A * B).sum(axis=1)},
            r"20 × 20 matrix, but its answer has the shape \(20,\)",
        ),
        ({"kernel": lambda A, B: None}, "matrix of real numbers, not NoneType"),
        ({"kernel": lambda A, B: A @ B.T * 1j}, "matrix of real numbers"),
        ({"kernel": lambda A, B: A @ B.T * np.nan}, "NaN or infinite"),
        ({"kernel": lambda A, B: A @ B.T + A[:, :1]}, "not symmetric"),
        ({"class_weight": {"cat": 2}}, "“cat”, which is no class. The classes are “0”, “1”"),
        ({"class_weight": {1: 0}}, "give “1” a positive number"),
        ({"class_weight": {1: np.nan}}, "give “1” a positive number"),
        ({"class_weight": "1=2,1=3"}, "names “1” twice"),
        ({"sample_weight": [1, 2]}, "each of the 20 rows"),
        ({"sample_weight": ["a"] * 20}, "one number a row"),
        ({"sample_weight": [1] * 19 + [-1]}, r"sample_weight\[19\] is -1"),
        ({"sample_weight": [np.nan] * 20}, r"sample_weight\[0\] is nan"),
        ({"sample_weight": [1, 0] * 10}, "at least two classes"),
    ],
)
def test_bad_input_is_named(settings, message):
    with pytest.raises(InputError, match=message):
        fit(*blobs(20), **settings)


def test_a_function_of_two_points_is_told_what_it_gets():
    with pytest.raises(ValueError, match="two sets of rows"):
        fit(*blobs(20), kernel=np.dot)


def test_a_constant_off_a_linear_kernel_breaks_mercers_condition_but_not_the_machine():
    X, y = blobs(40)
    shifted = fit(X, y, kernel="poly", degree=1, gamma=1, coef0=-1, scale="none", tol=1e-8).report()
    plain = fit(X, y, kernel="linear", scale="none", tol=1e-8).report()
    assert shifted["machines"][0]["margin"] == pytest.approx(plain["machines"][0]["margin"])


def test_what_a_function_raises_for_a_row_on_demand_reaches_the_caller(monkeypatch):
    monkeypatch.setattr(gram, "MOST_STORED_POINTS", 0)

    def stopped(X, Z):
        if len(X) == 1:
            raise KeyboardInterrupt
        return laplacian(X, Z)

    with pytest.raises(KeyboardInterrupt):
        fit(*blobs(120), kernel=stopped)
