"""One training's machines: chooses how each is solved, and shares them among the cores."""

import threading
from functools import partial
from typing import Any

import numpy as np

from svmplayground.arrays import Ints
from svmplayground.svm.base import engine
from svmplayground.svm.base.outcome import Pause, Solution, Stop, no_solution
from svmplayground.svm.base.parallel import for_each
from svmplayground.svm.base.sparse import cells_a_row, is_sparse
from svmplayground.svm.formulations import Posed
from svmplayground.svm.formulations.base import Subproblem
from svmplayground.svm.models.params import Params
from svmplayground.svm.solvers import gram
from svmplayground.svm.solvers.choice import Solver, solver_for
from svmplayground.svm.solvers.gram import StoredGram, storing_pays
from svmplayground.svm.solvers.joint import JointSolver
from svmplayground.svm.solvers.kernel_rows import KernelRows
from svmplayground.svm.solvers.kernel_values import has_compiled_values, value_cost
from svmplayground.svm.solvers.warm_starts import WarmStarts

_MOST_WARM_CELLS = 20_000_000
# In points. With few features, a larger machine may need the head start, which only the full solver has.
_SMALL_MACHINE, _SMALL_FLAT_MACHINE, _FEW_FEATURES = 1800, 200, 8
_FEWEST_IN_SINGLES, _LEAST_SINGLE_TOL = 400, 1e-4
_HEAVIEST_IN_SINGLES = 500  # C·√n, which bounds ‖α‖
_WORK_A_JOB = 3_000_000  # estimated nanoseconds


class MachineSolves:
    """Only the thread that calls `run` may take a snapshot, from within its pause or afterwards."""

    def __init__(
        self,
        rows: KernelRows,
        subproblems: list[Subproblem],
        params: Params,
        ids: Ints | None,
        starts: WarmStarts | None,
        most_steps: int | None = None,
    ) -> None:
        self.rows, self._subproblems, self._params, self._ids = rows, subproblems, params, ids
        by_numpy = is_sparse(rows.all_points) or rows.kernel.compiled_kind is None
        self._needs_stored_values = by_numpy and not rows.kernel.has_weights
        self.solutions: list[Solution | None] = [None] * len(subproblems)
        self._running: tuple[int, Posed, Solver | JointSolver] | None = None
        self._thread, self._starts, self._most_steps = threading.get_ident(), starts, most_steps

    def run(self, y: Ints, joint: bool, pause: Pause, may_round: bool = True) -> None:
        rows, sizes = self.rows, [len(subproblem.rows) for subproblem in self._subproblems]
        kernel, features = rows.kernel, rows.all_points.shape[1]
        # An indefinite kernel has many stationary points, and only a cold start always finds the same one.
        if not (
            kernel.keeps_dual_convex
            and (joint or sum(sizes) * (cells_a_row(rows.all_points) + 14) < _MOST_WARM_CELLS)
        ):
            self._starts = None
        in_singles = may_round and not joint and self._singles_pay()
        if in_singles != rows.in_singles:
            self.rows = rows._replace(gram=None, in_singles=in_singles)
        # Warm solvers patch an edit more cheaply, and with few features a value is hardly worth storing.
        if self._needs_stored_values or (features >= _FEW_FEATURES and (joint or not self._starts)):
            self._store_gram(y, sizes, pause)
        if joint:
            self._solve_jointly(y, pause)
        elif len(sizes) == 1:
            self._solve(0, pause)
        else:
            self._solve_all(sizes, pause)

    def snapshot(self, stop: Stop) -> list[Solution]:
        """Machines that this thread has not started say 0 everywhere."""
        solutions = list(self.solutions)
        if self._running:
            index, posed, solver = self._running
            running = solver.snapshot(stop, posed.tol)
            found = running if isinstance(running, list) else [posed.read(running)]
            solutions[index : index + len(found)] = found
        w = np.zeros(self.rows.all_points.shape[1]) if self.rows.kernel.has_weights else None
        waiting = no_solution(stop)._replace(w=w)
        return [solution or waiting for solution in solutions]

    def _singles_pay(self) -> bool:
        """Whether to begin with float32 kernel values. A solve that they cannot certify goes on in float64."""
        kernel, (count, features) = self.rows.kernel, self.rows.all_points.shape
        if (
            kernel.name != "rbf"
            or not has_compiled_values(kernel, self.rows.all_points)
            or self._params.tol < _LEAST_SINGLE_TOL
        ):
            return False
        if features >= _FEW_FEATURES:
            return count >= _FEWEST_IN_SINGLES
        # With few features the gain is small: not worth a second solve, or the loss of patching a drag.
        some = self._subproblems[0]
        price = float(some.price.max()) / self._params.formulation.f_unit(some)
        return (
            not self._starts and count >= 2 * _FEWEST_IN_SINGLES and price * count**0.5 < _HEAVIEST_IN_SINGLES
        )

    def _store_gram(self, y: Ints, sizes: list[int], pause: Pause) -> None:
        rows, kernel = self.rows, self.rows.kernel
        if self._needs_stored_values:
            if len(rows.all_points) <= gram.MOST_STORED_POINTS:  # else each machine has values of its own
                self.rows = rows.stored_if_needed(pause)
        elif (
            has_compiled_values(kernel)
            and not rows.gram
            and storing_pays(
                kernel, rows.all_points.shape, sum([size * size for size in sizes]), rows.in_singles
            )
        ):
            groups = y if len(sizes) > 1 else None
            self.rows = rows._replace(
                gram=StoredGram.of(kernel, rows.all_points, pause, groups, rows.in_singles)
            )

    def _solve_all(self, sizes: list[int], pause: Pause) -> None:
        rows, count, features = self.rows, len(sizes), cells_a_row(self.rows.all_points)
        each = 1 + (0 if rows.gram else value_cost(rows.kernel, features) / (4 if rows.in_singles else 1))
        cost = sum(size * size for size in sizes) * each / 2 + 20_000 * count
        small = max(sizes) <= (_SMALL_FLAT_MACHINE if features < _FEW_FEATURES else _SMALL_MACHINE)
        small &= (
            rows.can_be_compiled
            and self._starts is None
            and self._most_steps is None
            and self._params.formulation.is_one_dual
            and not rows.kernel.has_weights
            and cost < _WORK_A_JOB * count
        )
        step = max(1, min(int(_WORK_A_JOB * count / cost), count // 8)) if small else 1

        def solve(first: int, own_pause: Pause) -> None:
            if small:
                from svmplayground.svm.training.small_machines import quick_solutions

                some = self._subproblems[first : first + step]
                found = list(quick_solutions(rows, some, self._params.formulation, self._params.tol))
                self.solutions[first : first + step] = found
            for index in range(first, min(first + step, count)):
                if self.solutions[index] is None:
                    self._solve(index, own_pause)

        # Threads would only fight over the interpreter where Python does most of the work.
        shared = (rows.can_be_compiled or (rows.kernel.has_weights and engine.is_compiled())) and (
            small or cost > 200_000 * count
        )
        for_each(range(0, count, step), solve, cost * shared, pause)

    def _solve(self, index: int, pause: Pause) -> None:
        subproblem, params = self._subproblems[index], self._params
        rows = self._rows_among(subproblem, pause)
        # A matrix for each machine would be too much to hold.
        starts = self._starts if rows.gram is self.rows.gram else None
        formulation, share = params.formulation, 1 / len(self._subproblems) if starts else 1.0
        if not (starts or formulation.is_one_dual):  # it may solve several, each near the last
            starts = WarmStarts()

        def solve(posed: Posed) -> Solution:
            own, run = rows.repeated(posed.copies), partial(self._run, index, pause, posed)
            if starts is None:
                return posed.read(run(solver_for(own, posed.dual)))
            ids = self._ids_of(subproblem, posed.copies)
            return posed.read(starts.solve(index, own, posed.dual, ids, share, posed.tol, run))

        last = starts.answers.pop(index, None) if starts else None
        self.solutions[index] = solution = formulation.solve(subproblem, rows, params.tol, solve, last)
        if starts and solution.stop is Stop.CONVERGED:
            starts.answers[index] = solution

    def _rows_among(self, subproblem: Subproblem, pause: Pause) -> KernelRows:
        rows = self.rows.among(subproblem.rows)
        return rows.stored_if_needed(pause) if self._needs_stored_values else rows

    def _solve_jointly(self, y: Ints, pause: Pause) -> None:
        subproblem, params, starts = self._subproblems[0], self._params, self._starts or WarmStarts()
        rows, dual = (
            self._rows_among(subproblem, pause),
            params.formulation.dual(np.ones(len(subproblem.rows)), subproblem.price),
        )
        self.solutions[:] = starts.solve_jointly(
            rows,
            y[subproblem.rows],
            dual,
            self._ids_of(subproblem),
            params.tol,
            partial(self._run, 0, pause, Posed(dual, params.tol)),
        )

    def _run(self, index: int, pause: Pause, posed: Posed, solver: Any) -> Any:
        if self._most_steps is not None:
            solver.most_steps = self._most_steps
        if threading.get_ident() != self._thread:
            return solver.solve(posed.tol, pause)
        self._running = index, posed, solver
        found = solver.solve(posed.tol, pause)
        self._running = None
        return found

    def _ids_of(self, subproblem: Subproblem, copies: int = 1) -> Ints:
        ids = self._ids
        ids = (
            subproblem.rows
            if ids is None
            else ids
            if len(ids) == len(subproblem.rows)
            else ids[subproblem.rows]
        )
        return ids if copies == 1 else (copies * ids[:, None] + np.arange(copies)).ravel()
