import numpy as np
import pytest

from svmplayground.svm.evaluation.advice import held_out_findings, search_findings
from svmplayground.svm.evaluation.diagnosis import diagnose
from svmplayground.svm.evaluation.metrics import ACCURACY, Answers, chosen_metric
from svmplayground.svm.evaluation.tuning import Grid
from svmplayground.svm.models.params import Params
from tests.optimality import blobs, train
from tests.svm.evaluation.on_arrays import cross_validate, search

Y = (np.arange(1500) < 60).astype(np.int64)
X = np.random.default_rng(1).normal(size=(1500, 2)) + Y[:, None]
CLASSES = ("ok", "rare")


@pytest.mark.parametrize("settings", [{"C": 0.3}, {"C": 300}, {"kernel": "linear"}])
def test_lopsided_classes_are_offered_the_weights_that_find_them(settings):
    model = train(X, Y, **settings)
    assert model.predict(X[:60]).sum() < 10
    remedy = diagnose(model, X, Y)[0].remedy
    assert remedy.changes == {"class_weight": "balanced"}
    cured = train(X, Y, **settings | remedy.changes)
    assert cured.predict(X[:60]).sum() > 40 and not diagnose(cured, X, Y)


def test_the_remedy_for_not_beating_the_baseline_beats_it():
    def findings(params):
        answers = cross_validate(X, Y, CLASSES, params).answers
        return held_out_findings(answers, chosen_metric(None, params), params)

    (finding,) = findings(Params(C=0.3))
    assert "always answering “ok”: its accuracy is 96.0%, against 96.0%" in finding.sentence
    assert not findings(Params(C=0.3, **finding.remedy.changes))


def test_a_search_says_when_its_best_is_the_baseline():
    result = search(X, Y, CLASSES, Params(), Grid((0.01, 0.1), (0.5,)))
    assert [finding.kind for finding in search_findings(result, Params())] == ["baseline"]


@pytest.mark.parametrize(("Cs", "said"), [((1e-4, 1.0), 1), ((1e-4, 1.0, 3.0, 10.0), 0), ((1.0,), 0)])
def test_the_edge_is_named_only_while_the_score_still_rises(Cs, said):
    points, y = blobs(101, apart=12)
    findings = search_findings(search(points, y, CLASSES, Params(), Grid(Cs, (0.1,))), Params())
    assert ["edge, at the largest C" in finding.sentence for finding in findings] == [True] * said


def test_rows_of_one_class_are_not_held_against_the_baseline():
    assert not held_out_findings(Answers(Y[:60], Y[:60], CLASSES), ACCURACY, Params())
