"""From the machines' values to probabilities: a sigmoid of each f (Platt 1999), and one set for all classes."""

from dataclasses import dataclass

import numpy as np

from svmplayground.arrays import Bools, Floats
from svmplayground.svm.encoding.preparation import AddNode

LEAST_PROBABILITY = 1e-7  # of a machine's side, where several are combined; it keeps the coupling solvable
_NEWTON_STEPS = 100


@dataclass(frozen=True, eq=False)
class Sigmoids:
    """A machine's positive side has the probability 1 / (1 + exp(−(slope·f + offset))). No slope is negative."""

    slope: Floats
    offset: Floats

    def of(self, decision: Floats) -> Floats:
        return logistic(decision * self.slope + self.offset)

    def onnx_nodes(self, add: AddNode, decision: str) -> str:
        against = add("Sub", add("Mul", decision, -self.slope), self.offset)
        return add("Div", 1.0, add("Add", add("Exp", against), 1.0))

    def even_at(self, machine: int = 0) -> float | None:
        """The f at which P = ½. None where f says nothing."""
        return -float(self.offset[machine] / self.slope[machine]) if self.slope[machine] else None


def logistic(z: Floats) -> Floats:
    return np.exp(-np.logaddexp(0.0, -z))


def fitted_sigmoid(f: Floats, is_positive: Bools, weights: Floats) -> tuple[float, float]:
    """The slope and offset, by Newton's method with Platt's softened targets (Lin, Lin and Weng 2007).

    On a few rows, or on noise, held-out f can run against the labels. The slope is then 0, and never reversed.
    """
    if not weights.any():
        return 0.0, 0.0
    weights = weights / weights[weights > 0].mean()  # so that their unit does not change the softening
    positives, negatives = weights[is_positive].sum(), weights[~is_positive].sum()
    target = np.where(is_positive, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    share = np.average(target, weights=weights)
    at = np.array([0.0, np.log(share / (1 - share))])
    centre = np.average(f, weights=weights)
    spread = np.abs(f - centre).max()
    if not weights @ ((f - centre) * (target - share)) > 1e-9 * spread * weights.sum():
        return 0.0, float(at[1])
    design = np.column_stack([(f - centre) / spread, np.ones(len(f))])

    def loss(at: Floats) -> float:
        z = design @ at
        return float(weights @ (np.logaddexp(0.0, z) - target * z))

    for _ in range(_NEWTON_STEPS):
        p = logistic(design @ at)
        curvature = design.T @ (design * (weights * p * (1 - p))[:, None]) + 1e-12 * np.eye(2)
        step, before = np.linalg.solve(curvature, design.T @ (weights * (target - p))), loss(at)
        while loss(at + step) > before:
            step /= 2
        at += step
        if np.abs(step).max() < 1e-9:
            break
    slope = max(float(at[0] / spread), 0.0)
    return slope, float(at[1] - slope * centre)


def of_two(positive: Floats, classes: int, /) -> Floats:
    return np.hstack([1 - positive, positive])


def in_proportion(positive: Floats, classes: int, /) -> Floats:
    return normalised(positive.clip(LEAST_PROBABILITY))


def coupled(later_wins: Floats, classes: int) -> Floats:
    """The probabilities p that agree best with every duel's r (the second method of Wu, Lin and Weng 2004).

    They minimise Σ (rⱼᵢpᵢ − rᵢⱼpⱼ)² = pᵀQp with Σ p = 1, so they are in proportion to (Q + 1)⁻¹·1.
    """
    later_wins = later_wins.clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
    wins = np.zeros((len(later_wins), classes, classes))  # of the row's class over the column's
    earlier, later = np.triu_indices(classes, 1)
    wins[:, later, earlier], wins[:, earlier, later] = later_wins, 1 - later_wins
    Q = -wins * wins.transpose(0, 2, 1)
    Q[:, np.arange(classes), np.arange(classes)] = (wins * wins).sum(axis=1)
    return normalised(np.linalg.solve(Q + 1, np.ones((len(Q), classes, 1)))[..., 0].clip(0.0))


def onnx_coupled(add: AddNode, later_wins: str, classes: int) -> str:
    """`coupled` as ONNX nodes. There is no operator that solves, so it is Gauss–Jordan elimination, a few
    nodes a class. Q + 1 is positive definite, and needs no pivoting."""
    earlier, later = np.triu_indices(classes, 1)
    duels = np.arange(len(later))
    r = add("Clip", later_wins, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
    entries = add(
        "Concat", r, add("Sub", 1.0, r), add("Mul", add("Gather", r, duels[:1], axis=1), 0.0), axis=1
    )
    # The last column reads the zero, so adding 1 makes it the right-hand side.
    place = np.full((classes + 1, classes + 1), 2 * len(duels), dtype=np.int32)
    place[later, earlier], place[earlier, later] = duels, duels + len(duels)
    wins, losses = (add("Gather", entries, own[:-1], axis=1) for own in (place, place.T))
    identity = add("Where", np.eye(classes, classes + 1, dtype=bool), 1.0, 0.0)
    diagonal = add("Mul", identity, add("ReduceSum", add("Mul", wins, wins), np.array([1], np.int64)))
    system = add("Add", add("Sub", 1.0, add("Mul", wins, losses)), diagonal)
    for at in np.arange(classes, dtype=np.int64)[:, None]:
        row, column = (add("Gather", system, at, axis=axis) for axis in (1, 2))
        row = add("Div", row, add("Gather", row, at, axis=2))
        multiples = add("Sub", column, add("Gather", identity, at, axis=1))
        system = add("Sub", system, add("Mul", multiples, row))
    return onnx_normalised(add, add("Clip", add("Gather", system, np.int64(classes), axis=2), 0.0))


def onnx_normalised(add: AddNode, shares: str) -> str:
    return add("Div", shares, add("ReduceSum", shares, np.array([1], np.int64)))


def normalised(shares: Floats) -> Floats:
    return shares / shares.sum(axis=1, keepdims=True)
