"""Results go to standard output and everything else to standard error, whatever those are connected to."""

import codecs
import contextlib
import errno
import io
import os
import shlex
import shutil
import sys
import threading
from collections.abc import Iterable
from enum import IntEnum
from typing import Any, TextIO

from svmplayground.errors import InputError
from svmplayground.notes import ASK, CONTRADICTION, Note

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


def flag_for(name: str) -> str:
    return "-C" if name == "C" else f"--{name.replace('_', '-')}"


def as_flag(name: str, value: Any) -> str:
    """Spell one option of a remedy."""
    return flag_for(name) if value is ASK or value is True else f"{flag_for(name)} {shlex.quote(str(value))}"


def warn(notes: Iterable[Note]) -> None:
    for note in notes:
        tell(f"{'note' if note.kind == CONTRADICTION else 'warning'}: {note.worded(as_flag)}")


class ProgressBar:
    """Shows what is being done. It draws only on a terminal, and leaves nothing behind."""

    def __init__(self) -> None:
        self._bar: Any = None

    def show(self, title: str, done: float = 0, total: int = 1, seconds_left: float | None = None) -> None:
        """Of a single part, `done` may be an estimated share."""
        if sys.stderr is None or not sys.stderr.isatty():
            return
        if self._bar is None or self._bar.desc != title:
            from tqdm import tqdm

            self.close()
            tqdm.set_lock(
                threading.RLock()
            )  # its own is shared between processes, and can start one to guard it
            columns, lines = shutil.get_terminal_size()
            # With miniters=0 the clock runs on while the count stands still. With smoothing=0 the rate is the mean.
            steady = {"miniters": 0, "smoothing": 0, "ncols": columns - 1, "nrows": lines}
            self._bar = tqdm(desc=title, bar_format=_ONE_PART, leave=False, **steady)
        bar = self._bar
        bar.total, bar.bar_format = (
            total,
            _MANY_PARTS if total > 1 else _ESTIMATED if 0 < done < 1 else _ONE_PART,
        )
        bar.postfix = "" if seconds_left is None else f"about {bar.format_interval(seconds_left)} left"
        bar.update(done - bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None
            tell(f"\r{'':{shutil.get_terminal_size()[0] - 1}}\r", end="")  # an echoed ^C too


def _silence(stream: TextIO) -> None:
    """Python would try the stream again as it exits, and complain."""
    with contextlib.suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letters = error.object[error.start : error.end]
    return "".join(_IN_ASCII.get(letter) or ascii(letter)[1:-1] for letter in letters), error.end
