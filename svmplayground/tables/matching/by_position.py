"""Finds a model's columns where it or the table has no names. The table may lack the label, the weights or both."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmplayground.errors import InputError
from svmplayground.phrases import counted
from svmplayground.scene.dataset import Dataset
from svmplayground.svm.encoding.preparation import Levels
from svmplayground.svm.encoding.readings import Readings
from svmplayground.svm.models.model import Model
from svmplayground.tables.cells.words import folded, is_placeholder
from svmplayground.tables.columns.table import Column, Kind, Table
from svmplayground.tables.roles.classes import respelt
from svmplayground.tables.roles.features import could_be_weights
from svmplayground.tables.roles.label import could_be_label, guess_label

_ROWS_LOOKED_AT = 200


class Signature(NamedTuple):
    """How the training data's columns were named."""

    names: Sequence[str]
    named: bool
    index_base: int | None
    label: str | None
    weights: str | None
    classes: Sequence[str]  # none unless the label names classes
    levels: Levels
    readings: Readings = ()

    @classmethod
    def of(cls, model: Model) -> "Signature":
        classes = model.classes if model.params.task.has_classes else ()
        about = model.named_features, model.index_base, model.label_name, model.weight_name
        return cls(model.feature_names, *about, classes, model.encoder.levels, model.readings)

    @classmethod
    def of_names(cls, data: Dataset) -> "Signature":
        """Return enough of it to read a file with."""
        return cls(
            data.feature_names,
            data.named_features,
            data.index_base,
            None,
            None,
            (),
            data.levels,
            data.readings,
        )


def places_by_position(table: Table, wanted: Signature) -> list[int]:
    positions, count = [] if wanted.named else positions_of(wanted.names), len(wanted.names)
    label, weights = (
        positions_of([name]) if name and positions else [] for name in (wanted.label, wanted.weights)
    )
    if not (wanted.classes and (label or table.format != "frame")) and _keeps_places(
        table, positions, label + weights
    ):
        return positions
    table = _with_text_as_features(table) if any(wanted.levels) else table
    if wanted.weights is not None and len(table.columns) > count:
        return _beside_weights(table, count, training_places(wanted), wanted.classes)
    return _by_position(table, count, positions, label[0] if label else None)


class Places(NamedTuple):
    """Indices of columns; None for one that is absent."""

    features: tuple[int, ...]
    label: int | None
    weights: int | None

    @property
    def width(self) -> int:
        return 1 + max(*self.features, self.label or 0, self.weights or 0)

    def without(self, gone: int | None) -> "Places":
        """Return the places once a column is cut out of the file."""
        if gone is None:
            return self
        label, weights = (
            None if i is None or i == gone else i - (i > gone) for i in (self.label, self.weights)
        )
        return Places(tuple(i - (i > gone) for i in self.features), label, weights)


def fitting_places(table: Table, training: Places, classes: Sequence[str]) -> list[Places]:
    """Each way to read the table as the training file that its width and its cells allow."""
    unweighted = training.without(training.weights)
    ways = [training, training.without(training.label), unweighted, unweighted.without(unweighted.label)]
    width = min(len(table.columns), training.width)  # further columns are ignored
    return [way for way in ways if way.width == width and _fits(table.columns, way, classes)]


def _fits(columns: Sequence[Column], places: Places, classes: Sequence[str]) -> bool:
    if places.label is not None:
        label = columns[places.label]
        # With the weights in their place too, it may be a dummy label or unseen classes.
        if not (is_label_like(label, classes) or (places.weights is not None and could_be_label(label))):
            return False
    return all(columns[index].kind not in (Kind.TEXT, Kind.ID) for index in places.features) and (
        places.weights is None or could_be_weights(columns[places.weights])
    )


def is_label_like(column: Column, classes: Sequence[str]) -> bool:
    """Words are never weights. Numbers pass for the label only if most of them name a class."""
    if column.worded:
        return True
    known = set(map(folded, respelt(classes)))
    cells = map(column.text, range(min(len(column.values), _ROWS_LOOKED_AT)))
    named = [folded(cell) in known for cell in cells if not is_placeholder(cell)]
    return not named or sum(named) > len(named) / 2


def _keeps_places(table: Table, positions: list[int], others: list[int]) -> bool:
    """A target looks like any feature, so only the count of columns can show that the layout is the training file's."""
    width = len(table.columns)
    if not positions or width <= max(len(positions), *positions):
        return False
    return min(others, default=width) > max(positions) or sorted(positions + others) == list(range(width))


def _with_text_as_features(table: Table) -> Table:
    """For working out places: where a model reads text, text no longer rules a column out."""
    columns = (replace(own, kind=Kind.NUMBER) if own.kind == Kind.TEXT else own for own in table.columns)
    return replace(table, columns=tuple(columns))


def positions_of(names: Sequence[str]) -> list[int]:
    """Where nameless columns stood in the training file, from 0."""
    numbered = all(name.isdecimal() and len(name) < 10 and int(name) > 0 for name in names)
    return [int(name) - 1 for name in names] if numbered else []


def training_places(wanted: Signature) -> Places | None:
    """Return the layout of a nameless training file with weights, if it is known."""
    positions, others = positions_of(wanted.names), positions_of([wanted.label or "", wanted.weights or ""])
    return Places(tuple(positions), *others) if positions and others and not wanted.named else None


def _by_position(table: Table, count: int, positions: list[int], label: int | None) -> list[int]:
    columns = table.columns
    width = max(len(columns), min(len(columns) + table.trimmed, count))
    if width < count:
        raise InputError(
            f"{table.source}: Found {counted(width, 'column')}, but the model has {count} features."
        )
    if width == count:
        # The file keeps the training file's order, which need not be the order the features were chosen in.
        return np.argsort(np.argsort(positions)).tolist() if positions else list(range(count))
    if label is not None and (laid_out := _as_in_training(table, positions, label)):
        return laid_out
    numeric = _numeric(table)
    if len(numeric) > count and label is None and (guess := _spare_label(table, numeric)) is not None:
        numeric = [index for index in numeric if index != guess]
    if len(numeric) != count:
        raise _cannot_tell(table, count)
    return numeric


def _beside_weights(table: Table, count: int, training: Places | None, classes: Sequence[str]) -> list[int]:
    """A spare column of numbers may be the label or the weights, and the features move with the answer."""
    readings = {way.features for way in fitting_places(table, training, classes)} if training else set()
    if len(readings) == 1:
        return list(readings.pop())
    numeric = _numeric(table)
    guess = _spare_label(table, numeric) if len(numeric) > count and not training else None
    if guess is not None and is_label_like(table.columns[guess], classes):
        numeric = [index for index in numeric if index != guess]
    if readings or len(numeric) != count:
        raise _cannot_tell(table, count)
    return [numeric[rank] for rank in np.argsort(np.argsort(training.features))] if training else numeric


def _numeric(table: Table) -> list[int]:
    return [i for i, column in enumerate(table.columns) if column.kind in (Kind.NUMBER, Kind.EMPTY)]


def _cannot_tell(table: Table, count: int) -> InputError:
    return InputError(
        f"{table.source}: Cannot tell which of the {len(table.columns)} columns are the model's {count} features. "
        "Keep only those columns, or give both files a header."
    )


def _spare_label(table: Table, numeric: list[int]) -> int | None:
    """A row or two cannot show which end holds the classes, unless only one end could."""
    ends = [index for index in (numeric[0], numeric[-1]) if could_be_label(table.columns[index])]
    return None if table.n_rows < 3 and len(ends) > 1 and not table.named else guess_label(table)


def _as_in_training(table: Table, positions: list[int], label: int) -> list[int] | None:
    """The training file's layout, with or without its label column."""
    columns = table.columns
    if max(positions) < len(columns):
        if any(columns[index].kind in (Kind.TEXT, Kind.ID) for index in positions):
            return None
        if label >= len(columns) or columns[label].kind == Kind.EMPTY or _holds_classes(columns[label]):
            return positions
        # Further columns are ignored, unless the label may have moved to the front.
        return positions if label > max(positions) and guess_label(table) not in positions else None
    closed_up = [index - (index > label) for index in positions]
    return closed_up if max(closed_up) < len(columns) else None


def _holds_classes(column: Column) -> bool:
    return could_be_label(column) or (column.whole and len(column.values) < 20)
