"""Runs the search on a worker, and makes it stand aside while the canvas is in use."""

import time
from collections.abc import Callable
from contextlib import suppress

from svmplayground.scene.problem import SceneProblem
from svmplayground.svm.evaluation.crossval import cross_validate
from svmplayground.svm.evaluation.folds import folds_for
from svmplayground.svm.evaluation.metrics import ACCURACY, Metric
from svmplayground.svm.evaluation.paths import Progress
from svmplayground.svm.evaluation.tuning import Cell, Grid, Search, best_cell, default_grid, search
from svmplayground.work.runner import Job

_QUIET_SECONDS = 0.4


class _StandAside(Exception):
    pass


class Searching:
    """Many tiny fits hold the interpreter's lock, which slows every frame. The rows of the grid share nothing,
    so the search can be dropped and taken up again at the unfinished ones, with the same result."""

    def __init__(self, problem: SceneProblem, metric: Metric = ACCURACY) -> None:
        self._problem, self._metric = problem, metric
        self._resume_at = 0.0

    def wait_for_quiet(self) -> None:
        """From any thread."""
        self._resume_at = time.perf_counter() + _QUIET_SECONDS

    def run(
        self,
        job: Job,
        on_grid: Callable[[Grid], None],
        on_cell: Callable[[Cell], None],
        on_progress: Callable[[Progress], None] = lambda progress: None,
    ) -> Search:
        problem = self._problem
        split = folds_for(problem)
        on_grid(grid := default_grid(problem))
        cells: dict[tuple[int, int], Cell] = {}

        def keep(cell: Cell) -> None:
            cell = cell._replace(row=grid.gammas.index(cell.gamma))
            cells[cell.row, cell.column] = cell
            on_cell(cell)

        share = before = 0.0

        def advance(progress: Progress) -> None:
            nonlocal share
            share = before + (1 - before) * progress.share
            on_progress(progress._replace(share=share))

        def pause() -> None:
            job.pause()
            if time.perf_counter() < self._resume_at:
                raise _StandAside

        def is_finished(row: int) -> bool:
            return all((row, column) in cells for column in range(len(grid.Cs)))

        last: Search | None = None
        while left := tuple(gamma for row, gamma in enumerate(grid.gammas) if not is_finished(row)):
            job.still_newest_after(max(self._resume_at - time.perf_counter(), 0))
            before = share
            with suppress(_StandAside):
                pause()
                last = search(problem, grid._replace(gammas=left), split, self._metric, pause, keep, advance)
        found = tuple(sorted(cells.values()))
        best, answers = best_cell(found), last.answers if last and last.grid == grid else None
        if best and answers is None:  # it may lie in a row from before the search stood aside
            answers = cross_validate(problem.with_settings(**best.changes), split, job.pause).answers
        return Search(grid, found, best, split, split.notes, self._metric, answers)
