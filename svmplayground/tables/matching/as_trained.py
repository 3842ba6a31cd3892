"""Reads a new file's columns as the training columns were read, and says where they are not alike."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, zip_longest

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.errors import InputError
from svmplayground.notes import Note
from svmplayground.phrases import listed, number, quoted
from svmplayground.svm.encoding.readings import PLAIN, Reading
from svmplayground.svm.models.model import Model
from svmplayground.tables.cells.numbers import parse_dressed, unit_key
from svmplayground.tables.columns.kinds import as_dates, with_gaps, with_order
from svmplayground.tables.columns.table import Column, Kind, Table
from svmplayground.tables.matching.by_position import Signature
from svmplayground.tables.roles.features import require_date_order, require_numbers

_MOST_LOOKED_AT = 10_000
_FAR = 5.0  # times smaller than the least positive value


def all_as_trained(
    table: Table, columns: Sequence[Column], wanted: Signature, takes_days: bool = False
) -> list[Column]:
    """Return the model's columns. With `takes_days`, a plain number may stand for a date."""
    found = []
    for column, levels, reading in zip_longest(columns, wanted.levels, wanted.readings):
        reading = reading or PLAIN
        column = with_gaps(column, reading.gaps) if reading.gaps and column.kind != Kind.SPARSE else column
        if reading.parts and column.reading.parts not in ((), reading.parts):
            raise InputError(
                f"{table.source}: Its attributes are not those of the training file, in the same order."
            )
        if levels is None:
            column = as_trained(table, column, reading, takes_days)
            # A short file may have one bad cell and little else in a column.
            if len(column.values) - column.missing > 1 or not (wanted.named and table.named):
                require_numbers(table, column)
        found.append(column)
    return found


def as_trained(table: Table, column: Column, reading: Reading, takes_days: bool = False) -> Column:
    """Return a column of numbers or dates. Raises InputError for another kind or another unit."""
    place = f"{table.source}: Column {quoted(column.name)}"
    if reading.is_moment and not column.reading.is_moment:
        column = as_dates(column, is_expected=True) or column
    is_days = takes_days and reading.is_moment and column.numeric and not column.reading.is_moment
    if column.reading.kind != reading.kind and column.missing < len(column.values) and not is_days:
        example = next(filter(None, column.spelt(np.arange(min(table.n_rows, 100)))), "")
        raise InputError(
            f"{place} has {quoted(example)}, and the model was trained on {reading.kind}s there."
        )
    if reading.is_moment:
        require_date_order(table, column := with_order(column, reading.order))
        return column
    if reading.unit:
        _require_unit(table, column, reading.unit)
    if reading.whole_percent and column.reading.unit == "%":
        return replace(column, values=(100 * column.values).round(12))
    return column


def _require_unit(table: Table, column: Column, unit: str) -> None:
    unread = [] if column.codes is None else np.unique(column.codes[np.isnan(column.values)]).tolist()
    dressed = (
        parse_dressed(column.words[code], mark) for code in islice(unread, _MOST_LOOKED_AT) for mark in ".,"
    )
    for own in (column.reading.unit, *(found[1] for found in dressed if found)):
        if own and unit_key(own) != unit_key(unit):
            raise InputError(
                f"{table.source}: Column {quoted(column.name)} is in {own}, and the model was trained on {unit}. "
                f"Convert it to {unit} first."
            )


def surprises(model: Model, columns: Sequence[Floats]) -> list[Note]:
    """Say which columns lie far outside the training range, and which have gaps that training did not meet."""
    notes, filled = [], []
    for at, (name, values) in enumerate(zip(model.feature_names, columns, strict=True)):
        if model.encoder.is_text(at) or model.profile is None:
            continue
        has_met_gaps = model.encoder.starts[at + 1] - model.encoder.starts[at] != 1
        if model.params.missing == "fill" and not has_met_gaps and (gaps := int(np.isnan(values).sum())):
            filled.append(f"{gaps:,} in {quoted(name)}")
        low, high = float(model.profile.low[at]), float(model.profile.high[at])
        some, reading = values[:: len(values) // _MOST_LOOKED_AT + 1], model.reading_of(at)
        least = max(2 * low - high, low / _FAR) if low > 0 and not reading.is_moment else 2 * low - high
        if low < high and 2 * ((some < least) | (some > 2 * high - low)).sum() > (~np.isnan(some)).sum():
            shown = reading.moment_text if reading.is_moment else partial(number, digits=6)
            sentence = (
                f"Most of column {quoted(name)} lies far outside the training range, {shown(low)} to {shown(high)}: "
                f"its middle value is {shown(float(np.nanmedian(some)))}."
            )
            notes.append(
                Note(
                    "far_outside",
                    sentence + ("" if reading.is_moment else " Check its unit."),
                    columns=(name,),
                )
            )
    gaps_note = Note("filled_gaps", f"Filled gaps with the training rows' median: {listed(filled)}.")
    return [*notes[:5], *([gaps_note] if filled else [])]
