"""Probabilities, the threshold and `tune`."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets, svm
from sklearn.metrics import log_loss
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import scale

from svmplayground import fit, tune
from svmplayground.cli import main


def overlapping(rows=120, rare=0.25, gap=1.5):
    random = np.random.default_rng(0)
    y = (np.arange(rows) < rare * rows).astype(int)
    return random.normal(size=(rows, 2)) + gap * y[:, None], y


@pytest.mark.filterwarnings("ignore:The `probability`")
@pytest.mark.parametrize("load", [datasets.load_breast_cancer, datasets.load_wine, datasets.load_iris])
def test_held_out_log_loss_is_near_scikit_learns(load):
    X, y = load(return_X_y=True)
    X, test, y, truth = train_test_split(scale(X), y, random_state=0, stratify=y)
    ours = fit(X, y, gamma=1 / X.shape[1], probability=True)
    theirs = svm.SVC(gamma="auto", probability=True, random_state=0).fit(X, y)
    losses = [log_loss(truth, model.predict_proba(test)) for model in (ours, theirs)]
    assert losses[0] == pytest.approx(losses[1], abs=0.02)


@pytest.mark.parametrize("classes", [2, 3])
def test_where_f_says_nothing_fit_warns_and_gives_the_classes_shares(classes):
    X, y = np.zeros((30, 2)), np.arange(30) % classes
    with pytest.warns(UserWarning, match="f says nothing about held-out rows"):
        model = fit(X, y, probability=True)
    assert model.predict_proba([[5, 5]]) == pytest.approx(np.full((1, classes), 1 / classes))
    assert any("says nothing" in warning for warning in model.report()["warnings"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda X, y: fit(X, y).predict_proba(X), "probability=True"),
        (lambda X, y: fit(X, np.arange(len(y)) % 3, threshold=1), "needs two classes, and the data has 3"),
        (lambda X, y: fit(X, y, probability=True, seed=0.5), "seed must be"),
        (lambda X, y: tune(X, y, metric="recall"), "metric must be one of"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call(*overlapping())


@pytest.mark.filterwarnings("ignore:The best setting lies")
@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({"metric": "auc"}, "--metric auc"),
        ({"class_weight": "balanced", "C": 3}, "--class-weight balanced -C 3"),
    ],
)
def test_tune_agrees_with_the_command(tmp_path, capsys, keywords, flags):
    X, y = overlapping()
    pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "label": y}).to_csv(tmp_path / "rows.csv", index=False)
    assert main(["tune", str(tmp_path / "rows.csv"), "--json", *flags.split()]) == 0
    theirs, ours = json.loads(capsys.readouterr().out), tune(X, y, **keywords).report()
    for key in ("params", "metric", "cv_accuracy", "cv_scores", "n_support"):
        assert ours[key] == theirs[key], key


def test_tune_warns_when_it_does_not_beat_the_baseline():
    with pytest.warns(UserWarning, match="no better than always answering “0”"):
        model = tune(*overlapping(rare=0.05, gap=0), C=0.1)
    assert model.report()["cv_accuracy"] == 0.95


@pytest.mark.filterwarnings("ignore::svmplayground.errors.ConvergenceWarning")
def test_a_search_that_runs_out_of_time_says_so():
    with pytest.warns(UserWarning, match="time limit ended the search"):
        assert tune(*overlapping(), max_seconds=1e-9).report()["cv_scores"] is None


def test_the_repr_names_settings_classes_and_features():
    frame = pd.DataFrame({"age": [1, 2, 8, 9]})
    assert repr(fit(frame, list("aabb"), kernel="linear", C=10)) == (
        "<Linear SVM (C=10), converged\n 2 classes (a, b)\n 1 feature (age)\n 2 support vectors of 4 rows>"
    )
