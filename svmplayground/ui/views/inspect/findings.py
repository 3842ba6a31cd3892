"""What the pages show, worked out off the UI thread."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.formulations.lagrangian import Sample
from svmplayground.svm.formulations.notation import Notation
from svmplayground.svm.formulations.statement import Letters, Statement
from svmplayground.svm.insight.inspection import Inspection, inspect
from svmplayground.svm.solvers.kernel_values import kernel_matrix
from svmplayground.ui.views.base import slots_of
from svmplayground.work.fit import Fit

CASE, PRICE = 5, 6  # columns of the table
_LISTED_IN_ORDER = 12  # with more points, the support vectors come first


class Sorting(NamedTuple):
    column: int
    descending: bool


@dataclass(frozen=True, eq=False)
class Findings:
    fit: Fit
    machine: int
    inspection: Inspection
    ids: Ints  # of the machine's points, increasing
    numbers: Ints  # their rows in the data, from 1
    slots: Ints  # their classes
    sorting: Sorting
    order: Ints  # the table's rows
    extremes: tuple[list[float], ...]  # of α, y·f and ξ: numbers as long as any in the column
    price_extremes: list[float]
    hulls: tuple[Floats, Floats] | None
    segment: Floats | None

    @classmethod
    def of(cls, fit: Fit, machine: int, sorting: Sorting | None) -> "Findings":
        problem = fit.scene.problem
        found = inspect(fit.model, fit.model.machines[machine], problem.X)
        rows = problem.rows[found.rows]
        sorting = None if sorting and sorting.column == PRICE and not found.own_prices else sorting
        sorting = sorting or (Sorting(0, False) if len(rows) <= _LISTED_IN_ORDER else Sorting(2, True))
        truth = found.sign if found.target is None else found.target
        keys = rows, truth, np.abs(found.alpha), found.agreement, found.slack, found.cases, found.price
        key = keys[sorting.column]
        order = np.argsort(-key if sorting.descending else key, kind="stable")
        has_hulls = found.hard and found.w is not None and len(found.w) == 2
        hulls, segment = (found.hulls(), found.shortest_segment()) if has_hulls else (None, None)
        data, extremes = problem.data, tuple(map(_extremes, (found.alpha, found.agreement, found.slack)))
        return cls(
            fit,
            machine,
            found,
            data.ids[rows],
            rows + 1,
            slots_of(fit.scene, rows),
            sorting,
            order,
            extremes,
            _extremes(found.price) if found.own_prices else [],
            hulls,
            segment,
        )

    def places_of(self, ids: Ints) -> Ints:
        """Where those of these points that the machine trains on stand in its arrays."""
        places = np.minimum(np.searchsorted(self.ids, ids), len(self.ids) - 1)
        return places[self.ids[places] == ids]

    def of_points(self, places: Ints) -> str:
        """Words that say whose values follow, unless they are every point's."""
        listed = ", ".join(map(str, self.numbers[places]))
        return f" of points {listed}" * (len(places) < len(self.fit.scene.data))

    def letters(self, notation: Notation) -> Letters:
        found = self.inspection
        return Letters(notation, found.own_prices, found.w is None, found.hard)

    def statement(self, notation: Notation) -> Statement:
        return self.fit.model.params.formulation.statement(self.letters(notation))

    def sample(self, places: Ints, notation: Notation, most_features: int) -> Sample:
        """These points, to be written out."""
        found = self.inspection
        points = found.points[places]
        gram = kernel_matrix(found.model.kernel, points, points)
        size = np.sqrt(np.abs(np.diag(gram)))
        return Sample(
            self.numbers[places].tolist(),
            found.sign[places].tolist(),
            (found.price[places] * notation.factor).tolist(),
            points.tolist() if found.w is not None and len(found.w) <= most_features else None,
            np.where(np.abs(gram) < 1e-14 * np.outer(size, size), 0.0, gram).tolist(),
            len(places) == len(found.sign),
            self.letters(notation),
            () if found.target is None else found.target[places].tolist(),
            found.level,
            found.total,
        )


def _extremes(values: Floats) -> list[float]:
    """With all their digits in use, whatever the values happen to round to."""
    sides = [(sign, sign * values[sign * values > 0]) for sign in (-1, 1)]
    ends = [(sign, end) for sign, sizes in sides if len(sizes) for end in (sizes.min(), 2 * sizes.max())]
    return [0.0, *(sign * 1.111 * 10.0 ** np.floor(np.log10(end)) for sign, end in ends)]
