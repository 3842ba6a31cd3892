"""What a scene asks the solver: the training rows and columns, with the classes in sorted order."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.scene.dataset import Dataset
from svmplayground.svm.encoder import Encoder
from svmplayground.svm.labels import sorted_names
from svmplayground.svm.model import Model
from svmplayground.svm.outcome import Pause
from svmplayground.svm.params import Params
from svmplayground.svm.tasks import UNNAMED_WEIGHTS, Task, in_weighted_classes, split_into_tasks
from svmplayground.svm.train import Trainer


@dataclass(frozen=True, eq=False)
class Problem:
    data: Dataset
    columns: tuple[int, ...]  # of the dataset
    rows: Ints  # of the dataset
    y: Ints  # an index into classes
    classes: tuple[str, ...]  # those that have a training point, sorted
    slots: Ints  # each one's position in data.class_names
    params: Params
    encoder: Encoder
    weights: Floats | None = None

    @classmethod
    def of(cls, data: Dataset, columns: tuple[int, ...], params: Params, encoder: Encoder) -> "Problem":
        rows = np.flatnonzero(~data.held_out)
        if data.weights is not None:
            rows = rows[in_weighted_classes(data.y[rows], data.weights[rows])]
        labels, weights = data.y[rows], None if data.weights is None else data.weights[rows]
        present = np.flatnonzero(np.bincount(labels))
        classes = tuple(sorted_names(data.class_names[slot] for slot in present))
        slots = np.array([data.class_names.index(name) for name in classes], dtype=np.int64)
        number = np.zeros(len(data.class_names), dtype=np.int64)
        number[slots] = np.arange(len(slots))
        return cls(
            data,
            columns,
            rows,
            number[labels],
            classes,
            slots,
            params,
            encoder.of_columns(columns),
            weights,
        )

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
    def ids(self) -> Ints:
        return self.data.ids[self.rows]

    @property
    def own_prices(self) -> bool:
        return self.params.gives_own_prices(self.weights is not None)

    def tasks(self) -> list[Task]:
        """Each machine's points."""
        return list(split_into_tasks(self.y, self.classes, self.params, self.weights).values())

    def solve(self, trainer: Trainer, pause: Pause = lambda: None) -> Model:
        """Needs two classes or more."""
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
            label_name=data.label_name,
            index_base=data.index_base,
            weight_name=None if self.weights is None else data.weight_name or UNNAMED_WEIGHTS,
        )
