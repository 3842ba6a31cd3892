import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmplayground.svm.base.outcome import Interrupted, Stop
from svmplayground.svm.evaluation.folds import stratified_folds
from svmplayground.svm.models.params import Params
from tests.svm.evaluation.on_arrays import cross_validate

ABC = ("a", "b", "c")


@pytest.mark.parametrize("scale", ["standard", "none"])
def test_scaling_and_gamma_come_from_each_training_fold(scale):
    y = np.arange(150) % 3
    X = np.random.default_rng(0).standard_normal((150, 2)) + y[:, None]
    X[0] = 300.0, 0.0  # its own fold must be scored as if it did not exist
    folds = stratified_folds(y, ABC, 5, 3).of_row
    if scale == "standard":
        peer = make_pipeline(StandardScaler(), SVC(gamma=0.5, tol=1e-8))
        expected = cross_val_predict(peer, X, y, cv=PredefinedSplit(folds))
    else:
        expected = np.empty(150)
        for train, test in PredefinedSplit(folds).split():
            peer = SVC(gamma=1 / X[train].var(axis=0).sum(), tol=1e-8)
            expected[test] = peer.fit(X[train], y[train]).predict(X[test])
    result = cross_validate(X, y, ABC, Params(scale=scale, tol=1e-8), 5, 3)
    assert np.array_equal(result.answers.predicted, expected)
    assert result.answers.confusion.accuracy == (expected == y).mean()


def test_random_labels_score_at_chance_however_well_they_are_memorised():
    random = np.random.default_rng(1)
    X, y = random.standard_normal((600, 5)), random.permutation(600) % 2
    assert cross_validate(X, y, ABC[:2], Params(C=100, gamma=2)).answers.confusion.accuracy == pytest.approx(
        0.5, abs=0.06
    )


@pytest.mark.parametrize("multiclass", ["ovo", "ovr", "joint"])
def test_a_class_may_be_absent_from_a_training_fold(multiclass):
    y = np.array([0] + [1, 2, 3] * 6)
    X = np.eye(4)[y] + np.linspace(0, 0.01, len(y))[:, None]
    result = cross_validate(X, y, (*ABC, "d"), Params(C=10, multiclass=multiclass, scale="none"))
    assert (result.answers.predicted != y).tolist() == [True] + [False] * 18
    assert "“a” has only one row" in result.notes[0].sentence


def test_a_training_fold_of_one_class_predicts_it():
    result = cross_validate(np.array([[0.0], [1.0]]), np.array([0, 1]), ABC[:2], Params())
    assert (result.answers.predicted.tolist(), result.answers.confusion.accuracy, result.folds.size) == (
        [1, 0],
        0.0,
        2,
    )


def test_a_fold_without_a_solution_gives_no_score():
    X, y = np.arange(20.0)[:, None], np.arange(20) % 2
    result = cross_validate(X, y, ABC[:2], Params("linear", C=np.inf))
    assert result.answers is None
    assert "no solution" in result.notes[0].sentence


@pytest.mark.parametrize("patience", [0, 1, 2, 5])
def test_an_interruption_is_passed_on(patience):
    calls = iter(range(patience))

    def pause():
        if next(calls, None) is None:
            raise Interrupted(Stop.OUT_OF_TIME)

    with pytest.raises(Interrupted) as caught:
        cross_validate(np.arange(30.0)[:, None], np.arange(30) % 3, ABC, Params(), pause=pause)
    assert caught.value.stop is Stop.OUT_OF_TIME
