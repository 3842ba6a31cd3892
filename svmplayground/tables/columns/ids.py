"""Tells a column that names the rows from one that measures them."""

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.tables.cells.words import name_words
from svmplayground.tables.columns.table import Column, Kind

_ID_WORDS = {"id", "uuid", "guid", "rowid", "userid", "customerid", "passengerid", "patientid"}
_ID_NAMES = {"samplecodenumber", "samplenumber", "sampleno", "serialnumber", "serialno"}
# These can name a measurement too, so the values must also be whole and distinct.
_COUNTER_NAMES = {
    *("", "index", "idx", "row", "rownames", "rowname", "rownumber", "rownum", "no", "nr", "obs", "unnamed0"),
    *("serial", "sno", "slno", "srno", "sample", "account", "acct"),
}
# These often count up in ones, and still measure something.
_AXIS_NAMES = {
    "x",
    "t",
    "time",
    "year",
    "month",
    "week",
    "day",
    "hour",
    "minute",
    "second",
    "age",
    "step",
    "yr",
}
_SHORTEST_COUNT = 20


def is_id(column: Column, header: str | None, index: int) -> bool:
    by_name = _is_id_by_name(column, header, index)
    if by_name is not None:
        return by_name
    is_axis = _is_axis_name(header or "")
    parts = column.values[: 10 * _SHORTEST_COUNT], column.values  # the start rules out most
    return column.numeric and not is_axis and all(_counts_up(own[~np.isnan(own)]) for own in parts)


def merely_counts(column: Column) -> bool:
    """Whether it was taken for ids only because it counts up in ones, as the x of a series does too."""
    header = column.name if column.named else None
    return column.kind == Kind.ID and column.numeric and not _is_id_by_name(column, header, 1)


def is_axis(column: Column) -> bool:
    return _is_axis_name(column.name)


def _is_axis_name(name: str) -> bool:
    return not _AXIS_NAMES.isdisjoint(name_words(name))


def _is_id_by_name(column: Column, header: str | None, index: int) -> bool | None:
    """None where the name does not tell."""
    if header is not None and column.whole:
        words = name_words(header)
        if header == "" and index == 0:
            return True
        if _ID_WORDS.intersection(words[:1] + words[-1:]) or "".join(words) in _ID_NAMES:
            # With only a few values it is a code for a kind, such as a store.
            return len(column.frequencies) >= min(_SHORTEST_COUNT, len(column.values) / 2)
        numbering = (
            words[-1:] in (["no"], ["nr"], ["number"], ["num"], ["key"])
            and len(column.values) >= _SHORTEST_COUNT
        )
        if numbering or ("".join(words) in _COUNTER_NAMES and (words or header in ("", "#"))):
            return column.frequencies.max(initial=0) == 1
    return None


def _counts_up(values: Floats) -> bool:
    return (
        len(values) >= _SHORTEST_COUNT and values[0] % 1 == 0 and bool((values[1:] - 1 == values[:-1]).all())
    )
