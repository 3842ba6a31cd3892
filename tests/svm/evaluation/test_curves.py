import numpy as np
import pytest
from sklearn.calibration import calibration_curve
from sklearn.metrics import precision_recall_curve, roc_curve

from svmplayground.svm.evaluation.curves import at_threshold, calibration, sweeps
from svmplayground.svm.evaluation.metrics import Answers
from svmplayground.svm.evaluation.unseen import Unseen
from tests.optimality import blobs, train
from tests.svm.evaluation.on_arrays import calibrated, cross_validate


def _answers(rarer, rows=300, digits=1):
    random = np.random.default_rng(0)
    truth = np.where(random.random(rows) < 0.2, rarer, 1 - rarer)
    f = (truth + random.normal(size=rows)).round(digits)
    return Answers(truth, (f >= 0).astype(int), ("a", "b"), np.c_[-f, f])


@pytest.mark.parametrize("rarer", [0, 1])
def test_curves_are_scikit_learns_with_ties(rarer):
    answers = _answers(rarer)
    (sweep,) = sweeps(answers)
    is_own, score = answers.truth == rarer, answers.ranking[:, rarer]
    across, up, _ = roc_curve(is_own, score, drop_intermediate=False)
    assert sweep.false_alarm_rate == pytest.approx(across) and sweep.recall == pytest.approx(up)
    assert sweep.precision[1:] == pytest.approx(precision_recall_curve(is_own, score)[0][-2::-1])


@pytest.mark.parametrize("rarer", [0, 1])
def test_each_step_has_a_threshold_that_gives_it(rarer):
    answers = _answers(rarer)
    (sweep,) = sweeps(answers)
    for threshold in [*map(sweep.threshold_at, range(len(sweep.found))), 0.0, 0.5]:
        counts, step = at_threshold(answers, threshold).confusion.counts, sweep.step_at(threshold)
        assert (counts[rarer, rarer], counts[1 - rarer, rarer]) == (
            sweep.found[step],
            sweep.false_alarms[step],
        )
    assert all(sweep.step_at(sweep.threshold_at(step)) == step for step in range(len(sweep.found)))


def test_a_long_curve_is_drawn_in_few_steps():
    (sweep,) = sweeps(_answers(1, 20_000, 9))
    steps = sweep.drawn()
    assert len(steps) <= 400 and (steps[0], steps[-1]) == (0, len(sweep.found) - 1)


def test_calibration_is_scikit_learns():
    X, y = blobs(400)
    model = calibrated(train(X[:200], y[:200]), X[:200], y[:200])
    bins = calibration(Unseen.of(model, X[200:], y[200:], model.classes).answers(lambda: None), model)
    observed, promised = calibration_curve(y[200:], model.probabilities(X[200:])[:, 1], n_bins=10)
    assert bins.observed == pytest.approx(observed) and bins.promised == pytest.approx(promised)


def test_folds_give_probabilities_for_many_classes():
    X = blobs(150, apart=0)[0]
    y = np.digitize(X[:, 0], [-0.5, 0.5])
    model = calibrated(train(X, y), X, y)
    answers = cross_validate(X, y, model.classes, model.params, sigmoids=model.sigmoids).answers
    assert (answers.probabilities.argmax(axis=1) == y).mean() > 0.9
    assert calibration(answers, model).rows.sum() == 150
