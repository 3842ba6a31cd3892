"""Runs the search on a worker, pauses it while the canvas is in use, and keeps its results so far."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from svmplayground.notes import Note
from svmplayground.scene.problem import SceneProblem
from svmplayground.scene.scene import Scene
from svmplayground.svm.evaluation.folds import folds_for
from svmplayground.svm.evaluation.metrics import ACCURACY, Metric
from svmplayground.svm.evaluation.paths import Progress
from svmplayground.svm.evaluation.tuning import Cell, Grid, Search, Searcher, default_grid
from svmplayground.work.runner import Job

_QUIET_SECONDS = 0.4


class _CanvasInUse(Exception):
    pass


class Searching:
    """Many tiny fits hold the interpreter's lock, which slows every frame. The rows of the grid share nothing,
    so the search can be dropped and taken up again at the unfinished ones, with the same result."""

    def __init__(self, problem: SceneProblem, metric: Metric = ACCURACY) -> None:
        self._problem, self._metric = problem, metric
        self._resume_at = 0.0

    def wait_for_quiet(self) -> None:
        """Pause the search for a moment. Any thread may call it."""
        self._resume_at = time.perf_counter() + _QUIET_SECONDS

    def run(
        self,
        job: Job,
        on_grid: Callable[[Grid], None],
        on_cell: Callable[[Cell], None],
        on_progress: Callable[[Progress], None] = lambda progress: None,
    ) -> Search:
        searcher = Searcher(
            self._problem, default_grid(self._problem), folds_for(self._problem), self._metric
        )
        on_grid(searcher.grid)
        share = before = 0.0

        def advance(progress: Progress) -> None:
            nonlocal share
            share = before + (1 - before) * progress.share
            on_progress(progress._replace(share=share))

        def pause() -> None:
            job.pause()
            if time.perf_counter() < self._resume_at:
                raise _CanvasInUse

        while True:
            job.still_newest_after(max(self._resume_at - time.perf_counter(), 0))
            before = share
            with suppress(_CanvasInUse):
                pause()
                searcher.run(pause, on_cell, advance)
                return searcher.result(job.pause)


@dataclass(eq=False)
class Results:
    scene: Scene
    metric: Metric
    running: bool = True
    grid: Grid | None = None
    cells: "dict[tuple[int, int], Cell]" = field(default_factory=dict)  # by index into the gammas and the Cs
    progress: Progress = field(default_factory=Progress)
    best: Cell | None = None  # known once the search has ended
    search: Search | None = None  # if it was not cancelled
    finding: Note | None = None
    baseline: float | None = None

    @property
    def starred(self) -> Cell | None:
        """The best, unless always giving one answer is as good."""
        return None if self.finding and self.finding.kind == "baseline" else self.best

    @property
    def complete(self) -> bool:
        return self.search is not None

    @property
    def span(self) -> tuple[float, float] | None:
        """The lowest and the highest score so far."""
        scores = [cell.score for cell in self.cells.values() if cell.score is not None]
        return (min(scores), max(scores)) if scores else None
