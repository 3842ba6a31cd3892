"""Ends a solve from outside: after a time limit."""

import math
import time
from numbers import Real

from svmplayground.errors import InputError
from svmplayground.svm.engine import compiler
from svmplayground.svm.outcome import Interrupted, Pause, Stop


def time_limit(seconds: float | None) -> Pause:
    """A pause that interrupts once the seconds are up. They count from the first pause, less any compiling."""
    if seconds is None:
        return lambda: None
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
