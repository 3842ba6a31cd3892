"""The encoder, which scales the columns, and the two settings that are resolved from the data: `scale="auto"` and γ."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.errors import InputError
from svmplayground.svm.params import Params

AUTO_SCALE_RATIO = 10.0
_WIDE, _CELLS_AT_ONCE = 16, 50_000


@dataclass(frozen=True, eq=False)
class Scaling:
    """x ↦ (x − shift) / spread. A constant column is shifted to 0 and has spread 1."""

    kind: str  # none, standard or minmax
    shift: Floats
    spread: Floats

    @classmethod
    def none(cls, features: int) -> "Scaling":
        return cls("none", np.zeros(features), np.ones(features))

    @classmethod
    def fitted(cls, kind: str, X: Floats, known: tuple[Floats, Floats] | None = None) -> "Scaling":
        """`known` is `moments(X)`, where the caller has it."""
        if kind == "none" or not len(X):
            return cls(kind.replace("auto", "none"), np.zeros(X.shape[1]), np.ones(X.shape[1]))
        if kind == "minmax":
            low, high = X.min(axis=0) / 2, X.max(axis=0) / 2
            return cls(kind, low + high, np.where(high > low, high - low, 1.0))
        mean, deviation = known or moments(X)
        if kind == "auto" and spread_ratio(deviation) <= AUTO_SCALE_RATIO:
            return cls.none(X.shape[1])
        return cls("standard", mean, np.where(deviation > 0, deviation, 1.0))

    def apply(self, X: Floats) -> Floats:
        return X if self.kind == "none" else (X - self.shift) / self.spread

    def undo(self, scaled: Floats) -> Floats:
        """Back in the data's own units."""
        return scaled if self.kind == "none" else scaled * self.spread + self.shift

    def of_columns(self, columns: Sequence[int]) -> "Scaling":
        return Scaling(self.kind, self.shift.take(columns), self.spread.take(columns))


def moments(X: Floats) -> tuple[Floats, Floats]:
    """Each column's mean and standard deviation (divisor n); the latter is exactly 0 for a constant column."""
    with np.errstate(over="ignore", invalid="ignore"):
        if X.shape[1] < _WIDE:
            mean, deviation = _row_moments(np.subtract(X.T, X[0][:, None], order="C"))
        else:
            mean, deviation = _wide_moments(X)
        doubtful = [place for place, value in enumerate(deviation.tolist()) if not 1e-140 < value < 1e140]
        if not doubtful:
            return X[0] + mean, deviation
        # Squares may have overflowed or vanished: again, in each column's own unit.
        columns = np.subtract(X.T[doubtful], X[0, doubtful][:, None], order="C")
        unit = np.abs(columns).max(axis=1)
    if not math.isfinite(unit.max()):
        raise InputError(
            f"The values of feature {doubtful[np.argmax(unit)] + 1} are too far apart for float64."
        )
    unit[unit == 0] = 1.0
    mean[doubtful], deviation[doubtful] = np.array(_row_moments(columns / unit[:, None])) * unit
    return X[0] + mean, deviation


def _wide_moments(X: Floats) -> tuple[Floats, Floats]:
    """Of X less its first row. A few rows at a time stay in the processor's cache, and need no transposing."""
    step = _CELLS_AT_ONCE // X.shape[1] + 1
    blocks = [X[first : first + step] for first in range(0, len(X), step)]
    mean = sum(((block - X[0]).sum(axis=0) for block in blocks), np.zeros(X.shape[1])) / len(X)
    squares = np.zeros(X.shape[1])
    for block in blocks:
        centred = block - X[0]
        centred -= mean
        squares += np.einsum("ij,ij->j", centred, centred)
    return mean, np.sqrt(squares / len(X))


def _row_moments(rows: Floats) -> tuple[Floats, Floats]:
    """Overwrites its argument."""
    mean = np.add.reduce(rows, axis=1) / rows.shape[1]
    rows -= mean[:, None]
    rows *= rows
    return mean, np.sqrt(np.add.reduce(rows, axis=1) / rows.shape[1])


def spread_ratio(deviation: Floats) -> float:
    """How many times wider the widest column is than the narrowest that varies."""
    varying = [value for value in deviation.tolist() if value > 0]
    return max(varying) / min(varying) if varying else 1.0


def variance_gamma(scaled: Floats) -> float:
    """1 / the sum of the columns' variances, or 1 where nothing varies."""
    return gamma_for(moments(scaled)[1]) if len(scaled) else 1.0


def gamma_for(deviation: Floats) -> float:
    variance = sum([value * value for value in deviation.tolist()])
    return min(max(1 / variance, 1e-300), 1e300) if variance > 0 else 1.0


def resolve(params: Params, X: Floats) -> tuple[Params, Scaling]:
    """The settings with `scale` and `gamma` made definite for this data, and the scaling fitted to it."""
    known = moments(X) if len(X) and params.scale in ("auto", "standard") else None
    scaling, gamma = Scaling.fitted(params.scale, X, known), params.gamma
    if isinstance(gamma, str):
        gamma = gamma_for(known[1] / scaling.spread) if known else variance_gamma(scaling.apply(X))
    return params.resolved(gamma, scaling.kind), scaling
