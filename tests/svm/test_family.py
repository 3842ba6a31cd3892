"""Regression, outliers and ν, against LIBSVM and against their own KKT conditions."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVR, NuSVC, OneClassSVM

from svmplayground.svm.base.outcome import Stop
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.evaluation.diagnosis import diagnose
from svmplayground.svm.models.params import Params
from svmplayground.svm.training.trainer import Trainer

RNG = np.random.default_rng(0)
X = RNG.normal(size=(150, 2)) + np.array([1.0, 2.0])
TARGET = np.sin(2 * X[:, 0]) + X[:, 1] + RNG.normal(0, 0.3, 150)
LABELS = np.digitize(TARGET, [1.4, 2.6])
WEIGHTS = RNG.uniform(0.2, 3, 150)
KERNELS = ["linear", "poly", "rbf"]
SHARED = {"gamma": 0.4, "coef0": 1.0, "tol": 1e-9}


def trained(X, y, trainer=None, weights=None, ids=None, **settings):
    params = Params(**(SHARED | {"scale": "none"} | settings))
    classes = tuple("abc"[: int(y.max()) + 1]) if params.task.has_classes else params.task.verdicts
    y = np.ones(len(X), dtype=np.int64) if params.task.verdicts else y
    encoder = Encoder.none(X.shape[1])
    return (trainer or Trainer(warm=False)).train(X, y, classes, params, encoder, ids, weights=weights)


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["plain", "weighted"])
@pytest.mark.parametrize("kernel", KERNELS)
class TestAgainstLibsvm:
    def test_regression(self, kernel, weights):
        Z = X - X.mean(axis=0)  # LIBSVM holds K in float32, and a cubic's large values would cost it digits
        ours = trained(Z, TARGET, weights=weights, task="regress", kernel=kernel, C=2, epsilon=0.2)
        peer = SVR(kernel=kernel, C=2, epsilon=0.2, **SHARED).fit(Z, TARGET, weights)
        assert ours.predict(Z) == pytest.approx(peer.predict(Z), abs=1e-4 * TARGET.std())

    def test_outliers(self, kernel, weights):
        ours = trained(X, TARGET, weights=weights, task="outliers", kernel=kernel, nu=0.21)
        expected = OneClassSVM(kernel=kernel, nu=0.21, **SHARED).fit(X, None, weights).decision_function(X)
        assert ours.decision(X)[:, 0] == pytest.approx(expected, abs=1e-4)

    def test_nu(self, kernel, weights):
        ours = trained(X, LABELS, weights=weights, kernel=kernel, nu=0.75)
        peer = NuSVC(kernel=kernel, nu=0.75, decision_function_shape="ovo", **SHARED).fit(X, LABELS, weights)
        assert ours.decision(X) == pytest.approx(-peer.decision_function(X), abs=1e-4)


def test_nu_gives_the_machine_of_the_c_that_it_names():
    y = (LABELS > 0).astype(np.int64)
    by_nu = trained(X, y, nu=0.33)
    by_c = trained(X, y, C=by_nu.machines[0].solution.price_factor)
    assert by_nu.decision(X) == pytest.approx(by_c.decision(X), abs=1e-6)


def test_a_nu_that_cannot_be_met_is_explained():
    y = (np.arange(150) < 30).astype(np.int64)
    too_large = diagnose(trained(X, y, nu=0.5), X, y)[0]
    assert "largest possible is 0.4," in too_large.sentence
    assert trained(X, y, **too_large.remedy.changes).stop is Stop.CONVERGED
    too_small = trained(X, y, nu=0.05, kernel="linear")
    assert not too_small.stop.has_boundary
    assert "ρ is 0" in diagnose(too_small, X, y)[0].sentence


@pytest.mark.parametrize(("factor", "offset"), [(1e-9, 0), (1e9, 0), (1, 1e9)])
def test_regression_follows_the_unit_of_the_target(factor, offset):
    usual = trained(X, TARGET, task="regress", C=1).predict(X)
    moved = trained(X, TARGET * factor + offset, task="regress", C=factor).predict(X)
    assert (moved - offset) / factor == pytest.approx(usual, abs=1e-5)


@pytest.mark.parametrize("settings", [{"task": "regress", "epsilon": 0.2}, {"task": "outliers"}, {"nu": 0.6}])
@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_a_warm_refit_gives_the_cold_answer(settings, kernel):
    trainer, points = Trainer(), X.copy()
    y = TARGET if "epsilon" in settings else (LABELS > 0).astype(np.int64)
    for step, (first, last) in enumerate(
        [(0, 141), (0, 141), (0, 143), (2, 143), (2, 149), (2, 149), (2, 149)]
    ):
        points[step + 5] += 0.7
        own = settings | {"kernel": kernel} | ({"nu": 0.53 + step / 100} if step > 4 else {})
        problem = points[first:last].copy(), y[first:last]
        warm = trained(*problem, trainer, ids=np.arange(first, last), **own)
        assert warm.decision(X) == pytest.approx(trained(*problem, **own).decision(X), abs=1e-5)


def random_problem(seed):
    rng = np.random.default_rng(seed)
    count, features = int(rng.choice([1, 2, 3, 8, 40, 120])), int(rng.integers(1, 5))
    points = rng.normal(size=(count, features)) * 10 ** rng.uniform(-1, 1) + rng.normal() * 3 * (
        seed % 3 == 0
    )
    points = [points, points.round(), points[rng.integers(count // 3 + 1, size=count)]][
        rng.choice([0, 0, 1, 2])
    ]
    target = np.sin(points[:, 0]) + rng.normal(size=count) * rng.choice([0, 0.1, 2])
    weights = rng.uniform(0.1, 5, count) if seed % 4 == 0 else np.ones(count)
    gamma = 10 ** rng.uniform(-2, 1) / (points.var() + 1) / features
    settings = {"kernel": rng.choice(KERNELS).item(), "gamma": gamma, "tol": rng.choice([1e-3, 1e-6]).item()}
    return rng, points, target, weights, settings


def check_certificate(model, points, low, high, total, gain, penalty, slope, unit=1.0):
    """From the coefficients alone. `slope` gives the least and most that each point's b may be, before f."""
    machine, params = model.machines[0], model.params
    K = pairwise_kernels(
        points, metric=params.kernel, filter_params=True, gamma=params.gamma, coef0=1, degree=3
    )
    a = np.zeros(len(points))
    a[machine.support] = machine.coef
    f, norm, hair = K @ a + machine.bias, a @ K @ a, 1e-11 * np.maximum(high, -low)
    noise = 1e-13 * (np.abs(K) @ np.abs(a)).max() + 1e-14 * np.abs(f).max()
    allowed = 1.01 * max(params.tol, machine.solution.violation) * unit + noise
    assert (low - hair <= a).all() and (a <= high + hair).all()
    assert a.sum() == pytest.approx(total, abs=1e-9 * np.abs(a).sum())
    rising, falling = slope(a)
    assert (rising - f)[a < high - hair].max(initial=0) <= allowed
    assert (f - falling)[a > low + hair].max(initial=0) <= allowed
    primal, dual = norm / 2 + penalty(f) + machine.bias * total, gain(a) - norm / 2
    rounding = 10 * (noise + machine.solution.violation * unit * (allowed > 1.02 * params.tol * unit))
    assert abs(primal - dual) <= 2 * params.tol * abs(primal) + rounding * (high - low).sum()


def check_regression(seed):
    rng, points, target, weights, settings = random_problem(seed)
    factor = 10.0 ** rng.integers(-9, 10)
    target, C, epsilon = (
        target * factor,
        factor * 10 ** rng.uniform(-3, 5),
        factor * rng.choice([0, 0.1, 0.1, 9]),
    )
    model = trained(points, target, weights=weights, task="regress", C=C, epsilon=epsilon, **settings)
    if model.stop is Stop.CONVERGED:
        check_certificate(
            model, points, -C * weights, C * weights, 0.0,
            lambda a: a @ target - epsilon * np.abs(a).sum(),
            lambda f: C * weights @ np.maximum(np.abs(target - f) - epsilon, 0),
            lambda a: (target - np.where(a < 0, -1, 1) * epsilon, target - np.where(a > 0, 1, -1) * epsilon),
            target.std() if np.ptp(target) else 1.0,
        )  # fmt: skip
    return model, points, target


def check_outliers(seed):
    rng, points, target, weights, settings = random_problem(seed)
    nu = rng.choice([0.001, 0.1, 0.5, rng.random(), 1])
    model = trained(points, target, weights=weights, task="outliers", nu=nu, **settings)
    if model.stop is Stop.CONVERGED:
        check_certificate(
            model, points, 0 * weights, weights, nu * weights.sum(),
            lambda a: 0.0, lambda f: weights @ np.maximum(-f, 0), lambda a: (0.0, 0.0),
        )  # fmt: skip
    return model, points, np.ones(len(points), dtype=np.int64)


def check_nu(seed):
    rng, points, target, weights, settings = random_problem(seed)
    points, weights = np.vstack([points, points[:1] + seed % 5]), np.append(weights, 1)
    y = np.append(target > np.median(target), True).astype(np.int64)
    sign = 2.0 * y - 1
    largest = 2 * min(weights @ y, weights @ (1 - y)) / weights.sum()
    nu = min(largest * rng.choice([0.02, 0.3, rng.random(), 0.9, 1]), 1)
    model = trained(points, y, weights=weights, nu=nu, **settings)
    if model.stop is Stop.CONVERGED:
        price = weights * model.machines[0].solution.price_factor
        assert np.abs(model.machines[0].coef).sum() == pytest.approx(nu * price.sum(), rel=1e-9)
        check_certificate(
            model, points, np.minimum(sign * price, 0), np.maximum(sign * price, 0), 0.0,
            lambda a: a @ sign, lambda f: price @ np.maximum(1 - sign * f, 0), lambda a: (sign, sign),
        )  # fmt: skip
    return model, points, y


@pytest.mark.parametrize(
    ("check", "fewest"), [(check_regression, 490), (check_outliers, 490), (check_nu, 300)]
)
def test_no_wrong_answer_is_called_converged(check, fewest):
    converged = 0
    for seed in range(500):
        try:
            model, points, y = check(seed)
        except AssertionError as error:
            raise AssertionError(f"seed {seed}") from error
        converged += model.stop is Stop.CONVERGED
        assert diagnose(model, points, y) or model.stop is Stop.CONVERGED
    assert converged >= fewest


def test_settings_of_another_task_are_not_reported():
    params = Params(gamma=1.0, nu=0.3, epsilon=0.5, loss="squared")
    for task, own in {"classify": {"nu"}, "regress": {"C", "epsilon"}, "outliers": {"nu"}}.items():
        assert replace(params, task=task).in_use().keys() & {"C", "nu", "epsilon", "loss"} == own
