"""The real window on a million rows: the longest stall of each action, and how soon each phase obeys Stop.

python -m benchmarks.stalls [ROWS]
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.common import print_table
from svmplayground.pipeline.watching import SCORING_TEST, SCORING_TRAINING
from svmplayground.scene import edits
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.scene import Scene
from svmplayground.svm.models.params import Params
from svmplayground.svm.startup.warmup import warm_up
from svmplayground.ui.app import prepare_the_interpreter
from svmplayground.ui.views import VIEWS
from svmplayground.ui.window import Window

LEFT = Qt.MouseButton.LeftButton
WATCHED_SECONDS = 1.0  # after each action, so that its repaint, its refit and the autosave count too


def blobs(rows: int, columns: int, classes: int, spread: float, **settings: object) -> Scene:
    random = np.random.default_rng(0)
    y = np.arange(rows) % classes
    X = spread * random.normal(size=(classes, columns))[y] + random.normal(size=(rows, columns))
    names = [f"c{k}" for k in range(classes)], [f"x{k}" for k in range(columns)]
    return Scene.of(Dataset.of(X, y, *names), Params(**settings))


def wait_until(condition: Callable[[], object]) -> None:
    tick = QTimer(interval=5)
    tick.start()
    while not condition():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


@contextmanager
def empty_window() -> Iterator[Window]:
    with tempfile.TemporaryDirectory() as home:
        window = Window(Scene.empty(), Path(home))
        window.resize(1280, 720)
        window.show()
        yield window
        window.close()


def longest_stall(action: Callable[[], object]) -> tuple[float, float]:
    """The longest gap in a timer of the UI thread: by the clock, and in that thread's processor time."""
    ticks, timer = [], QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)

    def tick() -> None:
        ticks.append((time.perf_counter(), time.thread_time()))

    timer.timeout.connect(tick)
    timer.start()
    tick()
    action()
    end = time.perf_counter() + WATCHED_SECONDS
    wait_until(lambda: ticks[-1][0] > end)
    return tuple(np.diff(ticks, axis=0).max(axis=0))


def actions(window: Window, scene: Scene) -> dict[str, Callable[[], object]]:
    store, canvas = window.store, window.canvas

    def add() -> None:
        QTest.mouseClick(canvas, LEFT, pos=canvas.picture.viewport.rect.toRect().topLeft() + QPoint(9, 70))

    def drag() -> None:
        start = QPoint(*map(round, canvas.picture.pixels[0]))
        QTest.mousePress(canvas, LEFT, pos=start)
        QApplication.processEvents()
        QTest.mouseMove(canvas, start + QPoint(20, 20))
        QApplication.processEvents()
        QTest.mouseRelease(canvas, LEFT, pos=start + QPoint(20, 20))

    def edit_selection(change: Callable[..., Dataset], **how: int) -> None:
        store.edit("Edit", partial(change, ids=store.selection, **how))

    def once_solved(action: Callable[[], object]) -> Callable[[], None]:
        return lambda: (wait_until(lambda: store.current_fit), action())

    return {
        "Show the data, and solve": lambda: (
            store.apply(scene, "Open"),
            store.show(tool="points"),
            wait_until(lambda: store.current_fit),
        ),
        "Add a point": add,
        "Drag a point": drag,
        "Delete a point": lambda: store.edit("Delete", partial(edits.delete_points, ids=[5])),
        "Relabel a point": lambda: store.edit("Relabel", partial(edits.relabel_points, ids=[6], slot=1)),
        "Undo": store.undo,
        "Select all": lambda: store.select(store.scene.data.ids),
        "Relabel all": partial(edit_selection, edits.relabel_points, slot=1),
        "Undo that": store.undo,
        "Delete all": partial(edit_selection, edits.delete_points),
        "Undo that too": store.undo,
        "Change C": partial(store.set_params, C=2.0),
        "Change the scaling": partial(store.set_params, scale="minmax"),
        "Change the axes": lambda: store.apply(store.scene.with_view(axes=scene.view.axes[::-1]), "Axes"),
        **{
            f"Open {view.title}": once_solved(partial(window.drawer.open, key)) for key, view in VIEWS.items()
        },
        "Quit after an edit": lambda: (window.drawer.open(None), add(), window.close()),
    }


def stalls(rows: int) -> Iterator[list[str]]:
    with empty_window() as window:
        for name, action in actions(window, blobs(rows, 4, 2, 4.0, kernel="linear")).items():
            yield [name, *(f"{seconds * 1e3:,.0f}" for seconds in longest_stall(action))]


def stop_time(window: Window, has_begun: Callable[[], object]) -> str:
    """From Esc until nothing is left to stop."""
    wait_until(lambda: has_begun() or (window.store.current_fit and not window.store.can_stop))
    if not window.store.can_stop:
        return "it was over too soon"
    start = time.perf_counter()
    window.escape()
    wait_until(lambda: not window.store.can_stop)
    return f"{(time.perf_counter() - start) * 1e3:,.0f}"


def is_at(window: Window, phase: str) -> bool:
    fit = window.store.fit
    return bool(fit and fit.running and fit.phase == phase)


def stop_times(rows: int) -> Iterator[list[str]]:
    noisy, many = blobs(rows // 10, 20, 2, 0.1), blobs(rows // 100, 200, 100, 0.3)
    tested = blobs(rows, 20, 2, 0.1)
    tested = tested.with_held_out(edits.hold_out(tested.data, np.arange(rows) >= 5000))
    for phase, scene in {"": noisy, SCORING_TRAINING: many, SCORING_TEST: tested}.items():
        with empty_window() as window:
            window.store.apply(scene, "Open")
            yield [phase or "Solving", stop_time(window, partial(is_at, window, phase))]
    with empty_window() as window, tempfile.TemporaryDirectory() as folder:
        window.store.apply(blobs(rows, 4, 2, 4.0, kernel="linear"), "Open")
        wait_until(lambda: window.store.current_fit)
        for suffix in (".csv", ".svg"):
            window.exporter._write(suffix, Path(folder, "export" + suffix))
            under_way = time.perf_counter() + 0.5
            yield [f"Writing {suffix}", stop_time(window, lambda at=under_way: time.perf_counter() > at)]


def main(rows: int = 1_000_000) -> None:
    application = QApplication.instance() or QApplication(sys.argv[:1])
    prepare_the_interpreter(application)
    warm_up()
    header = ["Action", "By the clock, ms", "Processor time, ms"]
    print_table(f"Longest stall of the UI thread, {rows:,} rows × 4 columns", header, stalls(rows))
    print_table("From Esc until the work has ended", ["Phase", "ms"], stop_times(rows))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
