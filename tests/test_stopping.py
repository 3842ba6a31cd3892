"""Work after the solve obeys its pause, and doing it in pieces changes no answer."""

import json

import numpy as np
import pytest

from svmplayground import load_model
from svmplayground.cli import main
from svmplayground.formats.models import FORMATS, save_model
from svmplayground.scene.samples import sample_scene
from svmplayground.svm.base.outcome import Interrupted, Stop
from svmplayground.svm.models.model import Model
from svmplayground.svm.solvers import separability
from svmplayground.svm.training.trainer import Trainer


def test_a_limit_that_strikes_in_the_scoring_keeps_the_model(monkeypatch, tmp_path, capsys):
    scoring, predict = [], Model.predict

    def limit():
        if scoring:
            raise Interrupted(Stop.OUT_OF_TIME)

    monkeypatch.setattr("svmplayground.pipeline.study.time_limit", lambda seconds: limit)
    monkeypatch.setattr(Model, "predict", lambda *given: scoring.append(True) or predict(*given))
    status = main(
        ["train", "sample:three-classes", "--max-seconds", "9", "--json", "-o", f"{tmp_path}/m.json"]
    )
    report = json.loads(capsys.readouterr().out)
    assert (status, report["status"], report["train_accuracy"]) == (0, "converged", None)
    assert "the time limit ended the scoring" in report["warnings"][0]
    assert load_model(tmp_path / "m.json").report()["warnings"] == []


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_stopped_export_writes_nothing(suffix, tmp_path):
    def stop():
        raise Interrupted

    model = sample_scene("moons").problem.solve(Trainer())
    with pytest.raises(Interrupted):
        save_model(model, tmp_path / f"m{suffix}", pause=stop)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("colliding", [False, True])
def test_contradictions_are_those_of_a_search_of_all_pairs(monkeypatch, colliding):
    random = np.random.default_rng(0)
    X, y = random.integers(-3, 4, (200, 3)).astype(float), random.integers(0, 3, 200)
    monkeypatch.setattr(separability, "_CELLS_AT_ONCE", 50)
    if colliding:
        monkeypatch.setattr(separability, "_hashes", lambda points, _: np.abs(points[:, 0]).astype(np.uint64))
    clashes = (X[:, None] == X).all(axis=2) & (y[:, None] != y)
    assert separability.contradictions(X, y).tolist() == np.flatnonzero(clashes.any(axis=1)).tolist()


def test_a_basis_found_in_blocks_is_that_of_one_factorisation(monkeypatch):
    random = np.random.default_rng(0)
    columns = random.normal(size=(103, 4)) @ random.normal(size=(4, 6))
    monkeypatch.setattr(separability, "_FACTORED_AT_ONCE", 360)
    basis, whole = separability._orthogonal(columns, lambda: None), np.linalg.svd(columns)[0][:, :4]
    assert np.allclose(np.abs(basis.T @ whole), np.eye(4))
