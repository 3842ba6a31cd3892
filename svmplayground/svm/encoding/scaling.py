"""Column scaling, and the two settings that follow from the columns' spread: `scale="auto"` and γ."""

import math

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.errors import InputError
from svmplayground.svm.base.sparse import is_sparse

_MOST_RATIO = 10.0  # of one column's deviation to another's, and of a column's mean to its deviation
_LEAST_EXTENT = 0.1  # of the deviation of all columns together
_UNEVEN = 3.0  # times the narrowest deviation, for the others on average
_FEW_ROWS, _ALLOWANCE_FOR_FEW = 20, 100.0  # a textbook's problem stays in its own numbers
_ROUNDING = 5e-15  # of a value; a spreadsheet keeps fifteen digits
_WIDE, _CELLS_AT_ONCE = 16, 50_000


def fitted_scaling(
    scale: str, X: Floats, known: tuple[Floats, Floats] | None = None
) -> tuple[str, Floats, Floats]:
    """The kind, shift and spread for x ↦ (x − shift) / spread. `known` is `moments(X)`, where the caller has it."""
    none = np.zeros(X.shape[1]), np.ones(X.shape[1])
    if scale == "none" or not len(X):
        return scale.replace("auto", "none"), *none
    if scale == "minmax":
        low, high = X.min(axis=0) / 2, X.max(axis=0) / 2
        return scale, low + high, _usable_spread(_without_rounding(high - low, low + high), X)
    mean, deviation = known or moments(X)
    if scale == "auto" and not _needs_scaling(X, mean, deviation):
        return "none", *none
    return "standard", mean, _usable_spread(deviation, X)


def _needs_scaling(X: Floats, mean: Floats, deviation: Floats) -> bool:
    """Whether columns differ tenfold in spread, or are tiny, far from 0, or drowned by the wider ones together."""
    if spread_ratio(deviation) > _MOST_RATIO:
        return True
    allowance = _ALLOWANCE_FOR_FEW if len(X) < _FEW_ROWS else 1.0
    spreads = deviation.tolist()
    extent, count = math.hypot(*spreads), sum(map(bool, spreads))
    for column, (centre, spread) in enumerate(zip(mean.tolist(), spreads, strict=True)):
        is_odd = spread and (
            extent * allowance < _LEAST_EXTENT
            or abs(centre) > _MOST_RATIO * allowance * spread
            or extent > allowance * spread * max(_MOST_RATIO, _UNEVEN * math.sqrt(count))
        )
        if is_odd and not np.isin(X[:, column], (0, 1)).all():
            return True
    return False


def _usable_spread(spread: Floats, X: Floats) -> Floats:
    """A constant column is shifted to 0 and has spread 1, unless even its rounding would show at that."""
    if spread.all():
        return spread
    spread, constant = spread.copy(), np.flatnonzero(spread == 0)
    spread[constant] = np.maximum(np.ptp(X[:, constant], axis=0) * 1e12, 1.0)
    return spread


def _without_rounding(spread: Floats, centre: Floats) -> Floats:
    """0.3 beside 0.30000000000000004 is constant."""
    spread[spread <= _ROUNDING * np.abs(centre)] = 0.0
    return spread


def moments(X: Floats) -> tuple[Floats, Floats]:
    """Each column's mean and standard deviation (divisor n); the latter is exactly 0 for a constant column."""
    mean, deviation = _exact_moments(X)
    return mean, _without_rounding(deviation, mean)


def _exact_moments(X: Floats) -> tuple[Floats, Floats]:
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
    if is_sparse(scaled):
        return gamma_for(np.sqrt(scaled.variances().sum(keepdims=True)))
    return gamma_for(moments(scaled)[1]) if len(scaled) else 1.0


def gamma_for(deviation: Floats) -> float:
    variance = sum([value * value for value in deviation.tolist()])
    return min(max(1 / variance, 1e-300), 1e300) if variance > 0 else 1.0
