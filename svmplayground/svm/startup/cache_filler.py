"""Fills numba's cache from a child process of low priority, which runs this module."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress

from svmplayground.svm.base.engine import compiler
from svmplayground.svm.base.outcome import Pause

_SECONDS_BETWEEN_BEATS = 0.1


def fill_the_cache(pause: Pause) -> None:
    """Returns when the child has ended, well or not. What `pause` raises ends it."""
    compiler.in_child = True
    try:
        with suppress(OSError), _start_child() as child:
            try:
                while child.stdout and child.stdout.read(1):
                    pause()
            finally:
                child.kill()
    finally:
        compiler.in_child = False


def _start_child() -> "subprocess.Popen[bytes]":
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.BELOW_NORMAL_PRIORITY_CLASS
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},  # the package need not be installed
        creationflags=flags,
    )


def _beat() -> None:
    """Each beat lets the parent pause, and the first that nobody can read ends this process."""
    with suppress(OSError):
        while os.write(sys.stdout.fileno(), b"."):
            time.sleep(_SECONDS_BETWEEN_BEATS)
    os._exit(1)


def _be_the_child() -> None:
    if sys.platform != "win32":
        os.nice(5)  # any lower, and on a busy computer it would hardly get a turn
    threading.Thread(target=_beat, daemon=True).start()
    from svmplayground.svm.startup.warmup import warm_up

    warm_up()
    os._exit(0)  # taking numba's objects apart would only keep the parent waiting


if __name__ == "__main__":
    _be_the_child()
