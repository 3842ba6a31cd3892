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
from svmplayground.formats.tables.table import Column, Kind, Table
from svmplayground.formats.tables.targets import (
    evident_target,
    guess_target,
    is_announced,
    regression_hint,
    require_target,
)
from svmplayground.formats.tables.weights import require_weights, with_columns_hidden
from svmplayground.scene.cells import Cells, Role
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.origin import Origin, Rows
from svmplayground.svm.models.params import CLASSIFY, OUTLIERS, REGRESS


class AmbiguousLabel(InputError):
    """No column is clearly the label, so the user must choose."""


@dataclass(frozen=True)
class Loaded:
    dataset: Dataset
    dropped_rows: int
    notes: tuple[str, ...]  # the table's own notes included
    clean: bool  # two features, a clear label, and nothing left out or doubtful
    doubts: tuple[
        str, ...
    ] = ()  # the notes on what the task is given to predict, which naming it would settle


def to_dataset(
    table: Table,
    label: int | str | None = None,
    features: Sequence[int | str] | str | None = None,
    weights: int | str | None = None,
    text: str = "drop",
    missing: str = "drop",
    carried: Sequence[int | str] | str | None = None,
    task: str = CLASSIFY,
) -> Loaded:
    """An int is a column's index. A string is what the user typed: names, or numbers from 1.

    In regression the label is the target. For outliers it is only carried along.
    """
    label_at = None if label is None else find_column(table, label)
    weights_at = None if weights is None else _find_weights(table, weights, label_at)
    rest = table if weights_at is None else with_columns_hidden(table, {weights_at})
    label_at = default_label(rest, task) if label_at is None else label_at
    labels = None if label_at is None else table.columns[label_at]
    classes, target = (labels if task == own else None for own in (CLASSIFY, REGRESS))
    if target:
        require_target(table, target)
    if features is None:
        chosen = default_features(rest, label_at, text, task)
        notes = notes_on_defaults(rest, label_at, chosen)
    else:
        chosen = chosen_features(table, features, label_at, weights_at)
        notes = notes_on_chosen(table, chosen)
    if not chosen:
        raise InputError(" ".join([f"{table.source}: There is no column to use as a feature.", *notes]))
    weighing = None if weights_at is None else table.columns[weights_at]
    numbers = [table.columns[index] for index in chosen if table.columns[index].numeric]
    rows = labelled_rows(table, numbers, classes, missing == "fill", weighing, target=target)
    if weighing and not weighing.values[rows.kept].any():
        raise InputError(
            f"{table.source}: Every {'complete ' * bool(rows.dropped.any())}row has the weight 0 in column "
            f"{quoted(weighing.name)}, so there is nothing to train on."
        )
    along = default_carried(table) if carried is None else find_columns(table, carried)
    roles = dict.fromkeys(along, Role.CARRIED) | dict.fromkeys(chosen, Role.FEATURE)
    if weights_at is not None:
        roles[weights_at] = Role.WEIGHT
    if label_at is not None:
        roles[label_at] = Role.FEATURE if target else Role.CARRIED
    label_name = classes.name if classes and table.format != "libsvm" else None
    columns = {
        index: replace(rows.label, name=label_name or "label")
        if rows.label and index == label_at
        else cells_of(column, roles.get(index, Role.IGNORED))
        for index, column in enumerate(table.columns)
        if index in roles or column.named or column.kind != Kind.EMPTY
    }
    held = [*chosen, label_at] if target and label_at is not None else chosen
    dataset = replace(
        _points(table, [columns[index] for index in held], rows),
        target=len(chosen) if target else None,
        has_classes=classes is not None,
        label_name=label_name,
        weights=weighing.values[rows.kept] if weighing else None,
        weight_name=weighing.name if weighing else None,
        origin=_origin(table, list(columns.values()), rows, missing),
    )
    notes = [*table.notes, *notes, *rows.notes, *(_doubts(table, classes, rows.classes) if classes else ())]
    if task != CLASSIFY or label_at is None:
        doubts = _unasked(rest, label_at, chosen, task) if label is None else []
        return Loaded(dataset, int(rows.dropped.sum()), (*doubts, *notes), False, tuple(doubts))
    clean = len(chosen) == 2 and not (notes or dataset.levels or dataset.has_gaps)
    clean = clean and (label is None or label_at == guess_label(rest))
    if label is None and is_unannounced(rest, label_at):
        notes.insert(0, f"Took column {quoted(table.columns[label_at].name)} as the label, which is a guess.")
        clean = clean and is_at_edge(rest, label_at)
    return Loaded(dataset, int(rows.dropped.sum()), tuple(notes), clean)


def default_label(table: Table, task: str) -> int | None:
    """Outliers have only a label that the file itself marks as one."""
    if task == OUTLIERS:
        marked = (at for at, column in enumerate(table.columns) if column.suggested_role == "label")
        return next(marked, table.fixed_label)
    return guess_target(table) if task == REGRESS else clear_label(table)


def _unasked(table: Table, label: int | None, features: list[int], task: str) -> list[str]:
    """What to say where no label was named."""
    if task == REGRESS and label is not None and not is_announced(table, label):
        return [f"Took column {quoted(table.columns[label].name)} as the target, which is a guess (--label)."]
    if task == OUTLIERS and (likely := guess_label(table)) in features and likely is not None:
        return [
            f"Column {quoted(table.columns[likely].name)} looks like a label, but is trained on. "
            "To carry it along instead, make it the label (--label)."
        ]
    return []


def clear_label(table: Table) -> int:
    if (label := guess_label(table)) is not None:
        return label
    if table.format == "libsvm":
        raise InputError(f"{table.source}: The rows have no labels.")
    if len(table.columns) == 1:
        raise InputError(
            f"{table.source}: Found only one column, but a feature and a label are needed. "
            "To find odd rows without a label, use --task outliers."
        )
    candidates = [table.columns[index] for index in label_candidates(table)]
    shown = candidates or [column for column in table.columns if column.name]
    options = [f"{quoted(c.name)} ({counted(len(c.frequencies), 'value')})" for c in shown]
    target = evident_target(table)
    hint = "" if target is None else f" {regression_hint(table.columns[target])}"
    hint += "" if candidates else " To find odd rows without a label, use --task outliers."
    raise AmbiguousLabel(
        f"{table.source}: No column is clearly the label. Choose one with --label. "
        f"{'Candidates' if candidates else 'Columns'}: {listed(options, 12)}.{hint}"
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


def _doubts(table: Table, label: Column, classes: Classes) -> list[str]:
    if len(classes.y) >= 20 and (hint := regression_hint(label)):
        return [f"Each number in the label is a class of its own. {hint}"]
    return _lone_classes(table, classes)


def _lone_classes(table: Table, classes: Classes) -> list[str]:
    """A class of one row among many is often a typing slip, or a header that passed for data."""
    counts = np.bincount(classes.y[classes.y >= 0])
    if counts.sum() < 20 or not (lone := np.flatnonzero(counts == 1)).size:
        return []
    places = [f"{quoted(classes.names[k])} (line {table.lines[classes.y == k][0]})" for k in lone]
    return [f"A class with only one row may be a slip or a header: {listed(places)}."]
