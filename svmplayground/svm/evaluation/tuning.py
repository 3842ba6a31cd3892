"""Cross-validates a grid of C and γ.

The unit of work is a path: one γ and one fold, solved for each C in rising order by one warm trainer, which
keeps its multipliers and kernel rows. Paths share nothing, so no result depends on the threads' timing.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from queue import Empty, SimpleQueue
from typing import NamedTuple

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.evaluation.crossval import Fold
from svmplayground.svm.evaluation.folds import DEFAULT_FOLDS, Folds, stratified_folds
from svmplayground.svm.kernels.base import LADDER
from svmplayground.svm.outcome import Interrupted, Pause
from svmplayground.svm.parallel import one_thread, usable_cores
from svmplayground.svm.params import Params
from svmplayground.svm.scaling import resolve

_SECONDS_BETWEEN_PAUSES = 0.02


class Grid(NamedTuple):
    Cs: tuple[float, ...]  # rising
    gammas: tuple[float | None, ...]  # rising; (None,) for a kernel without γ

    @property
    def size(self) -> int:
        return len(self.Cs) * len(self.gammas)


class Cell(NamedTuple):
    row: int  # an index into Grid.gammas
    column: int  # an index into Grid.Cs
    C: float
    gamma: float | None
    accuracy: float | None  # None: a fold did not converge, here or at a smaller C

    @property
    def changes(self) -> dict[str, float]:
        """To Params, to apply this cell."""
        return {"C": self.C} if self.gamma is None else {"C": self.C, "gamma": self.gamma}


class Search(NamedTuple):
    grid: Grid
    cells: tuple[Cell, ...]  # row after row
    best: Cell | None  # None where no cell converged
    folds: int
    notes: tuple[str, ...]


def default_grid(X: Floats, params: Params) -> Grid:
    """Multiples of the variance γ, which suit any units. Without a γ, C carries the units instead."""
    unit = float(resolve(replace(params, gamma="variance"), X)[0].gamma)
    if "gamma" not in params.kernel_kind.parameter_names():
        return Grid(_multiples(10.0 ** math.ceil(math.log10(unit) - 1e-9), LADDER), (None,))
    return Grid(LADDER, _multiples(unit, params.kernel_kind.gamma_multiples))


def search(
    X: Floats,
    y: Ints,
    classes: tuple[str, ...],
    params: Params,
    grid: Grid | None = None,
    folds: int = DEFAULT_FOLDS,
    seed: int = 0,
    on_cell: Callable[[Cell], None] = lambda cell: None,
    pause: Pause = lambda: None,
    workers: int | None = None,
    weights: Floats | None = None,
) -> Search:
    """`on_cell` and `pause` run on this thread. What they raise stops the workers and is passed on.

    By default there is a worker for each core but one.
    """
    params = replace(params, scale=resolve(params, X)[0].scale)  # a γ means one thing only under one scaling
    grid = grid or default_grid(X, params)
    split = stratified_folds(y, classes, folds, seed)
    paths = _Paths(X, y, classes, params, grid, split, weights)
    workers = max(usable_cores() - 1 if workers is None else workers, 1)
    hits: dict[tuple[int, int], list[int | None]] = defaultdict(list)
    cells = []
    with closing(paths.scores(workers, pause)) as scores:
        for row, column, correct in scores:
            (found := hits[row, column]).append(correct)
            if len(found) == split.size:
                accuracy = None if None in found else sum(filter(None, found)) / len(y)
                cells.append(Cell(row, column, grid.Cs[column], grid.gammas[row], accuracy))
                on_cell(cells[-1])
    notes = split.notes
    if failed := sum(cell.accuracy is None for cell in cells):
        notes += (f"Left out the settings at which the solver did not converge: {failed} of {grid.size}.",)
    return Search(grid, tuple(sorted(cells)), best_cell(cells), split.size, notes)


def best_cell(cells: Sequence[Cell]) -> Cell | None:
    """The most accurate. Of equals, the one whose neighbours do best, since the middle of a plateau is safer
    than its edge; then the smoothest, with the smallest C and γ."""
    scored = sorted(cell for cell in cells if cell.accuracy is not None)

    def merit(cell: Cell) -> tuple[float, ...]:
        near = [c.accuracy or 0.0 for c in scored if abs(c.row - cell.row) + abs(c.column - cell.column) <= 1]
        return cell.accuracy or 0.0, round(sum(near) / len(near), 12), -cell.column, -cell.row

    return max(scored, key=merit, default=None)


def _multiples(unit: float, factors: Sequence[float]) -> tuple[float, ...]:
    """Short enough to be typed back exactly."""
    return tuple(float(f"{unit * factor:.3g}") for factor in factors)


def _patience(rows: int, classes: int) -> int:
    """The solver's pauses that one solve may take. They count work, not time, so a verdict is repeatable."""
    return (1500 + rows // 2) * (classes - 1) + 5 * classes**2


_Score = tuple[int, int, int | None]  # a cell's row and column, and how many rows of one fold it got right


class _Paths:
    def __init__(
        self,
        X: Floats,
        y: Ints,
        classes: tuple[str, ...],
        params: Params,
        grid: Grid,
        split: Folds,
        weights: Floats | None,
    ) -> None:
        self._X, self._y, self._classes, self._weights = X, y, classes, weights
        self._params, self._grid, self._split = params, grid, split
        self._results: SimpleQueue[_Score | BaseException] = SimpleQueue()
        self._cancelled = False
        # Cells that some fold has lost already. The other folds save their effort there.
        self._lost: set[tuple[int, int]] = set()

    def scores(self, workers: int, pause: Pause) -> Generator[_Score, None, None]:
        """One for every cell and fold, as they come."""
        pool = ThreadPoolExecutor(workers, "search")
        try:
            for row in range(len(self._grid.gammas)):
                for fold in range(self._split.size):
                    pool.submit(self._walk, row, fold).add_done_callback(self._pass_on_error)
            waiting = self._grid.size * self._split.size
            while waiting:
                pause()
                try:
                    result = self._results.get(timeout=_SECONDS_BETWEEN_PAUSES)
                except Empty:
                    continue
                if isinstance(result, BaseException):
                    raise result
                waiting -= 1
                yield result
        finally:
            self._cancelled = True
            pool.shutdown(cancel_futures=True)

    def _pass_on_error(self, path: Future[None]) -> None:
        if not path.cancelled() and (error := path.exception()):
            self._results.put(error)

    def _walk(self, row: int, index: int) -> None:
        held_out = self._split.of_row == index
        params = replace(self._params, gamma=self._grid.gammas[row] or 1.0)
        fold = Fold(self._X, self._y, self._classes, held_out, params, warm=True, weights=self._weights)
        truth = self._y[held_out]
        for column, C in enumerate(self._grid.Cs):
            try:
                (pause := self._limit(row, column))()
                with one_thread():
                    predicted = fold.predict(pause, C=C)
            except Interrupted:
                predicted = None
            if predicted is None:  # a larger C is harder still
                self._lost.add((row, column))
                for rest in range(column, len(self._grid.Cs)):
                    self._results.put((row, rest, None))
                return
            self._results.put((row, column, int((predicted == truth).sum())))

    def _limit(self, row: int, column: int) -> Pause:
        left = _patience(len(self._y), len(self._classes))

        def pause() -> None:
            nonlocal left
            left -= 1
            if left < 0 or self._cancelled or (row, column) in self._lost:
                raise Interrupted

        return pause
