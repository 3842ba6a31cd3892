"""Checks a document's long lists of numbers and makes arrays of them, a block at a time.

One call for a whole list would hold the interpreter, and so the window, for seconds. A struct therefore
declares such a list as a `NumberList`, and its reader passes it here.
"""

from typing import Annotated, Any

import numpy as np
from msgspec import Meta

from svmplayground.arrays import Floats, Ints
from svmplayground.errors import InputError
from svmplayground.formats.schema import Finite, checked, require_length

NumberList = list[Any]

_NUMBERS_AT_ONCE = 20_000


def numbers(values: NumberList, place: str, count: int, item: Any = Finite) -> Floats:
    require_length(values, count, place)
    return _filled(np.empty(count), values, item, place)


def indices(values: NumberList, place: str, below: int, count: int | None = None) -> Ints:
    require_length(values, count, place)
    return _filled(np.empty(len(values), np.int64), values, Annotated[int, Meta(ge=0, le=below - 1)], place)


def matrix(values: NumberList, place: str, rows: int | None, columns: int, gaps: bool = False) -> Floats:
    """Empties `values` from the end, since freeing millions of rows at once would stall too. A gap is null."""
    require_length(values, rows, place)
    cell: Any = Finite | None if gaps else Finite
    row = Annotated[
        list[cell], Meta(min_length=columns, max_length=columns, description=f"a list of {columns}")
    ]
    for at, first in enumerate(values[:1]):  # before any room is taken for a shape that is not there
        checked(first, row, f"{place}[{at}]")
    array = _filled(np.empty((len(values), columns)), values, row, place)
    while values:
        del values[-max(1, _NUMBERS_AT_ONCE // columns) :]
    return array


def _filled(array: np.ndarray, values: NumberList, item: Any, place: str) -> np.ndarray:
    step = max(1, _NUMBERS_AT_ONCE // max(1, array[:1].size))
    for first in range(0, len(values), step):
        block = values[first : first + step]
        try:
            array[first : first + step] = checked(block, list[item], place)
        except InputError:
            for at, value in enumerate(block, first):  # the place in the whole list
                checked(value, item, f"{place}[{at}]")
            raise
    return array
