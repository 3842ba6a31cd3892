"""From a table to labelled points, with an account of what was left out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from svmplayground.arrays import Bools, Floats, Ints
from svmplayground.errors import InputError
from svmplayground.formats.tables.classes import Classes, read_classes
from svmplayground.formats.tables.label_guess import guess_label, is_at_edge, is_unannounced, label_candidates
from svmplayground.formats.tables.phrases import counted, listed, on_lines, quoted
from svmplayground.formats.tables.table import Column, Kind, Table
from svmplayground.formats.tables.weights import require_weights, with_columns_hidden
from svmplayground.formats.tables.words import is_placeholder, name_words
from svmplayground.scene.dataset import Dataset

_WHY_LEFT_OUT = {
    Kind.ID: "row ids are not measurements",
    Kind.TEXT: "text cannot be a feature",
    Kind.EMPTY: "no values",
}


class AmbiguousLabel(InputError):
    """No column is clearly the label, so the user must choose."""


@dataclass(frozen=True)
class Loaded:
    dataset: Dataset
    dropped_rows: int
    notes: tuple[str, ...]  # the table's own notes included
    clean: bool  # two features, a clear label, and nothing left out or doubtful


def default_features(table: Table, label: int | None) -> list[int]:
    return [i for i, column in enumerate(table.columns) if column.kind == Kind.NUMBER and i != label]


def to_dataset(
    table: Table,
    label: int | str | None = None,
    features: Sequence[int | str] | str | None = None,
    weights: int | str | None = None,
) -> Loaded:
    """An int is a column's index. A string is what the user typed: names, or numbers from 1."""
    target = None if label is None else _find(table, label)
    weights_at = None if weights is None else _find_weights(table, weights, target)
    rest = table if weights_at is None else with_columns_hidden(table, {weights_at})
    target = clear_label(rest) if target is None else target
    if features is None:
        chosen, notes = default_features(rest, target), _left_out(rest, target)
    else:
        chosen, notes = _find_features(table, features, target, weights_at), []
    if not chosen:
        raise InputError(
            " ".join([f"{table.source}: There is no column of numbers to use as a feature.", *notes])
        )
    columns = [table.columns[index] for index in chosen]
    if features is None:
        notes += [
            f"Column {quoted(column.name)} is used as a feature, but looks like row ids."
            for column in columns[:1]
            if _might_be_ids(column)
        ]
    weighing = [] if weights_at is None else [table.columns[weights_at]]
    X, classes, dropped, row_notes = labelled_rows(table, columns + weighing, table.columns[target])
    if weighing and not X[:, -1].any():
        raise InputError(
            f"{table.source}: Every {'complete ' * bool(dropped)}row has the weight 0 in column "
            f"{quoted(weighing[0].name)}, so there is nothing to train on."
        )
    dataset = Dataset.of(
        X[:, : len(columns)],
        classes.y[classes.y >= 0],
        classes.names,
        [column.name for column in columns],
        None if target == table.fixed_label else table.columns[target].name,
        table.named,
        table.options.index_base,
        X[:, -1] if weighing else None,
        weighing[0].name if weighing else None,
    )
    notes = [*table.notes, *notes, *row_notes, *_lone_classes(table, classes)]
    clean = len(chosen) == 2 and not notes and (label is None or target == guess_label(rest))
    if label is None and is_unannounced(rest, target):
        notes.insert(0, f"Took column {quoted(table.columns[target].name)} as the label, which is a guess.")
        clean = clean and is_at_edge(rest, target)
    return Loaded(dataset, dropped, tuple(notes), clean)


def clear_label(table: Table) -> int:
    if (label := guess_label(table)) is not None:
        return label
    if table.format == "libsvm":
        raise InputError(f"{table.source}: The rows have no labels.")
    if len(table.columns) == 1:
        raise InputError(f"{table.source}: Found only one column, but a feature and a label are needed.")
    candidates = [table.columns[index] for index in label_candidates(table)]
    shown = candidates or [column for column in table.columns if column.name]
    options = [f"{quoted(c.name)} ({counted(len(c.frequencies), 'value')})" for c in shown]
    raise AmbiguousLabel(
        f"{table.source}: No column is clearly the label. Choose one with --label. "
        f"{'Candidates' if candidates else 'Columns'}: {listed(options, 12)}."
    )


def labelled_rows(
    table: Table, features: list[Column], label: Column, known: Sequence[str] = ()
) -> tuple[Floats, Classes, int, list[str]]:
    """The complete rows, their classes, how many rows were dropped, and why."""
    usable = ~table.blank
    gaps = []
    for column in features:
        if (missing := np.isnan(column.values) & ~table.blank).any():
            usable = usable & ~missing
            gaps.append((column, missing))
    try:
        classes = read_classes(label, usable, known)
    except InputError as error:
        raise InputError(f"{table.source}: {error}") from error
    if (missing := classes.unlabelled & ~table.blank).any():
        gaps.append((label, missing))
    kept = classes.y >= 0
    dropped = int((~kept & ~table.blank).sum())
    reasons = listed([_describe_gap(table, *gap) for gap in sorted(gaps, key=lambda gap: -gap[1].sum())])
    if not kept.any():
        raise InputError(f"{table.source}: No row is complete. Values are missing: {reasons or 'all'}.")
    notes = [f"Left out {counted(dropped, 'row')} with a missing value: {reasons}."] if dropped else []
    for column, missing in gaps:
        if (strays := np.flatnonzero(missing & ~column.rows_with(is_placeholder))).size and column.words:
            examples = [f"{quoted(column.text(row))} on line {table.lines[row]}" for row in strays[:3]]
            notes.append(
                f"Column {quoted(column.name)} has {counted(len(strays), 'cell')} with text in place of a "
                f"number, counted as missing: {listed(examples)}."
            )
    notes += [note for column in features for note in column.notes]
    X = np.empty((int(kept.sum()), len(features)))
    for index, column in enumerate(features):
        X[:, index] = column.values[kept]
    return X, classes, dropped, notes + classes.notes


def require_numbers(table: Table, column: Column) -> None:
    if not column.numeric:
        rows = _rows_of_text(column)
        example = (
            f", such as {quoted(column.text(rows[0]))} on line {table.lines[rows[0]]}" if rows.size else ""
        )
        raise InputError(
            f"{table.source}: Column {quoted(column.name)} holds text or categories{example}. "
            "A feature must be a number."
        )


def _rows_of_text(column: Column) -> Ints:
    return np.flatnonzero(np.isnan(column.values) & ~column.rows_with(is_placeholder))


def column_named(table: Table, name: str) -> int | None:
    """By its exact name, or else the only one that differs just in case, spaces and punctuation."""
    names = [column.name for column in table.columns]
    if name in names:
        return names.index(name)
    wanted = "".join(name_words(name))
    alike = [index for index, other in enumerate(names) if "".join(name_words(other)) == wanted]
    return alike[0] if len(alike) == 1 and any(map(str.isalpha, wanted)) else None


def no_such_column(table: Table, wanted: Sequence[str]) -> InputError:
    names = listed([quoted(column.name) for column in table.columns], 20)
    return InputError(
        f"{table.source}: There is no column {listed([*map(quoted, wanted)])}. The columns are {names}."
    )


def _find(table: Table, wanted: int | str) -> int:
    if not isinstance(wanted, str):
        index = int(wanted)
    elif (found := column_named(table, wanted)) is not None:
        return found
    else:
        index = int(wanted) - 1 if wanted.strip().isdecimal() and len(wanted) < 10 else -1
    if not 0 <= index < len(table.columns):
        raise no_such_column(table, [str(wanted)])
    return index


def _find_weights(table: Table, wanted: int | str, label: int | None) -> int:
    index = _find(table, wanted)
    column = table.columns[index]
    if index in (label, table.fixed_label):
        raise InputError(
            f"{table.source}: Column {quoted(column.name)} is the label, so it cannot be the weights."
        )
    require_weights(table, column)
    return index


def _find_features(
    table: Table, wanted: Sequence[int | str] | str, label: int, weights: int | None
) -> list[int]:
    chosen = [
        _find(table, item) for item in (_split_names(table, wanted) if isinstance(wanted, str) else wanted)
    ]
    taken = {
        label: "is the label, so it cannot be a feature",
        weights: "holds the weights, so it cannot be a feature",
    }
    for index in chosen:
        column = table.columns[index]
        if index in taken:
            raise InputError(f"{table.source}: Column {quoted(column.name)} {taken[index]}.")
        require_numbers(table, column)
        taken[index] = "is chosen twice"
    return chosen


def _split_names(table: Table, text: str) -> list[str]:
    """At commas, except those inside a column's name."""
    names = {column.name for column in table.columns if "," in column.name}
    longest = max((name.count(",") + 1 for name in names), default=1)
    parts, found = text.split(","), []
    while parts:
        size = next((n for n in range(longest, 1, -1) if ",".join(parts[:n]).strip() in names), 1)
        found.append(",".join(parts[:size]).strip())
        del parts[:size]
    return [name for name in found if name]


def _left_out(table: Table, label: int) -> list[str]:
    others = [c for i, c in enumerate(table.columns) if i != label and (c.named or c.kind != Kind.EMPTY)]
    notes = []
    for kind, reason in _WHY_LEFT_OUT.items():
        if names := [quoted(column.name) for column in others if column.kind == kind]:
            notes.append(
                f"Left out {'column' if len(names) == 1 else 'columns'} {listed(names, 20)}: {reason}."
            )
    for column in (column for column in others if column.kind == Kind.TEXT):
        rows = _rows_of_text(column)
        if 0 < len(rows) < (~np.isnan(column.values)).sum():
            notes.append(
                f"Column {quoted(column.name)} is mostly numbers, but has text in {counted(len(rows), 'cell')}, "
                f"such as {quoted(column.text(rows[0]))} on line {table.lines[rows[0]]}."
            )
    return notes


def _lone_classes(table: Table, classes: Classes) -> list[str]:
    """A class of one row among many is often a typing slip, or a header that passed for data."""
    counts = np.bincount(classes.y[classes.y >= 0])
    if counts.sum() < 20 or not (lone := np.flatnonzero(counts == 1)).size:
        return []
    places = [f"{quoted(classes.names[k])} (line {table.lines[classes.y == k][0]})" for k in lone]
    return [f"A class with only one row may be a slip or a header: {listed(places)}."]


def _might_be_ids(column: Column) -> bool:
    """Row numbers in any order, or the long keys that start a file without names."""
    distinct = len(column.frequencies)
    if not column.whole or distinct < max(20, 0.9 * len(column.values)):
        return False
    least, most = np.nanmin(column.values), np.nanmax(column.values)
    return bool(most == least + distinct - 1 or (column.name == "1" and least >= 1000))


def _describe_gap(table: Table, column: Column, missing: Bools) -> str:
    lines = table.lines[missing].tolist()
    return f"{len(lines):,} in {quoted(column.name)} ({on_lines(lines)})"
