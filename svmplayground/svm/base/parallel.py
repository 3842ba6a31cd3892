"""Shares independent jobs among the cores. No result may depend on which thread does a job."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from svmplayground.svm.base.outcome import Interrupted, Pause

T = TypeVar("T")

_MOST_THREADS = 8  # each may hold a cache of kernel rows
_WORTH_A_THREAD = 1_000_000  # estimated nanoseconds
_SECONDS_BETWEEN_PAUSES = 0.01


class _Cores:
    """Threads at work in this process, so that calls from several threads do not each take every core."""

    lock = threading.Lock()
    taken = 0
    reserved = 0


class _ThisThread(threading.local):
    alone = False


_this_thread = _ThisThread()


def usable_cores() -> int:
    """joblib tells its worker processes their share through these variables."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    limits = [os.environ.get(name, "") for name in ("NUMBA_NUM_THREADS", "OMP_NUM_THREADS")]
    return max(1, min(cores, _MOST_THREADS, *(int(limit) for limit in limits if limit.isdecimal())))


def reserve_a_core() -> None:
    """Leave one core free, for a window, whose own thread must never wait for one."""
    _Cores.reserved = 1


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep the work on this thread, for a thread that is itself one of several workers."""
    before, _this_thread.alone = _this_thread.alone, True
    try:
        yield
    finally:
        _this_thread.alone = before


def for_each(jobs: Sequence[T], work: Callable[[T, Pause], None], cost: float, pause: Pause) -> None:
    """Call `work(job, its_pause)` for every job. `cost` estimates the nanoseconds of them all.

    `pause` is called on this thread only, between its jobs too. What it or a job raises ends the rest.
    """
    wanted = 1 if _this_thread.alone else min(len(jobs), int(cost // _WORTH_A_THREAD))
    if wanted < 2:
        _work_through(iter(jobs), work, pause)
        return
    with _Cores.lock:
        threads = max(1, min(wanted, usable_cores() - _Cores.reserved - _Cores.taken))
        _Cores.taken += threads
    try:
        _share(iter(jobs), work, threads - 1, pause)
    finally:
        with _Cores.lock:
            _Cores.taken -= threads


def _work_through(jobs: Iterator[T], work: Callable[[T, Pause], None], pause: Pause) -> None:
    for turn, job in enumerate(jobs):
        if turn:
            pause()
        work(job, pause)


def _share(jobs: Iterator[T], work: Callable[[T, Pause], None], helpers: int, pause: Pause) -> None:
    errors: list[BaseException] = []

    def end_on_error() -> None:
        if errors:
            raise Interrupted

    def help_out() -> None:
        try:
            with one_thread():
                _work_through(jobs, work, end_on_error)
        except BaseException as error:
            errors.append(error)

    def own_pause() -> None:
        end_on_error()
        pause()

    threads = [threading.Thread(target=help_out, name="helper", daemon=True) for _ in range(helpers)]
    for thread in threads:
        thread.start()
    try:
        with one_thread():
            _work_through(jobs, work, own_pause)
        for thread in threads:
            thread.join(_SECONDS_BETWEEN_PAUSES)
            while thread.is_alive():
                own_pause()
                thread.join(_SECONDS_BETWEEN_PAUSES)
    except BaseException as error:
        errors.append(error)
        for thread in threads:
            thread.join()
    if errors:
        raise errors[0]
