"""Starts the application, and ends it."""

import ctypes
import gc
import os
import platform
import signal
import sys
import threading
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths, QTimer
from PySide6.QtWidgets import QApplication

from svmplayground.formats.scene_file import parse_scene
from svmplayground.lessons import loading
from svmplayground.scene import samples
from svmplayground.scene.scene import Scene
from svmplayground.svm.base import engine, parallel
from svmplayground.ui.faults import FaultReporter
from svmplayground.ui.restoring import is_quick_to_read, restore_last_work
from svmplayground.ui.window import Window

_M_ARENA_MAX = -8


def first_scene() -> Scene:
    """A small example with few enough points to see what each one does."""
    return samples.sample_scene("moons", seed=3, size=60, noise=0.55).with_params(C=10.0, gamma=0.15)


def open_window(source: str | None, home: Path) -> Window:
    """On a file, sample:NAME or lesson:NAME, else on the last work, else on an example."""
    if source and source.startswith(samples.PREFIX):
        scene = samples.sample_scene(source.removeprefix(samples.PREFIX))
        window = Window(Scene.empty(), home)
        window.store.start_with(scene)
    elif source == "-":  # Python's show() passes a scene that has no file, and waits for the answer
        window = Window(Scene.empty(), home)
        window.store.start_with(parse_scene(sys.stdin.buffer.read(), "The standard input"))
        print("Opened the scene.", flush=True)
    elif source and (source.startswith(loading.PREFIX) or source.lower().endswith(loading.SUFFIX)):
        # A mistake in a lesson that is read now goes to the terminal, and no window opens.
        quick = source.startswith(loading.PREFIX) or is_quick_to_read(Path(source))
        lesson = loading.load_lesson(source) if quick else None
        window = Window(first_scene(), home)
        restore_last_work(
            window, partial(window.player.start, lesson) if lesson else partial(window.open_lesson, source)
        )
    elif source:
        window = Window(Scene.empty(), home)
        window.opener.open_path(Path(source))
    else:
        window = Window(first_scene(), home)
        restore_last_work(window)
    window.show()
    window.activateWindow()
    return window


def prepare_the_interpreter(parent: QObject) -> None:
    sys.setswitchinterval(0.001)  # the default would let a worker hold up a frame for 5 ms
    if platform.libc_ver()[0] == "glibc":
        # It would give every worker thread a heap of its own, each holding on to its largest arrays' room.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)

    # Python collects on whichever thread happens to allocate, and Qt objects must not die on a worker.
    def collect() -> None:
        counts, thresholds = gc.get_count(), (700, 10, 30)
        if due := [age for age in range(3) if counts[age] > thresholds[age]]:
            gc.collect(due[-1])

    gc.disable()
    timer = QTimer(parent, interval=200)
    timer.timeout.connect(collect)  # returning to Python this often also lets Ctrl+C through
    timer.start()


def run(source: str | None) -> int:
    application = QApplication.instance() or QApplication(["svmplayground"])
    application.setApplicationName("svmplayground")
    prepare_the_interpreter(application)
    home = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation))
    parallel.reserve_a_core()
    engine.start_plainly()
    window = open_window(source, home)
    sys.excepthook = FaultReporter(window, home / "faults.log").report
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: QTimer.singleShot(0, window.close))
    application.exec()
    if any(thread.daemon for thread in threading.enumerate()):
        # Everything is saved, and a worker is still compiling, which cannot be interrupted.
        sys.stdout.flush()
        os._exit(0)
    return 0
