"""Whether the compiled loops do the work, or plain numpy. A window that stands in does not import numba by asking.

A window starts on plain numpy and changes over once. Compiled code takes up whatever plain code has begun, though
not the reverse, so the change may come at any moment of any thread's work.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from importlib import import_module
from typing import ParamSpec, TypeVar

from svmplayground.notes import Note

P = ParamSpec("P")
T = TypeVar("T")

_JIT_DISABLED = os.environ.get("NUMBA_DISABLE_JIT", "0").strip() not in ("", "0")
_SECONDS_BETWEEN_PAUSES = 0.02


class _ThisThread(threading.local):
    goes_ahead = False


_this_thread, _changed_over = _ThisThread(), threading.Event()
_changed_over.set()


def is_compiled() -> bool:
    """Whether to use the compiled loops. They are written for numba's vector types, and cannot run as Python."""
    return not (_JIT_DISABLED or is_standing_in()) and _can_import_loops() and compiler.failure is None


@cache
def _can_import_loops() -> bool:
    try:
        import_module("svmplayground.svm.compiled.state")
    except Exception as error:  # numba may be missing, or may have changed a private name that we use
        compiler.give_up(error)
    return compiler.failure is None


class CompileError(Exception):
    """numba could not compile a loop."""


class NotCached(Exception):
    """A loop is not in the cache, and compiling it was refused."""


def with_fallback(work: Callable[P, T]) -> Callable[P, T]:
    """Wrap work so that it is done again in plain numpy where one of its loops fails to compile."""

    @wraps(work)
    def attempt(*arguments: P.args, **keywords: P.kwargs) -> T:
        try:
            return work(*arguments, **keywords)
        except CompileError as error:
            compiler.give_up(error.__cause__ or error)
            return work(*arguments, **keywords)

    return attempt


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
    """Use the compiled loops early. For the thread that makes the compiled loops ready."""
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
    failure: Note | None = None  # once there is one, plain numpy does all the work

    on_compiling: Callable[[], None] = staticmethod(lambda: None)  # called as each function is begun

    def give_up(self, error: BaseException) -> None:
        cause = f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0][:120]}"
        sentence = f"The fast solver could not be compiled ({cause}), so a much slower one is used."
        self.failure = self.failure or Note(
            "not_compiled", f"{sentence} Installing SVM Playground again may cure it."
        )


compiler = CompilerWatch()


def is_compiling() -> bool:
    return compiler.depth > 0 or compiler.in_child
