"""Starts the application, and ends it."""

import ctypes
import gc
import itertools
import os
import platform
import shutil
import signal
import sys
import threading
from contextlib import suppress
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
_TICKS_TO_YOUNG_COLLECTION, _TICKS_TO_FULL_COLLECTION = 5, 300  # of 200 ms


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
    # Its counts mean other things in each version of Python, so the turns go by the clock.
    ticks = itertools.count(1)

    def collect() -> None:
        tick = next(ticks)
        if tick % _TICKS_TO_FULL_COLLECTION == 0:
            gc.collect()
        elif tick % _TICKS_TO_YOUNG_COLLECTION == 0:
            gc.collect(0)

    gc.disable()
    timer = QTimer(parent, interval=200)
    timer.timeout.connect(collect)  # returning to Python this often also lets Ctrl+C through
    timer.start()


def home_folder() -> Path:
    """Return the folder for settings and autosaves. On Windows it must not roam, and work that did is moved to it."""
    places = QStandardPaths.StandardLocation
    home, roaming = (
        Path(QStandardPaths.writableLocation(own))
        for own in (places.AppLocalDataLocation, places.AppDataLocation)
    )
    with suppress(OSError):
        for earlier in list(roaming.iterdir()) if roaming != home else ():
            home.mkdir(parents=True, exist_ok=True)
            if not (home / earlier.name).exists():
                shutil.move(earlier, home)
    return home


def run(source: str | None) -> int:
    application = QApplication.instance() or QApplication(["svmplayground"])
    application.setApplicationName("svmplayground")
    prepare_the_interpreter(application)
    home = home_folder()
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
