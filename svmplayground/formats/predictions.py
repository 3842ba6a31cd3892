"""A model's answers for the rows of a table, as CSV."""

from collections.abc import Iterator, Sequence

import numpy as np

from svmplayground.formats.csv_out import copied_cell, csv_text, prediction_csv
from svmplayground.formats.tables import Table
from svmplayground.formats.tables.lookup import find_columns
from svmplayground.formats.tables.matching import feature_values, matching_columns, unseen_values
from svmplayground.formats.tables.phrases import counted, on_lines
from svmplayground.formats.tables.rows import stray_text
from svmplayground.svm.model import Model

_ROWS_AT_ONCE = 4096  # bounds the memory, and lets the work be stopped


class Predictions:
    def __init__(
        self,
        model: Model,
        table: Table,
        with_decision: bool = False,
        keep: Sequence[int | str] | str = (),
        header: bool = False,
    ) -> None:
        """`keep` are the table's columns to copy before the prediction, and they bring a header with them."""
        self._model, self._table, self._with_decision = model, table, with_decision
        self._kept = [table.columns[index] for index in find_columns(table, keep)]
        self._has_header = header or bool(self._kept)
        encoder = model.encoder
        columns = matching_columns(
            table,
            model.feature_names,
            model.named_features,
            model.index_base,
            model.label_name,
            model.weight_name,
            model.classes,
            encoder.levels,
        )
        values, levels = feature_values(columns, encoder.levels)
        self._X = np.column_stack(values)
        self._complete = np.isfinite(encoder.filled(self._X)).all(axis=1) & ~table.blank
        self._answered = self._complete.copy()
        self._notes = (
            unseen_values(self._X[self._complete], model.feature_names, levels, encoder)
            if any(levels)
            else []
        )
        if encoder.fills_gaps:  # or a slip of the pen would pass for a gap without a word
            self._notes += stray_text(table, [c for at, c in enumerate(columns) if not encoder.is_text(at)])
        self._guarded = 0

    def header(self) -> str:
        model, names = self._model, [column.name for column in self._kept]
        label = (model.label_name if model.named_features else None) or "predicted"
        names.append(f"predicted {label}" if label in names else label)
        names += [f"f: {model.title_of(machine)}" for machine in model.machines if self._with_decision]
        names = [*map(copied_cell, names)]
        return csv_text([names], names)

    def pieces(self) -> Iterator[tuple[str, float]]:
        """The header if there is one, and a line for each row, a block at a time, with the fraction done."""
        model, X = self._model, self._X
        if self._has_header:
            yield self.header(), 0.0
        for first in range(0, len(X), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            decision = model.decision(np.where(self._complete[rows, None], X[rows], 0.0))
            self._answered[rows] &= np.isfinite(decision).all(axis=1)
            winners = zip(model.winners(decision).tolist(), self._answered[rows].tolist(), strict=True)
            names = [model.classes[winner] if known else None for winner, known in winners]
            kept = [self._copied(column.spelt(range(len(X))[rows])) for column in self._kept]
            lines = prediction_csv(names, decision if self._with_decision else None, kept)
            yield lines, min(1, rows.stop / len(X))

    def _copied(self, cells: list[str]) -> list[str]:
        copies = [*map(copied_cell, cells)]
        self._guarded += sum(map(str.__ne__, cells, copies))
        return copies

    def warnings(self) -> list[str]:
        """What was assumed, and which rows got no class, once every piece has been made."""
        by_position = self._table.named and not self._model.named_features
        assumed = ["The model's features have no names, so the columns were taken in the file's order."]
        notes = [*assumed * by_position, *self._notes]
        if lines := self._table.lines[~self._complete & ~self._table.blank].tolist():
            notes.append(
                f"No class for {counted(len(lines), 'row')} with a missing feature ({on_lines(lines)}). "
                "A model that was trained to fill gaps (--missing fill) answers every row."
            )
        if lines := self._table.lines[self._complete & ~self._answered].tolist():
            notes.append(
                f"No class for {counted(len(lines), 'row')} with an f too large for float64 ({on_lines(lines)})."
            )
        if self._guarded:
            notes.append(
                f"Put an apostrophe before {counted(self._guarded, 'kept cell')} that a spreadsheet would run."
            )
        return notes
