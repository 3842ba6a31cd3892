"""Finds the columns that a user names."""

from collections.abc import Sequence

from svmplayground.errors import InputError
from svmplayground.phrases import listed, quoted
from svmplayground.tables.cells.reading import places_by_name
from svmplayground.tables.columns.table import Table

NONE = "none"  # in place of a column


def column_named(table: Table, name: str) -> int | None:
    """Return the column of this name, or else the only one that differs just in case and spacing."""
    return places_by_name([column.name for column in table.columns], [name])[0]


def no_such_column(table: Table, wanted: Sequence[str]) -> InputError:
    names = listed([quoted(column.name) for column in table.columns], 20)
    error = f"{table.source}: There is no column {listed([*map(quoted, wanted)])}. The columns are {names}."
    doubt = next((note for note in table.notes if note.kind == "encoding"), None)
    if doubt is None or doubt.remedy is None or names.isascii():
        return InputError(error)
    return InputError(f"{error} {doubt.sentence}", doubt.remedy)


def find_column(table: Table, wanted: int | str) -> int:
    if not isinstance(wanted, str):
        index = int(wanted)
    elif (found := column_named(table, wanted)) is not None:
        return found
    else:
        index = int(wanted) - 1 if wanted.strip().isdecimal() and len(wanted) < 10 else -1
    if not 0 <= index < len(table.columns):
        raise no_such_column(table, [str(wanted)])
    return index


def find_columns(table: Table, wanted: Sequence[int | str] | str) -> list[int]:
    return [
        find_column(table, item)
        for item in (_split_names(table, wanted) if isinstance(wanted, str) else wanted)
    ]


def _split_names(table: Table, text: str) -> list[str]:
    """At commas, except those inside a column's name."""
    names = {column.name for column in table.columns if "," in column.name}
    longest = max((name.count(",") + 1 for name in names), default=1)
    parts, found = text.split(","), []
    while parts:
        size = next((n for n in range(longest, 1, -1) if ",".join(parts[:n]).strip() in names), 1)
        found.append(",".join(parts[:size]).strip())
        del parts[:size]
    return [name for name in found if name]
