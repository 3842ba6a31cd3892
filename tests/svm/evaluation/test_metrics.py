import numpy as np
import pytest
from sklearn import metrics

from svmplayground.svm.evaluation.metrics import Answers, Confusion, metrics_for
from svmplayground.svm.models.params import Params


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


@pytest.mark.parametrize("classes", [2, 4])
def test_scores_equal_scikit_learns(classes):
    rng = np.random.default_rng(classes)
    truth = rng.choice(classes, 300, p=np.arange(1, classes + 1) / sum(range(classes + 1)))
    ranking = (np.eye(classes)[truth] + rng.normal(size=(300, classes))).round(1)  # with ties
    if classes == 2:
        ranking[:, 0] = -ranking[:, 1]
    predicted = ranking.argmax(axis=1)
    scores = Answers(truth, predicted, "abcd"[:classes], ranking).scores()
    f1 = {"pos_label": 0} if classes == 2 else {"average": "macro"}  # class 0 is the rarer
    assert scores["f1"] == pytest.approx(metrics.f1_score(truth, predicted, **f1))
    assert scores["balanced"] == pytest.approx(metrics.balanced_accuracy_score(truth, predicted))
    assert scores["auc"] == pytest.approx(metrics.roc_auc_score(np.eye(classes)[truth], ranking))
    assert (scores["rows"], scores["baseline"]) == (300, np.mean(truth == classes - 1))


def test_the_commonest_answer_beats_no_baseline():
    truth = np.array([0, 0, 0, 1])
    always = Answers(truth, 0 * truth, "ab", np.zeros((4, 2)))
    right = Answers(truth, truth, "ab", np.eye(2)[truth])
    assert tuple(metrics_for(Params())) == ("accuracy", "balanced", "f1", "auc")
    for metric in metrics_for(Params()).values():
        assert metric.beats_baseline(right)
        assert not metric.beats_baseline(always)
