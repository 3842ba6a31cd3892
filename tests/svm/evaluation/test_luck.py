import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from svmplayground.svm.evaluation.luck import _aucs


def test_resampled_aucs_are_scikit_learns_with_ties():
    random = np.random.default_rng(0)
    is_positive = random.random(80) < 0.3
    weights, scores = random.integers(4, size=(5, 80)) * 1.0, random.integers(9, size=(3, 80)) * 1.0
    expected = [[roc_auc_score(is_positive, score, sample_weight=own) for own in weights] for score in scores]
    assert _aucs(scores, is_positive, weights) == pytest.approx(np.array(expected))
