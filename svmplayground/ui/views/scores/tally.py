"""Some points' true and predicted classes, counted."""

from dataclasses import dataclass

import numpy as np

from svmplayground.arrays import Ints
from svmplayground.scene.scene import Scene
from svmplayground.svm.evaluation.metrics import Confusion


@dataclass(frozen=True, eq=False)
class Tally:
    names: tuple[str, ...]  # the model's classes, then any that only test points have
    slots: Ints
    ids: Ints
    truth: Ints  # an index into names
    predicted: Ints
    confusion: Confusion

    @classmethod
    def of(cls, scene: Scene, rows: Ints, predicted_slots: Ints) -> "Tally":
        data, trained = scene.data, scene.problem.slots
        present = np.flatnonzero(np.bincount(data.y[rows]))
        slots = np.concatenate([trained, np.setdiff1d(present, trained)])
        number = np.zeros(len(data.class_names), dtype=np.int64)
        number[slots] = np.arange(len(slots))
        truth, predicted = number[data.y[rows]], number[predicted_slots]
        names = tuple(data.class_names[slot] for slot in slots)
        return cls(names, slots, data.ids[rows], truth, predicted, Confusion.of(truth, predicted, len(slots)))

    @property
    def right(self) -> int:
        return int(np.trace(self.confusion.counts))

    def ids_in(self, truth: int, predicted: int) -> Ints:
        return self.ids[(self.truth == truth) & (self.predicted == predicted)]
