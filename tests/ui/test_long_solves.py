"""A gate holds the solver at its pauses, so that each ordering is forced."""

import threading

import pytest
from PySide6.QtGui import QGuiApplication

from svmplayground.scene.samples import sample_scene
from svmplayground.svm.training.problem import Problem
from svmplayground.ui.faults import FaultReporter
from svmplayground.work import solving


@pytest.fixture
def gate(app, monkeypatch):
    """While it is shut a solve keeps pausing, as a long one does."""
    opened, solve = threading.Event(), Problem.solve

    def held(problem, trainer, pause):
        def stuck():
            pause()
            while not opened.wait(0.002):
                pause()

        return solve(problem, trainer, stuck)

    monkeypatch.setattr(Problem, "solve", held)
    monkeypatch.setattr(solving, "GLIMPSE_SECONDS", 0.01)
    app.store.apply(sample_scene("three-classes"), "Open")
    # The status line lags, and says "Solving…" before the first glimpse too.
    app.wait_until(lambda: app.canvas.picture.frame and "step" in app.status)
    yield opened
    opened.set()


def test_a_long_solve_shows_progress_and_a_faint_boundary_and_no_figures(app, gate):
    assert app.canvas.picture.provisional
    assert "machine 2 of 3" in app.status
    assert "accuracy" not in app.status
    assert app.store.current_fit is None
    gate.set()
    app.settle()
    assert not app.canvas.picture.provisional
    assert app.status.startswith("Converged")


def test_it_can_be_stopped_and_resumed(app, gate):
    app.press(app.window.banner.button)
    app.settle()
    assert app.status == "Stopped before converging"
    assert app.canvas.picture.provisional
    gate.set()
    app.press(app.window.banner.button)
    app.settle()
    assert app.store.current_fit


def test_zooming_does_not_wait_for_it(app, gate):
    app.key("+")
    app.wait_until(lambda: app.canvas.picture.frame.lens.bounds == app.canvas.picture.viewport.bounds)
    assert app.store.fit.running


def test_an_edit_is_drawn_at_once_and_takes_over(app, gate):
    app.click((0, 0.2))
    assert len(app.canvas.picture.pixels) == 201
    app.wait_until(lambda: len(app.store.fit.scene.data) == 201)


def test_other_data_never_gets_its_boundary(app, gate):
    app.key("Ctrl+N")
    app.settle()
    assert app.store.fit is None
    assert app.canvas.picture.frame is None


def test_quitting_ends_it(app, gate):
    app.key("Ctrl+Q")
    assert not app.window.isVisible()
    app.wait_until(lambda: not app.window.scheduler.background.runner.busy)


def test_a_fault_on_the_worker_is_shown_and_logged_and_the_work_survives(app, monkeypatch, tmp_path):
    reporter = FaultReporter(app.window, tmp_path / "faults.log")
    with monkeypatch.context() as broken:
        broken.setattr("sys.excepthook", reporter.report)
        broken.setattr(Problem, "solve", lambda *_: 1 / 0)
        app.click((0, 0.2))
        app.wait_until(reporter.dialog.isVisible)
    assert app.canvas.picture.frame is None
    app.press(reporter.copy)
    copied = QGuiApplication.clipboard().text()
    assert "ZeroDivisionError" in copied
    assert copied in (tmp_path / "faults.log").read_text()
    app.click((1, 0.2))
    app.settle()
    assert len(app.store.current_fit.scene.data) == 62


def test_a_fit_that_arrives_before_the_old_one_is_cleared_is_still_drawn(app, monkeypatch):
    drawn, released = threading.Event(), threading.Event()
    monkeypatch.setattr(app.window.scheduler, "_wait", lambda: (drawn.set(), released.wait(60)))
    app.store.scene_changed.connect(lambda: drawn.wait(60))
    app.store.apply(sample_scene("xor", size=20), "Open")
    app.wait_until(lambda: app.store.current_fit)
    released.set()
    app.settle()
    assert app.canvas.picture.fit is app.store.fit
