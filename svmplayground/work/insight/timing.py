"""Training times that can be set side by side: each from nothing, one at a time, with nothing else running."""

import time
from collections.abc import Collection, Sequence

from svmplayground.scene.problem import SceneProblem
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.engine import wait_for_change_over
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.base.parallel import one_thread
from svmplayground.svm.insight.logistic import solve_logistic
from svmplayground.svm.solvers.kernel_rows import KernelRows
from svmplayground.svm.startup.warmup import warm_up
from svmplayground.svm.training.machines import MachineSolves

ROUNDS = 5
_ENOUGH_SECONDS = 0.1  # a model that has had this much is not run again


def cold_seconds(
    scenes: Sequence[Scene], pause: Pause = lambda: None, logistic: Collection[Scene] = ()
) -> list[float]:
    """The quickest of a few fits of each. They take turns, so that a busy moment is shared."""
    wait_for_change_over(pause)  # plain numpy's times would not be the solver's
    warm_up()
    runs: list[list[float]] = [[] for _ in scenes]
    for _ in range(ROUNDS):
        for scene, own in zip(scenes, runs, strict=True):
            if sum(own) < _ENOUGH_SECONDS:
                own.append((_logistic_time if scene in logistic else _solving_time)(scene.problem, pause))
    return [min(own) for own in runs]


def _logistic_time(problem: SceneProblem, pause: Pause) -> float:
    kernel, points = problem.params.make_kernel(), problem.encoder.apply(problem.X)
    subproblems, start = problem.subproblems(), time.perf_counter()
    for subproblem in subproblems:
        solve_logistic(kernel, points[subproblem.rows], subproblem.sign, subproblem.price, pause)
    return time.perf_counter() - start


def _solving_time(problem: SceneProblem, pause: Pause) -> float:
    """The solvers alone. A Trainer also checks some kernels' eigenvalues, which can take longer than the fit."""
    params, points = problem.params, problem.encoder.apply(problem.X)
    subproblems, start = problem.subproblems(), time.perf_counter()
    joint, kernel = params.scheme(len(problem.classes)).is_joint, params.make_kernel()
    rows = KernelRows(*((kernel, points) if joint else kernel.as_solved(points)))
    with one_thread():
        MachineSolves(rows, subproblems, params, None, None).run(problem.y, joint, pause)
    return time.perf_counter() - start
