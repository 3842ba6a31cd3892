import math

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

from svmplayground.scene.samples import generate, sample_scene
from svmplayground.svm.formulations import LOSSES
from svmplayground.svm.formulations.base import Subproblem
from svmplayground.svm.insight import growth, stepping
from svmplayground.svm.insight.growth import fair_order, resized
from svmplayground.svm.models.params import Params
from svmplayground.svm.solvers.kernel_rows import KernelRows
from svmplayground.svm.solvers.kernel_values import kernel_matrix
from svmplayground.svm.solvers.plain.solver import PlainSolver
from svmplayground.svm.solvers.solver import CompiledSolver
from svmplayground.svm.training.trainer import Trainer
from svmplayground.work.assessment import finished_fit
from svmplayground.work.insight.replay import Replay

TOL = 1e-3


def problem(kernel="rbf", C=3.0, name="overlap", size=60):
    data = generate(name, 1, size)
    own = Params(kernel, gamma=0.2, coef0=1.0, degree=2).make_kernel()
    return own, data.X, 2.0 * data.y - 1, np.full(size, C), TOL


def posed(kernel, X, y, C, tol):
    return KernelRows(kernel, X), LOSSES["hinge"].dual(y, C), tol


def as_subproblem(kernel, X, y, C, tol):
    return KernelRows(kernel, X), Subproblem(np.arange(len(y)), y, C), LOSSES["hinge"], tol


def gram(kernel, X):
    return pairwise_kernels(X, metric=kernel, filter_params=True, gamma=0.2, coef0=1.0, degree=2)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid"])
def test_every_step_is_the_textbook_step(kernel):
    _, X, y, C, _ = given = problem(kernel)
    recording, K = stepping.record(*posed(*given)), gram(kernel, X)
    assert recording.converged
    assert recording.steps > 10
    assert not recording.coef(0).any()
    assert np.diff(recording.dual).min() > 0
    for step in range(recording.steps):
        a, move = recording.coef(step), recording.move(step)
        (i, j), g = move.pair, y - K @ a
        rises, falls = a < np.where(y > 0, C, 0), a > np.where(y > 0, 0, -C)
        promise = np.maximum(g[i] - g, 0) ** 2 / np.maximum(
            K[i, i] + K.diagonal() - 2 * K[i], 1e-15 * K[i, i]
        )
        assert rises[i]
        assert falls[j]
        assert g[i] == pytest.approx(g[rises].max(), abs=1e-9)
        assert promise[j] == pytest.approx(promise[falls].max(), rel=1e-6)
        assert move.errors == pytest.approx(g[move.pair] - recording.bias[step], abs=1e-9)
        assert move.before + move.taken * move.direction == pytest.approx(move.after, abs=1e-8)
        assert move.gain(move.taken) == pytest.approx(np.diff(recording.dual)[step], abs=1e-8)
        assert recording.dual[step] == pytest.approx(a @ y - a @ K @ a / 2)
        slack = np.maximum(0, 1 - y * (K @ a + recording.bias[step]))
        assert recording.primal[step] == pytest.approx(a @ K @ a / 2 + C @ slack)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_the_last_step_is_libsvms_answer(kernel):
    _, X, y, _, _ = given = problem(kernel)
    recording = stepping.record(*posed(*given))
    oracle = SVC(C=3.0, kernel=kernel, gamma=0.2, coef0=1.0, degree=2, tol=1e-8).fit(X, y)
    f = gram(kernel, X) @ recording.coef(recording.steps) + recording.bias[-1]
    assert f == pytest.approx(oracle.decision_function(X), abs=0.02)
    assert (recording.primal >= recording.dual).all()


def test_a_recorded_state_is_the_solvers_own_to_the_last_bit():
    given = problem("linear")
    recording = stepping.record(*posed(*given))
    for step in (recording.steps, 17, 1):
        solver = CompiledSolver(*posed(*given)[:2])
        solver.advance(step, TOL)
        expected, found = solver.snapshot(), recording.solution(step)
        for name in ("support", "coef", "bias", "w", "iterations"):
            assert np.array_equal(getattr(found, name), getattr(expected, name))


def test_a_hard_margin_has_no_primal_while_a_point_is_inside_it():
    _, X, y, _, _ = given = problem("rbf", math.inf, "blobs")
    recording, K = stepping.record(*posed(*given)), gram("rbf", X)
    least = [(y * (K @ recording.coef(k) + recording.bias[k])).min() for k in range(recording.steps + 1)]
    assert np.isnan(recording.primal).tolist() == [value < 1 - TOL for value in least]
    assert np.isnan(recording.primal[:5]).all()
    assert recording.primal[-1] == pytest.approx(recording.dual[-1], rel=2 * TOL)


def test_the_recording_is_capped(monkeypatch):
    monkeypatch.setattr(stepping, "MOST_STEPS", 5)
    recording = stepping.record(*posed(*problem()))
    assert (recording.steps, len(recording.dual), recording.converged) == (5, 6, False)


@pytest.mark.parametrize("solver", [CompiledSolver, PlainSolver])
def test_runaway_multipliers_are_recorded_until_rounding_takes_over(monkeypatch, solver):
    monkeypatch.setattr(stepping, "smo_for", lambda rows, dual, cache_share: solver(rows, dual))
    _, X, y, _, _ = given = problem("sigmoid", 1e15)
    recording, K = stepping.record(*posed(*given)), gram("sigmoid", X)
    assert (recording.swamped, recording.converged) == (True, False)
    assert len(recording.dual) == recording.steps + 1 > 1
    a = recording.coef(recording.steps)
    assert recording.dual[-1] == pytest.approx(a @ y - a @ K @ a / 2)


def test_a_kernel_too_large_for_any_step_has_no_figures():
    kernel, X, *rest = problem("linear")
    recording = stepping.record(*posed(kernel, X * 1e80, *rest))
    assert (recording.swamped, recording.converged, recording.steps) == (True, False, 0)
    assert np.isnan([recording.primal, recording.dual, recording.violation]).all()


def test_costs_count_the_steps_of_plain_smo(monkeypatch):
    monkeypatch.setattr(growth, "SIZES", (20, 60, 150))
    kernel, X, y, C, _ = given = problem()
    costs = list(growth.costs(*as_subproblem(*given)))
    assert [cost.size for cost in costs] == [20, 60, 150]
    order = fair_order((y > 0).astype(int))
    assert costs[1].steps == stepping.record(*posed(kernel, X[order], y[order], C, TOL)).steps


def test_costs_end_at_a_solve_that_is_too_slow(monkeypatch):
    monkeypatch.setattr(growth, "PATIENCE_SECONDS", 0.0)
    assert not list(growth.costs(*as_subproblem(*problem("linear", math.inf))))


def test_the_exponent_is_that_of_the_largest_sizes():
    sizes = [10, 20, 40, 80, 160]
    assert growth.exponent(sizes, [1e6] + [3 * n**2.5 for n in sizes[1:]]) == pytest.approx(2.5)
    assert growth.exponent(sizes[:3], sizes[:3]) is None


def test_samples_keep_the_shares_and_can_keep_the_gap():
    y = np.repeat([0, 1, 2], [900, 99, 1])
    assert np.bincount(y[fair_order(y)[:101]]).tolist() == [90, 10, 1]
    data = generate("blobs", size=10)
    points, rows = resized(data.X, data.y, 500, between=True)
    assert len(np.unique(points, axis=0)) == 500
    f = SVC(kernel="linear", C=1e6).fit(data.X, data.y).decision_function(points)
    assert ((2 * data.y[rows] - 1) * f).min() > 0.99


@pytest.mark.parametrize("size", [4, 8, 32, 100])
@pytest.mark.parametrize("settings", [{"kernel": "rbf", "C": 10}, {"kernel": "linear", "loss": "squared"}])
def test_decomposition_solves_each_small_dual_and_ends_at_the_ordinary_fit(size, settings):
    scene = sample_scene("overlap", 1, 40).with_params(**settings)
    replay = Replay.of(finished_fit(scene, scene.problem.solve(Trainer(warm=False))), 0, size=size)
    steps = replay.recording
    assert steps.converged
    assert steps.steps < replay.by_pairs.steps
    assert (np.diff(steps.dual) > 0).all()
    assert steps.dual[-1] == pytest.approx(replay.machine.solution.dual, rel=1e-4)

    held, chosen = steps.coef(1), steps.pairs[min(1, steps.steps - 1)]
    K = kernel_matrix(steps.kernel, steps.points, steps.points) + np.diag(steps.ridge)

    def negative_dual(own):
        coef = held.copy()
        coef[chosen] = own
        return coef @ K @ coef / 2 - steps.sign @ coef

    ends = [
        sorted((0, sign * min(bound, 1e6)))
        for sign, bound in zip(steps.sign[chosen], steps.bound[chosen], strict=True)
    ]
    balance = {"type": "eq", "fun": lambda own: own.sum() - held[chosen].sum()}
    best = minimize(negative_dual, held[chosen], bounds=ends, constraints=balance, tol=1e-12)
    assert steps.dual[min(2, steps.steps)] == pytest.approx(-best.fun, rel=1e-5)
