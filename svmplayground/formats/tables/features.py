"""Which columns become features, and why the others do not."""

from collections.abc import Sequence

import numpy as np

from svmplayground.arrays import Ints
from svmplayground.errors import InputError
from svmplayground.formats.tables.cells import count_values
from svmplayground.formats.tables.lookup import find_columns
from svmplayground.formats.tables.phrases import counted, listed, quoted
from svmplayground.formats.tables.row_ids import is_axis, merely_counts
from svmplayground.formats.tables.table import Column, Kind, Table
from svmplayground.formats.tables.words import is_placeholder
from svmplayground.svm.encoding.preparation import MOST_INDICATORS
from svmplayground.svm.models.params import CLASSIFY, REGRESS


def default_features(table: Table, label: int | None, text: str = "drop", task: str = CLASSIFY) -> list[int]:
    """Text columns too, if they are asked for or there is nothing else. A regression may run along a count."""
    others = [
        (i, column) for i, column in enumerate(table.columns) if i != label and not column.suggested_role
    ]
    numbers = [i for i, column in others if column.kind == Kind.NUMBER]
    counts = [i for i, column in others if task == REGRESS and merely_counts(column)]
    numbers += [i for i in counts if is_axis(table.columns[i])]
    if numbers and text == "drop":
        return sorted(numbers)
    texts = [i for i, column in others if column.kind == Kind.TEXT and not _is_varied(column)]
    return sorted(numbers + texts) or counts[:1]


def default_carried(table: Table) -> list[int]:
    """The columns that tell rows apart: ids, and text such as names."""
    return [
        index
        for index, column in enumerate(table.columns)
        if column.kind == Kind.ID
        or column.suggested_role in ("carried", "weight")
        or (column.kind == Kind.TEXT and len(column.frequencies) > 0.9 * table.n_rows)
    ]


def chosen_features(
    table: Table, wanted: Sequence[int | str] | str, label: int | None, weights: int | None
) -> list[int]:
    chosen = find_columns(table, wanted)
    taken = {
        label: "is the label, so it cannot be a feature",
        weights: "holds the weights, so it cannot be a feature",
    }
    for index in chosen:
        column = table.columns[index]
        if index in taken:
            raise InputError(f"{table.source}: Column {quoted(column.name)} {taken[index]}.")
        taken[index] = "is chosen twice"
    return chosen


def notes_on_chosen(table: Table, chosen: list[int]) -> list[str]:
    texts = [table.columns[index] for index in chosen if not table.columns[index].numeric]
    return [
        f"Column {quoted(column.name)} has {count_values(column):,} values, so only its {MOST_INDICATORS} "
        "commonest get indicators."
        for column in texts
        if _is_varied(column)
    ] + _mostly_numbers(table, texts)


def notes_on_defaults(table: Table, label: int | None, chosen: list[int]) -> list[str]:
    used = {label, *chosen}
    others = [c for i, c in enumerate(table.columns) if i not in used and (c.named or c.kind != Kind.EMPTY)]
    marked = [column for column in others if column.suggested_role]
    others = [column for column in others if not column.suggested_role]
    texts = [column for column in others if column.kind == Kind.TEXT]
    reasons = {
        "the file marks weights, which count only if they are chosen (--weights)": [
            column for column in marked if column.suggested_role == "weight"
        ],
        "the file marks another use (--features overrules it)": [
            c for c in marked if c.suggested_role != "weight"
        ],
        "row ids are not measurements": [column for column in others if column.kind == Kind.ID],
        "text is a feature only if it is encoded (--text encode)": [c for c in texts if not _is_varied(c)],
        f"text with over {MOST_INDICATORS} values is a feature only if it is chosen (--features)": [
            column for column in texts if _is_varied(column)
        ],
        "no values": [column for column in others if column.kind == Kind.EMPTY],
    }
    notes = [
        f"Left out {'column' if len(names) == 1 else 'columns'} {listed(names, 20)}: {reason}."
        for reason, columns in reasons.items()
        if (names := [quoted(column.name) for column in columns])
    ]
    notes += _mostly_numbers(
        table, [c for i, c in enumerate(table.columns) if i != label and c.kind == Kind.TEXT]
    )
    return notes + [
        f"Column {quoted(column.name)} is used as a feature, but looks like row ids."
        for column in (table.columns[index] for index in chosen[:1])
        if column.numeric and _might_be_ids(column) and not is_axis(column)
    ]


def require_numbers(table: Table, column: Column) -> None:
    if not column.numeric:
        raise InputError(
            f"{table.source}: Column {quoted(column.name)} holds text or categories"
            f"{example_of_text(table, column)}. A feature must be a number."
        )


def example_of_text(table: Table, column: Column) -> str:
    rows = _rows_of_text(column)
    return f", such as {quoted(column.text(rows[0]))} on line {table.lines[rows[0]]}" if rows.size else ""


def _rows_of_text(column: Column) -> Ints:
    return np.flatnonzero(np.isnan(column.values) & ~column.rows_with(is_placeholder))


def _is_varied(column: Column) -> bool:
    return count_values(column) > MOST_INDICATORS


def _mostly_numbers(table: Table, texts: list[Column]) -> list[str]:
    notes = []
    for column in texts:
        rows = _rows_of_text(column)
        if 0 < len(rows) < (~np.isnan(column.values)).sum():
            notes.append(
                f"Column {quoted(column.name)} is mostly numbers, but has text in {counted(len(rows), 'cell')}, "
                f"such as {quoted(column.text(rows[0]))} on line {table.lines[rows[0]]}."
            )
    return notes


def _might_be_ids(column: Column) -> bool:
    """Row numbers in any order, or the long keys that start a file without names."""
    distinct = len(column.frequencies)
    if not column.whole or distinct < max(20, 0.9 * len(column.values)):
        return False
    least, most = np.nanmin(column.values), np.nanmax(column.values)
    return bool(most == least + distinct - 1 or (column.name == "1" and least >= 1000))
