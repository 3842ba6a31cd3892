"""A column that was read, as the numbers or the texts that a dataset holds."""

import re
from collections.abc import Sequence, Set
from dataclasses import replace

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.errors import InputError
from svmplayground.scene.cells import Cells, Role
from svmplayground.svm.base.labels import TRUTHS
from svmplayground.svm.encoding.preparation import GAP
from svmplayground.svm.encoding.readings import Reading
from svmplayground.svm.encoding.sparse_levels import Pairs, Sentences, levels_like
from svmplayground.tables.cells.guards import unguarded
from svmplayground.tables.cells.reading import positions_in
from svmplayground.tables.cells.words import GUARD, folded, is_missing, usual_spellings
from svmplayground.tables.columns.prose import is_prose
from svmplayground.tables.columns.table import Column, Kind, Table
from svmplayground.tables.roles.classes import Classes, read_classes
from svmplayground.tables.roles.features import stray_text

_MOST_TO_MERGE = 1000
_NO_PLAIN_NUMBER = re.compile(r"^(0\d|\+|-?\d{16})", re.MULTILINE)


def cells_of(column: Column, role: Role, as_words: bool | None = None) -> Cells:
    """Return the column as a scene holds it. A carried one with cells such as 007 is text, to keep its spelling."""
    if column.kind == Kind.SPARSE:
        return Cells(column.name, role, *coded(column, Pairs()), reading=column.reading)
    if is_prose(column) if as_words is None else as_words:
        return Cells(
            column.name, role, *coded(column, Sentences()), reading=Reading(gaps=column.reading.gaps)
        )
    is_id, is_date = column.kind == Kind.ID, column.kind == Kind.DATE
    is_respelt = (
        column.is_order_unknown
        if is_date
        else role is Role.CARRIED and column.numeric and _is_respelt(column)
    )
    if column.numeric and not is_respelt:
        return Cells(column.name, role, column.values, None, is_id, column.reading)
    values, levels = coded(column)
    if role is not Role.CARRIED and len(levels) <= _MOST_TO_MERGE:
        values, levels = _in_usual_spelling(values, levels, column.declared)
    return Cells(column.name, role, values, levels, is_id, Reading(gaps=column.reading.gaps))


def _in_usual_spelling(
    values: Floats, levels: tuple[str, ...], exact: Set[str]
) -> tuple[Floats, tuple[str, ...]]:
    """Yes, yes and YES are one value, as they are one class."""
    codes = values.astype(np.int64)
    counts = zip(levels, np.bincount(codes, minlength=len(levels)).tolist(), strict=True)
    usual = usual_spellings({level: count for level, count in counts if folded(level) and level not in exact})
    place = {level: at for at, level in enumerate(levels)}
    return np.array([place[usual.get(level, level)] for level in levels], dtype=np.float64)[codes], levels


def coded(column: Column, known: Sequence[str] = ()) -> tuple[Floats, tuple[str, ...]]:
    """Return each cell's position among the texts, and those texts: the known ones, then any others."""
    if column.kind == Kind.SPARSE and column.codes is not None and not len(known):
        return column.codes.astype(np.float64), column.words
    words = list(column.words)
    codes = np.full(len(column.values), -1) if column.codes is None else column.codes.astype(np.int64)
    if len(numbers := np.flatnonzero(codes < 0)):
        place: dict[str, int] = {}
        codes[numbers] = [place.setdefault(cell, len(words) + len(place)) for cell in column.spelt(numbers)]
        words += place
    position = {level: at for at, level in enumerate(known)}
    found = (
        positions_in(words, known).tolist()
        if len(known) and type(known) in (tuple, list)
        else [-1] * len(words)
    )
    places = [
        at
        if at >= 0
        else position.setdefault(word if word in column.declared else _level(word), len(position))
        for word, at in zip(words, found, strict=True)
    ]
    return np.array(places, dtype=np.float64)[codes], levels_like(
        known if isinstance(known, tuple) else None, position
    )


def truth_words(column: Column) -> tuple[str, str]:
    """Return False and True, as the column first spells them."""
    spelt = {TRUTHS.get(word.lower()): word for word in reversed(column.words)}
    return spelt.get(0, "False"), spelt.get(1, "True")


def _level(word: str) -> str:
    return (
        GAP
        if is_missing(word)
        else word[1:]
        if word[0] == GUARD and word[1:] and is_missing(word[1:])
        else unguarded(word)
    )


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
