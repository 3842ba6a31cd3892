"""Results go to standard output and everything else to standard error, whatever those are connected to."""

import codecs
import contextlib
import io
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from typing import TextIO

from svmplayground.errors import InputError

_IN_ASCII = {"γ": "gamma", "α": "alpha", "‖": "||", "−": "-", "×": "x", "…": "...", "“": '"', "”": '"'}
_BAR_WIDTH = 24
_SECONDS_BETWEEN_DRAWS = 0.1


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
        if not isinstance(error, BrokenPipeError):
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
    visible = sys.stderr is not None and sys.stderr.isatty()
    start, due, width = time.monotonic(), 0.0, 0

    def show(done: int, total: int) -> None:
        nonlocal due, width
        if visible and (now := time.monotonic()) >= due:
            bar = f" [{'#' * (_BAR_WIDTH * done // total):{_BAR_WIDTH}}] {done}/{total}" if total > 1 else ""
            line = f"{title}{bar} {now - start:.0f} s (Ctrl+C stops)"[
                : shutil.get_terminal_size().columns - 1
            ]
            due, width = now + _SECONDS_BETWEEN_DRAWS, max(width, len(line))
            tell(f"\r{line}", end="")

    try:
        yield show
    finally:
        if width:
            tell(f"\r{'':{width + 2}}\r", end="")  # two more for an echoed ^C


def _silence(stream: TextIO) -> None:
    """Python would try the stream again as it exits, and complain."""
    with contextlib.suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letters = error.object[error.start : error.end]
    return "".join(_IN_ASCII.get(letter) or ascii(letter)[1:-1] for letter in letters), error.end
