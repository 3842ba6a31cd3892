"""The real window under a drag: mouse move to painted frame, frames a second, and stalls of the UI thread.

The peer is the same window with scikit-learn doing the refit and the grid. It needs a display: on a server,
run it under `xvfb-run -s "-screen 0 1280x720x24"`.
"""

import gc
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import product
from pathlib import Path
from unittest import mock

import numpy as np
from numba.core.dispatcher import Dispatcher
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.svm import SVC

from svmplayground.scene.samples import sample_scene
from svmplayground.svm.base.outcome import Solution, Stop
from svmplayground.svm.formulations.base import Subproblem
from svmplayground.svm.models.model import Machine, Model
from svmplayground.svm.models.multiclass import SCHEMES
from svmplayground.svm.startup.warmup import warm_up
from svmplayground.svm.training.problem import Problem
from svmplayground.ui.app import prepare_the_interpreter
from svmplayground.ui.background import Background
from svmplayground.ui.canvas.canvas import Canvas
from svmplayground.ui.views import VIEWS
from svmplayground.ui.window import Window

ROUNDS = 3  # ours and the peer take turns, so that both meet the same noise
MOUSE_MILLISECONDS = 4  # a 250 Hz mouse, so that the window and not the mouse sets the rate
# Settings under which each view applies. The stepper and the search do not follow a drag.
LIVE_VIEWS = {key: ("moons", {}) for key in VIEWS if key not in ("stepper", "tune")} | {
    "line": ("overlap", {"kernel": "linear"}),
    "multiclass": ("three-classes", {}),
}


@contextmanager
def fed_by_scikit_learn() -> Iterator[None]:
    peers: dict[int, SVC] = {}

    def solve(problem: Problem, *_: object) -> Model:
        params, X, sign = problem.params, problem.X, 2.0 * problem.y - 1
        peer = SVC(C=params.C, gamma=params.gamma, tol=params.tol).fit(X, sign)
        order = np.argsort(peer.support_)
        support = peer.support_[order].astype(np.int64)
        solution = Solution(Stop.CONVERGED, support, peer.dual_coef_[0][order], float(peer.intercept_[0]), 0)
        task = Subproblem(np.arange(len(X)), sign, np.full(len(X), params.C))
        peers[id(solution)] = peer
        machines = (Machine(1, 0, support, solution, task),)
        return Model(
            params,
            problem.encoder,
            problem.classes,
            machines,
            support,
            X[support],
            problem.data.feature_names,
        )

    def grid(model, plane, _):
        points = np.stack(np.meshgrid(plane.xs, plane.ys), axis=-1)
        values = peers[id(model.machines[0].solution)].decision_function(points.reshape(-1, 2))
        return values.reshape(1, *points.shape[:2])

    # The peer is spared the fine frame, which it could not abandon for the next mouse move.
    with (
        mock.patch.object(Problem, "solve", solve),
        mock.patch("svmplayground.work.drawing.columns.decision_grid", grid),
        mock.patch("svmplayground.work.drawing.framing.REST_SECONDS", 1e3),
    ):
        yield


def wait_until(condition: Callable[[], object]) -> None:
    tick = QTimer(interval=20)
    tick.start()
    while not condition():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def rest(seconds: float) -> None:
    end = time.perf_counter() + seconds
    wait_until(lambda: time.perf_counter() > end)


class Drag:
    """Holds a support vector, and notes each final fit that is painted."""

    def __init__(self, window: Window, view: str | None) -> None:
        self.window, self.painted, self._moves = window, [], 0
        wait_until(lambda: window.store.current_fit and window.canvas.picture.frame)
        window.drawer.open(view)
        if view == "compare":
            window.drawer.view.configure({"page": "C"})
        rest(0.8)
        self.canvas = window.stage.currentWidget().findChild(Canvas) or window.canvas
        self._start = QPoint(*map(round, self.canvas.picture.pixels[window.store.fit.model.support[0]]))
        paint = self.canvas.paintEvent

        def noting(event) -> None:
            paint(event)
            fit = self.canvas.picture.fit or window.store.fit  # one view hides the model
            if fit and not fit.running and (not self.painted or self.painted[-1] is not fit.scene.data):
                self.painted.append(fit.scene.data)

        self.canvas.paintEvent = noting
        QTest.mousePress(self.canvas, Qt.MouseButton.LeftButton, pos=self._start)

    def move(self) -> None:
        self._moves += 1
        angle = 0.1 * self._moves
        QTest.mouseMove(
            self.canvas, self._start + QPoint(round(40 * np.cos(angle)), round(40 * np.sin(angle)))
        )

    def latency(self, moves: int) -> float:
        """The median time from a mouse move until a frame of the moved point's model is on the screen."""
        times = []
        for _ in range(moves):
            start = time.perf_counter()
            self.move()
            wait_until(lambda: self.painted and self.painted[-1] is self.window.store.scene.data)
            times.append(time.perf_counter() - start)
        return statistics.median(times)

    def frame_rate(self, seconds: float = 2.5) -> float:
        """New boundaries painted a second, while the mouse keeps moving."""
        mouse, before = (
            QTimer(interval=MOUSE_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer),
            len(self.painted),
        )
        mouse.timeout.connect(self.move)
        mouse.start()
        rest(seconds)
        mouse.stop()
        return (len(self.painted) - before) / seconds


@contextmanager
def window_on(sample: str, size: int, **settings: object) -> Iterator[Window]:
    with tempfile.TemporaryDirectory() as home:
        window = Window(sample_scene(sample, size=size).with_params(**settings), Path(home))
        window.resize(1280, 720)
        window.show()
        yield window
        QTest.mouseRelease(window.canvas, Qt.MouseButton.LeftButton)
        window.close()
        wait_until(lambda: not any(each.runner.busy for each in window.findChildren(Background)))


def longest_stall() -> float:
    """The longest gap in a 1 ms timer of the UI thread while 20,000 points are loaded and solved at C = 100."""
    with window_on("moons", 200) as window:
        rest(0.5)
        ticks, timer = [time.perf_counter()], QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
        timer.start()
        window.store.apply(sample_scene("moons", size=20_000, noise=0.9).with_params(C=100.0), "Open")
        wait_until(lambda: window.store.current_fit and (frame := window.canvas.picture.frame) and frame.fine)
        rest(1.0)  # the autosave too
    return float(np.diff(ticks).max())


def three_classes_against_two() -> None:
    print(
        "\n| Frames/s with three classes (share of the rate with two) | n = 200 | n = 2,000 |\n|---|--:|--:|"
    )
    scenes = [("moons", {}), *(("three-classes", {"multiclass": name}) for name in SCHEMES)]
    rates = np.zeros((ROUNDS, 2, len(scenes)))
    for turn, column, row in np.ndindex(rates.shape):
        sample, settings = scenes[row]
        with window_on(sample, (200, 2000)[column], **settings) as window:
            rates[turn, column, row] = Drag(window, None).frame_rate(1.5)
    two, *three = np.median(rates, axis=0).T
    print(f"| Two classes | {two[0]:.0f} | {two[1]:.0f} |")
    for scheme, own in zip(SCHEMES.values(), three, strict=True):
        cells = (f"{rate:.0f} ({share:.0%})" for rate, share in zip(own, own / two, strict=True))
        print(f"| {scheme.title} | {' | '.join(cells)} |", flush=True)


def tasks_against_classification() -> None:
    print("\n| Dragging at n = 2,000 | Frames/s | Share of classification's |\n|---|--:|--:|")
    scenes = {
        "Classification": ("moons", {}),
        "With ν": ("moons", {"nu": 0.3}),
        "Regression, a curve": ("curve", {}),
        "Regression, a surface": ("surface", {}),
        "Outliers": ("cloud", {}),
    }
    rates = np.zeros((ROUNDS, len(scenes)))
    for turn, (at, (sample, settings)) in product(range(ROUNDS), enumerate(scenes.values())):
        with window_on(sample, 2000, **settings) as window:
            window.store.show(tool="points")  # three columns open as a table, which is protected
            rates[turn, at] = Drag(window, None).frame_rate(1.5)
    rate = np.median(rates, axis=0)
    for title, own in zip(scenes, rate, strict=True):
        print(f"| {title} | {own:.0f} | {own / rate[0]:.0%} |", flush=True)


def typed_against_built_in() -> None:
    """The compiled loops are counted before and after: typing must not add one."""
    typed = {"formula": "exp(-gamma*dist)", "map": "x1, x2, x1^2, x1*x2, x2^2, x1^3"}
    rates, waits, compiled = np.zeros((ROUNDS, 3)), np.zeros((ROUNDS, 3)), compiled_versions()
    for turn, (at, name) in product(range(ROUNDS), enumerate(["rbf", *typed])):
        with window_on("moons", 200) as window:
            if name in typed:
                waits[turn, at] = wait_after_typing(window, name, typed[name])
            rates[turn, at] = Drag(window, None).frame_rate(1.5)
    rate, wait = np.median(rates, axis=0), waits.max(axis=0)
    print("\n| Dragging at n = 200 | Frames/s | Share of RBF's | Last key to frame, longest, ms |")
    print(f"|---|--:|--:|--:|\n| RBF, built in | {rate[0]:.0f} | | |")
    for at, text in enumerate(typed.values(), 1):
        print(f"| `{text}` | {rate[at]:.0f} | {rate[at] / rate[0]:.0%} | {wait[at] * 1e3:.0f} |")
    print(f"\nFunctions compiled because of typing: {compiled_versions() - compiled}", flush=True)


def compiled_versions() -> int:
    modules = [
        module for name, module in sys.modules.items() if name.startswith("svmplayground.svm.compiled")
    ]
    loops = {each for module in modules for each in vars(module).values() if isinstance(each, Dispatcher)}
    return sum(len(each.signatures) for each in loops)


def wait_after_typing(window: Window, name: str, text: str) -> float:
    window.store.set_params(kernel=name, **{name: "x1" if name == "map" else "dot"})
    wait_until(lambda: window.store.current_fit)
    entry = window.model_panel.own.entry
    entry.selectAll()
    QTest.keyClicks(entry, text[:-1])
    start = time.perf_counter()
    QTest.keyClicks(entry, text[-1])
    wait_until(
        lambda: (frame := window.canvas.picture.frame) and getattr(frame.fit.model.params, name) == text
    )
    return time.perf_counter() - start


def run() -> None:
    application = QApplication.instance() or QApplication(sys.argv[:1])
    prepare_the_interpreter(application)
    warm_up()
    print(f"Qt platform: {application.platformName()}\n")
    print("| Dragging a support vector | Move to frame, ms | Peer, ms | Ratio | Frames/s | Peer |")
    print("|---|--:|--:|--:|--:|--:|")
    for size in (200, 2000, 20_000):
        rounds, is_quick = [], size <= 2000
        for _ in range(ROUNDS if is_quick else 1):
            rounds.append([])
            for feed, moves in ((nullcontext, 60), (fed_by_scikit_learn, 7 if is_quick else 3)):
                with feed(), window_on("moons", size) as window:
                    drag = Drag(window, None)
                    rounds[-1] += [drag.latency(moves), drag.frame_rate()]
        ours, rate, peer, peer_rate = np.median(rounds, axis=0)
        times = f"{ours * 1e3:.1f} | {peer * 1e3:,.0f} | {peer / ours:.0f}×"
        print(f"| n = {size:,} | {times} | {rate:.0f} | {peer_rate:.1f} |", flush=True)

    three_classes_against_two()
    tasks_against_classification()
    typed_against_built_in()
    print("\n| Frames/s with a view open (share of the rate without) | n = 200 | n = 2,000 |\n|---|--:|--:|")
    for view, (sample, settings) in LIVE_VIEWS.items():
        cells = []
        for size in (200, 2000):
            rates = np.zeros(2)
            for is_open in [0, 1] * ROUNDS:
                with window_on(sample, size, **settings) as window:
                    rates[is_open] += Drag(window, view if is_open else None).frame_rate(1.0) / ROUNDS
            share = rates[1] / rates[0]
            cells.append(f"{rates[1]:.0f} ({share:.0%})")
        print(f"| {VIEWS[view].title} | {' | '.join(cells)} |", flush=True)
    print(f"\nLongest stall of the UI thread in a 20,000-point solve: {longest_stall() * 1e3:.0f} ms")
    gc.enable()


if __name__ == "__main__":
    run()
