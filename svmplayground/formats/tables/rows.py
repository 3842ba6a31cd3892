"""Which rows of a table can be points, with an account of the others."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from svmplayground.arrays import Bools, Floats
from svmplayground.errors import InputError
from svmplayground.formats.tables.cells import cells_of
from svmplayground.formats.tables.classes import Classes, read_classes
from svmplayground.formats.tables.phrases import counted, listed, on_lines, quoted
from svmplayground.formats.tables.table import Column, Table
from svmplayground.formats.tables.targets import regression_hint
from svmplayground.formats.tables.words import is_placeholder
from svmplayground.scene.cells import Cells, Role
from svmplayground.scene.dataset import FIRST_CLASSES
from svmplayground.scene.left_out import HOW_TO_KEEP, losses


@dataclass(frozen=True)
class LabelledRows:
    classes: Classes
    kept: Bools
    dropped: Bools  # rows of bare separators are neither
    label: Cells | None  # of the dropped rows too
    notes: list[str]

    def matrix(self, columns: Sequence[Floats]) -> Floats:
        X = np.empty((int(self.kept.sum()), len(columns)))
        for index, values in enumerate(columns):
            X[:, index] = values[self.kept]
        return X


def labelled_rows(
    table: Table,
    numbers: list[Column],
    label: Column | None,
    fills: bool,
    weights: Column | None = None,
    known: Sequence[str] = (),
    target: Column | None = None,
) -> LabelledRows:
    """`numbers` are the numeric features. A gap in a text feature is one more value, and costs no row."""
    needed = [column for column in (weights, target) if column]
    numbers = [*numbers, *needed]
    usable = ~table.blank
    gaps = []
    for column in numbers:
        if (column in needed or not fills) and (missing := np.isnan(column.values) & ~table.blank).any():
            usable = usable & ~missing
            gaps.append((column, missing))
    classes = _classes(table, label, usable, known)
    if label and (missing := classes.unlabelled & ~table.blank).any():
        gaps.append((label, missing))
    kept = classes.y >= 0
    dropped = ~kept & ~table.blank
    fillable = dropped & ~classes.unlabelled
    for column in needed:
        fillable &= ~np.isnan(column.values)
    reasons = listed([_describe_gap(table, *gap) for gap in sorted(gaps, key=lambda gap: -gap[1].sum())])
    if not kept.any():
        remedy = f" To keep the rows, {HOW_TO_KEEP}." if fillable.any() else ""
        raise InputError(
            f"{table.source}: No row is complete. Values are missing: {reasons or 'all'}.{remedy}"
        )
    every, notes = Cells.of_classes(label.name, classes.y, classes.names) if label else None, []
    if dropped.any():
        every, real = _every_class(label, ~table.blank, known) if label else None, ~table.blank
        note = f"Left out {counted(int(dropped.sum()), 'row')} with a missing value: {reasons}."
        notes.append(" ".join([note, *losses(every and every.taken(real), dropped[real], fillable[real])]))
    notes += stray_text(table, numbers)
    notes += _stray_text(table, label, classes.unlabelled) if label else []
    notes += [note for column in numbers for note in column.notes]
    return LabelledRows(classes, kept, dropped, every, notes + classes.notes)


def _classes(table: Table, label: Column | None, usable: Bools, known: Sequence[str]) -> Classes:
    if label is None:
        return Classes(tuple(known) or FIRST_CLASSES, np.where(usable, 0, -1), np.zeros_like(usable), [])
    try:
        return read_classes(label, usable, known)
    except InputError as error:
        raise InputError(f"{table.source}: {error} {regression_hint(label)}".rstrip()) from error


def stray_text(table: Table, numbers: list[Column]) -> list[str]:
    return [note for own in numbers if own.words for note in _stray_text(table, own, np.isnan(own.values))]


def _stray_text(table: Table, column: Column, missing: Bools) -> list[str]:
    strays = np.flatnonzero(missing & ~table.blank & ~column.rows_with(is_placeholder))
    if not (strays.size and column.words):
        return []
    examples = [f"{quoted(column.text(row))} on line {table.lines[row]}" for row in strays[:3]]
    return [
        f"Column {quoted(column.name)} has {counted(len(strays), 'cell')} with text in place of a "
        f"number, counted as missing: {listed(examples)}."
    ]


def _every_class(label: Column, rows: Bools, known: Sequence[str]) -> Cells:
    try:
        classes = read_classes(label, rows, known)
    except InputError:  # the dropped rows take the classes over the limit
        return cells_of(label, Role.LABEL)
    return Cells.of_classes(label.name, classes.y, classes.names)


def _describe_gap(table: Table, column: Column, missing: Bools) -> str:
    lines = table.lines[missing].tolist()
    return f"{len(lines):,} in {quoted(column.name)} ({on_lines(lines)})"
