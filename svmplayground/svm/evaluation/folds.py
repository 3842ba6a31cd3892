"""Seeded splits of the rows that keep each class's share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Bools, Ints, Truth
from svmplayground.errors import InputError
from svmplayground.notes import Note
from svmplayground.svm.evaluation.metrics import NO_TRUTH
from svmplayground.svm.training.problem import Problem

DEFAULT_FOLDS = 5
_MOST_NAMED = 5


class Folds(NamedTuple):
    of_row: Ints  # the fold in which each row is scored, or −1 for none
    size: int  # how many folds there are; none is empty
    notes: tuple[Note, ...] = ()

    @property
    def scored(self) -> Ints:
        return np.flatnonzero(self.of_row >= 0)


def folds_for(problem: Problem, count: int = DEFAULT_FOLDS, seed: int = 0) -> Folds:
    """Return the folds that every score of this problem uses. Rows of weight 0 are scored in none."""
    if not problem.params.task.has_truth:
        raise InputError(NO_TRUTH)
    of_row, rows = np.full(len(problem.y), -1), problem.counted
    split = stratified_folds(problem.y[rows], problem.classes, count, seed)
    of_row[rows] = split.of_row
    return split._replace(of_row=of_row)


def stratified_folds(y: Truth, classes: Sequence[str], folds: int = DEFAULT_FOLDS, seed: int = 0) -> Folds:
    """Deal the shuffled rows out like cards, class after class, so that folds differ by one row at most."""
    if not classes:
        y = np.zeros(len(y), dtype=np.int64)
    if folds < 2:
        raise InputError(f"Cross-validation needs at least 2 folds, not {folds}.")
    if len(y) < 2:
        raise InputError("Cross-validation needs at least 2 rows.")
    notes = []
    if folds > len(y):
        folds = len(y)
        notes.append(f"There are only {folds} rows, so each is a fold of its own.")
    of_row = dealt(y, folds, seed)
    counts = np.bincount(y, minlength=len(classes))
    if (few := (counts > 1) & (counts < folds)).any() and folds < len(y):
        notes.append(f"{_have(classes, few)} fewer rows than the {folds} folds, so some folds score none.")
    if (single := counts == 1).any() and classes:
        notes.append(
            f"{_have(classes, single)} only one row, which counts as wrong: "
            "the model that scores it has never seen its class."
        )
    return Folds(of_row, folds, tuple(Note("folds", sentence) for sentence in notes))


def dealt(y: Ints, folds: int, seed: int) -> Ints:
    """Each row's fold."""
    of_row = np.empty(len(y), dtype=np.int64)
    of_row[_shuffled_by_class(y, seed)] = np.arange(len(y)) % folds
    return of_row


def held_out_split(y: Ints, share: float, seed: int = 0) -> Bools:
    """Return True for the test rows: about this share of each class, and never a class's last row."""
    if not 0 <= share < 1:
        raise InputError(f"The held-out share must be at least 0 and under 1, not {share}.")
    counts = np.bincount(y)
    quota, most = share * counts, np.maximum(counts - 1, 0)
    taken = np.minimum(quota.astype(np.int64), most)
    wanted = max(round(share * len(y)), int(share > 0))
    by_remainder = np.argsort(taken - quota, kind="stable")
    taken[by_remainder[(taken < most)[by_remainder]][: wanted - taken.sum()]] += 1
    order = _shuffled_by_class(y, seed)
    place_in_class = np.arange(len(y)) - (np.cumsum(counts) - counts)[y[order]]
    held_out = np.empty(len(y), dtype=bool)
    held_out[order] = place_in_class < taken[y[order]]
    return held_out


def _shuffled_by_class(y: Ints, seed: int) -> Ints:
    shuffled = np.random.default_rng(seed % 2**64).permutation(len(y))
    return shuffled[np.argsort(y[shuffled], kind="stable")]


def _have(classes: Sequence[str], chosen: Bools) -> str:
    names = [f"“{classes[index]}”" for index in np.flatnonzero(chosen).tolist()]
    if len(names) == 1:
        return f"Class {names[0]} has"
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} more"]
    return f"Classes {', '.join(names[:-1])} and {names[-1]} each have"
