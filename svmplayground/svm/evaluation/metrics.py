"""How predictions compare with the truth. A share of nothing is None."""

from dataclasses import dataclass

import numpy as np

from svmplayground.arrays import Ints


@dataclass(frozen=True, eq=False)
class Confusion:
    counts: Ints  # true class × predicted class

    @classmethod
    def of(cls, truth: Ints, predicted: Ints, classes: int) -> "Confusion":
        return cls(np.bincount(truth * classes + predicted, minlength=classes**2).reshape(classes, classes))

    @property
    def accuracy(self) -> float | None:
        return _share(np.trace(self.counts), self.counts.sum())

    @property
    def precision(self) -> list[float | None]:
        """Of the rows predicted as each class, the share that belong to it."""
        return list(map(_share, self.counts.diagonal(), self.counts.sum(axis=0)))

    @property
    def recall(self) -> list[float | None]:
        """Of each class's rows, the share that were found."""
        return list(map(_share, self.counts.diagonal(), self.counts.sum(axis=1)))


def _share(part: int, whole: int) -> float | None:
    return int(part) / int(whole) if whole else None
