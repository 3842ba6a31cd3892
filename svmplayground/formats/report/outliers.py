"""The rows that lie furthest outside the boundary."""

from typing import NamedTuple

import numpy as np

from svmplayground.pipeline.study import Study
from svmplayground.scene.cells import Cells
from svmplayground.svm.formulations.one_class import sides

_MOST_ROWS, _MOST_CARRIED, _MOST_COLUMNS = 20, 2, 7


class FarRows(NamedTuple):
    found: int
    on_boundary: int
    table: list[list[str]]  # with its heading


def outliers(study: Study) -> FarRows:
    """A row goes by its number and its id, never by a name or an address: the report is for handing on."""
    data, problem = study.shown.data, study.shown.problem
    f = study.model.decision(problem.X)[:, 0]
    found, on_boundary = sides(f, study.model.params.tol)
    first = np.argsort(f, kind="stable")[: min(found, _MOST_ROWS)]
    columns = [
        *[own for own in data.carried if own.is_id][:_MOST_CARRIED],
        *(data.features[at] for at in problem.columns),
    ][:_MOST_COLUMNS]
    numbers = data.file_rows if data.is_from_file else np.arange(1, len(data) + 1)
    lines = [
        [
            str(numbers[row] or "added"),
            f"{f[at]:.3g}".replace("-", "−"),
            *(_cell(own, row) for own in columns),
        ]
        for at, row in zip(first, problem.rows[first], strict=True)
    ]
    heading = ["Row" if data.is_from_file else "Point", "f", *(own.name for own in columns)]
    return FarRows(found, on_boundary, [heading, *lines])


def _cell(column: Cells, row: int) -> str:
    value = float(column.values[row])
    if column.levels is not None:
        return column.levels[int(value)]
    return "" if np.isnan(value) else f"{value:.15g}" if value.is_integer() else f"{value:.5g}"
