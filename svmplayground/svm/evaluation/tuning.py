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


def search(
    problem: Problem,
    grid: Grid,
    split: Folds,
    metric: Metric = ACCURACY,
    pause: Pause = lambda: None,
    on_cell: Callable[[Cell], None] = lambda cell: None,
    on_progress: Callable[[Progress], None] = lambda progress: None,
    workers: int | None = None,
) -> Search:
    """Cross-validate every cell. By default there is a worker for each core but one.

    `on_cell`, `on_progress` and `pause` run on this thread. What they raise stops the workers and is passed on.
    """
    params, y, classes, weights, across = (
        problem.params,
        problem.y,
        problem.classes,
        problem.weights,
        grid.across,
    )
    gammas = [gamma or 1.0 for gamma in grid.gammas]

    def fold_at(row: int, index: int) -> Fold:
        return Fold(problem.with_settings(gamma=gammas[row]), split, index, warm=True)

    workload = Workload(len(gammas), split.size, len(grid.Cs) * (2 + len(y) ** 2 / 4e6))
    # Weights trade plain accuracy away on purpose, so a low one proves nothing.
    may_skip = weights is None and params.class_weight == "none" and metric is ACCURACY and across == "C"
    ranked = metric.needs_ranking or len(y) * len(classes) ** 2 <= _MOST_RANKED_CELLS
    paths = Paths(
        fold_at, grid.Cs, workload, _patience(len(y), max(len(classes), 2)), may_skip, ranked, across
    )
    workers = max(usable_cores() - 1 if workers is None else workers, 1)
    start, reported = time.perf_counter(), -math.inf

    def report_and_pause() -> None:
        nonlocal reported
        if (seconds := time.perf_counter() - start) > reported + _SECONDS_BETWEEN_REPORTS:
            reported = seconds
            on_progress(workload.progress(seconds))
        pause()

    said: dict[tuple[int, int], dict[int, Outcomes | NoScore]] = defaultdict(dict)
    cells: list[Cell] = []
    leaders: dict[Cell, Outcomes] = {}  # the cells that may yet be the best
    order = _promising_first(gammas, _variance_gamma(problem))
    with closing(paths.scores(order, workers, report_and_pause)) as scores:
        for row, column, index, outcome in scores:
            said[row, column][index] = outcome
            if len(said[row, column]) < split.size:
                continue
            found = [outcome for _, outcome in sorted(said.pop((row, column)).items())]
            parts = [part for part in found if not isinstance(part, NoScore)]
            answers = pooled(parts, split) if len(parts) == split.size else None
            score, skipped = metric.of(answers) if answers else None, set(found) == {NoScore.SKIPPED}
            fault = next((words for cause, words in _FAULTS.items() if cause in found), "")
            cell = Cell(row, column, grid.Cs[column], grid.gammas[row], score, skipped, across, fault)
            if answers and score is None:
                cell = cell._replace(fault=f"the rows have no {metric.title}")
            cells.append(cell)
            if answers and score is not None:
                leaders[cell] = answers
                top = max(leader.score or 0.0 for leader in leaders)
                leaders = {leader: own for leader, own in leaders.items() if leader.score == top}
            on_cell(cell)
    best = best_cell(cells)
    answers = leaders[best] if best else None
    if best and isinstance(answers, Answers) and answers.ranking is None:
        again = cross_validate(problem.with_settings(**best.changes), split, pause)
        answers = replace(
            answers, ranking=again.answers.ranking if isinstance(again.answers, Answers) else None
        )
    on_progress(Progress(1.0, 0.0))
    notes = split.notes + left_out_notes(cells, grid)
    return Search(grid, tuple(sorted(cells)), best, split, notes, metric, answers)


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
