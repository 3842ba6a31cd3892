"""Random use of the whole window, for a long time: no exception, no hang, flat memory, the right picture.

python -m benchmarks.soak [ACTIONS] [SEED]      from the checkout, with the test extra; Linux with glibc only
"""

import ctypes
import faulthandler
import gc
import os
import sys
import tempfile
import time
import traceback
from pathlib import Path

import pytest
from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication
from pytestqt.qt_compat import qt_api
from pytestqt.qtbot import QtBot

from svmplayground.ui.app import open_window, prepare_the_interpreter
from tests.driver import Driver
from tests.ui.errands import PARTS
from tests.ui.monkey import Monkey

ACTIONS_BETWEEN_CHECKS, ACTIONS_BETWEEN_HAND_OUTS = 50, 2500
HANG_SECONDS = 120
COLUMNS = (
    *("Actions", "Pictures matched", "Faults", "Allocated, MB", "Resident, MB", "Qt objects"),
    *("Slowest action, ms", "Seconds"),
)


class _HeapReport(ctypes.Structure):
    """glibc's mallinfo2."""

    _fields_ = [("counts", ctypes.c_size_t * 10)]


def megabytes() -> tuple[float, float]:
    """Allocated on the heap, and resident. The second includes what the allocator keeps in reserve."""
    gc.collect()
    report = ctypes.CDLL(None).mallinfo2
    report.restype = _HeapReport
    _, _, _, _, mapped, _, _, in_use, _, _ = report().counts
    resident = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    return (mapped + in_use) / 1e6, resident / 1e6


def run(actions: int = 20_000, seed: int = 1) -> int:
    qt_api.set_qt_api("pyside6")
    application = QApplication(["soak", "-platform", "offscreen"])
    application.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    prepare_the_interpreter(application)
    faults, start = [], time.perf_counter()

    def note(kind, error, trace) -> None:
        faults.append(kind)
        traceback.print_exception(kind, error, trace)

    sys.excepthook = note

    def attempt(step) -> None:
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        try:
            step()
        except (Exception, pytest.fail.Exception):
            note(*sys.exc_info())

    print(f"| {' | '.join(COLUMNS)} |")
    print("|--:" * len(COLUMNS) + "|")
    with tempfile.TemporaryDirectory() as folder:
        window = open_window(None, Path(folder))
        window.resize(1280, 720)
        monkey, slowest = Monkey(Driver(QtBot(None), window), seed, Path(folder)), 0.0
        for done in range(1, actions + 1):
            before = time.thread_time()  # which other programs do not stretch
            attempt(monkey.act)
            slowest = max(slowest, time.thread_time() - before)
            if done % ACTIONS_BETWEEN_HAND_OUTS == 0:
                attempt(monkey.hand_out)
            elif done % ACTIONS_BETWEEN_CHECKS == 0:
                attempt(monkey.check)
            if done % (actions // 10) == 0:
                held = *megabytes(), len(window.findChildren(QObject))
                figures = (
                    done,
                    monkey.compared,
                    len(faults),
                    *held,
                    1000 * slowest,
                    time.perf_counter() - start,
                )
                print("|", *(f"{figure:,.0f} |" for figure in figures), flush=True)
                slowest = 0.0
        print("\nActions in each part, and files written:")
        print(", ".join(f"{part} {monkey.reached[part]:,}" for part in (*PARTS, "hand-out")))
        window.close()
    return len(faults)


if __name__ == "__main__":
    sys.exit(bool(run(*map(int, sys.argv[1:]))))
