"""Cross-validates a grid of C and γ. Where ν replaces C, it does so here too."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from svmplayground.arrays import Ints
from svmplayground.notes import Note
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.base.parallel import usable_cores
from svmplayground.svm.encoding.scaling import variance_gamma
from svmplayground.svm.evaluation.crossval import Fold, cross_validate, pooled
from svmplayground.svm.evaluation.folds import Folds
from svmplayground.svm.evaluation.luck import expected_score
from svmplayground.svm.evaluation.metrics import ACCURACY, Answers, Metric, Outcomes
from svmplayground.svm.evaluation.paths import NoScore, Paths, Progress, Workload
from svmplayground.svm.kernels.base import LADDER
from svmplayground.svm.models.params import Params
from svmplayground.svm.training.problem import Problem

_NU_SHARES = (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 0.9)
_FAULTS = {
    NoScore.UNDEFINED: "the kernel is undefined or not finite",
    NoScore.UNFIT_NU: "ν is infeasible or leaves no margin",
}
_SECONDS_BETWEEN_REPORTS = 0.1
_MOST_RANKED_CELLS = (
    2_000_000  # past it, ranking each cell's rows would slow the search, so only the best's are
)


class Grid(NamedTuple):
    Cs: tuple[float, ...]  # rising
    gammas: tuple[float | None, ...]  # rising; (None,) for a kernel without γ
    across: str = "C"  # the setting that Cs holds: "C" or "nu"

    @property
    def size(self) -> int:
        return len(self.Cs) * len(self.gammas)


class Cell(NamedTuple):
    row: int  # an index into Grid.gammas
    column: int  # an index into Grid.Cs
    C: float
    gamma: float | None
    score: (
        float | None
    )  # by the search's metric. None: skipped, or a fold did not converge, here or at a smaller C
    skipped: bool = False  # a smaller C at this γ already overfits
    across: str = "C"  # the setting that C holds
    fault: str = ""  # why there is no score, where the solver is not to blame

    @property
    def why_failed(self) -> str:
        return self.fault or "the solver did not converge"

    @property
    def changes(self) -> dict[str, Any]:
        """To Params, to apply this cell."""
        return {self.across: self.C} | ({} if self.gamma is None else {"gamma": self.gamma})


class Search(NamedTuple):
    grid: Grid
    cells: tuple[Cell, ...]  # row after row
    best: Cell | None  # None where no cell converged
    folds: Folds
    notes: tuple[Note, ...]
    metric: Metric = ACCURACY
    answers: Outcomes | None = None  # of the best cell, for each row that is scored
    expected: float | None = None  # on new rows, with the search's luck taken out


def default_grid(problem: Problem, held: Container[str] = ()) -> Grid:
    """Return multiples of the variance γ, which suit any units. A C, nu or gamma named in `held` keeps its value.

    Without a γ, C carries the columns' units, and in regression also the target's. ν goes in shares of the largest
    that the classes allow.
    """
    params, unit = problem.params, _variance_gamma(problem)
    has_gamma = "gamma" in params.kernel_kind.parameter_names()
    gammas: tuple[float | None, ...] = (None,)
    if has_gamma:
        gammas = (
            (float(params.gamma),)
            if "gamma" in held
            else _multiples(unit, params.kernel_kind.gamma_multiples)
        )
    if not params.formulation.has_C:
        nus = (params.nu or 1.0,) if "nu" in held else _multiples(_largest_nu(problem.y, params), _NU_SHARES)
        return Grid(nus, gammas, "nu")
    price = params.task.unit(problem.y) * (1.0 if has_gamma else 10.0 ** math.ceil(math.log10(unit) - 1e-9))
    return Grid((params.C,) if "C" in held else _multiples(price, LADDER), gammas)


def _largest_nu(y: Ints, params: Params) -> float:
    sizes = np.bincount(y)
    rivals = sizes.max() if params.scheme(len(sizes)).by_duels else len(y) - sizes.min()
    return float(2 * sizes.min() / (sizes.min() + rivals)) if params.class_weight != "balanced" else 1.0


class Searcher:
    """Cross-validates a grid. It can be interrupted and run again, and has a result at any time."""

    def __init__(self, problem: Problem, grid: Grid, split: Folds, metric: Metric = ACCURACY) -> None:
        self.problem, self.grid, self.split, self.metric = problem, grid, split, metric
        self._cells: dict[tuple[int, int], Cell] = {}
        self._answers: dict[tuple[int, int], Outcomes] = {}
        self._usual_gamma = _variance_gamma(problem)

    @property
    def answers(self) -> list[Outcomes]:
        """Of every cell that has a score."""
        return [self._answers[place] for place in sorted(self._answers)]

    def run_likeliest(self, pause: Pause, workers: int) -> None:
        """Score a few cells whole, one at a time, so that a search which is cut short has something to show."""
        grid = self.grid
        usual = self.problem.params.task.unit(self.problem.y)
        column = (
            int(np.abs(np.log(grid.Cs) - math.log(usual)).argmin()) if grid.gammas[0] else len(grid.Cs) // 3
        )
        row = self._rows_in_order()[0]
        for down, across in ((0, 0), (0, 2), (-2, 2), (-2, 4), (1, 0), (0, -2), (-1, 1)):
            if 0 <= row + down < len(grid.gammas) and 0 <= column + across < len(grid.Cs):
                self._run(
                    [row + down], [column + across], pause, lambda cell: None, lambda progress: None, workers
                )

    def run(
        self,
        pause: Pause = lambda: None,
        on_cell: Callable[[Cell], None] = lambda cell: None,
        on_progress: Callable[[Progress], None] = lambda progress: None,
        workers: int | None = None,
    ) -> None:
        """Score the rows of the grid that are not finished. By default there is a worker for each core but one.

        `on_cell`, `on_progress` and `pause` run on this thread. What they raise stops the workers and is passed on.
        """
        columns = range(len(self.grid.Cs))
        rows = [row for row in self._rows_in_order() if any((row, at) not in self._cells for at in columns)]
        if rows:
            self._run(
                rows,
                columns,
                pause,
                on_cell,
                on_progress,
                max(usable_cores() - 1 if workers is None else workers, 1),
            )
        on_progress(Progress(1.0, 0.0))

    def result(self, pause: Pause = lambda: None) -> Search:
        cells = tuple(sorted(self._cells.values()))
        best, notes = best_cell(cells), self.split.notes + left_out_notes(cells, self.grid)
        answers = self._answers[best.row, best.column] if best else None
        if best and isinstance(answers, Answers) and answers.ranking is None:
            again = cross_validate(self.problem.with_settings(**best.changes), self.split, pause).answers
            answers = replace(answers, ranking=again.ranking if isinstance(again, Answers) else None)
        expected = expected_score(self.answers, self.split, self.metric, pause)
        return Search(self.grid, cells, best, self.split, notes, self.metric, answers, expected)

    def _rows_in_order(self) -> list[int]:
        return _promising_first([gamma or 1.0 for gamma in self.grid.gammas], self._usual_gamma)

    def _run(
        self,
        rows: Sequence[int],
        columns: Sequence[int],
        pause: Pause,
        on_cell: Callable[[Cell], None],
        on_progress: Callable[[Progress], None],
        workers: int,
    ) -> None:
        problem, grid, split, metric = self.problem, self.grid, self.split, self.metric
        count, classes = len(problem.y), len(problem.classes)

        def fold_at(path: int, index: int) -> Fold:
            return Fold(problem.with_settings(gamma=grid.gammas[rows[path]] or 1.0), split, index, warm=True)

        workload = Workload(len(rows), split.size, len(columns) * (2 + count**2 / 4e6))
        # Weights trade plain accuracy away on purpose, so a low one proves nothing.
        is_plain = problem.weights is None and problem.params.class_weight == "none"
        may_skip = is_plain and metric is ACCURACY and grid.across == "C"
        ranked = metric.needs_ranking or count * classes**2 <= _MOST_RANKED_CELLS
        Cs = [grid.Cs[at] for at in columns]
        paths = Paths(fold_at, Cs, workload, _patience(count, max(classes, 2)), may_skip, ranked, grid.across)
        start, reported = time.perf_counter(), -math.inf

        def report_and_pause() -> None:
            nonlocal reported
            if (seconds := time.perf_counter() - start) > reported + _SECONDS_BETWEEN_REPORTS:
                reported = seconds
                on_progress(workload.progress(seconds))
            pause()

        said: dict[tuple[int, int], dict[int, Outcomes | NoScore]] = defaultdict(dict)
        with closing(paths.scores(range(len(rows)), workers, report_and_pause)) as scores:
            for path, step, index, outcome in scores:
                said[path, step][index] = outcome
                if len(said[path, step]) == split.size:
                    found = [own for _, own in sorted(said.pop((path, step)).items())]
                    on_cell(self._keep(rows[path], columns[step], found))

    def _keep(self, row: int, column: int, found: list[Outcomes | NoScore]) -> Cell:
        parts, grid = [part for part in found if not isinstance(part, NoScore)], self.grid
        answers = pooled(parts, self.split) if len(parts) == len(found) else None
        score, skipped = self.metric.of(answers) if answers else None, set(found) == {NoScore.SKIPPED}
        fault = next((words for cause, words in _FAULTS.items() if cause in found), "")
        fault = f"the rows have no {self.metric.title}" if answers and score is None else fault
        self._cells[row, column] = cell = Cell(
            row, column, grid.Cs[column], grid.gammas[row], score, skipped, grid.across, fault
        )
        self._answers.pop((row, column), None)
        if answers and score is not None:
            self._answers[row, column] = answers
            top = max(own.score or -math.inf for own in self._cells.values())
            for place, own in self._answers.items() if not self.metric.needs_ranking else ():
                if (
                    isinstance(own, Answers)
                    and own.ranking is not None
                    and (self._cells[place].score or 0.0) < top
                ):
                    self._answers[place] = replace(own, ranking=None)  # only the best's is wanted
        return cell


def left_out_notes(cells: Iterable[Cell], grid: Grid) -> tuple[Note, ...]:
    """Say why some cells have no score."""
    unscored = [cell for cell in cells if cell.score is None]
    faults = Counter(cell.why_failed for cell in unscored if not cell.skipped)
    notes = [
        f"Left out the settings at which {fault}: {count} of {grid.size}."
        for fault, count in sorted(faults.items())
    ]
    if skipped := sum(cell.skipped for cell in unscored):
        notes.append(
            f"Skipped the slow settings at which a smaller C already overfits: {skipped} of {grid.size}."
        )
    return tuple(Note("unscored_cells", sentence) for sentence in notes)


def best_cell(cells: Sequence[Cell]) -> Cell | None:
    """The highest score. Of equals, the one whose neighbours do best, since the middle of a plateau is safer
    than its edge; then the smoothest, with the smallest C and γ."""
    scored = sorted(cell for cell in cells if cell.score is not None)

    def merit(cell: Cell) -> tuple[float, ...]:
        near = [c.score or 0.0 for c in scored if abs(c.row - cell.row) + abs(c.column - cell.column) <= 1]
        smoothness = -cell.column if cell.across == "C" else cell.column
        return cell.score or 0.0, round(sum(near) / len(near), 12), smoothness, -cell.row

    return max(scored, key=merit, default=None)


def _variance_gamma(problem: Problem) -> float:
    return variance_gamma(problem.encoder.apply(problem.X))


def _promising_first(gammas: Sequence[float], usual: float) -> list[int]:
    """Outwards from the usual γ, and more slowly upwards, where solves cost more."""
    steps = [math.log(gamma) - math.log(usual) for gamma in gammas]
    return sorted(range(len(gammas)), key=lambda row: max(-steps[row], 2.5 * steps[row]))


def _multiples(unit: float, factors: Sequence[float]) -> tuple[float, ...]:
    """Short enough to be typed back exactly."""
    return tuple(float(f"{unit * factor:.3g}") for factor in factors)


def _patience(rows: int, classes: int) -> int:
    """The solver's pauses that one solve may take. They count work, not time, so a verdict is repeatable."""
    return (1500 + rows // 2) * (classes - 1) + 5 * classes**2
