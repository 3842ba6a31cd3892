"""A trainer that follows edits, and is interrupted, ends where a cold fit does."""

from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from svmplayground.svm.base.outcome import Interrupted, Stop
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.models.params import Params
from svmplayground.svm.solvers.kernel_rows import KernelRows
from svmplayground.svm.solvers.solver import CompiledSolver
from svmplayground.svm.training.trainer import Trainer
from tests.optimality import assert_optimal, blobs, gram, names, train


class Session:
    """Random edits of every kind. The first points are left alone, so that no class dies out."""

    def __init__(self, size, classes, seed=0, **settings):
        self.X, self.y = blobs(size, 2, classes, 2.5)
        self.ids, self.new_ids = np.arange(size), count(size)
        self.params = Params(gamma=0.5, scale="none", **settings)
        self.random, self.trainer, self.classes = np.random.default_rng(seed), Trainer(), classes

    def edit(self):
        random = self.random
        row, kind = random.integers(self.classes, len(self.y)), random.integers(12)
        if kind < 5:
            self.X = self.X.copy()
            self.X[row] = random.normal(0, 2, 2) if kind == 0 else self.X[row] + random.normal(0, 0.1, 2)
        elif kind == 5 or (kind == 6 and len(self.y) < 20):
            self.X, self.y = (
                np.vstack([self.X, random.normal(0, 2, 2)]),
                np.append(self.y, row % self.classes),
            )
            self.ids = np.append(self.ids, next(self.new_ids))
        elif kind == 6:
            self.X, self.y, self.ids = (np.delete(part, row, 0) for part in (self.X, self.y, self.ids))
        elif kind == 7:
            self.y = np.where(np.arange(len(self.y)) == row, random.integers(self.classes), self.y)
        else:
            settings = [
                {"C": 10 ** random.uniform(-3, 4)},
                {"C": self.params.C * 1.1},
                {"gamma": 10 ** random.uniform(-1.5, 0)},
                {"class_weight": str(random.choice(["none", "balanced"]))},
            ]
            self.params = replace(self.params, **settings[kind - 8])

    def solve(self, pause=lambda: None, trainer=None):
        trainer = trainer or self.trainer
        return trainer.train(self.X, self.y, names(self.y), self.params, Encoder.none(2), self.ids, pause)

    def assert_equals_cold(self, model):
        assert_optimal(model, self.X, self.y)
        for warm, cold in zip(model.machines, self.solve(trainer=Trainer()).machines, strict=True):
            assert warm.solution.dual == pytest.approx(cold.solution.dual, rel=1e-3)
            np.testing.assert_allclose(warm.solution.f, cold.solution.f, atol=0.03, rtol=0.03)


def stop_at(call):
    calls = count(1)

    def pause():
        if next(calls) >= call:
            raise Interrupted

    return pause


@pytest.mark.parametrize(
    ("size", "classes", "edits", "settings"),
    [
        (120, 2, 10_000, {"kernel": "rbf"}),
        (120, 2, 1500, {"kernel": "linear"}),
        (120, 2, 1500, {"kernel": "poly"}),
        (60, 2, 200, {"kernel": "sigmoid"}),
        (90, 3, 600, {"multiclass": "ovo"}),
        (90, 3, 400, {"multiclass": "ovr", "kernel": "linear"}),
        (90, 3, 200, {"multiclass": "joint"}),
        (1200, 2, 200, {"kernel": "rbf"}),
        (1200, 3, 100, {"kernel": "poly"}),
    ],
)
def test_many_edits_equal_a_cold_fit(size, classes, edits, settings):
    session = Session(size, classes, **settings)
    for turn in range(1, edits + 1):
        session.edit()
        if turn % 3 == 0:
            session.solve(stop_at(session.random.integers(1, 8)))
            session.edit()
        model = session.solve()
        assert model.stop is Stop.CONVERGED
        if turn % (edits // 10) == 0:
            session.assert_equals_cold(model)


def test_a_long_drag_does_not_drift():
    X, y = blobs(300)
    trainer, params = Trainer(), Params(gamma=0.5, C=100, scale="none", tol=1e-9)
    for turn in range(3000):
        X = X.copy()
        X[0] = np.cos(turn / 20), np.sin(turn / 31)
        model = trainer.train(X, y, names(y), params, Encoder.none(2))
    assert_optimal(model, X, y)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_moving_a_bystander_changes_nothing_but_its_own_f(kernel):
    session = Session(200, 2, kernel=kernel)
    before = session.solve().machines[0]
    session.X = session.X.copy()
    session.X[np.argmax(before.solution.f * (2 * session.y - 1))] += 0.01
    model = session.solve()
    after = model.machines[0]
    np.testing.assert_allclose(after.solution.f, model.decision(session.X)[:, 0], atol=1e-9)
    assert (after.coef.tolist(), after.bias) == (before.coef.tolist(), before.bias)


@pytest.mark.parametrize("mode", ["ovo", "joint"])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_extreme_settings_leave_no_trace(kernel, mode):
    session = Session(90, 3, kernel=kernel, multiclass=mode)
    usual, X = session.params, session.X
    for change in ({"C": 1e-12}, {"C": 1e9}, {"C": 1e20}, {"C": np.inf}, {"gamma": 1e60}, 1e4, 1e9, 1e200):
        if isinstance(change, dict):
            session.params = replace(usual, **change)
        else:
            session.X = np.vstack([X[:-1], [change, change]])
        session.solve()
        session.params, session.X = usual, X
        session.assert_equals_cold(session.solve())


@pytest.mark.parametrize(
    ("classes", "settings"),
    [(2, {"C": 1e3}), (2, {"kernel": "linear"}), (2, {"kernel": "poly"}), (3, {"multiclass": "joint"})],
)
def test_a_snapshot_gives_true_numbers_or_none(classes, settings):
    session, snapshots = Session(1000, classes, **settings), []
    optimum = session.solve(lambda: snapshots.append(session.trainer.snapshot())).machines[0].solution.dual
    known = [model for model in snapshots if model.machines[0].solution.f is not None]
    assert known and all(model.stop is Stop.UNFINISHED for model in snapshots)
    for model in known:
        solution = model.machines[0].solution
        np.testing.assert_allclose(solution.f, model.decision(session.X)[:, 0], atol=1e-6)
        assert solution.dual <= optimum * (1 + 1e-3) and solution.primal >= optimum * (1 - 1e-9)


def test_plain_steps_move_two_multipliers_and_raise_the_dual_to_the_optimum():
    (X, y), params = blobs(40), Params(gamma=0.5)
    solver = CompiledSolver(
        KernelRows(params.make_kernel(), X), params.formulation.dual(2.0 * y - 1, np.ones(40))
    )
    K, before, dual = gram(params, X, X).astype(float), np.zeros(40), 0.0
    while not solver.advance(1, 1e-3):
        solution, a = solver.snapshot(), np.zeros(40)
        a[solution.support] = solution.coef
        assert np.count_nonzero(a != before) == 2
        assert dual < solution.dual == pytest.approx(np.abs(a).sum() - a @ K @ a / 2)
        before, dual = a, solution.dual
    assert dual == pytest.approx(train(X, y, gamma=0.5).machines[0].solution.dual, rel=1e-4)
