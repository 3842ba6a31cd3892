"""From the machines' values to an answer. f = 0 counts for the later class, and a tie goes to the earliest."""

from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

import numpy as np

from svmplayground.arrays import Bools, Floats, Ints, Truth
from svmplayground.svm.encoding.preparation import AddNode
from svmplayground.svm.models import probability

_MANY_PLACES = 2000


@dataclass(frozen=True)
class Output:
    """Decision values have the machines along their last axis."""

    classes: int
    threshold: float = 0.0  # of a single machine

    dtype: ClassVar[type] = np.int64  # of its answers
    python_source: ClassVar[str]  # the same rule, as the body of a function of `f` and `CLASSES`
    rule = "One label a row. A row on a boundary counts for the later class, and a tie goes to the earliest."
    # Makes the classes' probabilities of the machines'. Generated Python carries its source.
    combine = staticmethod(probability.in_proportion)

    def scores(self, decision: Floats) -> Floats:
        """What each class is ranked by."""
        raise NotImplementedError

    def winners(self, decision: Floats) -> Ints:
        return self.scores(decision).argmax(axis=-1)

    def is_settled(self, decision: Floats, winners: Ints, error: Floats) -> Bools:
        """For each row, whether its winner would stay if each machine's f moved by up to its `error`."""
        return np.asarray((np.abs(decision - self.threshold) > error).all(axis=1))

    def answers(self, winners: Truth, labels: np.ndarray) -> np.ndarray:
        """Return the answers as the caller knows them, given the caller's value for each class."""
        return labels[winners]

    def ranking(self, decision: Floats) -> Floats:
        """Rows × classes: how strongly each row leans to each class, with as few ties as may be."""
        return self.scores(decision)

    def probabilities(self, positive: Floats) -> Floats:
        """Rows × classes, from the probability of each machine's positive side."""
        return self.combine(positive, self.classes)

    def onnx_answers(self, add: AddNode, decision: str, labels: np.ndarray) -> str:
        return add("Gather", labels, self.onnx_winners(add, decision))

    def onnx_winners(self, add: AddNode, decision: str) -> str:
        return add("ArgMax", decision, axis=1, keepdims=0)

    def onnx_probabilities(self, add: AddNode, positive: str) -> str:
        return probability.onnx_normalised(add, add("Clip", positive, probability.LEAST_PROBABILITY))


class Identity(Output):
    dtype = np.float64
    python_source = "return f"
    rule = "One number a row, in the target's own units."

    def winners(self, decision: Floats) -> Truth:
        return decision[..., 0]

    def answers(self, winners: Truth, labels: np.ndarray) -> np.ndarray:
        return winners

    def onnx_answers(self, add: AddNode, decision: str, labels: np.ndarray) -> str:
        return add("Gather", decision, np.int64(0), axis=1)


class Largest(Output):
    python_source = "return CLASSES[f.argmax(axis=1)]"

    def scores(self, decision: Floats) -> Floats:
        return decision

    def winners(self, decision: Floats) -> Ints:
        return _first_largest(np.moveaxis(decision, -1, 0))

    def is_settled(self, decision: Floats, winners: Ints, error: Floats) -> Bools:
        least = decision[np.arange(len(winners)), winners] - error[winners]
        return np.asarray((decision + error < least[:, None]).sum(axis=1) == self.classes - 1)


class Vote(Output):
    combine = staticmethod(probability.coupled)
    python_source = (
        "votes = np.zeros((len(f), len(CLASSES)), dtype=int)\n"
        "for machine, (earlier, later) in enumerate(zip(*np.triu_indices(len(CLASSES), 1))):\n"
        "    votes[:, later] += f[:, machine] >= 0\n"
        "    votes[:, earlier] += f[:, machine] < 0\n"
        "return CLASSES[votes.argmax(axis=1)]"
    )

    def scores(self, decision: Floats) -> Floats:
        return np.moveaxis(self._votes(decision), 0, -1).astype(np.float64, order="C")

    def winners(self, decision: Floats) -> Ints:
        return _first_largest(self._votes(decision))

    def is_settled(self, decision: Floats, winners: Ints, error: Floats) -> Bools:
        duels, is_later = (
            duels_by_class(self.classes)[winners],
            np.arange(self.classes - 1) < winners[:, None],
        )
        own = np.take_along_axis(decision, duels, axis=1)
        settled = np.asarray((np.where(is_later, own, -own) > error[duels]).all(axis=1))  # it wins every duel
        settled[~settled] = super().is_settled(decision[~settled], winners, error)
        return settled

    def ranking(self, decision: Floats) -> Floats:
        """The votes, moved by under a third for the duels' summed f, as scikit-learn does."""
        own = np.arange(self.classes)[:, None]
        is_later = np.arange(self.classes - 1) < own
        leaning = (decision[:, duels_by_class(self.classes)] * np.where(is_later, 1.0, -1.0)).sum(axis=2)
        return self.scores(decision) + leaning / (3 * (np.abs(leaning) + 1))

    def onnx_winners(self, add: AddNode, decision: str) -> str:
        is_later = np.arange(self.classes - 1) < np.arange(self.classes)[:, None]
        below = add(
            "Gather", add("Less", decision, 0.0), duels_by_class(self.classes).astype(np.int32), axis=1
        )
        won = add("Where", add("Xor", below, is_later), np.float32(1), np.float32(0))
        return super().onnx_winners(add, add("MatMul", won, np.ones(self.classes - 1, dtype=np.float32)))

    def onnx_probabilities(self, add: AddNode, positive: str) -> str:
        return probability.onnx_coupled(add, positive, self.classes)

    def _votes(self, decision: Floats) -> np.ndarray:
        """Classes first."""
        later_wins = np.ascontiguousarray(np.moveaxis(decision, -1, 0) >= 0).view(np.uint8)
        votes, first = np.zeros((self.classes, *decision.shape[:-1]), dtype=np.uint8), 0
        for earlier in range(self.classes - 1):  # its duels with the later classes are side by side
            duels = later_wins[first : first + self.classes - 1 - earlier]
            votes[earlier + 1 :] += duels
            votes[earlier] += len(duels) - duels.sum(axis=0, dtype=np.uint8)
            first += len(duels)
        return votes


class Sign(Output):
    combine = staticmethod(probability.of_two)

    @property
    def python_source(self) -> str:  # type: ignore[override]
        return f"return CLASSES[(f >= {self.threshold or 0!r}).astype(int)]"

    def scores(self, decision: Floats) -> Floats:
        return (self.winners(decision)[..., None] == np.arange(2)).astype(np.float64)

    def winners(self, decision: Floats) -> Ints:
        return (decision[..., 0] >= self.threshold).astype(np.int64)

    def ranking(self, decision: Floats) -> Floats:
        return np.hstack([-decision, decision])

    def onnx_winners(self, add: AddNode, decision: str) -> str:
        below = add("Less", add("Gather", decision, np.int64(0), axis=1), float(self.threshold))
        return add("Where", below, np.int64(0), np.int64(1))

    def onnx_probabilities(self, add: AddNode, positive: str) -> str:
        return add("Concat", add("Sub", 1.0, positive), positive, axis=1)


@lru_cache(maxsize=4)
def duels_by_class(classes: int) -> Ints:
    """For each class, its one-vs-one machines, in the order of its opponents."""
    table = np.zeros((classes, classes), dtype=np.int64)
    table[np.triu_indices(classes, 1)] = np.arange(classes * (classes - 1) // 2)
    return (table + table.T)[~np.eye(classes, dtype=bool)].reshape(classes, -1)


def _first_largest(scores: np.ndarray) -> Ints:
    """argmax over the first axis. numpy's goes place by place, which is slow where each class lies in one piece."""
    if scores[0].size < _MANY_PLACES or scores.strides[0] == scores.itemsize:
        return scores.argmax(axis=0)
    top = scores.max(axis=0)
    all_behind = scores[0] < top
    passed = all_behind.astype(np.min_scalar_type(len(scores)))
    for score in scores[1:-1]:
        all_behind &= score < top
        passed += all_behind.view(np.uint8)
    return passed.astype(np.int64)
