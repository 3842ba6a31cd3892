"""Which columns can be features or weights, and why the others are left out."""

from collections.abc import Container, Sequence
from dataclasses import replace

import numpy as np

from svmplayground.arrays import Bools, Ints
from svmplayground.errors import InputError
from svmplayground.notes import ASK, Note, Remedy
from svmplayground.phrases import counted, listed, quoted
from svmplayground.scene.gap_marks import suspected_gaps
from svmplayground.svm.encoding.preparation import MOST_INDICATORS
from svmplayground.tables.cells.dates import orders_that_fit
from svmplayground.tables.cells.numbers import parse_dressed, unit_key
from svmplayground.tables.cells.words import is_placeholder
from svmplayground.tables.columns.ids import is_axis, merely_counts
from svmplayground.tables.columns.prose import is_prose
from svmplayground.tables.columns.table import Column, Kind, Table
from svmplayground.tables.roles.lookup import NONE, find_columns

_FEWEST_NAMES, _FEWEST_AMOUNTS, _MOST_LOOKED_AT = 9, 20, 2000
_REMEDIES: dict[str | None, Remedy] = {
    "weights": Remedy("You can choose the weights", {"weights": ASK}),
    "features": Remedy("You can choose the features", {"features": ASK}),
    "words": Remedy("You can choose them", {"words": ASK}),
    "text": Remedy("You can encode it", {"text": "encode"}),
}


def default_features(
    table: Table, label: int | None, text: str = "encode", words: Container[int] = ()
) -> list[int]:
    """Return the numbers and the text of few values. Where there is nothing else, text or a mere count will do."""
    others = [
        (i, column) for i, column in enumerate(table.columns) if i != label and not column.suggested_role
    ]
    numbers = [i for i, column in others if column.kind in (Kind.NUMBER, Kind.DATE, Kind.SPARSE)]
    if numbers and text == "drop":
        return numbers
    texts = [
        i
        for i, own in others
        if i in words or (own.kind == Kind.TEXT and (own.is_category or not _is_varied(own)))
    ]
    return sorted(numbers + texts) or [i for i, column in others if merely_counts(column)][:1]


def columns_of_words(
    table: Table, wanted: Sequence[int | str] | str | None, label: int | None
) -> frozenset[int]:
    """Return the columns that are prose: those `wanted`, which may be "none", or else by a guess."""
    if wanted is None:
        return frozenset(at for at, column in enumerate(table.columns) if at != label and is_prose(column))
    return frozenset(
        () if isinstance(wanted, str) and wanted == NONE else chosen_features(table, wanted, label, None)
    )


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


def notes_on_features(table: Table, chosen: list[int]) -> list[Note]:
    """Say what is doubtful in the columns that are trained on."""
    columns = [table.columns[index] for index in chosen]
    notes = _numbers_in_text(
        table, [column for column in columns if not column.numeric and column.kind != Kind.SPARSE]
    )
    for column in (column for column in columns if column.numeric):
        notes += [
            *stray_text(table, column, np.isnan(column.values)),
            *column.notes,
            *suspected_gaps(column.name, column.values),
        ]
    return notes


def stray_text(table: Table, column: Column, missing: Bools) -> list[Note]:
    """Warn of the cells that count as missing and are no mark for a gap, or a slip of the pen would pass for one."""
    if not column.words or not (strays := np.flatnonzero(missing & ~column.rows_with(is_placeholder))).size:
        return []
    examples = [f"{quoted(column.text(row))} on {table.place(row)}" for row in strays[:3]]
    sentence = (
        f"Column {quoted(column.name)} has {counted(len(strays), 'cell')} with text in place of a "
        f"{column.reading.kind}, counted as missing: {listed(examples)}."
    )
    return [Note("stray_text", sentence, columns=(column.name,))]


def notes_on_defaults(table: Table, used: Container[int | None], features: list[int]) -> list[Note]:
    """Say why the guess left out each column that is not used."""
    others = [c for i, c in enumerate(table.columns) if i not in used and (c.named or c.kind != Kind.EMPTY)]
    by_reason: dict[tuple[str, str | None], list[str]] = {}
    for column in others:
        by_reason.setdefault(_why_left_out(column), []).append(column.name)
    notes = [
        Note(
            "left_out_columns",
            f"Left out {'column' if len(names) == 1 else 'columns'} {listed([*map(quoted, names)], 20)}: {reason}.",
            _REMEDIES.get(option),
            columns=tuple(names),
        )
        for (reason, option), names in by_reason.items()
    ]
    notes += _numbers_in_text(table, [column for column in others if column.kind == Kind.TEXT])
    return notes + [
        Note("like_ids", f"Column {quoted(column.name)} is used as a feature, but looks like row ids.")
        for column in (table.columns[index] for index in features[:1])
        if column.kind == Kind.NUMBER and _might_be_ids(column) and not is_axis(column)
    ]


def _why_left_out(column: Column) -> tuple[str, str | None]:
    """Return the reason, and the option that overrules it."""
    if column.suggested_role == "weight":
        return "the file marks weights, which count only if they are chosen", "weights"
    if column.suggested_role:
        return "the file marks another use", "features"
    if len(_units_of(column)) > 1:
        return "its numbers are in different units", None
    if is_prose(column):
        return "sentences are a feature only if they are read as words", "words"
    if column.kind == Kind.TEXT and _is_varied(column) and len(column.frequencies) < MOST_INDICATORS:
        return "text that differs in every row, as names do, is a feature only if it is chosen", "features"
    if column.kind == Kind.TEXT and _is_varied(column):
        return f"text with over {MOST_INDICATORS} values is a feature only if it is chosen", "features"
    if column.kind == Kind.TEXT:
        return "text is a feature only if it is encoded", "text"
    return "row ids are not measurements" if column.kind == Kind.ID else "no values", None


def require_date_order(table: Table, column: Column) -> None:
    if column.is_order_unknown:
        example = next(word for word in column.words if len(orders_that_fit([word])) == 2)
        raise InputError(
            f"{table.source}: In column {quoted(column.name)}, {quoted(example)} could have the day or the "
            "month first.",
            Remedy("Say that the day is first", {"date_order": "dmy"}),
            Remedy("Or that the month is", {"date_order": "mdy"}),
        )


def require_numbers(
    table: Table, column: Column, why: str = "The model needs numbers there.", *remedies: Remedy
) -> None:
    if not column.numeric:
        found = f"Column {quoted(column.name)} holds text or categories{example_of_text(table, column)}."
        raise InputError(f"{table.source}: {found} {why}", *remedies)


def require_target(table: Table, column: Column) -> None:
    remedies = (
        Remedy("Choose another label", {"label": ASK}),
        Remedy("Or predict classes", {"task": "classify"}),
    )
    require_numbers(table, column, "Regression predicts a number.", *remedies)
    if column.kind == Kind.DATE:
        raise InputError(
            f"{table.source}: Column {quoted(column.name)} holds dates, and regression predicts a number.",
            remedies[0],
        )


def example_of_text(table: Table, column: Column) -> str:
    rows = _rows_of_text(column)
    return f", such as {quoted(column.text(rows[0]))} on {table.place(rows[0])}" if rows.size else ""


def _rows_of_text(column: Column) -> Ints:
    return np.flatnonzero(np.isnan(column.values) & ~column.rows_with(is_placeholder))


def _is_varied(column: Column) -> bool:
    count = len(column.frequencies) + bool(column.missing)  # a gap is one more value
    return count > MOST_INDICATORS or count > max(0.9 * len(column.values), _FEWEST_NAMES)


def _numbers_in_text(table: Table, texts: list[Column]) -> list[Note]:
    """Warn of columns that count as text, though they are mostly numbers, or amounts in several units."""
    notes = []
    for column in texts:
        rows = _rows_of_text(column)
        if len(units := _units_of(column)) > 1:
            firsts = (int(column.rows_with(word.__eq__).argmax()) for word in units[:2])
            examples = " and ".join(f"{quoted(column.text(row))} on {table.place(row)}" for row in firsts)
            sentence = f"Column {quoted(column.name)} mixes units, as in {examples}, so it counts as text."
            notes.append(Note("mixed_units", f"{sentence} Convert its numbers to one unit."))
        elif 0 < len(rows) < (~np.isnan(column.values)).sum():
            sentence = f"Column {quoted(column.name)} is mostly numbers, but has text in {counted(len(rows), 'cell')}"
            notes.append(Note("mostly_numbers", f"{sentence}{example_of_text(table, column)}."))
    return notes


def _units_of(column: Column) -> list[str]:
    """Return a cell for each unit, where a column of text holds many amounts and little else."""
    words = [word for word in column.words[:_MOST_LOOKED_AT] if not is_placeholder(word)]
    if column.kind != Kind.TEXT or len(words) < _FEWEST_AMOUNTS:
        return []
    read = {word: own for word in words if (own := parse_dressed(word, ".") or parse_dressed(word, ","))}
    units = {unit_key(unit): word for word, (_, unit) in reversed(read.items()) if unit}
    return sorted(units.values(), key=words.index) if len(read) > 0.9 * len(words) and len(units) < 5 else []


def _might_be_ids(column: Column) -> bool:
    """Row numbers in any order, or the long keys that start a file without names."""
    distinct = len(column.frequencies)
    if not column.whole or distinct < max(20, 0.9 * len(column.values)):
        return False
    least, most = np.nanmin(column.values), np.nanmax(column.values)
    return bool(most == least + distinct - 1 or (column.name == "1" and least >= 1000))


def require_weights(table: Table, column: Column) -> None:
    """Stray text is a gap in a feature, but here it is refused: "inf" or "high" marks a row that matters most."""
    place = f"{table.source}: Column {quoted(column.name)}"
    if (rows := np.flatnonzero(_not_weights(column))).size:
        others = f", and {counted(len(rows) - 1, 'more such cell')}" if len(rows) > 1 else ""
        raise InputError(
            f"{place} has {quoted(column.text(rows[0]))} on {table.place(rows[0])}{others}. "
            "A weight must be a finite number, 0 or more."
        )
    if not column.numeric:
        raise InputError(f"{place} holds categories. A weight must be a finite number, 0 or more.")


def could_be_weights(column: Column) -> bool:
    return column.numeric and not _not_weights(column).any()


def _not_weights(column: Column) -> Bools:
    usable = np.isfinite(column.values) & (column.values >= 0)
    return ~(usable | column.rows_with(is_placeholder))


def with_columns_hidden(table: Table, hidden: set[int]) -> Table:
    """These columns are blank and nameless, so no guess sees them, and the others keep their numbers."""
    blank = Column("", Kind.EMPTY, np.full(table.n_rows, np.nan))
    return replace(table, columns=tuple(blank if i in hidden else c for i, c in enumerate(table.columns)))
