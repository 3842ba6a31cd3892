"""Guesses what the folds should go by: ids that repeat, or the date that a table is sorted by."""

import re
from typing import Literal

import numpy as np

from svmplayground.errors import InputError
from svmplayground.phrases import quoted
from svmplayground.tables.cells.words import name_words
from svmplayground.tables.columns.table import Column, Kind, Table
from svmplayground.tables.roles.features import require_date_order, require_numbers
from svmplayground.tables.roles.lookup import NONE, find_column

_FEWEST_GROUPS, _FEWEST_TIMES = 20, 10
_PEOPLE = {
    *("subject", "subj", "patient", "participant", "respondent", "speaker", "person", "student", "animal"),
    *("user", "customer", "cust", "client", "member", "employee", "household", "email", "mail"),
    *("kunde", "kunden", "patienten", "cliente", "paciente", "usuario"),
}
_NUMBERING = re.compile(r"(no|nr|number|nummer|num|code|name|address|ref|key)$")

Way = tuple[Literal["groups", "time"], int]


def way_apart(
    table: Table, groups: int | str | None, time: int | str | None, label: int | None
) -> Way | None:
    """Return what folds go by and its column: the one that is named, or else a guess that is not turned off."""
    named: list[Way] = []
    if groups is not None and groups != NONE:
        named.append(("groups", find_column(table, groups)))
    if time is not None and time != NONE:
        named.append(("time", at := find_column(table, time)))
        require_numbers(table, table.columns[at], "A time is a date or a number.")
        require_date_order(table, table.columns[at])
    if len(named) > 1:
        raise InputError("Folds go by groups or by time, not both.")
    if named and named[0][1] == label:
        raise InputError(
            f"{table.source}: Column {quoted(table.columns[named[0][1]].name)} is the label, so folds cannot go by it."
        )
    others = {at: own for at, own in enumerate(table.columns) if at != label and not named}
    if groups is None and (found := [at for at, own in others.items() if _names_groups(own)]):
        return "groups", min(found, key=lambda at: len(others[at].frequencies))
    if time is None and (found := [at for at, own in others.items() if _is_sorted_date(own)]):
        return "time", found[0]
    return next(iter(named), None)


def _names_groups(column: Column) -> bool:
    name = "".join(word for word in name_words(column.name) if not _NUMBERING.fullmatch(word))
    is_person = _NUMBERING.sub("", name) in _PEOPLE and column.kind != Kind.DATE and column.whole
    if column.kind != Kind.ID and not (is_person and all(word.count(" ") < 3 for word in column.words[:100])):
        return False
    return len(column.frequencies) >= _FEWEST_GROUPS and int(column.frequencies.max()) > 1


def _is_sorted_date(column: Column) -> bool:
    if column.reading.kind != "date" or column.is_order_unknown:
        return False
    steps = np.diff(column.values[~np.isnan(column.values)])
    return int(np.count_nonzero(steps)) >= _FEWEST_TIMES and bool((steps >= 0).all() or (steps <= 0).all())
