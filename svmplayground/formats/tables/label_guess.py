"""Which column holds the classes."""

import numpy as np

from svmplayground.formats.tables.table import Column, Kind, Table
from svmplayground.formats.tables.words import name_words
from svmplayground.svm.base.labels import MAX_CLASSES

_LABEL_NAMES = {
    *("label", "labels", "class", "classes", "classification", "target", "outcome", "species", "diagnosis"),
    *("survived", "variety", "cultivar", "klasse", "classe", "clase"),
}
# Often the label, but often just another column.
_HINTS = {
    *("type", "category", "group", "cluster", "quality", "result", "response", "status", "output", "digit"),
    *("purchased", "churn", "exited", "default", "approved", "fraud", "spam", "disease", "attrition"),
}
# These say who, where or when, so they are more often what remains of a file whose label is absent.
_CIRCUMSTANCES = {
    *("city", "town", "country", "county", "region", "location", "address", "site", "name", "date", "day"),
    *("weekday", "month", "year", "time", "comment", "comments", "note", "notes", "remark", "remarks"),
}
_TINY = 20  # rows: too few for repeats to tell classes from measurements


def is_label_name(name: str) -> bool:
    return name.lower() in _LABEL_NAMES


def label_candidates(table: Table) -> list[int]:
    """The columns that could hold classes, likeliest first."""
    return [index for index, _ in _ranked(table)]


def guess_label(table: Table) -> int | None:
    """The likeliest column, if it is well ahead of the next."""
    ranked = _ranked(table)
    if not ranked or ranked[0][1] < 1 or (len(ranked) > 1 and ranked[0][1] - ranked[1][1] < 1):
        return None
    best = table.columns[ranked[0][0]]
    if best.suggested_role == "label":
        return ranked[0][0]
    # A column called "target" that holds no classes means that the file is about something else.
    overruled = not is_label_name(best.name) and any(is_label_name(column.name) for column in table.columns)
    if overruled:
        return None
    if not _name_score(table, best) and (
        best.name.lower() in _CIRCUMSTANCES
        or any(_name_score(table, table.columns[index]) >= 2 for index, _ in ranked)
    ):
        return None
    return ranked[0][0]


def is_unannounced(table: Table, label: int) -> bool:
    """Whether nothing in the file says that this is the label: not its name or, without names, its place."""
    if table.format == "libsvm" or table.columns[label].suggested_role == "label":
        return False
    return not (_name_score(table, table.columns[label]) if table.named else is_at_edge(table, label))


def is_at_edge(table: Table, index: int) -> bool:
    content = _content(table)
    return index in content[:1] + content[-1:]


def could_be_label(column: Column) -> bool:
    first = column.values[: 5 * MAX_CLASSES]  # these rule out most measurements, without sorting them all
    if column.numeric and len(np.unique(first[~np.isnan(first)])) > MAX_CLASSES:
        return False
    distinct, rows = len(column.frequencies), int(column.frequencies.sum())
    if not 0 < distinct <= MAX_CLASSES:
        return False
    if rows >= _TINY:
        return distinct <= rows / 2 and (column.whole or distinct <= 10 or is_label_name(column.name))
    if is_label_name(column.name) or column.worded:
        return True
    return (distinct < rows or rows <= 2) if column.whole else distinct <= rows / 2


def _ranked(table: Table) -> list[tuple[int, float]]:
    if table.format == "libsvm":
        return [] if table.fixed_label is None else [(table.fixed_label, 1.0)]
    columns = table.columns
    if flagged := [(index, 1.0) for index, column in enumerate(columns) if column.suggested_role == "label"]:
        return flagged
    content = _content(table)
    scores = {}
    for index, column in enumerate(columns):
        by_name = _name_score(table, column)
        if column.suggested_role:
            continue
        if (column.kind == Kind.ID and column.frequencies.max(initial=0) < 2) or not could_be_label(column):
            continue
        place = 2 if content[-1:] == [index] else 1 if content[:1] == [index] else 0
        if len(column.frequencies) == 1 and by_name < 2 and (place < 2 or len(columns) > 20):
            continue
        scores[index] = by_name + place + _content_score(column, at_edge=place > 0)
    if content and content[0] in scores and content[-1] in scores and not table.named:
        first, last = columns[content[0]], columns[content[-1]]
        if not (first.worded or last.worded) and len(first.frequencies) < len(last.frequencies):
            scores[content[0]] += 0.5
    # One value throughout is a class only if its name says so, or if no words vary.
    varied = {
        i: s
        for i, s in scores.items()
        if len(columns[i].frequencies) > 1 or _name_score(table, columns[i]) >= 2
    }
    textual = any(columns[index].worded for index in varied)
    return sorted((varied if textual else scores).items(), key=lambda item: -item[1])


def _content(table: Table) -> list[int]:
    return [index for index, column in enumerate(table.columns) if column.kind in (Kind.NUMBER, Kind.TEXT)]


def _name_score(table: Table, column: Column) -> float:
    words = name_words(column.name)
    if is_label_name(column.name):
        return 6 if words[0] in ("label", "target") else 4
    if words == ["y"]:
        return 0 if any(other.name.lower() == "x" for other in table.columns) else 2
    if _LABEL_NAMES.intersection(words):
        return 2
    return 1.5 if _HINTS.intersection(words) else 0


def _content_score(column: Column, at_edge: bool) -> float:
    distinct, rows = len(column.frequencies), column.frequencies.sum()
    if column.worded:
        return 1.5 if distinct == 2 else 0 if distinct == rows > 3 else 1
    if rows >= _TINY and column.frequencies.max() > 0.99 * rows:
        return -1
    if distinct <= 2 and at_edge:
        return 0.5
    return -(distinct > 10) - (distinct > 20) - (not column.whole)
