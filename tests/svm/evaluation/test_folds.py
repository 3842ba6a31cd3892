import numpy as np
import pytest

from svmplayground.errors import InputError
from svmplayground.svm.evaluation.folds import held_out_split, stratified_folds
from tests.tables.loading import said

CLASSES = tuple("abcdefgh")


def labels(*counts):
    return np.random.default_rng(0).permutation(np.repeat(np.arange(len(counts)), counts))


@pytest.mark.parametrize("seed", range(20))
def test_folds_are_even_in_every_class_and_overall(seed):
    random = np.random.default_rng(seed)
    y, folds = labels(*random.integers(1, 30, 4)), int(random.integers(2, 9))
    split = stratified_folds(y, CLASSES, folds, seed)
    for rows in (np.ones(len(y), dtype=bool), *(y == k for k in range(4))):
        assert np.ptp(np.bincount(split.of_row[rows], minlength=split.size)) <= 1


def test_the_seed_alone_decides():
    y = labels(30, 20)
    for split in (lambda s: stratified_folds(y, CLASSES, 5, s).of_row, lambda s: held_out_split(y, 0.3, s)):
        assert np.array_equal(split(-7), split(-7))
        assert not np.array_equal(split(1), split(2))


def test_small_classes_are_named():
    assert stratified_folds(labels(9, 9), CLASSES).notes == ()
    few, single = stratified_folds(labels(20, 3, 1, 2), CLASSES).notes
    assert few.sentence.startswith("Classes “b” and “d” each have fewer rows than the 5 folds")
    assert single.sentence.startswith("Class “c” has only one row")
    assert "“d” and 4 more" in stratified_folds(labels(*[2] * 8), CLASSES).notes[0].sentence


def test_more_folds_than_rows_is_leave_one_out():
    split = stratified_folds(labels(2, 2), CLASSES, 10)
    assert (split.size, sorted(split.of_row)) == (4, [0, 1, 2, 3])
    assert said(split.notes) == ["There are only 4 rows, so each is a fold of its own."]


@pytest.mark.parametrize(
    ("counts", "share", "expected"),
    [
        ((80, 20), 0.25, [20, 5]),
        ((10, 1), 0.9, [9, 0]),
        ((3, 0, 3), 0.01, [1, 0, 0]),
        ((7, 7, 7), 0.2, [2, 1, 1]),
        ((5, 5), 0.0, [0, 0]),
        ((), 0.5, []),
    ],
)
def test_a_split_takes_its_share_and_leaves_every_class_a_row(counts, share, expected):
    y = labels(*counts) if counts else np.empty(0, dtype=np.int64)
    assert np.bincount(y[held_out_split(y, share)], minlength=len(counts)).tolist() == expected


def test_impossible_splits_are_refused():
    with pytest.raises(InputError, match="at least 2 folds"):
        stratified_folds(labels(5, 5), CLASSES, 1)
    with pytest.raises(InputError, match="share"):
        held_out_split(labels(5, 5), 1.0)
