"""Training times that can be set side by side: each from nothing, one at a time, with nothing else running."""

import time
from collections.abc import Sequence

from svmplayground.scene.problem import Problem
from svmplayground.scene.scene import Scene
from svmplayground.svm.outcome import Pause
from svmplayground.svm.solving.joint import JointSolver
from svmplayground.svm.solving.solver import BinarySolver
from svmplayground.svm.train import split_into_tasks
from svmplayground.svm.warmup import warm_up

ROUNDS = 5
_ENOUGH_SECONDS = 0.1  # a model that has had this much is not run again


def cold_seconds(scenes: Sequence[Scene], pause: Pause = lambda: None) -> list[float]:
    """The quickest of a few fits of each. They take turns, so that a busy moment is shared."""
    warm_up()
    runs: list[list[float]] = [[] for _ in scenes]
    for _ in range(ROUNDS):
        for scene, own in zip(scenes, runs, strict=True):
            if sum(own) < _ENOUGH_SECONDS:
                own.append(_solving_time(scene.problem, pause))
    return [min(own) for own in runs]


def _solving_time(problem: Problem, pause: Pause) -> float:
    """The solvers alone. A Trainer also checks some kernels' eigenvalues, which can take longer than the fit."""
    params, points = problem.params, problem.scaling.apply(problem.X)
    tasks = list(split_into_tasks(problem.y, len(problem.classes), params).values())
    kernel, start = params.as_kernel(), time.perf_counter()
    if params.multiclass == "joint" and len(tasks) > 1:
        JointSolver(kernel, points, problem.y, tasks[0].bound, None).solve(params.tol, pause)
    else:
        for task in tasks:
            pause()
            BinarySolver(kernel, points[task.rows], task.sign, task.bound).solve(params.tol, pause)
    return time.perf_counter() - start
