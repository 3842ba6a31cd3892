"""Guesses which column is the label: the classes, or the number that regression predicts."""

import numpy as np

from svmplayground.errors import InputError
from svmplayground.svm.base.labels import MAX_CLASSES
from svmplayground.svm.models.tasks import task_for
from svmplayground.tables.cells.words import LABEL_NAMES, is_label_name, name_words
from svmplayground.tables.columns.ids import merely_counts
from svmplayground.tables.columns.table import Column, Kind, Table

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
        if column.suggested_role or column.kind == Kind.DATE:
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
    if LABEL_NAMES.intersection(words):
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


_TARGET_NAMES = {"y", "target", "label", "response", "outcome", "output"}
# Often the target, but often just another column.
_TARGET_HINTS = {
    "price",
    "saleprice",
    "sales",
    "charges",
    "salary",
    "quality",
    "medv",
    "mpg",
    "strength",
    "yield",
}


def guess_target(table: Table) -> int:
    """The column that the file or its name announces, or else the last numeric one.

    Classes that stand where a target would are returned too, so that they are refused and not passed over.
    """
    if table.format == "libsvm" and table.fixed_label is None:
        raise InputError(f"{table.source}: The rows have no labels.")
    if table.fixed_label is not None:
        return table.fixed_label
    numeric = [
        at
        for at, own in enumerate(table.columns)
        if (own.kind == Kind.NUMBER or (merely_counts(own) and _claim(own)))
        and own.suggested_role in (None, "label")
    ]
    if not numeric:
        raise InputError(
            f"{table.source}: Regression needs a column of numbers to predict, and there is none."
        )
    label = guess_label(table)
    rivals = numeric if label is None or table.columns[label].numeric else [*numeric, label]
    return max(rivals, key=lambda at: (_claim(table.columns[at]), at))


def is_announced(table: Table, target: int) -> bool:
    return target == table.fixed_label or _claim(table.columns[target]) > 1


def is_measurement(column: Column) -> bool:
    """Whether it holds numbers with too many values to pass for classes."""
    values = column.values[~np.isnan(column.values)]
    is_number = column.numeric and not column.worded and column.kind != Kind.DATE
    return is_number and task_for(*np.unique(values, return_counts=True)).has_target


def plain_target(table: Table) -> int | None:
    """Return the one measurement whose whole name says that it is to be predicted, such as SalePrice."""
    names = ["".join(name_words(column.name)) for column in table.columns]
    known = (_TARGET_NAMES | _TARGET_HINTS | LABEL_NAMES) - ({"y"} if "x" in names else set())
    found = [
        at
        for at, column in enumerate(table.columns)
        if (names[at] in known or _claim(column) in (2, 4)) and is_measurement(column)
    ]
    best = [at for at in found if _claim(table.columns[at]) >= 2] or found
    return best[-1] if len(names) > 1 and (len(best) == 1 or best[-1:] == [len(names) - 1]) else None


def _claim(column: Column) -> int:
    if column.suggested_role == "label":
        return 4
    if column.name.lower() in _TARGET_NAMES:
        return 3
    words = name_words(column.name)
    if "target" in words or (is_label_name(column.name) and is_measurement(column)):
        return 2
    return int(bool(_TARGET_HINTS.intersection(words)))
