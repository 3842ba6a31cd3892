"""Makes the compiled loops ready while a window works in plain numpy. Importing this imports numba."""

import threading
from collections.abc import Callable
from typing import Any, cast

from numba.core import event

from svmplayground.svm.base import engine
from svmplayground.svm.base.engine import NotCached
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.compiled.smo import advance
from svmplayground.svm.startup.cache_filler import fill_the_cache
from svmplayground.svm.startup.warmup import load_the_solver, warm_up


class _RefuseToCompile(event.Listener):
    def __init__(self) -> None:
        self._thread = threading.get_ident()

    def on_start(self, _: object) -> None:
        if threading.get_ident() == self._thread:
            raise NotCached

    def on_end(self, _: object) -> None:
        pass


def load_or_compile(pause: Pause) -> None:
    """Compiling holds the interpreter's lock and makes a drag stutter, so it is done here only as a last resort."""
    with engine.going_ahead():
        if _runs_from_cache(load_the_solver) and engine.compiler.is_awaited:
            engine.change_over()  # a large problem's first picture need not wait for the other loops
        if not _runs_from_cache(warm_up) and _has_a_cache():
            fill_the_cache(pause)
        warm_up()


def _runs_from_cache(work: Callable[[], None]) -> bool:
    try:
        with event.install_listener("numba:compile", _RefuseToCompile()):
            work()
    except NotCached:
        return False
    return True


def _has_a_cache() -> bool:
    return cast(Any, advance).stats.cache_path is not None
