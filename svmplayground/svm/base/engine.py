"""Whether the compiled loops do the work, or plain numpy. Asking does not import numba.

A window starts on plain numpy and changes over once. Compiled code takes up whatever plain code has begun, though
not the reverse, so the change may come at any moment of any thread's work.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_JIT_DISABLED = os.environ.get("NUMBA_DISABLE_JIT", "0").strip() not in ("", "0")
_SECONDS_BETWEEN_PAUSES = 0.02


class _ThisThread(threading.local):
    goes_ahead = False


_this_thread, _changed_over = _ThisThread(), threading.Event()
_changed_over.set()


def is_compiled() -> bool:
    """The loops are written for numba's vector types, so they cannot run as plain Python."""
    return not (_JIT_DISABLED or is_standing_in())


def is_standing_in() -> bool:
    """Whether plain numpy does the work only until the compiled loops are ready."""
    return not (_changed_over.is_set() or _this_thread.goes_ahead)


def start_plainly() -> None:
    """For a window, before any work. Commands and the API never do, so their bytes do not depend on the cache."""
    if not _JIT_DISABLED:
        _changed_over.clear()
        compiler.is_awaited = False


def change_over() -> None:
    _changed_over.set()


def wait_for_change_over(pause: Callable[[], None]) -> None:
    while is_standing_in():
        pause()
        compiler.is_awaited = True
        _changed_over.wait(_SECONDS_BETWEEN_PAUSES)


@contextmanager
def going_ahead() -> Iterator[None]:
    """For the thread that makes the compiled loops ready."""
    _this_thread.goes_ahead = True
    try:
        yield
    finally:
        _this_thread.goes_ahead = False


class CompilerWatch:
    """`compiled/jit.py` tells it what numba is doing."""

    depth = 0  # of functions being compiled, one inside another
    seconds = 0.0  # that this process has spent on compiling, or on loading compiled code
    in_child = False  # another process is compiling for this one
    is_awaited = False  # by work that plain numpy cannot do


compiler = CompilerWatch()


def is_compiling() -> bool:
    return compiler.depth > 0 or compiler.in_child
