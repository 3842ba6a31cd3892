from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import pairwise_kernels

from svmplayground.errors import InputError
from svmplayground.scene.samples import sample_scene
from svmplayground.svm.insight.inspection import inspect, price_of_squared_sum
from svmplayground.svm.insight.logistic import logistic_model, solve_logistic
from svmplayground.svm.models.params import Params
from svmplayground.svm.training.trainer import Trainer

LINEAR = Params("linear").make_kernel()


def peer(X, y, C, weights=None, **more):
    return LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12, **more).fit(X, y, weights)


@pytest.mark.parametrize("C", [0.01, 1, 1000])
@pytest.mark.parametrize("sample", ["overlap", "blobs", "unbalanced"])
def test_linear_with_row_and_class_weights_is_scikit_learns(sample, C):
    scene = sample_scene(sample, size=80).with_params(
        kernel="linear", scale="none", C=C, class_weight={"B": 3}
    )
    weights = np.random.default_rng(0).integers(0, 4, 80).astype(float)
    problem = replace(scene.problem, weights=weights)
    expected = peer(problem.X, problem.y, C, weights, class_weight={0: 1, 1: 3}).decision_function(problem.X)
    assert logistic_model(problem).decision(problem.X)[:, 0] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("C", [0.1, 100])
@pytest.mark.parametrize("kernel", ["rbf", "poly"])
def test_a_kernel_is_scikit_learns_on_that_kernels_features(kernel, C):
    problem = sample_scene("moons", size=70).with_params(kernel=kernel, scale="none", C=C, gamma=0.3).problem
    values, vectors = np.linalg.eigh(pairwise_kernels(problem.X, None, kernel, gamma=0.3))
    features = vectors * np.sqrt(values.clip(0))
    expected = peer(features, problem.y, C).decision_function(features)
    assert logistic_model(problem).decision(problem.X)[:, 0] == pytest.approx(expected, abs=1e-5)


def test_one_vs_rest_is_a_regression_for_each_class():
    problem = sample_scene("iris").with_params(kernel="linear", scale="none", multiclass="ovr").problem
    expected = [peer(problem.X, problem.y == own, 1).decision_function(problem.X) for own in range(3)]
    assert logistic_model(problem).decision(problem.X) == pytest.approx(np.transpose(expected), abs=1e-6)


@pytest.mark.parametrize("shape", [(12, 40), (40, 3)])
def test_wide_data_and_a_far_origin(shape):
    X, sign = np.random.default_rng(1).normal(size=shape), np.resize([1.0, -1.0, 1.0], shape[0])
    found = solve_logistic(LINEAR, X + 1e6, sign, np.ones(len(X)))
    assert (X + 1e6) @ found.w + found.bias == pytest.approx(peer(X, sign, 1).decision_function(X), abs=1e-6)


def test_it_refuses_an_indefinite_kernel_and_too_many_points():
    with pytest.raises(InputError, match="no minimum"):
        logistic_model(sample_scene("moons", size=40).with_params(kernel="sigmoid", gamma=1.0).problem)
    many = sample_scene("moons", size=1501)
    with pytest.raises(InputError, match="up to 1,500 points"):
        logistic_model(many.problem)
    assert logistic_model(many.with_params(kernel="linear").problem).status == "converged"


@pytest.mark.parametrize("weight", [1, 3])
def test_the_same_line_minimises_the_squared_sum_of_slacks_at_c_tilde(weight):
    settings = {"kernel": "linear", "scale": "none", "C": 0.5, "tol": 1e-8}
    problem = sample_scene("overlap", size=16).with_params(**settings, class_weight={"B": weight}).problem
    model = problem.solve(Trainer())
    found = inspect(model, model.machines[0], problem.X)
    tilde, sign, own = price_of_squared_sum(found), 2 * problem.y - 1, np.where(problem.y, weight, 1)
    best = minimize(
        lambda v: v[:2] @ v[:2] / 2 + tilde * (own @ v[3:]) ** 2,
        np.r_[0, 0, 0, np.ones(16)],
        bounds=[(None, None)] * 3 + [(0, None)] * 16,
        constraints={"type": "ineq", "fun": lambda v: sign * (problem.X @ v[:2] + v[2]) - 1 + v[3:]},
        tol=1e-13,
    )
    assert best.x[:2] == pytest.approx(found.w, abs=1e-4)
