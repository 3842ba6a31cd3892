"""Why a solve ended, and what it found."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from numbers import Real
from typing import NamedTuple, TypeVar

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.errors import InputError
from svmplayground.svm.base.engine import compiler

T = TypeVar("T")

# Called between short stretches of work. It may raise Interrupted.
Pause = Callable[[], None]
WORK_PER_PAUSE = 10_000_000  # the estimated nanoseconds of work between two pauses, at most


class Stop(Enum):
    CONVERGED = "converged"
    NOT_SEPARABLE = "not_separable"
    UNFINISHED = "unfinished"  # a snapshot of a running solve, or one that was stopped
    OUT_OF_TIME = "out_of_time"
    OUT_OF_STEPS = "out_of_steps"  # plain SMO's own limit, or an estimator's max_iter
    PRECISION = "precision"  # float64 cannot resolve the answer
    UNBOUNDED = "unbounded"  # multipliers with no upper bound, under an indefinite kernel
    OVERFLOW = "overflow"
    NU_TOO_LARGE = "nu_too_large"  # for the smaller class
    NO_MARGIN = "no_margin"  # ν is so small that ρ = 0

    @property
    def status(self) -> str:
        return self.value if self in (Stop.CONVERGED, Stop.NOT_SEPARABLE) else "not_converged"

    @property
    def has_boundary(self) -> bool:
        """Whether the multipliers describe something worth drawing."""
        return self in (Stop.CONVERGED, Stop.UNFINISHED, Stop.OUT_OF_TIME, Stop.OUT_OF_STEPS)


class Interrupted(Exception):
    def __init__(self, stop: Stop = Stop.UNFINISHED) -> None:
        self.stop = stop


def pausing(items: Iterable[T], pause: Pause) -> Iterator[T]:
    """The items, with a pause before each."""
    for item in items:
        pause()
        yield item


NO_ROWS: Ints = np.empty(0, dtype=np.int64)


class Solution(NamedTuple):
    """One machine's answer, in terms of the points that it was given. None: unknown, or without meaning."""

    stop: Stop
    support: Ints
    coef: Floats  # yᵢαᵢ of each support vector
    bias: float
    iterations: int
    w: Floats | None = None  # for the linear kernel
    f: Floats | None = None  # at each of its points
    norm_squared: float | None = None
    primal: float | None = None
    dual: float | None = None
    violation: float | None = None  # the largest KKT violation, or the rounding error where that is larger
    offenders: Ints = NO_ROWS  # the points that stand in a hard margin's way
    price_factor: float = 1.0  # under ν, the C that gives this machine


def no_solution(stop: Stop, iterations: int = 0, offenders: Ints = NO_ROWS) -> Solution:
    return Solution(stop, NO_ROWS, np.empty(0), 0.0, iterations, offenders=offenders)


def no_limit() -> None:
    """The pause of work that nothing ends."""


def time_limit(seconds: float | None) -> Pause:
    """A pause that interrupts once the seconds are up. They count from the first pause, less any compiling."""
    if seconds is None:
        return no_limit
    if isinstance(seconds, bool) or not isinstance(seconds, Real) or not seconds > 0:
        raise InputError(f"max_seconds must be a positive number, not {seconds!r}.")
    deadline = math.inf

    def pause() -> None:
        nonlocal deadline
        now = time.perf_counter() - compiler.seconds
        deadline = min(deadline, now + float(seconds))
        if now > deadline:
            raise Interrupted(Stop.OUT_OF_TIME)

    return pause
