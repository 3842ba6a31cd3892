"""Runs a search's solves on worker threads.

The unit of work is a path: one γ and one fold, solved for each C in rising order by one warm trainer, which
keeps its multipliers and kernel rows. The first fold of each γ is its scout: it alone decides how far C
goes, and the others never pass it. So no result depends on the threads' timing.
"""

import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from enum import Enum, auto
from queue import Empty, SimpleQueue

from svmplayground.errors import InputError
from svmplayground.svm.evaluation.crossval import Fold
from svmplayground.svm.evaluation.hopeless import is_hopeless
from svmplayground.svm.evaluation.metrics import Answers, Said
from svmplayground.svm.evaluation.progress import Workload
from svmplayground.svm.outcome import Interrupted, Pause
from svmplayground.svm.parallel import one_thread

_SECONDS_BETWEEN_PAUSES = 0.02
_COSTLY = 1 / 40  # of a solve's patience; a path that has taken less is never cut short


class NoScore(Enum):
    FAILED = auto()
    SKIPPED = auto()


Score = tuple[int, int, int, Said | NoScore]  # a cell's row and column, a fold's number, and what it said


class Paths:
    def __init__(
        self,
        fold_at: Callable[[int, int], Fold],
        Cs: Sequence[float],
        workload: Workload,
        patience: int,
        may_skip: bool,
        ranked: bool,
    ) -> None:
        """`fold_at` takes a row of the grid and a fold's number. `patience` is in pauses, for each solve."""
        self._fold_at, self._Cs, self._workload = fold_at, Cs, workload
        self._patience, self._may_skip, self._ranked = patience, may_skip, ranked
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
        for column, C in enumerate(self._Cs):
            if index == 0:
                if self._gives_up(row, column, fold, scores):
                    self._first_skipped[row] = column
                self._decided[row][column].set()
            self._decided[row][column].wait()
            if self._first_skipped.get(row) == column:
                self._leave_out(row, column, index, NoScore.SKIPPED)
                return
            try:
                (pause := self._limit(row, column, index))()
                answers = fold.answers(pause, self._ranked) if fold.train(pause, C=C) else None
            except (Interrupted, InputError):  # such as a formula that is infinite at this γ
                answers = None
            if answers is None:  # a larger C is harder still
                self._lost.add((row, column))
                self._leave_out(row, column, index, NoScore.FAILED)
                return
            if self._may_skip and isinstance(answers, Answers):
                scores.append(answers.confusion.accuracy or 0.0)
            self._results.put((row, column, index, answers))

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
        for column in range(first, len(self._Cs)):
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
