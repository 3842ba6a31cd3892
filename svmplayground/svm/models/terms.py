"""All machines' sums over one list of vectors, so that a kernel value is worked out once for them all."""

from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.engine import with_fallback
from svmplayground.svm.base.sparse import is_sparse
from svmplayground.svm.kernels import Kernel
from svmplayground.svm.solvers.kernel_values import cost_among, has_compiled_values, kernel_sum, value_cost

_TERM_COST = 0.08  # estimated nanoseconds
_FEW_FEATURES = 8
_VALUES_AT_ONCE = 500_000


class Terms(NamedTuple):
    """Machine m's f is bias[m] + Σ coef[t]·K(x, vectors[places[t]]), for t from starts[m] to starts[m + 1]."""

    kernel: Kernel
    vectors: Floats
    starts: Ints
    places: Ints
    coef: Floats
    bias: Floats

    @property
    def cost_per_row(self) -> float:
        """Estimated nanoseconds."""
        if is_sparse(self.vectors):
            return 100 + len(self.vectors) * cost_among(self.kernel, self.vectors) + 2 * len(self.coef)
        values = len(self.vectors) * value_cost(self.kernel, self.vectors.shape[1])
        terms = len(self.coef) * _TERM_COST * (1 if has_compiled_values(self.kernel) else 25)
        return 10 + values + terms + len(self.bias) + 2 * self.vectors.shape[1]

    @with_fallback
    def values(self, X: Floats) -> Floats:
        """Machines × rows. By the compiled loops, a row's values do not depend on the rows that come with it."""
        if self.kernel.map_terms:  # the vectors are each machine's w
            linear, mapped = self.kernel.as_solved(X)
            return self._replace(kernel=linear).values(mapped)
        if is_sparse(X) and self.kernel.has_weights:
            return np.array([X @ w for w in self.vectors]) + self.bias[:, None]
        if not has_compiled_values(self.kernel, X):
            return self._by_numpy(X)
        if len(self.bias) == 1 and X.shape[1] < _FEW_FEATURES:  # no value is shared, so none need be held
            return kernel_sum(self.kernel, X, self.vectors, self.coef)[None] + self.bias
        from svmplayground.svm.compiled.blocks import sum_terms
        from svmplayground.svm.compiled.kernel import code_of
        from svmplayground.svm.compiled.state import padded

        out = np.empty((len(self.bias), padded(len(X))))
        sum_terms(code_of(self.kernel), np.require(X, np.float64, ("C", "A", "W")), 0, len(X), *self[1:], out)
        return out[:, : len(X)]

    def _by_numpy(self, X: Floats) -> Floats:
        out, step = np.empty((len(self.bias), len(X))), _VALUES_AT_ONCE // (len(self.vectors) + 1) + 1
        for first in range(0, len(X), step):
            K = self.kernel.matrix(self.vectors, X[first : first + step])
            for own, low, high in zip(out, self.starts, self.starts[1:], strict=False):
                own[first : first + step] = self.coef[low:high] @ K[self.places[low:high]]
        return out + self.bias[:, None]
