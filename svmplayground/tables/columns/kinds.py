"""Tells what a column of cells holds: numbers, in some unit, or dates, text or ids."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import filterfalse, islice
from typing import Any, TypeVar

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.errors import InputError
from svmplayground.notes import Note
from svmplayground.phrases import quoted
from svmplayground.svm.base.labels import TRUTHS
from svmplayground.tables.cells.dates import orders_that_fit, parse_moment
from svmplayground.tables.cells.numbers import amount, parse_dressed, parse_number, unit_key
from svmplayground.tables.cells.reading import days_of
from svmplayground.tables.cells.words import (
    could_be_class,
    is_among_codes,
    is_missing,
    is_placeholder,
    is_truth,
    name_words,
)
from svmplayground.tables.columns.ids import is_id
from svmplayground.tables.columns.table import Column, Kind, ReadOptions, Table

T = TypeVar("T")

_FEW_VALUES = 20  # of a number that could as well be a category
_ISO_DATES = re.compile(r"(?:(?:\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?)?\n)*+")
_MULTIPLIER = re.compile(r"(?<![^\W\d])(k|m|b|bn|mn|mio)$", re.IGNORECASE)
_DATE_NAMES = {"date", "datum", "fecha", "yyyymmdd"}


def described(column: Column, mark: str, header: str | None, index: int) -> Column:
    """Return the column with its kind. The header is None in a file without names."""
    column = replace(column, named=bool(header))
    if (
        column.codes is None and not column.values[0] > 1e7
    ):  # plain numbers, which wide tables have thousands of
        return replace(column, kind=Kind.ID) if is_id(column, header, index) else column
    if known := _as_truths(column) or as_dates(column):
        return known
    column = _classified(column if _is_open_ended(column) else _undressed(column, mark))
    if not column.numeric and len(column.words) < 200 and is_among_codes(column.words):
        column = replace(column, declared=column.declared | {"NA"})
    return (
        replace(column, kind=Kind.ID)
        if column.kind != Kind.EMPTY and is_id(column, header, index)
        else column
    )


def with_gaps(column: Column, marks: Sequence[str], index: int = 1) -> Column:
    """Return the column with these further spellings of a gap, and with its kind told anew."""
    column = replace(column, reading=column.reading.with_gaps(marks))
    numbers = [own for own in map(parse_number, marks) if own is not None]
    is_gap = np.isin(column.values, numbers) | column.rows_with(set(marks).__contains__)
    if not is_gap.any():
        return column
    codes = np.where(is_gap, len(column.words), -1 if column.codes is None else column.codes).astype(np.int32)
    words = (*("" if word in marks else word for word in column.words), "")
    column = replace(column, values=np.where(is_gap, np.nan, column.values), codes=codes, words=words)
    if column.kind != Kind.TEXT or column.declared or column.is_category:
        return column
    plain = replace(column, kind=Kind.NUMBER, numeric=True)
    return described(plain, column.reading.decimal or ".", column.name if column.named else None, index)


def with_order(column: Column, order: Any) -> Column:
    """Return a column of dates, with the day or the month first wherever its cells leave that open."""
    if not (column.is_order_unknown and order):
        return column
    return as_dates(replace(column, values=np.full(len(column.values), np.nan)), order) or column


def _as_truths(column: Column) -> Column | None:
    """True and False as 1 and 0. The words stay, to name classes."""
    if not all(is_truth(word) or is_missing(word) for word in column.words) or all(
        map(is_missing, column.words)
    ):
        return None
    values = _with_words(column, [TRUTHS.get(word.lower(), np.nan) for word in column.words])
    return replace(column, values=values) if np.isin(values[~np.isnan(values)], (0, 1)).all() else None


def _with_words(column: Column, of_words: Sequence[float] | Floats) -> Floats:
    """Return the column's values, with these for its words."""
    assert column.codes is not None
    return np.where(column.codes < 0, column.values, np.r_[of_words, np.nan][column.codes])


def _read_each(words: Sequence[str], read: Callable[[str], T | None]) -> dict[int, T]:
    """Return what the words stand for, or nothing as soon as too many stand for nothing."""
    found, failures = {}, 0
    for code, word in enumerate(words):
        if (own := read(word)) is not None:
            found[code] = own
        elif not is_placeholder(word) and (failures := failures + 1) > 2 + len(found) / 9:
            return {}
    return found


def as_dates(column: Column, order: Any = "", is_expected: bool = False) -> Column | None:
    """Return the column as dates or times, if nearly all of its cells are."""
    is_expected = is_expected or not _DATE_NAMES.isdisjoint(name_words(column.name))
    if is_expected and not any(column.words) and (column.values > 1e7).any():
        numbers, codes = np.unique(column.values, return_inverse=True)  # such as 20210131
        words = tuple("" if np.isnan(own) else f"{own:.0f}" for own in numbers)
        column = replace(
            column, values=np.full(len(codes), np.nan), codes=codes.astype(np.int32), words=words
        )
    words = column.words
    examples = [*islice(filterfalse(is_placeholder, words), 4)]
    if not any(parse_moment(word, own) for word in examples for own in ("dmy", "mdy")):
        return None
    days, kinds, orders = _iso_days(words), {"date"}, set[str]()
    if days is None:
        days, orders = np.full(len(words), np.nan), orders_that_fit(words)
        order = min(orders) if len(orders) == 1 else order
        found = _read_each(words, lambda word: parse_moment(word, order))
        days[list(found)], kinds = [own[0] for own in found.values()], {own[1] for own in found.values()}
    values = np.r_[days, np.nan][column.codes]
    strays = np.isnan(values) & ~column.rows_with(is_placeholder)
    if len(kinds) != 1 or strays.sum() > min(max(2, len(values) / 10), (~np.isnan(values)).sum() - 1):
        return None
    kind: Any = kinds.pop()
    reading = column.reading._replace(kind=kind, order=order if orders else "", decimal="")
    return replace(
        column, kind=Kind.DATE, values=values, reading=reading, is_order_unknown=bool(orders and not order)
    )


def _iso_days(words: Sequence[str]) -> Floats | None:
    """The quick way, for the spelling that programs write."""
    with suppress(ValueError):
        if _ISO_DATES.fullmatch("\n".join(words) + "\n"):
            return days_of(np.array(words, dtype="M8[us]"))
    return None


def _is_open_ended(column: Column) -> bool:
    """Whether it has a few numbers and a last category, as 0, 1, 2 and 3+ are."""
    if not 0 < len(column.words) < _FEW_VALUES or not any(
        re.fullmatch(r"[<>≤≥]=? ?\d+|\d+\+", word) for word in column.words
    ):
        return False
    return len(column.values) >= _FEW_VALUES >= len(np.unique(column.values)) * 2


def _undressed(column: Column, mark: str) -> Column:
    """Reads $5 or (4) as a number, provided that the column has one unit throughout."""
    if column.codes is None or not (
        found := _read_each(column.words, lambda word: parse_dressed(word, mark))
    ):
        return column
    units = {unit_key(unit): unit for _, unit in reversed(found.values()) if unit}
    amounts, unit = np.full(len(column.words), np.nan), next(iter(units.values()), "")
    amounts[list(found)] = [amount(value, unit) for value, _ in found.values()]
    values, is_plain = _with_words(column, amounts), column.codes < 0
    is_dressed = ~np.isnan(values) & ~is_plain
    # Among plain numbers, a rare "5k" is not 5.
    most_plain = is_dressed.sum() / (10 if _MULTIPLIER.search(unit) else 1)
    if len(units) > 1 or (unit and (is_plain & (values != 0)).sum() > most_plain):
        return column
    if unit == "%":  # where the sign was forgotten
        values[is_plain & (np.abs(values) > 1)] /= 100
    code = next(iter(found))
    note = Note(
        "unit",
        f"In column {quoted(column.name)}, {quoted(column.words[code])} was read as {amounts[code]:g}.",
    )
    # As a class, "5 kg" keeps its spelling, but (1) is just −1.
    is_negative = not unit and all(value < 0 for value, _ in found.values())
    codes = np.where(is_dressed, -1, column.codes).astype(np.int32) if is_negative else column.codes
    return replace(
        column, values=values, codes=codes, notes=(note,), reading=column.reading._replace(unit=unit)
    )


def _classified(column: Column) -> Column:
    if column.codes is None:
        return column
    is_number = ~np.isnan(column.values)
    numbers, strays = int(is_number.sum()), column.codes[~is_number & ~column.rows_with(is_placeholder)]
    if not numbers and not len(strays) and len(column.words) < 3:
        return replace(column, kind=Kind.EMPTY)
    if numbers and numbers >= len(strays):
        is_one_word = len(strays) > 2 and strays.min() == strays.max()
        # One word that recurs is a mark for a gap among measurements, but one more value among a few codes.
        is_value = is_one_word and len(strays) >= 5 and len(np.unique(column.values)) * 2 <= _FEW_VALUES
        if is_one_word and not is_value:  # the model keeps it, so that its exports take it too
            return replace(column, reading=column.reading.with_gaps([column.words[strays[0]]]))
        if not is_value and len(strays) <= max(2, numbers / 9):
            return column
    return replace(column, kind=Kind.TEXT, numeric=False)


def as_told(table: Table, options: ReadOptions) -> Table:
    """Return the table under the options that bear on the meaning of its cells, whatever its format."""
    if options.date_order not in (None, "dmy", "mdy"):
        raise InputError(f"date_order must be dmy or mdy, not {options.date_order!r}.")
    proven = {own.reading.order for own in table.columns} - {""}
    order = options.date_order or (proven.pop() if len(proven) == 1 else None)
    columns = []
    for index, column in enumerate(table.columns):
        has_marks = options.gaps and column.kind != Kind.SPARSE
        column = with_order(with_gaps(column, options.gaps, index) if has_marks else column, order)
        if options.na_is_class:
            column = replace(column, declared=column.declared | set(filter(could_be_class, column.words)))
        columns.append(column)
    used = replace(table.options, na_is_class=options.na_is_class, gaps=options.gaps, date_order=order)
    return replace(table, columns=tuple(columns), options=used)
