import subprocess
import sys

import pytest

from svmplayground.svm.base import engine
from svmplayground.svm.base.outcome import Interrupted
from svmplayground.svm.compiled.jit import compiled
from svmplayground.svm.startup import cache_filler, changeover
from svmplayground.svm.startup.warmup import warm_up

# Prints the loops that had to be compiled or loaded after the warm-up.
AFTER_WARMING_UP = """
import numpy as np
from numba.core import event
from svmplayground.scene.samples import sample_scene
from svmplayground.svm.fields.field import decision_grid
from svmplayground.svm.fields.plane import GridPlane
from svmplayground.svm.training.trainer import Trainer
from svmplayground.svm.startup.warmup import warm_up
from svmplayground.work.assessment import finished_fit
from svmplayground.work.insight.replay import Replay
from tests.driver import scene_of

warm_up()
random, plane = np.random.default_rng(0), GridPlane(np.zeros(2), 0, 1, np.arange(9.0), np.arange(9.0))
wide = scene_of(random.standard_normal((300, 200)), np.arange(300) % 6)
unscaled = scene_of(random.standard_normal((80, 2)) * [1e9, 1e-3], np.arange(80) % 2, kernel="linear", C=1e6)
scenes = [wide, wide.with_params(multiclass="joint"), unscaled]
for kernel in ("linear", "poly", "rbf", "sigmoid"):
    five = sample_scene("five-classes").with_params(kernel=kernel)
    scenes += [five.with_params(multiclass=mode) for mode in ("ovo", "ovr", "joint")]
    scenes += [sample_scene("moons", size=600).with_params(kernel=kernel, C=C) for C in (1.0, 1e4)]
with event.install_recorder("numba:compiler_lock") as late:
    for scene in scenes:
        for warm in (True, False):
            model = scene.problem.solve(Trainer(warm))
            model.predict(scene.problem.X)
            if scene.data.n_features == 2:
                decision_grid(model, plane)
        assert not late.buffer, scene.params
    scene = sample_scene("moons")
    Replay.of(finished_fit(scene, scene.problem.solve(Trainer())), 0).recording.move(0)
    assert not late.buffer, "stepping"
"""


@pytest.fixture
def children(monkeypatch):
    started, start = [], cache_filler._start_child
    monkeypatch.setattr(cache_filler, "_start_child", lambda: started.append(start()) or started[-1])
    return started


def test_the_child_finds_the_package_from_anywhere_and_finishes(children, monkeypatch, tmp_path):
    warm_up()
    monkeypatch.chdir(tmp_path)
    (tmp_path / "numpy.py").write_text("raise SystemExit(3)")
    cache_filler.fill_the_cache(lambda: None)
    assert children[0].returncode == 0


def test_the_child_ends_when_the_window_closes(children):
    def closing():
        assert engine.is_compiling()
        raise Interrupted

    with pytest.raises(Interrupted):
        cache_filler.fill_the_cache(closing)
    assert children[0].returncode not in (None, 0)
    assert not engine.is_compiling()


def test_the_child_ends_itself_when_the_window_is_gone(monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    child = cache_filler._start_child()
    child.stdout.read(1)
    child.stdout.close()
    assert child.wait() == 1


@pytest.mark.parametrize(("has_a_cache", "attempts"), [(True, 1), (False, 0)])
def test_it_compiles_here_only_after_a_child_has_failed_or_would_be_useless(
    monkeypatch, has_a_cache, attempts
):
    def double(x):
        return 2 * x

    loop, compiled_before_child = compiled(double), []
    monkeypatch.setattr(loop._cache, "_enabled", False)
    monkeypatch.setattr(changeover, "warm_up", lambda: loop(1))
    monkeypatch.setattr(changeover, "load_the_solver", lambda: None)
    monkeypatch.setattr(changeover, "_has_a_cache", lambda: has_a_cache)
    monkeypatch.setattr(sys, "executable", "no-such-python")
    start = cache_filler._start_child
    monkeypatch.setattr(
        cache_filler, "_start_child", lambda: compiled_before_child.append(len(loop.signatures)) or start()
    )
    changeover.load_or_compile(lambda: None)
    assert compiled_before_child == [0] * attempts
    assert len(loop.signatures) == 1
    assert not engine.is_compiling()


def test_nothing_is_left_to_compile_after_the_warm_up(pytestconfig):
    subprocess.run([sys.executable, "-c", AFTER_WARMING_UP], check=True, cwd=pytestconfig.rootpath)
