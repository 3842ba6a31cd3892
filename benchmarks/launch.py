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


def run() -> None:
    peer = min(peer_seconds() for _ in range(3))
    print(
        f"| Launch | Window, s | First boundary, s | Against importing scikit-learn and fitting ({peer:.1f} s) |"
    )
    print("|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        first = launch(folder)
        for name, (window, boundary) in (
            ("first time", first),
            ("cached", min(launch(folder) for _ in range(3))),
        ):
            print(f"| {name} | {window:.1f} | {boundary:.1f} | {boundary / peer:.1f}× the time |")


if __name__ == "__main__":
    run()
