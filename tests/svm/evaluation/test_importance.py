import numpy as np
import pytest
from sklearn.inspection import permutation_importance as peer_importance
from sklearn.svm import SVC

from svmplayground.errors import InputError
from svmplayground.svm.base.outcome import Interrupted
from svmplayground.svm.evaluation import importance
from svmplayground.svm.evaluation.crossval import each_fold
from svmplayground.svm.evaluation.folds import stratified_folds
from svmplayground.svm.evaluation.importance import own_weights, permutation_importance
from svmplayground.svm.evaluation.metrics import ACCURACY, AUC
from svmplayground.svm.evaluation.unseen import Unseen
from svmplayground.svm.models.params import Params
from svmplayground.svm.training.problem import Problem, resolve
from svmplayground.svm.training.trainer import Trainer
from tests.optimality import train

X = np.random.default_rng(0).normal(size=(1200, 4))
Y = (X @ [3, 0, 1, 2] > 0).astype(np.int64)


def _folds(rows=400):
    return each_fold(
        Problem.of(X[:rows], Y[:rows], ("a", "b"), Params()), stratified_folds(Y[:rows], ("a", "b"))
    )


@pytest.mark.parametrize("metric", [ACCURACY, AUC])
def test_noise_ranks_last_and_the_same_seed_repeats(metric):
    found = permutation_importance(_folds(), metric)
    assert found.order.tolist() == [0, 3, 2, 1] and found.rows == 400 and found.spread.all()
    assert (found.drops == permutation_importance(_folds(), metric).drops).all()


def test_it_agrees_with_scikit_learn_on_a_test_set():
    model = train(X[:200], Y[:200], gamma=0.25)
    ours = permutation_importance([Unseen.of(model, X[200:], Y[200:], model.classes)], ACCURACY)
    peer = peer_importance(SVC(gamma=0.25).fit(X[:200], Y[:200]), X[200:], Y[200:], random_state=0)
    assert ours.mean == pytest.approx(peer.importances_mean, abs=0.02)


def test_dear_data_takes_a_sample_of_one_fold(monkeypatch):
    monkeypatch.setattr(importance, "_BUDGET", 1.0)
    folds = _folds(1200)
    assert permutation_importance(folds, AUC).rows == 200
    assert len(list(folds)) == 4


def test_it_stops_and_refuses_too_many_columns(monkeypatch):
    def stop(done, total):
        raise Interrupted

    with pytest.raises(Interrupted):
        permutation_importance(_folds(), AUC, on_progress=stop)
    monkeypatch.setattr(importance, "MOST_COLUMNS", 3)
    with pytest.raises(InputError, match="up to 3 columns, not 4"):
        permutation_importance(_folds(), AUC)


def test_w_in_the_files_units_gives_f():
    rows = np.c_[X[:90, 2] > 0, X[:90, 0] * 1000 + 5e4, X[:90, 3]]
    params, encoder = resolve(Params("linear", text="encode"), rows, (("no", "yes"), None, None))
    model = Trainer().train(rows, Y[:90], ("a", "b"), params, encoder, feature_names=("t", "u", "v"))
    names, w, b = own_weights(model, model.machines[0])
    assert names == ["t = no", "t = yes", "u", "v"]
    assert np.c_[1 - rows[:, 0], rows] @ w + b == pytest.approx(model.decision(rows)[:, 0])


def test_rows_that_keep_their_value_are_not_predicted_again_and_the_drops_are_the_same(monkeypatch):
    flags = np.column_stack([X[:500, 0] > 0, X[:500, 3] > 1, np.ones(500)]).astype(float)
    model, test, truth = train(flags[:200], Y[:200], gamma=0.5), flags[200:], Y[200:500]
    random, expected = np.random.default_rng(0), []
    for column, _ in np.ndindex(3, importance.SHUFFLES):
        dealt = test.copy()
        dealt[:, column] = random.permutation(dealt[:, column])
        expected.append((model.predict(test) == truth).mean() - (model.predict(dealt) == truth).mean())
    asked, answers = [], Unseen.answers
    monkeypatch.setattr(Unseen, "answers", lambda *given: asked.append(len(given[-1])) or answers(*given))
    found = permutation_importance([Unseen.of(model, test, truth, model.classes)], ACCURACY)
    assert found.drops.ravel() == pytest.approx(expected)
    assert sum(asked) < 300 * len(expected) / 2
