"""An RBF model's sums in float32, with a bound on their error. That settles the label of most rows."""

import math
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Singles
from svmplayground.svm.base.engine import with_fallback
from svmplayground.svm.models.terms import Terms
from svmplayground.svm.solvers.kernel_values import has_compiled_values

_LARGEST_USEFUL_ERROR = 0.1


class RoughTerms(NamedTuple):
    exact: Terms
    origin: Floats
    vectors: Singles
    coef: Singles
    error: Floats  # of each machine's f, with much to spare

    @classmethod
    @with_fallback
    def of(cls, terms: Terms) -> "RoughTerms | None":
        """Return None where float32 cannot serve, or would leave too many rows in doubt."""
        count, features = terms.vectors.shape
        if terms.kernel.name != "rbf" or not has_compiled_values(terms.kernel, terms.vectors) or not count:
            return None
        from svmplayground.svm.compiled import singles

        origin, vectors = singles.mean_of(terms.vectors), np.empty((count, features + 1), np.float32)
        singles.to_singles(terms.vectors, origin, terms.kernel.gamma, vectors)
        vectors[:, -1] = -0.5 * np.einsum("ij,ij->i", vectors[:, :-1], vectors[:, :-1])
        with np.errstate(over="ignore", invalid="ignore"):
            noise = singles.ROUNDING * (1 - 2 * vectors[:, -1].astype(float)) * (4 + math.sqrt(features) / 2)
            sizes = np.diff(terms.starts)
            each = np.abs(terms.coef) * (
                noise[terms.places] + singles.ROUNDING * np.sqrt(sizes).repeat(sizes) / 2
            )
            error = np.bincount(np.arange(len(sizes)).repeat(sizes), each, len(sizes))
        if not error.max() < _LARGEST_USEFUL_ERROR:
            return None
        return cls(
            terms, origin, vectors, terms.coef.astype(np.float32)[None], error + 1e-15 * np.abs(terms.bias)
        )

    @with_fallback
    def values(self, X: Floats) -> Floats:
        """Machines × rows. A row that float32 cannot hold gets NaN."""
        terms = self.exact
        if not has_compiled_values(terms.kernel):
            return terms.values(X)
        from svmplayground.svm.compiled.lanes import SINGLES
        from svmplayground.svm.compiled.singles import sum_single_terms
        from svmplayground.svm.compiled.state import padded

        out = np.empty((len(terms.bias), padded(len(X), SINGLES)), np.float32)
        X = np.require(X, np.float64, ("C", "A", "W"))
        sum_single_terms(
            X, self.origin, terms.kernel.gamma, self.vectors, terms.starts, terms.places, self.coef, out
        )
        return out[:, : len(X)] + terms.bias[:, None]
