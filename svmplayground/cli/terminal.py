"""Results go to standard output and everything else to standard error, whatever those are connected to."""

import codecs
import contextlib
import errno
import io
import os
import shutil
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from typing import Any, TextIO

from svmplayground.errors import InputError

_IN_ASCII = {"γ": "gamma", "α": "alpha", "‖": "||", "−": "-", "×": "x", "…": "...", "“": '"', "”": '"'}
_ONE_PART = "{desc} {elapsed} (Ctrl+C stops)"
_MANY_PARTS = "{desc} [{bar:20}] {n}/{total} {elapsed}, {remaining} left (Ctrl+C stops)"
_ESTIMATED = "{desc} [{bar:20}] {percentage:.1f}% {elapsed}{postfix} (Ctrl+C stops)"


class Exit(IntEnum):
    DONE = 0
    BAD_INPUT = 2
    NO_SOLUTION = 3
    INTERRUPTED = 130  # before there was anything to report


def prepare_streams() -> None:
    """Files and pipes get the same UTF-8 bytes everywhere. A terminal gets what it can show."""
    codecs.register_error("spell_out", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            if stream is sys.stdout and not stream.isatty():
                stream.reconfigure(encoding="utf-8", newline="\n")
            stream.reconfigure(errors="spell_out")


def emit(text: str) -> bool:
    """Write results. False where the reader has gone, as `head` does."""
    try:
        print(text, end="", flush=True)
    except OSError as error:
        _silence(sys.stdout)
        closed_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL
        if not (isinstance(error, BrokenPipeError) or closed_on_windows):
            raise InputError(f"Cannot write the results: {error.strerror or error}.") from error
        return False
    return True


def tell(text: str, end: str = "\n") -> None:
    if sys.stderr is not None:
        try:
            print(text, end=end, file=sys.stderr, flush=True)
        except OSError:
            _silence(sys.stderr)


def warn(sentences: Iterable[str]) -> None:
    for sentence in sentences:
        tell(f"warning: {sentence}")


@contextlib.contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with (done, total). It draws only on a terminal, and leaves nothing behind."""
    with _bar(title) as bar:

        def show(done: int, total: int) -> None:
            if bar is not None:
                bar.total, bar.bar_format = total, _MANY_PARTS if total > 1 else _ONE_PART
                bar.update(done - bar.n)

        yield show


@contextlib.contextmanager
def estimate_bar(title: str) -> Iterator[Callable[[float, float | None], None]]:
    """Likewise for work in unequal parts: call it with the share done and the seconds left, if known."""
    with _bar(title) as bar:

        def show(share: float, seconds_left: float | None) -> None:
            if bar is not None:
                bar.total, bar.bar_format = 1, _ESTIMATED
                bar.postfix = (
                    "" if seconds_left is None else f"about {bar.format_interval(seconds_left)} left"
                )
                bar.update(share - bar.n)

        yield show


@contextlib.contextmanager
def _bar(title: str) -> Iterator[Any]:
    if sys.stderr is None or not sys.stderr.isatty():
        yield None
        return

    from tqdm import tqdm

    tqdm.set_lock(threading.RLock())  # its own is shared between processes, and can start one to guard it
    columns, lines = shutil.get_terminal_size()
    # With miniters=0 the clock runs on while the count stands still. With smoothing=0 the rate is the mean.
    bar = tqdm(
        desc=title, bar_format=_ONE_PART, leave=False, miniters=0, smoothing=0, ncols=columns - 1, nrows=lines
    )
    try:
        yield bar
    finally:
        bar.close()
        tell(f"\r{'':{columns - 1}}\r", end="")  # an echoed ^C too


def _silence(stream: TextIO) -> None:
    """Python would try the stream again as it exits, and complain."""
    with contextlib.suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letters = error.object[error.start : error.end]
    return "".join(_IN_ASCII.get(letter) or ascii(letter)[1:-1] for letter in letters), error.end
