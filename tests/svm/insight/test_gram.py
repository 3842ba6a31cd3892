import numpy as np
import pytest
from sklearn.metrics.pairwise import sigmoid_kernel

from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.insight.gram import MOST_POINTS, Gram
from svmplayground.svm.models.params import Params


def gram_of(X, y=None, **params):
    X = np.array(X, dtype=float)
    y = np.zeros(len(X), dtype=int) if y is None else y
    return Gram.of(Params(**{"gamma": 1.0} | params).make_kernel(), X, y, Encoder.none(X.shape[1]))


def test_two_points_disprove_a_polynomial_with_a_negative_offset():
    gram = gram_of([[0], [1]], kernel="poly", degree=2, coef0=-1)  # [[1, 1], [1, 0]]
    assert gram.eigenvalues == pytest.approx([(1 + 5**0.5) / 2, (1 - 5**0.5) / 2])
    assert gram.negatives == 1


@pytest.mark.parametrize("offset", [0, 1e3, 1e9])
@pytest.mark.parametrize(
    "params",
    [{"kernel": "linear"}, {"gamma": 1e-4}, {}, {"kernel": "poly"}, {"kernel": "poly", "degree": 12}],
)
def test_rounding_never_convicts_a_true_inner_product(params, offset):
    gram = gram_of(np.random.default_rng(0).normal(size=(200, 2)) + offset, **params)
    assert len(gram.eigenvalues) == 200
    assert gram.negatives == 0


def test_a_large_set_is_sampled_class_by_class_in_proportion():
    rng = np.random.default_rng(1)
    X, y = rng.normal(size=(4000, 3)), rng.permutation(np.repeat([0, 1], [3000, 1000]))
    gram = gram_of(X, y, kernel="sigmoid")
    assert len(set(gram.rows)) == MOST_POINTS
    assert y[gram.rows].tolist() == [0] * 150 + [1] * 50
    assert gram.matrix == pytest.approx(sigmoid_kernel(X[gram.rows], gamma=1, coef0=0), abs=1e-12)


def test_an_overflow_gives_no_eigenvalues():
    assert not len(gram_of([[1e9], [2e9]], kernel="poly", degree=100).eigenvalues)


def test_theory_does_not_vouch_for_a_negative_offset_even_at_degree_one():
    settings = {"kernel": "poly", "degree": 1, "coef0": -1.0, "gamma": 1.0}
    assert gram_of([[0]], **settings).negatives == 1
    assert not Params(**settings).make_kernel().is_mercer
