"""Labelled points, each with an id that survives edits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from svmplayground.arrays import Bools, Floats, Ints
from svmplayground.scene.cells import Cells, Role
from svmplayground.scene.origin import Origin
from svmplayground.svm.encoding.preparation import Levels
from svmplayground.svm.encoding.readings import PLAIN, Reading, Readings
from svmplayground.svm.encoding.scaling import moments
from svmplayground.svm.encoding.sparse_levels import SparseLevels

FIRST_CLASSES = ("A", "B")  # on offer where the data names none


@dataclass(frozen=True, eq=False)
class Dataset:
    """Never changed in place: an edit makes a new one that shares the untouched arrays."""

    X: Floats  # rows × features, in the file's own units; `preparation.py` says how gaps and text are held
    y: Ints  # an index into class_names
    ids: Ints  # increasing
    held_out: Bools  # test points, which are drawn and scored but never trained on
    class_names: tuple[str, ...]  # the position sets a class's key, colour and shape; a class may be empty
    feature_names: tuple[str, ...]  # "1", "2", … by position where the file had no names
    label_name: str | None = "label"
    named_features: bool = True
    index_base: int | None = None  # the first feature's index, for data from a LIBSVM file
    weights: Floats | None = None  # one a row, finite and 0 or more; None where every row weighs 1
    weight_name: str | None = None  # the file's column that they came from
    levels: Levels = ()  # the texts in each text column. New ones are only ever appended.
    origin: Origin | None = None  # None for a sample or a drawing
    target: int | None = None  # the column of X that regression predicts; to the other tasks it is a feature
    has_classes: bool = True  # or else there is no class column, and y is 0 throughout
    readings: Readings = ()

    @classmethod
    def of(
        cls,
        X: ArrayLike,
        y: ArrayLike,
        class_names: Sequence[str],
        feature_names: Sequence[str] = ("x1", "x2"),
        label_name: str | None = "label",
        named_features: bool = True,
        index_base: int | None = None,
        weights: ArrayLike | None = None,
        weight_name: str | None = None,
        levels: Levels = (),
        readings: Readings = (),
    ) -> "Dataset":
        labels = np.ascontiguousarray(y, dtype=np.int64)
        points = np.ascontiguousarray(X, dtype=np.float64).reshape(len(labels), len(feature_names))
        return cls(
            points,
            labels,
            np.arange(len(labels)),
            np.zeros(len(labels), dtype=bool),
            tuple(class_names),
            tuple(feature_names),
            label_name,
            named_features,
            index_base,
            None if weights is None else np.ascontiguousarray(weights, dtype=np.float64),
            weight_name,
            levels if any(own is not None for own in levels) else (),
            readings=readings if any(own != PLAIN for own in readings) else (),
        )

    @classmethod
    def classless(
        cls, X: Floats, feature_names: Sequence[str], target: int | None = None, **about: Any
    ) -> "Dataset":
        data = cls.of(X, np.zeros(len(X)), FIRST_CLASSES, feature_names, None, **about)
        return replace(data, target=target, has_classes=False)

    def __len__(self) -> int:
        return len(self.y)

    @property
    def n_features(self) -> int:
        return self.X.shape[1]

    @property
    def is_from_file(self) -> bool:
        return self.origin is not None and self.origin.is_file

    @cached_property
    def file_rows(self) -> Ints:
        """Each point's row in the file, as a spreadsheet numbers it; 0 if it has none, and negated in a test file."""
        return np.zeros(len(self), dtype=np.int64) if self.origin is None else self.origin.points.numbers

    @property
    def spare(self) -> tuple[Cells, ...]:
        """The columns that are carried along or ignored."""
        return () if self.origin is None else self.origin.points.columns

    @property
    def carried(self) -> tuple[Cells, ...]:
        return tuple(column for column in self.spare if column.role is Role.CARRIED)

    @cached_property
    def differs_from_file(self) -> str:
        """How, as in "1 point added and 2 moved". Empty if it does not, or if there is no file."""
        return "" if self.origin is None else self.origin.differences()

    @property
    def label_column(self) -> str:
        return self.label_name or "label"

    @property
    def features(self) -> list[Cells]:
        return [*map(self.feature, range(self.n_features))]

    def feature(self, at: int) -> Cells:
        return Cells(
            self.feature_names[at],
            Role.FEATURE,
            self.X[:, at],
            self.levels_of(at),
            False,
            self.reading_of(at),
        )

    def reading_of(self, column: int) -> Reading:
        return self.readings[column] if self.readings else PLAIN

    @cached_property
    def table(self) -> tuple[Cells, ...]:
        """Every column, in the file's order."""
        columns = self.features
        if self.weights is not None:
            columns.append(Cells(self.weight_name or "weight", Role.WEIGHT, self.weights))
        if self.has_classes:
            columns.append(Cells.of_classes(self.label_column, self.y, self.class_names))
        columns += self.spare
        place = {name: at for at, name in enumerate(self.origin.order if self.origin else ())}
        return tuple(sorted(columns, key=lambda column: place.get(column.name, len(place))))

    def feature_title(self, column: int) -> str:
        name = self.feature_names[column]
        return name if self.named_features else f"column {name}"

    @cached_property
    def is_counted(self) -> Bools:
        """The rows that count in a score: all but those of weight 0."""
        return np.ones(len(self), dtype=bool) if self.weights is None else self.weights > 0

    def class_counts(self) -> Ints:
        return np.bincount(self.y, minlength=len(self.class_names))

    @property
    def training_points(self) -> Floats:
        return self.X.compress(~self.held_out, axis=0) if self.held_out.any() else self.X

    def levels_of(self, column: int) -> tuple[str, ...] | None:
        """None for a numeric column."""
        return self.levels[column] if self.levels else None

    @cached_property
    def is_sparse(self) -> bool:
        """Whether a feature holds words or sparse rows."""
        return any(isinstance(own, SparseLevels) for own in self.levels)

    @property
    def is_wide(self) -> bool:
        """Whether two axes cannot show all that its features hold."""
        return self.n_features > 2 or self.is_sparse

    @cached_property
    def has_gaps(self) -> bool:
        """In a numeric column."""
        return bool(np.isnan(self.X.max(initial=0.0)))

    @cached_property
    def typical_point(self) -> Floats:
        """The training rows' mean, with each text column at its commonest value."""
        training = ~self.held_out
        typical = np.einsum("i,ij->j", training, self.X) / max(1, np.count_nonzero(training))
        for column in range(self.n_features) if self.levels or np.isnan(typical).any() else ():
            values = self.X[training, column]
            if self.levels_of(column) is not None:
                typical[column] = np.bincount(values.astype(np.int64), minlength=1).argmax()
            elif np.isnan(typical[column]):
                typical[column] = np.nansum(values) / max(1, int((~np.isnan(values)).sum()))
        return typical

    @cached_property
    def training_moments(self) -> tuple[Floats, Floats] | None:
        """Each column's mean and standard deviation, if there are training points."""
        return moments(points) if len(points := self.training_points) else None

    def rows_of(self, ids: ArrayLike) -> Ints:
        """The row of each id, or −1 for a point that is not here."""
        wanted = np.asarray(ids, dtype=np.int64)
        if not len(self):
            return np.full(wanted.shape, -1)
        if wanted is self.ids:
            return np.arange(len(self))
        rows = np.minimum(np.searchsorted(self.ids, wanted), len(self) - 1)
        return np.where(self.ids[rows] == wanted, rows, -1)


def is_table(data: Dataset) -> bool:
    """Measured rows, as against points that were drawn in a plane."""
    return data.is_from_file or data.is_sparse or data.n_features + len(data.spare) > 2
