"""A column that was read, as the numbers or the texts that a dataset holds."""

import re
from collections.abc import Sequence

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.formats.tables.table import Column, Kind
from svmplayground.formats.tables.words import GUARD, is_formula, is_missing
from svmplayground.scene.cells import Cells, Role
from svmplayground.svm.encoding.preparation import GAP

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

    def place(word: str) -> int:
        return position.setdefault(word if word in position else _level(word), len(position))

    values = np.full(len(column.values), -1.0)
    if column.codes is not None:
        values = np.array([*map(place, column.words), -1.0])[column.codes]
    numbers = np.flatnonzero(values < 0)
    values[numbers] = [place(cell.strip()) for cell in column.spelt(numbers)]
    return values, tuple(position)


def count_values(column: Column) -> int:
    """As a text feature has them: a gap is one more."""
    return len(column.frequencies) + bool(column.missing)


def truth_words(column: Column) -> tuple[str, str]:
    """False and True, as the column first spells them."""
    spelt = {word.lower(): word for word in reversed(column.words)}
    return spelt.get("false", "False"), spelt.get("true", "True")


def _level(word: str) -> str:
    if word.startswith(GUARD) and is_formula(word[1:]):
        return word[1:]
    return GAP if is_missing(word) else word


def _is_respelt(column: Column) -> bool:
    return not all(map(is_missing, column.words)) or bool(_NO_PLAIN_NUMBER.search("\n".join(column.spelt())))
