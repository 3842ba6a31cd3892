"""What a scene asks the solver: its training rows and columns, with the classes in sorted order."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmplayground.arrays import Floats, Ints, Truth
from svmplayground.scene.dataset import Dataset
from svmplayground.svm.base.labels import sorted_names
from svmplayground.svm.base.outcome import NO_ROWS
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.models.model import Machine
from svmplayground.svm.models.params import Params
from svmplayground.svm.models.tasks import Task
from svmplayground.svm.training.problem import Apart, Problem
from svmplayground.svm.training.subproblems import UNNAMED_WEIGHTS, in_weighted_classes


@dataclass(frozen=True, eq=False, kw_only=True)
class SceneProblem(Problem):
    data: Dataset
    columns: tuple[int, ...]  # of the dataset
    rows: Ints  # of the dataset
    slots: Ints  # each class's position in data.class_names

    @cached_property
    def X(self) -> Floats:
        """Left until it is needed, which is on a worker, and not copied where it is the whole table."""
        X = self.table
        if len(self.rows) < len(X):
            X = X.take(self.rows, axis=0)
        if self.columns != tuple(range(X.shape[1])):
            X = X.take(self.columns, axis=1)
        return np.require(X, np.float64, ("C", "A", "W"))

    @property
    def ids(self) -> Ints:
        return self.data.ids[self.rows]

    @property
    def other_columns(self) -> list[Floats]:
        return [own.values[self.rows] for own in self.data.spare]

    @property
    def label_name(self) -> str | None:
        """The name of what is predicted."""
        name: str | None = self.about_columns["label_name"]
        return name

    def sides(self, machine: Machine) -> tuple[int, int]:
        """Return the class slots of y = −1 and y = +1; −1 is “the rest”. A regression has just two colours."""
        if not self.classes:
            return 1, 0
        negative = -1 if machine.negative is None else int(self.slots[machine.negative])
        return negative, int(self.slots[machine.positive])


def problem_of(
    data: Dataset, columns: tuple[int, ...], params: Params, encoder: Encoder, auto_gamma: bool
) -> SceneProblem:
    """`encoder` is for every column of the data."""
    rows, task = np.flatnonzero(~data.held_out), params.task
    if data.weights is not None and task.has_classes:
        rows = rows[in_weighted_classes(data.y[rows], data.weights[rows])]
    y, classes, slots, label = _truth(data, rows, task)
    about_columns = {
        "feature_names": tuple(data.feature_names[column] for column in columns),
        "readings": data.readings and tuple(map(data.reading_of, columns)),
        "named_features": data.named_features,
        "label_name": label,
        "index_base": data.index_base,
        "weight_name": None if data.weights is None else data.weight_name or UNNAMED_WEIGHTS,
    }
    weights = None if data.weights is None else data.weights[rows]
    given = data.X, y, classes, params, encoder.of_columns(columns), weights, auto_gamma, about_columns
    return SceneProblem(*given, _apart(data, rows), data=data, columns=columns, rows=rows, slots=slots)


def _apart(data: Dataset, rows: Ints) -> Apart | None:
    if not (data.origin and data.origin.apart):
        return None
    kind, name = data.origin.apart
    column = next(own for own in data.table if own.name == name).taken(rows)
    return Apart(kind, name, np.where(column.is_gap, np.nan, column.values))


def _truth(data: Dataset, rows: Ints, task: Task) -> tuple[Truth, tuple[str, ...], Ints, str | None]:
    """Return a problem's y, classes, slots and label name."""
    if task.has_target:
        return data.X[rows, data.target], (), NO_ROWS, data.feature_names[data.target or 0]
    if not task.has_truth:  # outside the boundary is no class's colour
        return np.ones(len(rows), dtype=np.int64), task.verdicts, np.array([-1, 0]), None
    labels = data.y[rows]
    classes = tuple(sorted_names(data.class_names[slot] for slot in np.flatnonzero(np.bincount(labels))))
    slots = np.array([data.class_names.index(name) for name in classes], dtype=np.int64)
    number = np.zeros(len(data.class_names), dtype=np.int64)
    number[slots] = np.arange(len(slots))
    return number[labels], classes, slots, data.label_name
