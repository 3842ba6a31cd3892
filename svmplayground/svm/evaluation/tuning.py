"""Cross-validates a grid of C and γ. Where ν replaces C, it does so here too."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints, Truth
from svmplayground.errors import InputError
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.base.parallel import usable_cores
from svmplayground.svm.encoding.preparation import Levels
from svmplayground.svm.evaluation.crossval import Fold, cross_validate, pooled
from svmplayground.svm.evaluation.folds import DEFAULT_FOLDS, stratified_folds
from svmplayground.svm.evaluation.metrics import ACCURACY, NO_TRUTH, Answers, Metric, Said
from svmplayground.svm.evaluation.paths import NoScore, Paths, Progress, Workload
from svmplayground.svm.formulations.regression import deviation_of
from svmplayground.svm.kernels.base import LADDER
from svmplayground.svm.models.params import REGRESS, Params
from svmplayground.svm.training.problem import resolve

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
    folds: int
    notes: tuple[str, ...]
    metric: Metric = ACCURACY
    answers: Said | None = None  # of the best cell, for each row


def default_grid(X: Floats, params: Params, levels: Levels = (), y: Truth | None = None) -> Grid:
    """Multiples of the variance γ, which suit any units. Without a γ, C carries the units instead.

    In regression C also carries those of the target y. ν goes in shares of the largest that y's classes allow.
    """
    if not params.has_truth:
        raise InputError(NO_TRUTH)
    unit = _variance_gamma(X, params, levels)
    has_gamma = "gamma" in params.kernel_kind.parameter_names()
    gammas = _multiples(unit, params.kernel_kind.gamma_multiples) if has_gamma else (None,)
    if not params.formulation.has_C:
        return Grid(_multiples(1.0 if y is None else _largest_nu(y, params), _NU_SHARES), gammas, "nu")
    deviation = deviation_of(y) if y is not None and params.task == REGRESS else 1.0
    if not has_gamma:
        return Grid(_multiples(deviation * 10.0 ** math.ceil(math.log10(unit) - 1e-9), LADDER), (None,))
    return Grid(_multiples(deviation, LADDER), gammas)


def _largest_nu(y: Ints, params: Params) -> float:
    sizes = np.bincount(y)
    rivals = sizes.max() if params.scheme(len(sizes)).by_duels else len(y) - sizes.min()
    return float(2 * sizes.min() / (sizes.min() + rivals)) if params.class_weight != "balanced" else 1.0


def search(
    X: Floats,
    y: Truth,
    classes: tuple[str, ...],
    params: Params,
    grid: Grid | None = None,
    folds: int = DEFAULT_FOLDS,
    seed: int = 0,
    on_cell: Callable[[Cell], None] = lambda cell: None,
    pause: Pause = lambda: None,
    workers: int | None = None,
    weights: Floats | None = None,
    on_progress: Callable[[Progress], None] = lambda progress: None,
    levels: Levels = (),
    metric: Metric = ACCURACY,
) -> Search:
    """`on_cell`, `on_progress` and `pause` run on this thread. What they raise stops the workers and is passed on.

    By default there is a worker for each core but one.
    """
    params = replace(
        params, scale=resolve(params, X, levels)[0].scale
    )  # a γ means one thing only under one scaling
    across = "C" if params.formulation.has_C else "nu"
    grid = (grid or default_grid(X, params, levels, y))._replace(across=across)
    split = stratified_folds(y, classes, folds, seed)
    gammas = [gamma or 1.0 for gamma in grid.gammas]

    def fold_at(row: int, index: int) -> Fold:
        settings = replace(params, gamma=gammas[row])
        return Fold(X, y, classes, split.of_row == index, settings, warm=True, weights=weights, levels=levels)

    workload = Workload(len(gammas), split.size, len(grid.Cs) * (2 + len(y) ** 2 / 4e6))
    # Weights trade plain accuracy away on purpose, so a low one proves nothing.
    may_skip = weights is None and params.class_weight == "none" and metric is ACCURACY and across == "C"
    ranked = metric.needs_ranking or len(y) * len(classes) ** 2 <= _MOST_RANKED_CELLS
    paths = Paths(
        fold_at,
        grid.Cs,
        workload,
        _patience(len(y), max(len(classes), 2)),
        may_skip,
        ranked,
        across,
    )
    workers = max(usable_cores() - 1 if workers is None else workers, 1)
    start, reported = time.perf_counter(), -math.inf

    def report_and_pause() -> None:
        nonlocal reported
        if (seconds := time.perf_counter() - start) > reported + _SECONDS_BETWEEN_REPORTS:
            reported = seconds
            on_progress(workload.progress(seconds))
        pause()

    said: dict[tuple[int, int], dict[int, Said | NoScore]] = defaultdict(dict)
    cells: list[Cell] = []
    leaders: dict[Cell, Said] = {}  # the cells that may yet be the best
    order = _promising_first(gammas, _variance_gamma(X, params, levels))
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
        again = cross_validate(
            X, y, classes, replace(params, **best.changes), folds, seed, pause, weights=weights, levels=levels
        )
        answers = replace(
            answers, ranking=again.answers.ranking if isinstance(again.answers, Answers) else None
        )
    on_progress(Progress(1.0, 0.0))
    notes = split.notes + left_out_notes(cells, grid)
    return Search(grid, tuple(sorted(cells)), best, split.size, notes, metric, answers)


def left_out_notes(cells: Iterable[Cell], grid: Grid) -> tuple[str, ...]:
    """Why some cells have no score."""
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
    return tuple(notes)


def best_cell(cells: Sequence[Cell]) -> Cell | None:
    """The highest score. Of equals, the one whose neighbours do best, since the middle of a plateau is safer
    than its edge; then the smoothest, with the smallest C and γ."""
    scored = sorted(cell for cell in cells if cell.score is not None)

    def merit(cell: Cell) -> tuple[float, ...]:
        near = [c.score or 0.0 for c in scored if abs(c.row - cell.row) + abs(c.column - cell.column) <= 1]
        smoothness = -cell.column if cell.across == "C" else cell.column
        return cell.score or 0.0, round(sum(near) / len(near), 12), smoothness, -cell.row

    return max(scored, key=merit, default=None)


def _variance_gamma(X: Floats, params: Params, levels: Levels = ()) -> float:
    return float(resolve(replace(params, gamma="variance"), X, levels)[0].gamma)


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
