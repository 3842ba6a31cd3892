"""From starting Python to the first painted boundary, with numba's cache and without. It needs a display."""

import os
import subprocess
import sys
import tempfile
import time

# The application as it is, but for a note of when the window, and then a boundary, is first painted.
WATCHED = """
import os, sys, time
from svmplayground.cli import main
from svmplayground.ui.canvas.canvas import Canvas

paint, times = Canvas.paintEvent, []

def watched(canvas, event):
    paint(canvas, event)
    times.append(time.perf_counter())
    if canvas.picture.frame:
        print(times[0], times[-1], flush=True)
        os._exit(0)

Canvas.paintEvent = watched
main(["sample:moons"])
"""
WARM_UP = "from svmplayground.svm.startup.warmup import warm_up; warm_up()"
PEER = "from sklearn.svm import SVC; SVC().fit([[0], [1]], [0, 1])"


def launch(folder: str) -> tuple[float, float]:
    environment = os.environ | {"NUMBA_CACHE_DIR": folder, "XDG_DATA_HOME": folder}
    start = time.perf_counter()
    window, boundary = subprocess.check_output([sys.executable, "-c", WATCHED], env=environment).split()
    return float(window) - start, float(boundary) - start


def peer_seconds() -> float:
    start = time.perf_counter()
    subprocess.check_call([sys.executable, "-c", PEER])
    return time.perf_counter() - start


def first_launch() -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        return launch(folder)


def train_seconds(folder: str) -> float:
    start, command = time.perf_counter(), [sys.executable, "-m", "svmplayground", "train", "sample:iris"]
    subprocess.run(command, env=os.environ | {"NUMBA_CACHE_DIR": folder}, capture_output=True, check=True)
    return time.perf_counter() - start


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        empty, *later = (train_seconds(folder) for _ in range(4))
    print(f"The first `train sample:iris`: {empty:.1f} s, {empty / min(later):.0f} times a later one.\n")
    with tempfile.TemporaryDirectory() as folder:
        # A window that closes at its first boundary leaves the cache empty.
        subprocess.check_call([sys.executable, "-c", WARM_UP], env=os.environ | {"NUMBA_CACHE_DIR": folder})
        rounds = [(first_launch(), launch(folder), peer_seconds()) for _ in range(3)]
    first, cached, peer = (min(column) for column in zip(*rounds, strict=True))
    print(
        "| Launch | Window, s | First boundary, s | Against a cached launch "
        f"| Against importing scikit-learn and fitting ({peer:.1f} s) |"
    )
    print("|---|--:|--:|--:|--:|")
    for name, (window, boundary) in (("first time", first), ("cached", cached)):
        ratios = f"{boundary / cached[1]:.2f}× the time | {boundary / peer:.1f}× the time"
        print(f"| {name} | {window:.2f} | {boundary:.2f} | {ratios} |")


if __name__ == "__main__":
    run()
