"""The report's list of the strangest rows, each with the cells that make it so."""

from typing import NamedTuple

import numpy as np

from svmplayground.pipeline.study import Study
from svmplayground.scene.cells import Cells
from svmplayground.svm.formulations.one_class import sides
from svmplayground.svm.insight.reasons import f_without_own_terms, reasons_for

_MOST_ROWS, _MOST_IDS = 20, 2


class FarRows(NamedTuple):
    found: int
    on_boundary: int
    table: list[list[str]]  # with its heading


def far_rows(study: Study) -> FarRows:
    """A row goes by its number and its id, never by a name or an address: the report is for handing on."""
    data, problem, model = study.shown.data, study.shown.problem, study.model
    f = model.decision(problem.X)[:, 0]
    ranked = f_without_own_terms(model, problem.X, f)
    first = np.argsort(ranked, kind="stable")[: min(int((ranked < 0).sum()), _MOST_ROWS)]
    rows, ids = problem.rows[first], [own for own in data.carried if own.is_id][:_MOST_IDS]
    why = reasons_for(
        model, problem.X[first], lambda row, at: _cell(data.feature(problem.columns[at]), rows[row])
    )
    numbers = data.file_rows if data.is_from_file else np.arange(1, len(data) + 1)
    lines = [
        [str(numbers[row] or "added"), *(_cell(own, row) for own in ids), *[*reasons, "", ""][:2]]
        for row, reasons in zip(rows, why, strict=True)
    ]
    heading = ["Row", *(own.name for own in ids), "Oddest value", "Next oddest"]
    return FarRows(*sides(f, model.params.tol), [heading, *lines])


def _cell(column: Cells, row: int) -> str:
    value = float(column.values[row])
    is_long = column.kind == "number" and not value.is_integer() and abs(value) < 1e4
    return f"{value:.5g}" if is_long else column.text(row)
