"""A model's answers for the rows of a table, as CSV."""

from collections.abc import Iterator

import numpy as np

from svmplayground.formats.csv_out import csv_text, prediction_csv
from svmplayground.formats.tables import Table, match_features
from svmplayground.formats.tables.phrases import counted, on_lines
from svmplayground.svm.model import Model

_ROWS_AT_ONCE = 4096  # bounds the memory, and lets the work be stopped


class Predictions:
    def __init__(self, model: Model, table: Table, with_decision: bool) -> None:
        self._model, self._table, self._with_decision = model, table, with_decision
        self._X = match_features(
            table,
            model.feature_names,
            model.named_features,
            model.index_base,
            model.label_name,
            model.weight_name,
            model.classes,
        )
        self._complete = np.asarray(np.isfinite(self._X).all(axis=1))
        self._answered = self._complete.copy()

    def header(self) -> str:
        machines = self._model.machines if self._with_decision else ()
        names = ["predicted", *(f"f: {self._model.title_of(machine)}" for machine in machines)]
        return csv_text([names], names)

    def pieces(self) -> Iterator[tuple[str, float]]:
        """One line for each row, a block at a time, with the fraction done."""
        model, X = self._model, self._X
        for first in range(0, len(X), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            decision = model.decision(np.where(self._complete[rows, None], X[rows], 0.0))
            self._answered[rows] &= np.isfinite(decision).all(axis=1)
            winners = zip(model.winners(decision).tolist(), self._answered[rows].tolist(), strict=True)
            names = [model.classes[winner] if known else None for winner, known in winners]
            yield prediction_csv(names, decision if self._with_decision else None), min(1, rows.stop / len(X))

    def warnings(self) -> list[str]:
        """What was assumed, and which rows got no class, once every piece has been made."""
        by_position = self._table.named and not self._model.named_features
        assumed = ["The model's features have no names, so the columns were taken in the file's order."]
        causes = {
            "a missing feature": ~self._complete & ~self._table.blank,
            "an f too large for float64": self._complete & ~self._answered,
        }
        return assumed * by_position + [
            f"No class for {counted(len(lines), 'row')} with {cause} ({on_lines(lines)})."
            for cause, affected in causes.items()
            if (lines := self._table.lines[affected].tolist())
        ]
