"""The Gram matrix of a training set, held whole so that machines share its values, or row by row as needed."""

from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints, Singles
from svmplayground.svm.base.outcome import WORK_PER_PAUSE, Pause
from svmplayground.svm.base.parallel import for_each
from svmplayground.svm.base.sparse import is_sparse
from svmplayground.svm.kernels import Kernel
from svmplayground.svm.solvers.kernel_values import cost_among, has_compiled_values, value_cost

MOST_STORED_POINTS = 5800  # their matrix takes 256 MiB

# Estimated nanoseconds.
_STORING_A_VALUE, _FETCHING_A_VALUE, _SLOWER_ROW_BY_ROW = 0.7, 0.4, 2.0
_LEAST_WORK_A_JOB = 300_000
_STRIP = 96  # rows: whole panels, and whole turns of six


class StoredGram(NamedTuple):
    values: Floats | Singles  # it may be padded
    places: Ints  # of each point in it
    supplier: "RowSupplier | None" = None  # where `values` holds only the rows that were last asked for

    @classmethod
    def on_demand(cls, kernel: Kernel, points: Floats, diagonal: Floats) -> "StoredGram":
        supplier = RowSupplier(kernel, points, diagonal)
        return cls(supplier.values, np.arange(len(points)), supplier)

    @classmethod
    def of(
        cls,
        kernel: Kernel,
        points: Floats,
        pause: Pause,
        groups: Ints | None = None,
        in_singles: bool = False,
    ) -> "StoredGram":
        """The points of a group lie side by side, so that a machine's rows are a few runs of memory."""
        places = np.arange(len(points))
        if groups is not None:
            order = np.argsort(groups, kind="stable")
            points, places = points.take(order, 0), np.argsort(order)
        fill = _by_compiled_blocks if has_compiled_values(kernel, points) else _by_numpy
        return cls((_in_singles if in_singles else fill)(kernel, points, pause), places)


class RowSupplier:
    """Works out kernel rows in numpy as the compiled loops ask for them, and keeps the latest. For one thread."""

    def __init__(self, kernel: Kernel, points: Floats, diagonal: Floats) -> None:
        self._kernel, self._points, count = kernel, points, len(points)
        self.values = np.empty((min(count, max(MOST_STORED_POINTS**2 // count, 2)) + 1, count))
        self.values[-1] = diagonal
        # Most rows are asked for several times.
        self.cost = int(5000 + count * cost_among(kernel, points) / 4)
        self._rows: dict[int, int] = {}  # by place, the longest unused first

    def __call__(self, place: int) -> int:
        """Return where in `values` this point's row now is."""
        rows = self._rows
        if (row := rows.pop(place, None)) is None:
            found = self._kernel.training_matrix(self._points[place : place + 1], self._points)
            row = len(rows) if len(rows) < len(self.values) - 1 else rows.pop(next(iter(rows)))
            self.values[row] = found[0]
        rows[place] = row
        return row


def storing_pays(kernel: Kernel, shape: tuple[int, ...], pairs: int, in_singles: bool) -> bool:
    """`pairs` is the sum over machines of their points squared. About half of a machine's rows get used."""
    (count, features), used = shape, pairs / 2
    if count > MOST_STORED_POINTS or kernel.has_weights:
        return False
    each = value_cost(kernel, features) / (4 if in_singles else 1)
    stored = count * count * (each / 2 + _STORING_A_VALUE) + used * _FETCHING_A_VALUE
    return stored < used * _SLOWER_ROW_BY_ROW * each


def _by_compiled_blocks(kernel: Kernel, points: Floats, pause: Pause) -> Floats:
    from svmplayground.svm.compiled.blocks import fill_gram
    from svmplayground.svm.compiled.kernel import code_of
    from svmplayground.svm.compiled.lanes import LANES
    from svmplayground.svm.compiled.state import aligned, padded

    count, code = len(points), code_of(kernel)
    gram = aligned(count, padded(count) | LANES)  # rows 4 KiB apart would evict each other
    each = count * (value_cost(kernel, points.shape[1]) + 2 * _STORING_A_VALUE)
    step = padded(int(min(max(count / 16, _LEAST_WORK_A_JOB / each), WORK_PER_PAUSE / each)) + 1)

    def fill(first: int, _: Pause) -> None:
        fill_gram(code, points, first, min(first + step, count), gram)

    for_each(range(0, count, step)[::-1], fill, count * each / 2, pause)  # the longest first
    return gram


def _in_singles(kernel: Kernel, points: Floats, pause: Pause) -> Singles:
    from svmplayground.svm.compiled import singles
    from svmplayground.svm.compiled.lanes import SINGLES
    from svmplayground.svm.compiled.state import aligned_singles, padded

    count, depth = len(points), points.shape[1] + 1
    width = padded(count, SINGLES)
    rows, panels = aligned_singles(count, depth), aligned_singles(width // SINGLES * depth, SINGLES)
    singles.to_singles(points, singles.mean_of(points), kernel.gamma, rows)
    singles.to_panels(rows, count, panels)
    gram = aligned_singles(count + 1, (width + 16) | 16)  # rows 4 KiB apart would evict each other

    def fill(first: int, _: Pause) -> None:
        singles.fill_single_gram(rows, panels, np.arange(first, min(first + _STRIP, count)), gram)

    for_each(range(0, count, _STRIP)[::-1], fill, count * count * value_cost(kernel, depth) / 8, pause)
    return gram


def _by_numpy(kernel: Kernel, points: Floats, pause: Pause) -> Floats:
    """One triangle is worked out and mirrored, which halves the work and makes the matrix exactly symmetric."""
    gram, step = (
        np.empty((len(points), len(points))),
        max(2_000_000 // points.size, 200 if is_sparse(points) else 32),
    )
    for first in range(0, len(points), step):
        pause()
        last = min(first + step, len(points))
        strip = kernel.training_matrix(points[first:last], points[:last])
        gram[first:last, :first], gram[:first, first:last] = strip[:, :first], strip[:, :first].T
        square = strip[:, first:]
        gram[first:last, first:last] = np.where(np.tri(last - first, dtype=bool), square, square.T)
    return gram
