"""Which column holds the number that regression predicts."""

from svmplayground.errors import InputError
from svmplayground.formats.tables.features import example_of_text
from svmplayground.formats.tables.label_guess import (
    could_be_label,
    guess_label,
    is_label_name,
    label_candidates,
)
from svmplayground.formats.tables.phrases import counted, quoted
from svmplayground.formats.tables.row_ids import merely_counts
from svmplayground.formats.tables.table import Column, Kind, Table
from svmplayground.formats.tables.words import name_words

_TARGET_NAMES = {"y", "target", "label", "response", "outcome", "output"}
# Often the target, but often just another column.
_HINTS = {"price", "saleprice", "sales", "charges", "salary", "quality", "medv", "mpg", "strength", "yield"}
_FEW_VALUES = 10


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
    """Numbers with too many values to pass for classes."""
    if not column.numeric or len(column.frequencies) < 3:
        return False
    return not could_be_label(column) or (not column.whole and len(column.frequencies) > _FEW_VALUES)


def evident_target(table: Table) -> int | None:
    """For a table without a clear label: a measurement that is announced, or has no classes to compete with."""
    try:
        target = guess_target(table)
    except InputError:
        return None
    stands_out = _claim(table.columns[target]) or not label_candidates(table)
    return target if stands_out and len(table.columns) > 1 and is_measurement(table.columns[target]) else None


def regression_hint(column: Column) -> str:
    """A sentence, if the column is a measurement."""
    if not is_measurement(column):
        return ""
    values = counted(len(column.frequencies), "value")
    return f"To predict {quoted(column.name)} ({values}) as a number, use --task regress."


def require_target(table: Table, column: Column) -> None:
    if not column.numeric:
        raise InputError(
            f"{table.source}: Column {quoted(column.name)} holds text or categories"
            f"{example_of_text(table, column)}. Regression predicts a number: make another column the label "
            "(--label), or use --task classify."
        )


def _claim(column: Column) -> int:
    if column.suggested_role == "label":
        return 4
    if column.name.lower() in _TARGET_NAMES:
        return 3
    words = name_words(column.name)
    if "target" in words or (is_label_name(column.name) and is_measurement(column)):
        return 2
    return int(bool(_HINTS.intersection(words)))
