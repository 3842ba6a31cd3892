"""What a scene asks the solver: the training rows and columns, with the classes in sorted order."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmplayground.arrays import Floats, Ints, Truth
from svmplayground.scene.dataset import Dataset
from svmplayground.svm.base.labels import sorted_names
from svmplayground.svm.base.outcome import NO_ROWS, Pause
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.formulations import one_class
from svmplayground.svm.formulations.base import Subproblem
from svmplayground.svm.formulations.regression import default_settings
from svmplayground.svm.models.model import Machine, Model
from svmplayground.svm.models.params import OUTLIERS, REGRESS, Params
from svmplayground.svm.training.subproblems import (
    UNNAMED_WEIGHTS,
    in_weighted_classes,
    split_into_subproblems,
)
from svmplayground.svm.training.trainer import Trainer


@dataclass(frozen=True, eq=False)
class Problem:
    data: Dataset
    columns: tuple[int, ...]  # of the dataset
    rows: Ints  # of the dataset
    y: Truth  # an index into classes; in regression, the target
    classes: tuple[str, ...]  # those that have a training point, sorted
    slots: Ints  # each one's position in data.class_names
    params: Params
    encoder: Encoder
    weights: Floats | None = None

    @classmethod
    def of(cls, data: Dataset, columns: tuple[int, ...], params: Params, encoder: Encoder) -> "Problem":
        rows = np.flatnonzero(~data.held_out)
        if data.weights is not None and params.classifies:
            rows = rows[in_weighted_classes(data.y[rows], data.weights[rows])]
        weights = None if data.weights is None else data.weights[rows]
        return cls(
            data, columns, rows, *_truth(data, rows, params), params, encoder.of_columns(columns), weights
        )

    @property
    def is_solvable(self) -> bool:
        if self.params.classifies:
            return len(self.classes) > 1
        return len(self.rows) > 0 and (self.weights is None or bool(self.weights.any()))

    @property
    def label_name(self) -> str | None:
        """What is predicted."""
        if self.params.task == REGRESS and self.data.target is not None:
            return self.data.feature_names[self.data.target]
        return self.data.label_name if self.params.classifies else None

    @cached_property
    def X(self) -> Floats:
        """Left until it is needed, which is on a worker, and not copied where it is the whole table."""
        X = self.data.X
        if len(self.rows) < len(X):
            X = X.take(self.rows, axis=0)
        if self.columns != tuple(range(X.shape[1])):
            X = X.take(self.columns, axis=1)
        return np.require(X, np.float64, ("C", "A", "W"))

    @property
    def weighted_y(self) -> Truth:
        """Without the rows of weight 0, which the solver never sees."""
        return self.y if self.weights is None else self.y[self.weights > 0]

    @cached_property
    def epsilon(self) -> float:
        """Half the tube's width, in regression."""
        given = self.params.epsilon
        return default_settings(self.weighted_y)["epsilon"] if given is None else given

    @property
    def ids(self) -> Ints:
        return self.data.ids[self.rows]

    @property
    def own_prices(self) -> bool:
        return self.params.gives_own_prices(self.weights is not None)

    def sides(self, machine: Machine) -> tuple[int, int]:
        """The class slots of y = −1 and y = +1; −1 is “the rest”. A regression has just two colours."""
        if not self.classes:
            return 1, 0
        negative = -1 if machine.negative is None else int(self.slots[machine.negative])
        return negative, int(self.slots[machine.positive])

    def subproblems(self) -> list[Subproblem]:
        """Each machine's points."""
        return list(split_into_subproblems(self.y, self.classes, self.params, self.weights).values())

    def solve(self, trainer: Trainer, pause: Pause = lambda: None) -> Model:
        """Only where it is solvable."""
        data = self.data
        return trainer.train(
            self.X,
            self.y,
            self.classes,
            self.params,
            self.encoder,
            self.ids,
            pause,
            self.weights,
            feature_names=tuple(data.feature_names[column] for column in self.columns),
            named_features=data.named_features,
            label_name=self.label_name,
            index_base=data.index_base,
            weight_name=None if self.weights is None else data.weight_name or UNNAMED_WEIGHTS,
        )


def _truth(data: Dataset, rows: Ints, params: Params) -> tuple[Truth, tuple[str, ...], Ints]:
    """A problem's y, classes and slots."""
    if params.task == REGRESS:
        return data.X[rows, data.target], (), NO_ROWS
    if params.task == OUTLIERS:  # outside the boundary is no class's colour
        return np.ones(len(rows), dtype=np.int64), one_class.CLASSES, np.array([-1, 0])
    labels = data.y[rows]
    classes = tuple(sorted_names(data.class_names[slot] for slot in np.flatnonzero(np.bincount(labels))))
    slots = np.array([data.class_names.index(name) for name in classes], dtype=np.int64)
    number = np.zeros(len(data.class_names), dtype=np.int64)
    number[slots] = np.arange(len(slots))
    return number[labels], classes, slots
