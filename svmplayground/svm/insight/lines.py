"""A hyperplane that somebody drew, judged by the SVM's own yardstick."""

import math
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.formulations import Formulation

_DUST = 1e-12


class Hyperplane(NamedTuple):
    """wᵀx + b = 0, kept as a unit normal, an offset along it and ‖w‖, so that it survives ‖w‖ = 0."""

    normal: Floats
    offset: float  # −b / ‖w‖
    norm: float

    @classmethod
    def of(cls, w: Floats, b: float) -> "Hyperplane":
        """Needs w ≠ 0."""
        norm = math.hypot(*w)
        return cls(w / norm, 0.0 if abs(b) < _DUST else -b / norm, norm)

    @property
    def w(self) -> Floats:
        return np.where(np.abs(self.normal) < _DUST, 0.0, self.normal) * self.norm

    @property
    def b(self) -> float:
        return -self.offset * self.norm

    @property
    def margin(self) -> float:
        """The distance between f = −1 and f = +1."""
        return 2 / self.norm if self.norm else math.inf

    def times(self, factor: float) -> "Hyperplane":
        return self._replace(norm=self.norm * factor)

    def distance(self, points: Floats) -> Floats:
        """Positive on the side that w points to."""
        distance = points @ self.normal - self.offset
        return np.where(np.abs(distance) <= 1e-14 * (np.abs(points) @ np.abs(self.normal)), 0.0, distance)

    def foot(self, point: Floats) -> Floats:
        """The nearest place on the plane."""
        foot: Floats = point - self.distance(point) * self.normal
        return foot


class LineScore(NamedTuple):
    plane: Hyperplane
    errors: int
    objective: (
        float  # ½‖w‖² and the price of the slack; infinite where a hard margin's constraints are broken
    )

    @property
    def feasible(self) -> bool:
        return math.isfinite(self.objective)


def score_line(
    start: Floats, end: Floats, points: Floats, sign: Floats, price: Floats, formulation: Formulation
) -> LineScore:
    """The line through two distinct places, facing the way and at the scale that suit it best.

    For a hard margin that scale puts the nearest point on y·f = 1, and where none can it is ‖w‖ = 1.
    With a finite C it minimises the objective.
    """
    along = (end - start) / math.hypot(*(end - start))
    normal = np.array([-along[1], along[0]])
    offset = float(normal @ start)
    plane = Hyperplane(normal, 0.0 if abs(offset) < _DUST * np.abs(start).max() else offset, 1.0)
    hard = math.isinf(price[0])
    clearance = sign * plane.distance(points)
    # Some w ≠ 0 beats w = 0 on exactly one of the two sides: where the weighted clearances add up to a gain.
    if (np.sign(clearance).sum() if hard else price @ clearance) < 0:
        plane, clearance = Hyperplane(-normal, -plane.offset, 1.0), -clearance
    errors = int(np.count_nonzero((clearance < 0) | ((clearance == 0) & (sign < 0))))
    if hard:
        nearest = float(clearance.min())
        if nearest <= 0:
            return LineScore(plane, errors, math.inf)
        return LineScore(plane.times(1 / nearest), errors, 0.5 / nearest / nearest)
    order = np.argsort(clearance)
    norm = formulation.best_length(clearance[order], price[order])
    penalty = float(price @ formulation.loss(norm * clearance))
    return LineScore(plane.times(norm), errors, norm * norm / 2 + penalty)
