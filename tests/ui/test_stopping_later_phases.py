"""Gates hold the scoring and the exports at their pauses."""

import threading

import pytest

from svmplayground.formats.atomic import write_atomically
from svmplayground.formats.csv_out import points_csv
from svmplayground.scene.samples import sample_scene
from svmplayground.svm.models.model import Model
from svmplayground.work import solving


def hold(gate, pause):
    while not gate.wait(0.002):
        pause()


@pytest.fixture
def gate():
    opened = threading.Event()
    yield opened
    opened.set()


@pytest.fixture
def scoring(app, gate, monkeypatch):
    predict = Model.predict
    monkeypatch.setattr(
        Model, "predict", lambda model, X, pause: hold(gate, pause) or predict(model, X, pause)
    )
    monkeypatch.setattr(solving, "GLIMPSE_SECONDS", 0.01)
    app.store.apply(sample_scene("three-classes"), "Open")
    app.wait_until(lambda: "Scoring the training rows" in app.status)


def test_stopping_the_scoring_keeps_the_model_and_its_picture(app, gate, scoring):
    assert "Scoring the training rows" in app.banner
    app.key("Esc")
    app.settle()
    assert app.status.startswith("Converged")
    assert app.status.endswith("not scored")
    assert app.canvas.picture.frame.fit is app.store.current_fit
    assert not app.canvas.picture.provisional
    for key in ("scores", "points", "inspect", "multiclass", None):
        app.open_view(key)
    gate.set()
    app.press(app.window.banner.button)
    app.settle()
    assert "training accuracy" in app.status


def test_an_edit_does_not_wait_for_the_scoring(app, scoring):
    app.click((0, 0.2))
    app.wait_until(lambda: len(app.store.fit.scene.data) == 201)
    assert not app.store.fit.is_cut_short


def test_stop_ends_one_export_and_leaves_its_file_alone(app, gate, tmp_path):
    old, later, writes = tmp_path / "old.csv", tmp_path / "later.csv", app.window.exporter.writes
    old.write_text("before")
    writes.add(old, lambda pause: hold(gate, pause) or write_atomically(old, b"after"))
    writes.add(later, lambda pause: write_atomically(later, points_csv(app.store.scene.data, pause)))
    assert app.banner == "Writing old.csv…"
    app.key("Esc")
    app.settle()
    assert old.read_text() == "before"
    assert len(later.read_text().splitlines()) == 61
    assert not app.window.named_actions["stop"].isEnabled()
