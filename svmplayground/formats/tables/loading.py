"""From a table to labelled points, with an account of what was left out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from svmplayground.errors import InputError
from svmplayground.formats.tables.cells import cells_of, truth_words
from svmplayground.formats.tables.classes import Classes
from svmplayground.formats.tables.features import (
    chosen_features,
    default_carried,
    default_features,
    notes_on_chosen,
    notes_on_defaults,
)
from svmplayground.formats.tables.label_guess import guess_label, is_at_edge, is_unannounced, label_candidates
from svmplayground.formats.tables.lookup import find_column, find_columns
from svmplayground.formats.tables.phrases import counted, listed, quoted
from svmplayground.formats.tables.rows import LabelledRows, labelled_rows
from svmplayground.formats.tables.table import Kind, Table
from svmplayground.formats.tables.weights import require_weights, with_columns_hidden
from svmplayground.scene.cells import Cells, Role
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.origin import Origin, Rows


class AmbiguousLabel(InputError):
    """No column is clearly the label, so the user must choose."""


@dataclass(frozen=True)
class Loaded:
    dataset: Dataset
    dropped_rows: int
    notes: tuple[str, ...]  # the table's own notes included
    clean: bool  # two features, a clear label, and nothing left out or doubtful


def to_dataset(
    table: Table,
    label: int | str | None = None,
    features: Sequence[int | str] | str | None = None,
    weights: int | str | None = None,
    text: str = "drop",
    missing: str = "drop",
    carried: Sequence[int | str] | str | None = None,
) -> Loaded:
    """An int is a column's index. A string is what the user typed: names, or numbers from 1."""
    target = None if label is None else find_column(table, label)
    weights_at = None if weights is None else _find_weights(table, weights, target)
    rest = table if weights_at is None else with_columns_hidden(table, {weights_at})
    target = clear_label(rest) if target is None else target
    if features is None:
        chosen = default_features(rest, target, text)
        notes = notes_on_defaults(rest, target, chosen)
    else:
        chosen = chosen_features(table, features, target, weights_at)
        notes = notes_on_chosen(table, chosen)
    if not chosen:
        raise InputError(" ".join([f"{table.source}: There is no column to use as a feature.", *notes]))
    weighing = None if weights_at is None else table.columns[weights_at]
    numbers = [table.columns[index] for index in chosen if table.columns[index].numeric]
    rows = labelled_rows(table, numbers, table.columns[target], missing == "fill", weighing)
    if weighing and not weighing.values[rows.kept].any():
        raise InputError(
            f"{table.source}: Every {'complete ' * bool(rows.dropped.any())}row has the weight 0 in column "
            f"{quoted(weighing.name)}, so there is nothing to train on."
        )
    along = default_carried(table) if carried is None else find_columns(table, carried)
    roles = dict.fromkeys(along, Role.CARRIED) | dict.fromkeys(chosen, Role.FEATURE)
    if weights_at is not None:
        roles[weights_at] = Role.WEIGHT
    label_name = None if table.format == "libsvm" else table.columns[target].name
    columns = {
        index: replace(rows.label, name=label_name or "label")
        if index == target
        else cells_of(column, roles.get(index, Role.IGNORED))
        for index, column in enumerate(table.columns)
        if index in roles or index == target or column.named or column.kind != Kind.EMPTY
    }
    dataset = replace(
        _points(table, [columns[index] for index in chosen], rows),
        label_name=label_name,
        weights=weighing.values[rows.kept] if weighing else None,
        weight_name=weighing.name if weighing else None,
        origin=_origin(table, list(columns.values()), rows, missing),
    )
    notes = [*table.notes, *notes, *rows.notes, *_lone_classes(table, rows.classes)]
    clean = len(chosen) == 2 and not (notes or dataset.levels or dataset.has_gaps)
    clean = clean and (label is None or target == guess_label(rest))
    if label is None and is_unannounced(rest, target):
        notes.insert(0, f"Took column {quoted(table.columns[target].name)} as the label, which is a guess.")
        clean = clean and is_at_edge(rest, target)
    return Loaded(dataset, int(rows.dropped.sum()), tuple(notes), clean)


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


def _points(table: Table, features: list[Cells], rows: LabelledRows) -> Dataset:
    X = rows.matrix([own.values for own in features])
    levels: list[tuple[str, ...] | None] = [None] * len(features)
    for at, own in enumerate(features):
        if own.levels is not None:
            tidy = own.taken(rows.kept).as_text()
            X[:, at], levels[at] = tidy.values, tidy.levels
    return Dataset.of(
        X,
        rows.classes.y[rows.kept],
        rows.classes.names,
        [own.name for own in features],
        named_features=table.named,
        index_base=table.options.index_base,
        levels=tuple(levels),
    )


def _origin(table: Table, columns: list[Cells], rows: LabelledRows, missing: str) -> Origin:
    spare = Rows.unedited(table.lines, [own for own in columns if own.role in (Role.CARRIED, Role.IGNORED)])
    return Origin(
        spare if rows.kept.all() else spare.taken(rows.kept),
        tuple(own.name for own in columns),
        Rows.unedited(table.lines, columns).taken(np.flatnonzero(rows.dropped))
        if rows.dropped.any()
        else None,
        drops_gaps=missing == "drop",
        notes=table.notes,
        truths={own.name: truth_words(own) for own in table.columns if own.numeric and own.worded},
    )


def _find_weights(table: Table, wanted: int | str, label: int | None) -> int:
    index = find_column(table, wanted)
    column = table.columns[index]
    if index in (label, table.fixed_label):
        raise InputError(
            f"{table.source}: Column {quoted(column.name)} is the label, so it cannot be the weights."
        )
    require_weights(table, column)
    return index


def _lone_classes(table: Table, classes: Classes) -> list[str]:
    """A class of one row among many is often a typing slip, or a header that passed for data."""
    counts = np.bincount(classes.y[classes.y >= 0])
    if counts.sum() < 20 or not (lone := np.flatnonzero(counts == 1)).size:
        return []
    places = [f"{quoted(classes.names[k])} (line {table.lines[classes.y == k][0]})" for k in lone]
    return [f"A class with only one row may be a slip or a header: {listed(places)}."]
