"""From labelled points to a model: class weights, the split into machines, and warm starts."""

from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.evaluate import kernel_matrix
from svmplayground.svm.kernels import LINEAR, Kernel
from svmplayground.svm.model import Machine, Model, Task
from svmplayground.svm.outcome import Interrupted, Pause, Solution, Stop, no_solution
from svmplayground.svm.params import Params
from svmplayground.svm.scaling import Scaling
from svmplayground.svm.solving.joint import JointSolver
from svmplayground.svm.solving.solver import BinarySolver

_MOST_WARM_CELLS = 20_000_000
_MERCER_SAMPLE = 96
_SIGNS = np.array([-1.0, 1.0])

Pair = tuple[int, int | None]  # a machine's positive and negative class


class Trainer:
    """Trains one problem after another, each starting from the last where that helps. For one thread."""

    def __init__(self, warm: bool = True, class_weights: Floats | None = None) -> None:
        """`class_weights` multiply C, class by class."""
        self._warm, self._class_weights = warm, class_weights
        self._solvers: dict[Pair, tuple[BinarySolver, Ints]] = {}
        self._joint: tuple[JointSolver, Ints] | None = None
        self._split: tuple[Ints, tuple[Any, ...], dict[Pair, Task]] | None = None
        self._kind: tuple[Any, ...] = ()
        self._running: BinarySolver | JointSolver | None = None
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
        **about_columns: Any,
    ) -> Model:
        """X is C-contiguous and finite, y indexes the sorted `classes`, each of which has a point, and
        `params` are resolved. Increasing `ids` say which points are the same as last time.

        `pause` is called every few milliseconds. It may look at `snapshot()`, or raise Interrupted.
        """
        kernel, joint = params.as_kernel(), params.multiclass == "joint" and len(classes) > 2
        kind = (kernel.kind, X.shape[1], classes, params.multiclass)
        if kind != self._kind:
            self._kind, self._solvers, self._joint = kind, {}, None
        self._points, self._tasks = scaling.apply(X), self._tasks_for(y, len(classes), params)
        self._params, self._scaling, self._classes = params, scaling, classes
        self._about = about_columns or {"feature_names": _positions(X.shape[1])}
        self._solutions, self._running = [], None
        try:
            if joint:
                self._solve_jointly(kernel, y, np.arange(len(y)) if ids is None else ids, pause)
            else:
                for pair, task in self._tasks.items():
                    self._solve_machine(kernel, pair, task, ids, pause)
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
        if self._params.kernel == "linear":
            waiting = waiting._replace(w=np.zeros(self._points.shape[1]))
        return self._model(solutions + [waiting] * (len(self._tasks) - len(solutions)))

    def _tasks_for(self, y: Ints, count: int, params: Params) -> dict[Pair, Task]:
        settings = (count, params.C, params.class_weight, params.multiclass)
        if not (self._split and self._split[0] is y and self._split[1] == settings):
            self._split = y, settings, split_into_tasks(y, count, params, self._class_weights)
        return self._split[2]

    def _solve_machine(self, kernel: Kernel, pair: Pair, task: Task, ids: Ints | None, pause: Pause) -> None:
        everyone = len(task.rows) == len(self._points)
        points = self._points if everyone else self._points.take(task.rows, 0)
        own_ids = task.rows if ids is None else ids if everyone else ids[task.rows]
        # An indefinite kernel has many stationary points, and only a cold start always finds the same one.
        cells = len(self._tasks) * len(points) * (points.shape[1] + 14)
        keep = self._warm and cells < _MOST_WARM_CELLS and kernel.is_mercer
        share = 1 / len(self._tasks) if keep else 1.0
        solver, old_ids = self._solvers.pop(pair, (None, own_ids))
        warm = keep and solver is not None
        if not (keep and solver and solver.kernel == kernel and solver.follow(points, task.sign, task.bound)):
            alpha = _carried_over(solver.alpha, old_ids, own_ids) if keep and solver else None
            solver = BinarySolver(kernel, points, task.sign, task.bound, alpha, share)
            warm = alpha is not None
        if keep:
            self._solvers[pair] = solver, own_ids
        self._running = solver
        solution = solver.solve(self._params.tol, pause)
        if warm and _start_may_be_to_blame(solution, self._params.tol):
            del self._solvers[pair]
            self._solve_machine(kernel, pair, task, ids, pause)
            return
        self._solutions.append(solution)
        self._running = None
        if len(self._solutions) < len(self._tasks):
            pause()

    def _solve_jointly(self, kernel: Kernel, y: Ints, ids: Ints, pause: Pause) -> None:
        start = None
        if self._joint and kernel.is_mercer:
            start = _carried_over(self._joint[0].coef, self._joint[1], ids)
        self._running = JointSolver(kernel, self._points, y, self._tasks[0, None].bound, start)
        self._joint = self._running, ids
        solutions = self._running.solve(self._params.tol, pause)
        if start is not None and _start_may_be_to_blame(solutions[0], self._params.tol):
            self._joint = None
            self._solve_jointly(kernel, y, ids, pause)
        else:
            self._solutions, self._running = solutions, None

    def _model(self, solutions: list[Solution]) -> Model:
        machines = []
        for ((positive, negative), task), solution in zip(self._tasks.items(), solutions, strict=True):
            support = solution.support if len(task.rows) == len(self._points) else task.rows[solution.support]
            machines.append(
                Machine(positive, negative, support, self._points.take(support, 0), solution, task)
            )
        indefinite = self._kind[0] != LINEAR and _is_indefinite(self._params, self._points, solutions)
        return Model(
            self._params, self._scaling, self._classes, tuple(machines), indefinite=indefinite, **self._about
        )


def split_into_tasks(y: Ints, count: int, params: Params, weights: Floats | None = None) -> dict[Pair, Task]:
    """Each machine's points, in the order in which machines are reported."""
    C = params.C if params.hard_margin else min(params.C, 1e290)  # a class weight must leave it finite
    bound = np.empty(len(y))
    bound.fill(C)
    if weights is not None:
        bound *= weights[y]
    if params.class_weight == "balanced":
        bound *= (len(y) / (count * np.bincount(y)))[y]
    everyone = np.arange(len(y))
    if count == 2:
        return {(1, 0): Task(everyone, _SIGNS.take(y), bound)}
    if params.multiclass != "ovo":
        return {(m, None): Task(everyone, np.where(y == m, 1.0, -1.0), bound) for m in range(count)}
    members = [np.flatnonzero(y == m) for m in range(count)]
    tasks: dict[Pair, Task] = {}
    for negative, positive in combinations(range(count), 2):
        rows = np.sort(np.concatenate([members[negative], members[positive]]))
        tasks[positive, negative] = Task(rows, np.where(y[rows] == positive, 1.0, -1.0), bound[rows])
    return tasks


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


def _is_indefinite(params: Params, points: Floats, solutions: list[Solution]) -> bool:
    """One negative eigenvalue in the Gram matrix of a sample settles it."""
    if params.kernel == "rbf" or (kernel := params.as_kernel()).is_mercer:
        return False
    if any((solution.norm_squared or 0.0) < 0 for solution in solutions):
        return True
    sample = points[:: -(-len(points) // _MERCER_SAMPLE)]
    gram = kernel_matrix(kernel, sample, sample)
    if not np.isfinite(gram).all():
        return False
    eigenvalues = np.linalg.eigvalsh(gram)
    return bool(eigenvalues[0] < -1e-12 * np.abs(eigenvalues).max())
