import numpy as np
from sklearn import metrics

from svmplayground.svm.evaluation.metrics import Confusion


def test_agrees_with_scikit_learn():
    truth, predicted = np.random.default_rng(0).integers(0, 4, (2, 200))
    confusion = Confusion.of(truth, predicted, 4)
    assert np.array_equal(confusion.counts, metrics.confusion_matrix(truth, predicted))
    assert confusion.accuracy == metrics.accuracy_score(truth, predicted)
    assert confusion.precision == metrics.precision_score(truth, predicted, average=None).tolist()
    assert confusion.recall == metrics.recall_score(truth, predicted, average=None).tolist()


def test_a_share_of_nothing_is_none():
    confusion = Confusion.of(np.array([0, 1]), np.array([0, 2]), 3)
    assert (confusion.precision, confusion.recall) == ([1.0, None, 0.0], [1.0, 0.0, None])
    nothing = np.empty(0, dtype=np.int64)
    assert Confusion.of(nothing, nothing, 2).accuracy is None
