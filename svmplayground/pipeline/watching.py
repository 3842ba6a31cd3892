"""How a step says what it is doing, and how it is ended."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from svmplayground.notes import Note
from svmplayground.pipeline.study import Study
from svmplayground.svm.base.outcome import Interrupted, Pause, Stop

SEARCHING, TRAINING, CALIBRATING = "Searching", "Training", "Fitting probabilities"
SCORING_TRAINING, SCORING_TEST = "Scoring the training rows", "Scoring the test rows"
CHECKING, CROSS_VALIDATING, RANKING = "Checking the result", "Cross-validating", "Ranking the columns"


class Activity(NamedTuple):
    title: str
    done: float = 0
    total: int = 1  # parts. Of a single part, `done` may be an estimated share.
    seconds_left: float | None = None


Watch = Callable[[Activity], object]


def unwatched(activity: Activity) -> None:
    """The watch of a caller who only waits."""


class Phase:
    def __init__(self, title: str, watch: Watch, limit: Pause, total: int = 1) -> None:
        self._now, self._watch, self._limit = Activity(title, total=total), watch, limit

    def pause(self) -> None:
        self._watch(self._now)
        self._limit()

    def reach(self, done: float, total: int, seconds_left: float | None = None) -> None:
        self._now = Activity(self._now.title, done, total, seconds_left)


def cut_short(study: Study, interruption: Interrupted, out_of_time: Note) -> Study:
    return (
        study.noting(out_of_time)
        if interruption.stop is Stop.OUT_OF_TIME
        else replace(study, was_stopped=True)
    )
