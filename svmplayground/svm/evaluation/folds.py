"""Splits rows so that those scored are new to the model: other groups, later times, and never a copy."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from svmplayground.arrays import Bools, Floats, Ints, Truth
from svmplayground.errors import InputError
from svmplayground.notes import Note, Remedy
from svmplayground.phrases import quoted
from svmplayground.svm.evaluation.metrics import NO_TRUTH
from svmplayground.svm.training.problem import Problem

DEFAULT_FOLDS = 5
_MOST_NAMED = 5
_NEVER_SCORED = (
    1 / 3
)  # of the rows, the earliest. Less would leave the first fold's model too little to learn from.
_CHANCE_OF_A_COPY = 0.2  # in pairs that chance would give, for each pair found


class Folds(NamedTuple):
    of_row: Ints  # the fold in which each row is scored, or −1 for none
    size: int  # how many folds there are; none is empty
    notes: tuple[Note, ...] = ()
    kind: str = "shuffled"  # or "groups" or "time"
    column: str | None = None
    units: Ints | None = None  # each row's group, or set of copies, where rows go together

    @property
    def scored(self) -> Ints:
        return np.flatnonzero(self.of_row >= 0)

    def training_rows(self, fold: int) -> Ints:
        return np.flatnonzero(self.of_row < fold if self.kind == "time" else self.of_row != fold)

    @property
    def way(self) -> str:
        """How its rows were held out, in two or three words."""
        name = self.column and quoted(self.column)
        if self.kind == "shuffled":
            return "shuffled" if self.units is None else "copies together"
        return f"by {name or 'group'}" if self.kind == "groups" else f"forward in {name or 'time'}"

    @property
    def how(self) -> str:
        if self.kind == "shuffled":
            return f"{self.size} shuffled folds" + ("" if self.units is None else f", with {self.way}")
        return f"{self.size} folds {self.way}"

    def as_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "column": self.column, "count": self.size}


def folds_for(problem: Problem, count: int = DEFAULT_FOLDS, seed: int = 0) -> Folds:
    """Return the folds that every score of this problem uses. Rows of weight 0 are scored in none."""
    if not problem.params.task.has_truth:
        raise InputError(NO_TRUTH)
    rows, apart = problem.counted, problem.apart
    split = stratified_folds(problem.y[rows], problem.classes, count, seed)
    if apart and apart.kind == "time":
        split = _forward(apart.values[rows], count)
    elif (units := _units(problem)) is not None:
        split = _of_units(units[rows], problem.y[rows] if problem.classes else None, split, seed)._replace(
            units=units
        )
    if apart and split.size < 2:
        sentence = f"{quoted(apart.column or apart.kind)} has too few different values to make folds by."
        raise InputError(sentence, Remedy("You can shuffle the rows instead", {apart.kind: "none"}))
    of_row = np.full(len(problem.y), -1)
    of_row[rows] = split.of_row
    split = split._replace(of_row=of_row)
    return split._replace(kind=apart.kind, column=apart.column) if apart else split


def _units(problem: Problem) -> Ints | None:
    if problem.apart is None:
        return _copies([*problem.X.T, problem.y.astype(np.float64), *problem.other_columns])
    return np.unique(problem.apart.values, return_inverse=True, equal_nan=False)[1]


def _copies(columns: Sequence[Floats]) -> Ints | None:
    """Return a number for each distinct row. None where there are no more copies than chance would give."""
    key = np.zeros(len(columns[0]), dtype=np.uint64)
    for column in columns:
        key = (key ^ (key >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15) + (column + 0.0).view(np.uint64)
    _, first, units, sizes = np.unique(key, return_index=True, return_inverse=True, return_counts=True)
    if len(sizes) in (1, len(key)):
        return None
    pairs, by_chance = (sizes * (sizes - 1)).sum() / 2, len(key) ** 2 / 2
    for column in columns:
        by_chance *= float(np.square(np.unique(column[first], return_counts=True)[1] / len(first)).sum())
        if by_chance < _CHANCE_OF_A_COPY * pairs:
            return units
    return None


def _of_units(units: Ints, y: Ints | None, shuffled: Folds, seed: int) -> Folds:
    """Give each unit, the largest first, to the fold that has the fewest rows of its commonest class."""
    _, units, sizes = np.unique(units, return_inverse=True, return_counts=True)
    count, classes = min(shuffled.size, len(sizes)), 1 if y is None else int(y.max()) + 1
    pairs, rows = np.unique(units * classes + (0 if y is None else y), return_counts=True)
    commonest = np.empty(len(sizes), dtype=np.int64)
    by_size = pairs[np.argsort(rows, kind="stable")]
    commonest[by_size // classes] = by_size % classes
    order = np.random.default_rng(seed % 2**64).permutation(len(sizes))
    order = order[np.argsort(-sizes[order], kind="stable")]
    held, totals, of_unit = (
        [[0] * count for _ in range(classes)],
        [0] * count,
        np.empty(len(sizes), dtype=np.int64),
    )
    for unit, own, size in zip(order.tolist(), commonest[order].tolist(), sizes[order].tolist(), strict=True):
        of_unit[unit] = fold = min(zip(held[own], totals, range(count), strict=True))[2]
        held[own][fold] += size
        totals[fold] += size
    return Folds(of_unit[units], count, shuffled.notes)


def _forward(times: Floats, count: int) -> Folds:
    """Rows of one time stay together, and a row without one is only trained on."""
    known = np.sort(times[~np.isnan(times)])
    places = (len(known) * np.linspace(_NEVER_SCORED, 1, count + 1)[:-1]).astype(np.int64)
    starts = np.unique(known[places]) if len(known) else known
    starts = starts[starts > known[:1].sum()]
    return Folds(np.where(np.isnan(times), 0, np.searchsorted(starts, times, "right")) - 1, len(starts))


def held_out_rows(problem: Problem, share: float, seed: int = 0) -> Bools:
    """Return about this share of the rows to test on, kept apart from the others as the folds are."""
    y, apart = (
        problem.y if problem.params.task.has_classes else np.zeros(len(problem.y), dtype=np.int64),
        problem.apart,
    )
    by_class = held_out_split(y, share, seed)
    if share and apart and apart.kind == "time":
        return np.asarray(apart.values > np.nanquantile(apart.values, 1 - share, method="lower"))
    if not share or (units := _units(problem)) is None:
        return by_class
    _, first, units = np.unique(units, return_index=True, return_inverse=True)
    return held_out_split(y[first], share, seed)[units]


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
