"""Training times that can be set side by side: each from nothing, one at a time, with nothing else running."""

import time
from collections.abc import Sequence

import numpy as np

from svmplayground.scene.problem import Problem
from svmplayground.scene.scene import Scene
from svmplayground.svm.engine import wait_for_change_over
from svmplayground.svm.kernel_rows import KernelRows
from svmplayground.svm.outcome import Pause
from svmplayground.svm.solving.choice import solver_for
from svmplayground.svm.solving.joint import JointSolver
from svmplayground.svm.warmup import warm_up

ROUNDS = 5
_ENOUGH_SECONDS = 0.1  # a model that has had this much is not run again


def cold_seconds(scenes: Sequence[Scene], pause: Pause = lambda: None) -> list[float]:
    """The quickest of a few fits of each. They take turns, so that a busy moment is shared."""
    wait_for_change_over(pause)  # plain numpy's times would not be the solver's
    warm_up()
    runs: list[list[float]] = [[] for _ in scenes]
    for _ in range(ROUNDS):
        for scene, own in zip(scenes, runs, strict=True):
            if sum(own) < _ENOUGH_SECONDS:
                own.append(_solving_time(scene.problem, pause))
    return [min(own) for own in runs]


def _solving_time(problem: Problem, pause: Pause) -> float:
    """The solvers alone. A Trainer also checks some kernels' eigenvalues, which can take longer than the fit."""
    params, points = problem.params, problem.encoder.apply(problem.X)
    tasks, dual, start = problem.tasks(), params.formulation.dual, time.perf_counter()
    rows = KernelRows(params.make_kernel(), points).stored_if_needed(pause)
    if params.scheme(len(problem.classes)).is_joint:
        own, _, price = tasks[0]
        JointSolver(rows.among(own), problem.y[own], dual(np.ones(len(own)), price)).solve(params.tol, pause)
    else:
        for task in tasks:
            pause()
            solver_for(rows.among(task.rows), dual(task.sign, task.price)).solve(params.tol, pause)
    return time.perf_counter() - start
