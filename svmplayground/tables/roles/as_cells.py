"""A column that was read, as the numbers or the texts that a dataset holds."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.errors import InputError
from svmplayground.scene.cells import Cells, Role
from svmplayground.svm.encoding.preparation import GAP
from svmplayground.tables.cells.guards import unguarded
from svmplayground.tables.cells.reading import positions_in
from svmplayground.tables.cells.words import is_missing
from svmplayground.tables.columns.table import Column, Kind, Table
from svmplayground.tables.roles.classes import Classes, read_classes
from svmplayground.tables.roles.features import stray_text

_NO_PLAIN_NUMBER = re.compile(r"^(0\d|\+|-?\d{16})", re.MULTILINE)


def cells_of(column: Column, role: Role) -> Cells:
    """A carried column with cells such as 007 is text, since a number would lose its spelling."""
    is_id = column.kind == Kind.ID
    if column.numeric and not (role is Role.CARRIED and _is_respelt(column)):
        return Cells(column.name, role, column.values, None, is_id)
    return Cells(column.name, role, *coded(column), is_id)


def coded(column: Column, known: Sequence[str] = ()) -> tuple[Floats, tuple[str, ...]]:
    """Each cell's position among the texts, and those texts: the known ones, then any others."""
    position = {level: at for at, level in enumerate(known)}

    @cache
    def place(word: str) -> int:
        if word not in position and known and (at := int(positions_in([word], known)[0])) >= 0:
            return at
        return position.setdefault(word if word in position else _level(word), len(position))

    values = np.full(len(column.values), -1.0)
    if column.codes is not None:
        values = np.array([*map(place, column.words), -1.0])[column.codes]
    numbers = np.flatnonzero(values < 0)
    values[numbers] = [place(cell.strip()) for cell in column.spelt(numbers)]
    return values, tuple(position)


def truth_words(column: Column) -> tuple[str, str]:
    """False and True, as the column first spells them."""
    spelt = {word.lower(): word for word in reversed(column.words)}
    return spelt.get("false", "False"), spelt.get("true", "True")


def _level(word: str) -> str:
    return GAP if is_missing(word) else unguarded(word)


def _is_respelt(column: Column) -> bool:
    return not all(map(is_missing, column.words)) or bool(_NO_PLAIN_NUMBER.search("\n".join(column.spelt())))


def label_cells(table: Table, column: Column, name: str, known: Sequence[str] = ()) -> tuple[Cells, Classes]:
    """Return a column of classes, and those classes with the notes on them."""
    try:
        classes = read_classes(column, known)
    except InputError as error:
        raise error.at(table.source) from None
    notes = [*stray_text(table, column, classes.y < 0), *classes.notes]
    return Cells.of_classes(name, classes.y, classes.names), replace(classes, notes=notes)
