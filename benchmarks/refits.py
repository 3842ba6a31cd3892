"""Refits as the window asks for them, against scikit-learn's cold fit: `python -m benchmarks.refits`.

Our time is the mean over a run of edits, so the occasional rebuild counts. The best of a few runs is kept.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from benchmarks.common import TOL, one_thread, peer_dual, peer_fit, points, print_table, race
from svmplayground.arrays import Floats, Ints
from svmplayground.svm.models.model import Model
from svmplayground.svm.models.params import Params
from svmplayground.svm.training.problem import resolve
from svmplayground.svm.training.trainer import Trainer

EDITS, RUNS = 48, 5
SHAPES = ("moons", "circles", "blobs", "xor")
STRIDE = 0.03  # of a column's deviation: a few pixels
C_STEP = 10 ** (1 / 20)


class Problem(NamedTuple):
    X: Floats
    y: Ints
    params: Params


Edit = Callable[[Problem, Model, int, np.random.Generator], Problem]


def _moved(problem: Problem, row: int, random: np.random.Generator) -> Problem:
    X, angle = problem.X.copy(), random.uniform(0, 2 * np.pi)
    X[row] += STRIDE * np.cos(angle), STRIDE * np.sin(angle)
    return problem._replace(X=X)


def _added(problem: Problem, _: Model, turn: int, random: np.random.Generator) -> Problem:
    near = random.integers(len(problem.y))
    X = np.vstack([problem.X, problem.X[near] + random.normal(0, 0.2, 2)])
    return problem._replace(X=X, y=np.append(problem.y, problem.y[near]))


def _c_stepped(problem: Problem, _: Model, turn: int, random: np.random.Generator) -> Problem:
    C = problem.params.C * C_STEP ** (1 if (turn + 6) % 24 < 12 else -1)
    return problem._replace(params=replace(problem.params, C=C))


KINDS: dict[str, Edit] = {
    "Drag a support vector": lambda p, model, _, random: _moved(p, random.choice(model.support), random),
    "Drag a random point": lambda p, model, _, random: _moved(p, random.integers(len(p.y)), random),
    "Add a point": _added,
    "Step C by 12%": _c_stepped,
}


def _run_of_edits(shape: str, size: int, edit: Edit) -> tuple[float, Problem, Model]:
    X, y = points(shape, size)
    params, encoder = resolve(Params(tol=TOL), X)
    trainer, random, problem = Trainer(), np.random.default_rng(0), Problem(X, y, params)
    model, spent = trainer.train(X, y, ("a", "b"), params, encoder, np.arange(size)), 0.0
    for turn in range(EDITS):
        problem = edit(problem, model, turn, random)
        ids = np.arange(len(problem.y))
        start = time.perf_counter()
        model = trainer.train(problem.X, problem.y, ("a", "b"), problem.params, encoder, ids)
        spent += time.perf_counter() - start
    return spent / EDITS, problem, model


def measure(shape: str, size: int, edit: Edit) -> tuple[float, float]:
    """Seconds for our refit, and for scikit-learn's fit of the last problem."""
    _, (X, y, params), model = _run_of_edits(shape, size, edit)
    ours, peer, peers = np.inf, np.inf, {"scikit-learn": peer_fit(X, y, "rbf", params.C, float(params.gamma))}
    for _ in range(RUNS):
        ours = min(ours, _run_of_edits(shape, size, edit)[0])
        times = race(peers, 0.01)
        peer = min(peer, *(seconds for seconds, _ in times.values()))
    dual, expected = model.machines[0].solution.dual, peer_dual(times["scikit-learn"][1], float(params.gamma))
    if model.status != "converged" or dual is None or abs(dual / expected - 1) > TOL:
        raise AssertionError(f"{shape}, n = {size}: {model.status}, dual {dual} against {expected}")
    return ours, peer


def _rows() -> Iterator[list[str]]:
    for size in (200, 2000):
        for name, edit in KINDS.items():
            times = [measure(shape, size, edit) for shape in SHAPES]
            ratios = [peer / ours for ours, peer in times]
            yield [
                f"{name}, n = {size:,}",
                f"{times[0][0] * 1e3:.3f} / {times[0][1] * 1e3:.2f}",
                *(f"{ratio:.0f}×" for ratio in ratios),
            ]


def run() -> None:
    header = ["Edit", "Moons, ms: ours / peer", *map(str.capitalize, SHAPES)]
    with one_thread():
        print_table("Refits (RBF, C = 1)", header, _rows())


if __name__ == "__main__":
    run()
