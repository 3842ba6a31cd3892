"""Where a solver gets its kernel rows: worked out from the points, or looked up in a stored Gram matrix."""

from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base import engine
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.base.sparse import is_sparse
from svmplayground.svm.kernels import Kernel
from svmplayground.svm.kernels.arithmetic import evaluate
from svmplayground.svm.kernels.expression import DOT
from svmplayground.svm.kernels.standard import CentredDot
from svmplayground.svm.solvers import gram as stored
from svmplayground.svm.solvers.gram import StoredGram
from svmplayground.svm.solvers.kernel_values import has_compiled_values, kernel_sum

_PRODUCTS_AT_ONCE = 2_000_000
_DIAGONAL_BLOCK = 64


class KernelRows(NamedTuple):
    """K among some of the points of a training set."""

    kernel: Kernel
    all_points: Floats  # C-contiguous rows × features, scaled
    members: Ints | None = None  # None for all
    gram: StoredGram | None = None  # of all the points
    in_singles: bool = False  # the values may be float32

    @property
    def points(self) -> Floats:
        return self.all_points if self.members is None else self.all_points.take(self.members, 0)

    @property
    def numbers(self) -> Ints:
        """The members' rows among all the points."""
        return np.arange(len(self.all_points)) if self.members is None else self.members

    @property
    def can_be_compiled(self) -> bool:
        return has_compiled_values(self.kernel, self.all_points) or (
            self.gram is not None and engine.is_compiled()
        )

    def among(self, members: Ints) -> "KernelRows":
        """Return the kernel among some points. `members` are increasing rows of all the points."""
        return self if len(members) == len(self.all_points) else self._replace(members=members)

    def in_doubles(self) -> "KernelRows":
        return self._replace(gram=None, in_singles=False) if self.in_singles else self

    def repeated(self, copies: int) -> "KernelRows":
        return self if copies == 1 else self._replace(members=self.numbers.repeat(copies))

    def stored_if_needed(self, pause: Pause) -> "KernelRows":
        """Stored values let the compiled solver serve a kernel that it cannot work out."""
        if self.can_be_compiled or not engine.is_compiled():
            return self
        points = self.points
        if len(points) > stored.MOST_STORED_POINTS:
            return self.on_demand()
        return KernelRows(self.kernel, points, None, StoredGram.of(self.kernel, points, pause))

    def on_demand(self, centre: Floats | None = None) -> "KernelRows":
        """Return rows that SMO can ask for one by one. The linear kernel loses its w, and may get a `centre`."""
        rows = KernelRows(CentredDot(centre=centre) if self.kernel.has_weights else self.kernel, self.points)
        if not engine.is_compiled():
            return rows
        return rows._replace(gram=StoredGram.on_demand(rows.kernel, rows.points, rows.diagonal()))

    def diagonal(self) -> Floats:
        if self.gram is not None and not self.gram.supplier:
            return self.gram.values.diagonal()[self.gram.places[self.numbers]].astype(np.float64)
        points = self.points
        if is_sparse(points) and not isinstance(self.kernel, CentredDot):
            of_itself = evaluate(
                self.kernel.formula, self.kernel.parameters, lambda measure: points.squares * (measure == DOT)
            )
            return np.broadcast_to(of_itself, len(points))
        blocks = (points[first : first + _DIAGONAL_BLOCK] for first in range(0, len(points), _DIAGONAL_BLOCK))
        return np.concatenate([self.kernel.training_matrix(block, block).diagonal() for block in blocks])

    def weighted_sum(self, coef: Floats, pause: Pause) -> Floats:
        """Σⱼ coefⱼ·K(xᵢ, xⱼ) at each member."""
        points, support, sums = self.points, np.flatnonzero(coef), np.zeros(len(coef))
        if self.kernel.has_weights:
            return points @ (coef @ points)
        gram = None if self.gram is None or self.gram.supplier else self.gram
        speed = 50 if gram or has_compiled_values(self.kernel, points) else 1
        each = points.size + 4 * len(points) if gram is None else 50 * len(gram.values)
        step = speed * _PRODUCTS_AT_ONCE // each + 1
        for first in range(0, len(support), step):
            pause()
            chosen = support[first : first + step]
            if gram is None:
                sums += kernel_sum(self.kernel, points, points[chosen], coef[chosen])
            else:
                places = gram.places[self.numbers]
                sums += np.einsum("s,si", coef[chosen], gram.values[places[chosen]].take(places, 1))
        return sums
