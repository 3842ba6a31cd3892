"""Where a solver gets its kernel rows: worked out from the points, or looked up in a stored Gram matrix."""

from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm import engine
from svmplayground.svm.kernel_values import has_compiled_values, kernel_matrix, kernel_sum
from svmplayground.svm.kernels import Kernel
from svmplayground.svm.outcome import Pause

MOST_STORED_POINTS = 5800  # their Gram matrix takes 256 MiB
_PRODUCTS_AT_ONCE = 2_000_000
_DIAGONAL_BLOCK = 64


class KernelRows(NamedTuple):
    """K among some of the points of a training set."""

    kernel: Kernel
    all_points: Floats  # C-contiguous rows × features, scaled
    members: Ints | None = None  # None for all
    gram: Floats | None = None  # of all the points

    @property
    def points(self) -> Floats:
        return self.all_points if self.members is None else self.all_points.take(self.members, 0)

    @property
    def numbers(self) -> Ints:
        """The members' rows among all the points."""
        return np.arange(len(self.all_points)) if self.members is None else self.members

    @property
    def can_be_compiled(self) -> bool:
        return has_compiled_values(self.kernel) or (self.gram is not None and engine.is_compiled())

    def among(self, members: Ints) -> "KernelRows":
        """`members` are increasing rows of all the points."""
        return self if len(members) == len(self.all_points) else self._replace(members=members)

    def stored_if_useful(self, pause: Pause) -> "KernelRows":
        """A stored matrix lets the compiled solver serve a kernel that it cannot work out."""
        count = len(self.all_points if self.members is None else self.members)
        if self.can_be_compiled or not engine.is_compiled() or count > MOST_STORED_POINTS:
            return self
        points = self.points
        return KernelRows(self.kernel, points, None, _gram_matrix(self.kernel, points, pause))

    def diagonal(self) -> Floats:
        if self.gram is not None:
            return self.gram.diagonal()[self.numbers]
        points = self.points
        blocks = (points[first : first + _DIAGONAL_BLOCK] for first in range(0, len(points), _DIAGONAL_BLOCK))
        return np.concatenate([self.kernel.matrix(block, block).diagonal() for block in blocks])

    def weighted_sum(self, coef: Floats, pause: Pause) -> Floats:
        """Σⱼ coefⱼ·K(xᵢ, xⱼ) at each member."""
        points, support, sums = self.points, np.flatnonzero(coef), np.zeros(len(coef))
        if self.kernel.has_weights:
            return points @ (coef @ points)
        speed = 50 if has_compiled_values(self.kernel) else 1
        step = speed * _PRODUCTS_AT_ONCE // (points.size + 4 * len(points)) + 1
        for first in range(0, len(support), step):
            pause()
            chosen = support[first : first + step]
            if self.gram is None:
                sums += kernel_sum(self.kernel, points, points[chosen], coef[chosen])
            else:
                sums += (coef[chosen] @ self.gram[self.numbers[chosen]])[self.numbers]
        return sums


def _gram_matrix(kernel: Kernel, points: Floats, pause: Pause) -> Floats:
    """One triangle is worked out and mirrored, which halves the work and makes the matrix exactly symmetric."""
    gram, step = np.empty((len(points), len(points))), max(_PRODUCTS_AT_ONCE // points.size, 32)
    for first in range(0, len(points), step):
        pause()
        last = min(first + step, len(points))
        strip = kernel_matrix(kernel, points[first:last], points[:last])
        gram[first:last, :first], gram[:first, first:last] = strip[:, :first], strip[:, :first].T
        gram[first:last, first:last] = np.tril(strip[:, first:]) + np.tril(strip[:, first:], -1).T
    return gram
