"""A gate stands for the compiler, so that the change from plain numpy comes at a chosen moment."""

import threading

import numpy as np
import pytest

from svmplayground.scene.samples import sample_scene
from svmplayground.svm.base import engine
from svmplayground.svm.base.outcome import Stop, no_solution
from svmplayground.svm.solvers.plain.solver import PlainSolver
from svmplayground.svm.solvers.solver import CompiledSolver
from svmplayground.svm.startup import changeover
from svmplayground.work.insight import timing


@pytest.fixture
def compiled(monkeypatch):
    ready = threading.Event()

    def compile_until_ready(pause):
        while not ready.wait(0.002):
            pause()

    monkeypatch.setattr(changeover, "load_or_compile", compile_until_ready)
    monkeypatch.setattr(engine.compiler, "in_child", True)
    engine.start_plainly()
    yield ready
    engine.change_over()


@pytest.fixture
def solvers(monkeypatch):
    used = []
    for kind in (PlainSolver, CompiledSolver):

        def solve(solver, *arguments, own=kind.solve):
            used.append(type(solver))
            return own(solver, *arguments)

        monkeypatch.setattr(kind, "solve", solve)
    return used


@pytest.fixture
def app(launch, compiled):
    driver = launch()
    fine_frame(driver)
    return driver


def fine_frame(app):
    def at_rest():
        frame = app.canvas.picture.frame
        return frame and frame.fine and frame.fit is app.store.current_fit

    app.wait_until(at_rest)
    return app.canvas.picture.frame


def open_a_large_problem(app):
    app.store.apply(sample_scene("moons", size=3000), "Open")
    app.wait_until(lambda: app.banner.startswith("Compiling"))
    assert app.store.fit is None


@pytest.mark.parametrize("kernel", ["rbf", "poly", "linear"])
def test_a_drag_is_followed_at_once_and_the_change_moves_nothing(app, compiled, solvers, kernel):
    app.store.set_params(kernel=kernel)
    before, point = fine_frame(app), app.store.scene.data.X[0]
    app.drag(point, (0.4, 0.3))
    plain = fine_frame(app)
    assert plain.fit is not before.fit
    assert set(solvers) == {PlainSolver}
    assert not app.banner

    compiled.set()
    app.settle()
    assert app.canvas.picture.frame is plain
    solvers.clear()
    app.key("Ctrl+Z")
    assert np.allclose(fine_frame(app).values, before.values, rtol=0.01, atol=0.01)
    assert set(solvers) == {CompiledSolver}


def test_a_large_problem_waits_and_is_solved_as_soon_as_it_can_be(app, compiled, solvers):
    open_a_large_problem(app)
    compiled.set()
    assert len(fine_frame(app).fit.scene.data) == 3000
    assert solvers == [CompiledSolver]


def test_the_wait_gives_way_to_a_small_problem_and_to_escape(app):
    open_a_large_problem(app)
    app.key("Ctrl+Z")
    assert len(fine_frame(app).fit.scene.data) == 60
    open_a_large_problem(app)
    app.key("Esc")
    app.wait_until(lambda: app.status == "Stopped before converging")


def test_a_slow_plain_solve_is_taken_over_halfway(app, compiled, monkeypatch):
    monkeypatch.setattr("svmplayground.svm.solvers.plain.smo.SMO.advance", lambda *_: False)
    monkeypatch.setattr("svmplayground.svm.solvers.plain.solver.most_steps", lambda _: np.inf)
    app.click((0, 0.2))
    app.wait_until(lambda: app.banner.startswith("Solving"))
    compiled.set()
    assert len(fine_frame(app).fit.scene.data) == 61


def test_what_plain_smo_gives_up_on_is_left_to_the_compiled_solver(app, compiled, monkeypatch):
    monkeypatch.setattr(PlainSolver, "solve", lambda *_: no_solution(Stop.PRECISION))
    app.click((0, 0.2))
    app.wait_until(lambda: app.banner.startswith("Compiling"))
    compiled.set()
    assert len(fine_frame(app).fit.scene.data) == 61


def test_plain_numpy_is_never_timed(app, compiled, solvers):
    timing.cold_seconds([app.store.scene], compiled.set)
    assert set(solvers) == {CompiledSolver}
