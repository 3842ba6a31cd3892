"""A model's answers for the rows of a table, as CSV."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.errors import InputError
from svmplayground.formats.csv_out import csv_text, prediction_csv
from svmplayground.notes import Note, Remedy
from svmplayground.phrases import counted, listed, on_lines, quoted
from svmplayground.svm.insight.reasons import REASONS, cost_of_one, f_without_own_terms, reasons_for
from svmplayground.svm.models.model import Model
from svmplayground.tables.cells.guards import guarded
from svmplayground.tables.columns.table import Table
from svmplayground.tables.matching.by_position import Signature
from svmplayground.tables.matching.columns import matching_columns, rows_for
from svmplayground.tables.roles.lookup import find_columns

_ROWS_AT_ONCE = 16_384  # bounds the memory, and lets the work be stopped
_NANOSECONDS_AT_ONCE = 2e8


class Predictions:
    def __init__(
        self,
        model: Model,
        table: Table,
        with_decision: bool = False,
        keep: Sequence[int | str] | str = (),
        header: bool = False,
        with_probability: bool = False,
        rank: str | None = None,
        with_reasons: bool = False,
    ) -> None:
        """`keep` are the table's columns to copy before the prediction, and they bring a header with them.

        `rank` names a class, whose likeliest rows then come first. With nothing to keep, they start with their numbers.
        """
        if with_probability and not model.params.task.has_classes:
            raise InputError(
                "Only a classifier has probabilities.", Remedy("Ask for each row's f", {"decision": True})
            )
        if rank is not None and not model.classes:
            raise InputError("A regression has no class to rank by. Sort its predictions instead.")
        if with_probability and model.sigmoids is None:
            raise InputError(
                "The model has no probabilities.", Remedy("Train it with them", {"probability": True})
            )
        if rank is not None and rank not in model.classes:
            raise InputError(
                f"There is no class {quoted(rank)} to rank by. "
                f"The classes are {listed([*map(quoted, model.classes)])}."
            )
        self._with_probability, self._rank = with_probability, rank
        self._table, self._with_decision = table, with_decision
        self._kept = [table.columns[index] for index in find_columns(table, keep)]
        self._is_numbered = rank is not None and not self._kept
        self._has_header = header or with_reasons or bool(self._kept)
        self._features = matching_columns(table, Signature.of(model)) if with_reasons else []
        self._model, self._X, self._notes = rows_for(model, table)
        self._complete = np.isfinite(model.encoder.filled(self._X)).all(axis=1) & ~table.blank
        self._answered = self._complete.copy()
        self._guarded = 0

    def header(self) -> str:
        model, names = self._model, ["row"] * self._is_numbered + [column.name for column in self._kept]
        label = (model.label_name if model.named_features else None) or "predicted"
        names.append(f"predicted {label}" if label in names else label)
        if self._with_decision:
            names += [
                f"f: {model.title_of(own)}" if model.params.task.has_classes else "f"
                for own in model.machines
            ]
        names += [f"P({name})" for name in model.classes if self._with_probability]
        names += [f"why {place}" for place in range(1, REASONS + 1) if self._features]
        names = [*map(guarded, names)]
        return csv_text([names], names)

    def pieces(self) -> Iterator[tuple[str, float]]:
        """The header if there is one, and a line for each row, a block at a time, with the fraction done.

        While it ranks the rows, the pieces are empty.
        """
        model, order = self._model, np.arange(len(self._X))
        step = int(_NANOSECONDS_AT_ONCE / cost_of_one(model)) + 1 if self._features else _ROWS_AT_ONCE
        ranking_share = 0.0 if self._rank is None else 0.05 if self._features else 0.5
        if self._has_header:
            yield self.header(), 0.0
        if self._rank is not None:
            leaning = np.empty(len(order))
            for first in range(0, len(order), _ROWS_AT_ONCE):
                rows = order[first : first + _ROWS_AT_ONCE]
                leaning[rows] = self._leaning(rows)[:, model.classes.index(self._rank)]
                yield "", ranking_share * first / len(order)
            order = np.lexsort((-leaning, ~self._answered))
        # In another order, each block would have the whole column looked up again.
        whole = [
            np.array(own.spelt(), dtype=object) if self._rank is not None else None for own in self._kept
        ]
        spelt = [own.spelt() for own in self._features]
        for first in range(0, len(order), step):
            rows = order[first : first + step]
            decision = self._decision(rows)
            winners = model.winners(decision)
            said = np.array(model.classes, dtype=object)[winners] if model.classes else winners.astype(object)
            answers = np.where(self._answered[rows], said, np.array(None)).tolist()
            kept = [
                self._copied(own[rows].tolist() if own is not None else column.spelt(rows))
                for column, own in zip(self._kept, whole, strict=True)
            ]
            kept += [[*map(str, self._table.lines[rows].tolist())]] if self._is_numbered else []
            numbers = [decision] * self._with_decision
            numbers += [model.probabilities_at(decision)] if self._with_probability else []
            lines = prediction_csv(
                answers, np.hstack(numbers) if numbers else None, kept, self._reasons(rows, spelt)
            )
            yield lines, ranking_share + (1 - ranking_share) * (first + len(rows)) / len(order)

    def _decision(self, rows: Ints) -> Floats:
        """Zeros for a row that gets no answer."""
        decision = self._model.decision(np.where(self._complete[rows, None], self._X[rows], 0.0))
        self._answered[rows] &= np.isfinite(decision).all(axis=1)
        return np.where(self._answered[rows, None], decision, 0.0)

    def _leaning(self, rows: Ints) -> Floats:
        """Of two classes f, which has the probabilities' order without their ties."""
        model, decision = self._model, self._decision(rows)
        if not model.params.task.has_truth:
            decision = f_without_own_terms(
                model, np.where(self._complete[rows, None], self._X[rows], 0.0), decision[:, 0]
            )[:, None]
        by_f = model.sigmoids is None or model.scheme.is_single
        return model.output.ranking(decision) if by_f else model.probabilities_at(decision)

    def _reasons(self, rows: Ints, spelt: Sequence[Sequence[str]]) -> list[list[str]]:
        """A column for each place. A cell is empty where no more features pushed the row."""
        if not spelt:
            return []
        model, answered = self._model, rows[self._answered[rows]]
        found = reasons_for(model, self._X[answered], lambda row, at: spelt[at][answered[row]])
        by_row = dict(zip(answered.tolist(), found, strict=True))
        cells = ([*map(guarded, by_row.get(row, ())), *[""] * REASONS] for row in rows.tolist())
        return [list(own) for own in islice(zip(*cells, strict=False), REASONS)]

    def _copied(self, cells: list[str]) -> list[str]:
        if not re.search(r"[=(|!\t\r]|\n\s*[-+]", "\n" + "\n".join(cells)):
            return cells
        copies = [*map(guarded, cells)]
        self._guarded += sum(map(str.__ne__, cells, copies))
        return copies

    def warnings(self) -> list[Note]:
        """Return what was assumed, and which rows got no answer, once every piece has been made."""
        notes, table, model = list(self._notes), self._table, self._model
        unfit = f"at which {model.kernel.fault}" if model.kernel.fault else "with an f too large for float64"
        fill = Remedy("A model that is trained to fill gaps answers every row", {"missing": "fill"})
        for rows, cause, remedy in (
            (~self._complete & ~table.blank, "with a missing feature", fill),
            (self._complete & ~self._answered, unfit, None),
        ):
            if lines := table.lines[rows].tolist():
                which = f"{counted(len(lines), 'row')} {cause} ({on_lines(lines)})"
                sentence = f"No {model.params.task.answer} for {which}."
                notes.append(Note("unanswered", sentence, remedy))
        if self._guarded:
            cells = counted(self._guarded, "kept cell")
            notes.append(Note("guarded", f"Put an apostrophe before {cells} that a spreadsheet would run."))
        return notes
