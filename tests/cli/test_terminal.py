import errno
import io
import sys
from contextlib import closing, contextmanager
from functools import partial

import pytest
import tqdm.std

from svmplayground.cli.terminal import ProgressBar, emit
from svmplayground.errors import InputError


class Screen(io.StringIO):
    def isatty(self):
        return True

    @property
    def line(self):
        """What is left to see, as each carriage return writes over what was there."""
        seen = ""
        for part in self.getvalue().split("\r"):
            seen = part + seen[len(part) :]
        return seen.rstrip()


@contextmanager
def searching():
    with closing(ProgressBar()) as bar:
        bar.show("Searching")
        yield partial(bar.show, "Searching")


def test_the_bar_shows_the_time_left_and_leaves_nothing_behind(monkeypatch):
    screen, now = Screen(), 0.0
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(tqdm.std, "time", lambda: now)
    monkeypatch.setenv("COLUMNS", "80")
    with searching() as show:
        now = 5.0
        show(0, 1)
        assert screen.line == "Searching 00:05 (Ctrl+C stops)"
        now = 10.0
        show(1, 4)
        assert screen.line == f"Searching [{'#####':20}] 1/4 00:10, 00:30 left (Ctrl+C stops)"
        now = 20.0
        show(1, 4)
        assert "1/4 00:20, 01:00 left" in screen.line
        screen.write("^C")
    assert screen.line == ""


def test_no_bar_is_drawn_into_a_file(capsys):
    with searching() as show:
        show(1, 4)
    assert capsys.readouterr() == ("", "")


def test_only_on_windows_does_an_invalid_argument_mean_a_closed_pipe(monkeypatch):
    class Closed(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", Closed())
        patch.setattr(sys, "platform", "win32")
        assert emit("a") is False
        patch.setattr(sys, "platform", "linux")
        with pytest.raises(InputError, match="Cannot write the results: Invalid argument"):
            emit("a")


def test_an_estimate_shows_its_share_and_its_own_time_left(monkeypatch):
    screen, now = Screen(), 0.0
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(tqdm.std, "time", lambda: now)
    monkeypatch.setenv("COLUMNS", "80")
    with searching() as show:
        now = 10.0
        show(0.25, 1, 75)
        assert screen.line == f"Searching [{'#####':20}] 25.0% 00:10, about 01:15 left (Ctrl+C stops)"
