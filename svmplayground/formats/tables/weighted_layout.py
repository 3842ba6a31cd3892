"""Where the columns are in a nameless file, which may lack the training file's label, its weights or both."""

from collections.abc import Sequence
from typing import NamedTuple

from svmplayground.formats.tables.classes import respelt
from svmplayground.formats.tables.label_guess import could_be_label
from svmplayground.formats.tables.table import Column, Kind, Table
from svmplayground.formats.tables.weights import could_be_weights
from svmplayground.formats.tables.words import folded, is_placeholder

_ROWS_LOOKED_AT = 200


class Places(NamedTuple):
    """Indices of columns; None for one that is absent."""

    features: tuple[int, ...]
    label: int | None
    weights: int | None

    @property
    def width(self) -> int:
        return 1 + max(*self.features, self.label or 0, self.weights or 0)

    def without(self, gone: int | None) -> "Places":
        """Once a column is cut out of the file."""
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
