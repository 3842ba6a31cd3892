"""Runs a search's solves on worker threads.

The unit of work is a path: one γ and one fold, solved for each C in rising order by one warm trainer, which
keeps its multipliers and kernel rows. The first fold of each γ is its scout: it alone decides how far C
goes, and the others never pass it. So no result depends on the threads' timing.
"""

import math
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from enum import Enum, auto
from queue import Empty, SimpleQueue
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Ints
from svmplayground.errors import InputError
from svmplayground.svm.base.outcome import Interrupted, Pause, Stop
from svmplayground.svm.base.parallel import one_thread
from svmplayground.svm.evaluation.crossval import Fold
from svmplayground.svm.evaluation.metrics import Answers, Outcomes

_SECONDS_BETWEEN_PAUSES = 0.02
_COSTLY = 1 / 40  # of a solve's patience; a path that has taken less is never cut short


class NoScore(Enum):
    FAILED = auto()
    SKIPPED = auto()
    UNDEFINED = auto()  # the kernel has no value somewhere
    UNFIT_NU = auto()  # it is infeasible, or leaves no margin


Score = tuple[int, int, int, Outcomes | NoScore]  # a cell's row and column, a fold's number, and what it said


class Progress(NamedTuple):
    share: float = 0.0  # from 0 to 1; it never falls
    seconds_left: float | None = None  # None until there is enough to go by


class Workload:
    """The folds of one γ cost about the same, so the first to end tells what the others will take."""

    def __init__(self, gammas: int, folds: int, first_guess: float) -> None:
        # Each entry is written by its own path's thread alone.
        self.spent = [[0] * folds for _ in range(gammas)]
        self.ended = [[False] * folds for _ in range(gammas)]
        self._first_guess = first_guess
        self._share = self._done = 0.0

    def progress(self, seconds: float) -> Progress:
        """After so many seconds of work. A new estimate changes the share's pace, so it never jumps back."""
        ended, spent = np.array(self.ended), np.array(self.spent)
        finished = (spent * ended).max(axis=1)
        known = ended.any(axis=1)
        usual = (finished.sum() + self._first_guess) / (known.sum() + 1)
        expected = np.where(known, finished, np.maximum(usual, 1.5 * spent.max(axis=1)))
        left = float(np.maximum(expected[:, None] - spent, 1 + spent / 10)[~ended].sum())
        done = float(spent.sum())
        step, self._done = done - self._done, done
        self._share = self._share + (1 - self._share) * step / (step + left) if left else 1.0
        return Progress(self._share, seconds * left / done if done and seconds > 1 else None)


class Paths:
    def __init__(
        self,
        fold_at: Callable[[int, int], Fold],
        Cs: Sequence[float],
        workload: Workload,
        patience: int,
        may_skip: bool,
        ranked: bool,
        across: str = "C",
    ) -> None:
        """`fold_at` takes a row of the grid and a fold's number. `patience` is in pauses, for each solve."""
        self._fold_at, self._Cs, self._workload = fold_at, Cs, workload
        self._patience, self._may_skip, self._ranked = patience, may_skip, ranked
        self._across = across
        self._columns = range(len(Cs))[:: 1 if across == "C" else -1]  # C rises as ν falls
        self._results: SimpleQueue[Score | BaseException] = SimpleQueue()
        self._cancelled = False
        # Cells that some fold has lost already. The other folds save their effort there.
        self._lost: set[tuple[int, int]] = set()
        self._decided = [[threading.Event() for _ in Cs] for _ in workload.spent]
        self._first_skipped: dict[int, int] = {}

    def scores(self, rows: Sequence[int], workers: int, pause: Pause) -> Generator[Score, None, None]:
        """One for every cell and fold, as they come. The rows are started in the given order."""
        pool, folds = ThreadPoolExecutor(workers, "search"), len(self._workload.spent[0])
        try:
            for row in rows:
                for fold in range(folds):
                    pool.submit(self._run, row, fold).add_done_callback(self._pass_on_error)
            waiting = len(rows) * len(self._Cs) * folds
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

    def _run(self, row: int, index: int) -> None:
        try:
            with one_thread():
                self._walk(row, index)
        finally:
            self._workload.ended[row][index] = True
            if index == 0:
                for decided in self._decided[row]:
                    decided.set()

    def _walk(self, row: int, index: int) -> None:
        fold = self._fold_at(row, index)
        scores: list[float] = []
        for column in self._columns:
            if index == 0:
                if self._gives_up(row, column, fold, scores):
                    self._first_skipped[row] = column
                self._decided[row][column].set()
            self._decided[row][column].wait()
            if self._first_skipped.get(row) == column:
                self._leave_out(row, column, index, NoScore.SKIPPED)
                return
            answers = self._answers(fold, column, self._limit(row, column, index))
            if answers is NoScore.UNFIT_NU and fold.model and fold.model.stop is Stop.NU_TOO_LARGE:
                self._results.put((row, column, index, answers))
                continue
            if isinstance(answers, NoScore):  # a larger C is harder still
                self._lost.add((row, column))
                self._leave_out(row, column, index, answers)
                return
            if self._may_skip and isinstance(answers, Answers):
                scores.append(answers.confusion.accuracy or 0.0)
            self._results.put((row, column, index, answers))

    def _answers(self, fold: Fold, column: int, pause: Pause) -> Outcomes | NoScore:
        try:
            pause()
            if fold.train(pause, **{self._across: self._Cs[column]}):
                return fold.answers(pause, self._ranked)
        except Interrupted:
            return NoScore.FAILED
        except InputError:  # such as a formula that is infinite at this γ
            return NoScore.UNDEFINED
        is_unfit = fold.model and fold.model.stop in (Stop.NU_TOO_LARGE, Stop.NO_MARGIN)
        return NoScore.UNFIT_NU if is_unfit else NoScore.FAILED

    def _gives_up(self, row: int, column: int, fold: Fold, scores: list[float]) -> bool:
        # Under C = 1 the bias can outweigh a narrow kernel, which then looks like chance.
        return (
            self._may_skip
            and column > 0
            and self._Cs[column - 1] >= 1
            and self._workload.spent[row][0] > _COSTLY * self._patience
            and is_hopeless(scores, fold.truth, lambda: fold.training_score(self._end_if_cancelled))
        )

    def _leave_out(self, row: int, first: int, index: int, reason: NoScore) -> None:
        for column in self._columns[self._columns.index(first) :]:
            self._results.put((row, column, index, reason))

    def _end_if_cancelled(self) -> None:
        if self._cancelled:
            raise Interrupted

    def _limit(self, row: int, column: int, index: int) -> Pause:
        spent = self._workload.spent[row]
        most = spent[index] + self._patience

        def pause() -> None:
            spent[index] += 1
            if spent[index] > most or self._cancelled or (row, column) in self._lost:
                raise Interrupted

        return pause


_FEWEST_ROWS = 200  # held out; a score on fewer says too little
_LEAST_GAP = 0.05


def is_hopeless(scores: Sequence[float], truth: Ints, training_score: Callable[[], float]) -> bool:
    """Whether a larger C can only overfit. `scores` are the accuracies on `truth` at each C so far.

    A model that is merely too smooth scores badly on its training rows too, and a larger C may cure it.
    """
    if len(scores) < 3 or len(truth) < _FEWEST_ROWS:
        return False
    score = scores[-1]
    error = math.sqrt(max(score * (1 - score), 0.01) / len(truth))
    rising = score > min(scores[-3:-1]) + 2 * error
    at_chance = score < np.bincount(truth).max() / len(truth) + 2 * error
    past_its_peak = score < max(scores) - 3 * error
    if rising or not (at_chance or past_its_peak):
        return False
    return training_score() - score > max(_LEAST_GAP, 4 * error)
