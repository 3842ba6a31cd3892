"""Finds a model's features in another file."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.errors import InputError
from svmplayground.formats.tables.cells import coded
from svmplayground.formats.tables.features import require_numbers
from svmplayground.formats.tables.label_guess import could_be_label, guess_label
from svmplayground.formats.tables.lookup import column_named, no_such_column
from svmplayground.formats.tables.phrases import counted, listed, quoted
from svmplayground.formats.tables.table import Column, Kind, ReadOptions, Table
from svmplayground.formats.tables.weighted_layout import Places, fitting_places, is_label_like
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.encoding.preparation import Levels


def options_for(feature_names: Sequence[str], named_features: bool) -> ReadOptions:
    """How to read rows for a model, whose names may be years or other numbers that would pass for data."""
    return ReadOptions(expected_names=frozenset(feature_names if named_features else ()), purpose="test")


def match_features(
    table: Table,
    feature_names: Sequence[str],
    named_features: bool,
    index_base: int | None,
    label_name: str | None = None,
    weight_name: str | None = None,
    classes: Sequence[str] = (),
    levels: Levels = (),
) -> Floats:
    """One row for each row of the table, with NaN where a number is missing."""
    columns = matching_columns(
        table, feature_names, named_features, index_base, label_name, weight_name, classes, levels
    )
    return np.column_stack(feature_values(columns, levels)[0])


def feature_values(columns: list[Column], levels: Levels) -> tuple[list[Floats], Levels]:
    """Each column as a dataset holds it, and the levels with any new texts appended."""
    pairs = [
        (column.values, None) if known is None else coded(column, known)
        for column, known in zip_longest(columns, levels)
    ]
    return [values for values, _ in pairs], tuple(own for _, own in pairs) if levels else ()


def unseen_values(X: Floats, names: Sequence[str], levels: Levels, encoder: Encoder) -> list[str]:
    """A warning on the texts that have no indicator, if there are any."""
    if not any(levels):
        return []
    unseen, places = encoder.unseen(X), []
    for at in np.flatnonzero(unseen.any(axis=0)).tolist():
        texts = [(levels[at] or ())[int(code)] for code in np.unique(X[unseen[:, at], at])]
        shown = [quoted(text) if text else "a gap" for text in texts]
        places.append(f"{unseen[:, at].sum():,} in {quoted(names[at])} ({listed(shown, 3)})")
    if not places:
        return []
    rows = counted(int(unseen.any(axis=1).sum()), "row has", "rows have")
    return [
        f"{rows} a value unseen in training, which sets none of its column's indicators: {listed(places)}."
    ]


def matching_columns(
    table: Table,
    names: Sequence[str],
    named: bool,
    base: int | None,
    label: str | None,
    weights: str | None,
    classes: Sequence[str],
    levels: Levels,
    classifies: bool = True,
) -> list[Column]:
    positions = [] if named else positions_of(names)
    if table.format == "libsvm":
        return _in_libsvm(table, len(names), positions, base)
    present = {column.name for column in table.columns}
    # Our positions count from 1, so a header that counts from 0, as pandas writes it, does not hold them.
    if table.named and (named or (present.issuperset(names) and "0" not in present)):
        columns = _by_name(table, names)
    else:
        layout = _with_text_as_features(table) if any(levels) else table
        if not classifies and _keeps_places(
            table, positions, positions_of([*filter(None, (label, weights))])
        ):
            indices = positions
        elif weights is not None and len(table.columns) > len(names):
            indices = _beside_weights(layout, len(names), training_places(positions, label, weights), classes)
        else:
            label_at = positions_of([label]) if label and positions else []
            indices = _by_position(layout, len(names), positions, label_at[0] if label_at else None)
        columns = [table.columns[i] if i < len(table.columns) else _constant(table, np.nan) for i in indices]
    for column in (column for column, known in zip_longest(columns, levels) if known is None):
        # A short file may have one bad cell and little else in a column.
        if len(column.values) - column.missing > 1 or not (named and table.named):
            require_numbers(table, column)
    return columns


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


def training_places(positions: list[int], label: str | None, weights: str) -> Places | None:
    """The layout of a nameless training file with weights, if it is known."""
    others = positions_of([label or "", weights])
    return Places(tuple(positions), *others) if positions and others else None


def _constant(table: Table, value: float) -> Column:
    return Column("", Kind.NUMBER, np.full(table.n_rows, value))


def _by_name(table: Table, names: Sequence[str]) -> list[Column]:
    exact = {column.name: index for index, column in enumerate(table.columns)}
    columns, absent = [], []
    for name in names:
        index = exact[name] if name in exact else column_named(table, name)
        # A near match will not do if it is another feature's own column.
        if index is None or (name not in exact and table.columns[index].name in names):
            absent.append(name)
        else:
            columns.append(table.columns[index])
    if absent:
        raise no_such_column(table, absent)
    return columns


def _in_libsvm(table: Table, count: int, positions: list[int], base: int | None) -> list[Column]:
    present = table.columns[: table.fixed_label]
    shift = 0 if base is None else base - (table.options.index_base or 0)
    if shift > 0 and present[0].values.any():
        raise InputError(
            f"{table.source}: A feature has index 0, but the training data's indices start at 1."
        )
    if base is None and len(present) > count:
        raise InputError(f"{table.source}: The rows have {len(present)} features, but the model has {count}.")
    wanted = [
        position + shift for position in (positions if positions and base is not None else range(count))
    ]
    zeros = _constant(table, 0.0)
    return [present[index] if 0 <= index < len(present) else zeros for index in wanted]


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
