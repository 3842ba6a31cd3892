import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.svm import SVC

from svmplayground.formats.models import read_model, save_model
from svmplayground.svm.models.params import Params
from svmplayground.svm.models.probability import coupled, fitted_sigmoid
from svmplayground.svm.training.problem import resolve
from svmplayground.svm.training.trainer import Trainer
from tests.svm.evaluation.on_arrays import calibrated


def with_probabilities(X, y, **settings):
    params, encoder = resolve(Params(scale="none", **settings), X)
    model = Trainer(warm=False).train(X, y, tuple("abcde"[: y.max() + 1]), params, encoder)
    return calibrated(model, X, y)


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("classes", [2, 4])
def test_log_loss_is_that_of_libsvm(classes):
    X, y = make_classification(1600, 8, n_informative=5, n_classes=classes, flip_y=0.1, random_state=0)
    ours = with_probabilities(X[:800], y[:800], gamma=0.1).probabilities(X[800:])
    peer = SVC(gamma=0.1, probability=True, random_state=0).fit(X[:800], y[:800]).predict_proba(X[800:])
    assert log_loss(y[800:], ours) == pytest.approx(log_loss(y[800:], peer), abs=0.02)


def test_the_sigmoid_is_a_logistic_regression_on_softened_targets():
    rng = np.random.default_rng(0)
    positive = rng.random(200) < 0.3
    f = positive + rng.normal(size=200)
    target = np.where(positive, (positive.sum() + 1) / (positive.sum() + 2), 1 / ((~positive).sum() + 2))
    peer = LogisticRegression(C=1e12, tol=1e-10)
    peer.fit(np.r_[f, f][:, None], np.repeat([1, 0], 200), np.r_[target, 1 - target])
    expected = peer.coef_[0, 0], peer.intercept_[0]
    assert fitted_sigmoid(f, positive, np.ones(200)) == pytest.approx(expected, abs=1e-5)


def test_duels_that_agree_give_back_their_probabilities():
    p = np.array([0.1, 0.2, 0.3, 0.4])
    earlier, later = np.triu_indices(4, 1)
    assert coupled((p[later] / (p[later] + p[earlier]))[None], 4)[0] == pytest.approx(p)


@pytest.mark.parametrize("multiclass", ["ovo", "ovr", "joint"])
def test_few_rows_and_noise_never_reverse_them(multiclass):
    rng = np.random.default_rng(1)
    for rows in [2, 3, 4, 5, 7, 12, 30]:
        X, y = rng.normal(size=(rows, 2)), np.minimum(np.arange(rows) % 7, 1 + rows % 3)
        model = with_probabilities(X, y, multiclass=multiclass)
        assert (model.sigmoids.slope >= 0).all()
        assert model.probabilities(X).sum(axis=1) == pytest.approx(1)


def test_the_threshold_and_the_probabilities_are_saved(tmp_path):
    X, y = make_classification(100, 4, random_state=0)
    model = with_probabilities(X, y, threshold=0.5)
    save_model(model, tmp_path / "m.json", (), np.array(model.classes), None)
    read = read_model(tmp_path / "m.json")[0]
    assert (read.predict(X) == (model.decision(X)[:, 0] >= 0.5)).all()
    assert (read.probabilities(X) == model.probabilities(X)).all()
