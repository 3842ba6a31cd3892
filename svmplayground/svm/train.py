"""From labelled points to a model: one solve for each machine, with warm starts."""

from functools import lru_cache
from typing import Any

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.kernel_rows import KernelRows
from svmplayground.svm.mercer import is_indefinite
from svmplayground.svm.model import Machine, Model, support_among
from svmplayground.svm.multiclass import Pair
from svmplayground.svm.outcome import Interrupted, Pause, Solution, Stop, no_solution
from svmplayground.svm.params import Params
from svmplayground.svm.scaling import Scaling
from svmplayground.svm.solving.choice import Solver, solver_for
from svmplayground.svm.solving.joint import JointSolver
from svmplayground.svm.tasks import Task, split_into_tasks

_MOST_WARM_CELLS = 20_000_000


class Trainer:
    """Trains one problem after another, each starting from the last where that helps. For one thread."""

    def __init__(self, warm: bool = True) -> None:
        self._warm = warm
        self._solvers: dict[Pair, tuple[Solver, Ints]] = {}
        self._joint: tuple[JointSolver, Ints] | None = None
        self._split: tuple[Ints, Floats | None, tuple[Any, ...], dict[Pair, Task]] | None = None
        self._kind: tuple[Any, ...] = ()
        self._running: Solver | JointSolver | None = None
        self._solutions: list[Solution] = []

    def train(
        self,
        X: Floats,
        y: Ints,
        classes: tuple[str, ...],
        params: Params,
        scaling: Scaling,
        ids: Ints | None = None,
        pause: Pause = lambda: None,
        weights: Floats | None = None,
        **about_columns: Any,
    ) -> Model:
        """X is C-contiguous and finite, y indexes the sorted `classes`, each of which has a point of some
        weight, and `params` are resolved. Increasing `ids` say which points are the same as last time.

        `pause` is called every few milliseconds. It may look at `snapshot()`, or raise Interrupted.
        """
        kernel = params.make_kernel()
        kind = (kernel.name, X.shape[1], classes, params.multiclass, params.loss)
        if kind != self._kind:
            self._kind, self._solvers, self._joint = kind, {}, None
        self._rows, self._tasks = (
            KernelRows(kernel, scaling.apply(X)),
            self._tasks_for(y, classes, params, weights),
        )
        self._params, self._scaling, self._classes = params, scaling, classes
        self._about: dict[str, Any] = {"feature_names": _positions(X.shape[1])} | about_columns
        self._solutions, self._running = [], None
        try:
            self._rows = self._rows.stored_if_useful(pause)
            if params.scheme(len(classes)).is_joint:
                self._solve_jointly(y, ids, pause)
            else:
                for pair, task in self._tasks.items():
                    self._solve_machine(pair, task, ids, pause)
        except Interrupted as interruption:
            return self.snapshot(interruption.stop)
        return self._model(self._solutions)

    @property
    def progress(self) -> tuple[int, int]:
        """Machines finished, and machines in all."""
        return len(self._solutions), len(self._tasks)

    def snapshot(self, stop: Stop = Stop.UNFINISHED) -> Model:
        """The model as it stands in mid-solve. Machines that have not started say 0 everywhere."""
        solutions = list(self._solutions)
        if self._running:
            running = self._running.snapshot(stop, self._params.tol)
            solutions += running if isinstance(running, list) else [running]
        waiting = no_solution(stop)
        if self._rows.kernel.has_weights:
            waiting = waiting._replace(w=np.zeros(self._rows.all_points.shape[1]))
        return self._model(solutions + [waiting] * (len(self._tasks) - len(solutions)))

    def _tasks_for(
        self, y: Ints, classes: tuple[str, ...], params: Params, weights: Floats | None
    ) -> dict[Pair, Task]:
        settings, last = (classes, params.C, params.class_weight, params.multiclass), self._split
        if not (last and last[0] is y and last[1] is weights and last[2] == settings):
            self._split = last = y, weights, settings, split_into_tasks(y, classes, params, weights)
        return last[3]

    def _solve_machine(self, pair: Pair, task: Task, ids: Ints | None, pause: Pause) -> None:
        rows = self._rows.among(task.rows).stored_if_useful(pause)
        dual = self._params.formulation.dual(task.sign, task.price)
        own_ids = task.rows if ids is None else ids if len(ids) == len(task.rows) else ids[task.rows]
        cells = len(self._tasks) * len(task.rows) * (rows.all_points.shape[1] + 14)
        # An indefinite kernel has many stationary points, and only a cold start always finds the same one.
        keep = self._warm and cells < _MOST_WARM_CELLS and rows.kernel.keeps_dual_convex
        keep = keep and rows.gram is self._rows.gram  # a matrix for each machine would be too much to hold
        solver, old_ids = self._solvers.pop(pair, (None, own_ids))
        warm = keep and solver is not None
        if not (keep and solver and solver.follow(rows, dual)):
            alpha = _carried_over(solver.alpha, old_ids, own_ids) if keep and solver else None
            solver = solver_for(rows, dual, alpha, 1 / len(self._tasks) if keep else 1.0)
            warm = alpha is not None
        if keep:
            self._solvers[pair] = solver, own_ids
        self._running = solver
        solution = solver.solve(self._params.tol, pause)
        if warm and _start_may_be_to_blame(solution, self._params.tol):
            del self._solvers[pair]
            self._solve_machine(pair, task, ids, pause)
            return
        self._solutions.append(solution)
        self._running = None
        if len(self._solutions) < len(self._tasks):
            pause()

    def _solve_jointly(self, y: Ints, ids: Ints | None, pause: Pause) -> None:
        task, start = self._tasks[0, None], None
        own_ids = task.rows if ids is None else ids[task.rows]
        if self._joint and self._rows.kernel.is_mercer:
            start = _carried_over(self._joint[0].coef, self._joint[1], own_ids)
        dual = self._params.formulation.dual(np.ones(len(task.rows)), task.price)
        self._running = JointSolver(self._rows.among(task.rows), y[task.rows], dual, start)
        self._joint = self._running, own_ids
        solutions = self._running.solve(self._params.tol, pause)
        if start is not None and _start_may_be_to_blame(solutions[0], self._params.tol):
            self._joint = None
            self._solve_jointly(y, ids, pause)
        else:
            self._solutions, self._running = solutions, None

    def _model(self, solutions: list[Solution]) -> Model:
        points, machines = self._rows.all_points, []
        for ((positive, negative), task), solution in zip(self._tasks.items(), solutions, strict=True):
            support = solution.support if len(task.rows) == len(points) else task.rows[solution.support]
            machines.append(Machine(positive, negative, support, solution, task))
        joint = self._params.scheme(len(self._classes)).is_joint
        return Model(
            self._params,
            self._scaling,
            self._classes,
            tuple(machines),
            *support_among(points, machines),
            indefinite=is_indefinite(self._rows.kernel, points, solutions, joint),
            **self._about,
        )


@lru_cache(maxsize=8)
def _positions(columns: int) -> tuple[str, ...]:
    return tuple(str(k + 1) for k in range(columns))


def _start_may_be_to_blame(solution: Solution, tol: float) -> bool:
    """Another problem's huge multipliers can swamp float64 where a cold start would not."""
    return solution.stop is Stop.PRECISION or (solution.violation or 0.0) > max(tol, 1e-9)


def _carried_over(values: Floats | None, old_ids: Ints, ids: Ints) -> Floats | None:
    """The old points' values laid out for the new ones, with 0 for newcomers."""
    if values is None:
        return None
    places = np.minimum(np.searchsorted(old_ids, ids), len(old_ids) - 1)
    carried = values[places]
    carried[old_ids[places] != ids] = 0.0
    return carried if carried.any() else None
