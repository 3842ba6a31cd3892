"""RBF values in float32, as a matrix product: four times the pace of float64 differences.

A point is centred and scaled to z, and h = −½‖z‖² is its last column. Then K(xᵢ, xⱼ) = 2^(zᵢᵀzⱼ + hᵢ + hⱼ).
Points are held twice: as rows, and turned into panels of `SINGLES` points each, which lie one under the other.
"""

import math

import numpy as np

from svmplayground.arrays import Floats, Ints, Singles
from svmplayground.svm.compiled.jit import compiled, hot_loop, inlined
from svmplayground.svm.compiled.lanes import (
    SINGLES,
    Lanes,
    fma,
    larger,
    load_singles,
    repeat,
    spread_singles,
    store,
    times_power_of_two,
)

ROUNDING = 2.0**-24
_ROUNDER = 1.5 * 2.0**23  # adding it rounds to a whole number, left in the low bits
_LOWEST_POWER = -60.0  # products with smaller values could be subnormal, and slow
# (2ʳ − 1) / r for |r| ≤ ½, highest power first, interpolated at Chebyshev points.
_SERIES = (1.5453163e-4, 1.3390863e-3, 9.6180826e-3, 5.5503571e-2, 0.24022651, 0.69314719)
_LOWER_TERMS = _SERIES[1:]


@compiled
def mean_of(points: Floats) -> Floats:
    mean = np.zeros(points.shape[1])
    for i in range(len(points)):
        for feature in range(len(mean)):
            mean[feature] += points[i, feature]
    for feature in range(len(mean)):
        mean[feature] /= len(points)
    return mean


@hot_loop
def to_singles(points: Floats, origin: Floats, gamma: float, singles: Singles) -> None:
    scale = math.sqrt(2 * gamma / math.log(2))
    for i in range(len(points)):
        for feature in range(len(origin)):
            singles[i, feature] = (points[i, feature] - origin[feature]) * scale


@hot_loop
def to_panels(singles: Singles, count: int, panels: Singles) -> None:
    """Turn the first `count` points into panels, and work out their h. Past the end the last is repeated."""
    last = singles.shape[1] - 1
    for panel in range(len(panels) // (last + 1)):
        first, top = panel * SINGLES, panel * (last + 1)
        for start in range(0, last, 64):
            for lane in range(SINGLES):
                i = np.uint64(min(first + lane, count - 1))
                for feature in range(np.uint64(start), np.uint64(min(start + 64, last))):
                    panels[np.uint64(top) + feature, lane] = singles[i, feature]
        squares = spread_singles(0.0)
        for feature in range(top, top + last):
            squares = fma(load_singles(panels, feature, 0), load_singles(panels, feature, 0), squares)
        store(panels, top + last, 0, squares * -0.5)
        for lane in range(min(SINGLES, count - first)):
            singles[first + lane, last] = panels[top + last, lane]


@inlined
def noise_of(singles: Singles, i: int) -> float:
    """About how far rounding moves a value of this point. Only points of a like length give it any value."""
    return ROUNDING * (1.0 - 2.0 * singles[i, singles.shape[1] - 1])


@inlined
def _value(product: Lanes, h: Lanes, other_h: Lanes) -> Lanes:
    x = larger(product + (h + other_h), _LOWEST_POWER)
    rounded = x + _ROUNDER
    r, series = x - (rounded - _ROUNDER), spread_singles(_SERIES[0])
    for coefficient in _LOWER_TERMS:
        series = fma(series, r, coefficient)
    return times_power_of_two(fma(series, r, 1.0), rounded)


@hot_loop
def fill_singles(singles: Singles, chosen: Ints, panels: Singles, out: Singles, rows: Ints) -> None:
    """out[rows[j]] = K(the point chosen[j], the panels' points). Six rows at a time share each load."""
    last, end = singles.shape[1] - 1, len(chosen) - 1
    in_sixes = len(chosen) - len(chosen) % 6 * (len(chosen) % 6 < 3)
    for panel in range(len(panels) // (last + 1)):
        k, top = panel * SINGLES, panel * (last + 1)
        h = load_singles(panels, top + last, 0)
        for j in range(0, in_sixes, 6):
            j3, j4, j5 = min(j + 3, end), min(j + 4, end), min(j + 5, end)  # a short turn repeats a point
            p, q, r, s, t, u = chosen[j], chosen[j + 1], chosen[j + 2], chosen[j3], chosen[j4], chosen[j5]
            a = b = c = d = e = f = spread_singles(0.0)
            for feature in range(last):
                z = load_singles(panels, top + feature, 0)
                a, b = fma(z, repeat(singles, p, feature), a), fma(z, repeat(singles, q, feature), b)
                c, d = fma(z, repeat(singles, r, feature), c), fma(z, repeat(singles, s, feature), d)
                e, f = fma(z, repeat(singles, t, feature), e), fma(z, repeat(singles, u, feature), f)
            store(out, rows[j], k, _value(a, h, repeat(singles, p, last)))
            store(out, rows[j + 1], k, _value(b, h, repeat(singles, q, last)))
            store(out, rows[j + 2], k, _value(c, h, repeat(singles, r, last)))
            store(out, rows[j3], k, _value(d, h, repeat(singles, s, last)))
            store(out, rows[j4], k, _value(e, h, repeat(singles, t, last)))
            store(out, rows[j5], k, _value(f, h, repeat(singles, u, last)))
    panel_count = len(panels) // (last + 1)
    for j in range(in_sixes, len(chosen)):  # a lone row takes three panels at a time
        p, row, own_h = chosen[j], rows[j], repeat(singles, chosen[j], last)
        for panel in range(0, panel_count, 3):
            second, third = min(panel + 1, panel_count - 1), min(panel + 2, panel_count - 1)
            r, s, t = panel * (last + 1), second * (last + 1), third * (last + 1)
            a = b = c = spread_singles(0.0)
            for feature in range(last):
                z = repeat(singles, p, feature)
                a = fma(load_singles(panels, r + feature, 0), z, a)
                b = fma(load_singles(panels, s + feature, 0), z, b)
                c = fma(load_singles(panels, t + feature, 0), z, c)
            store(out, row, panel * SINGLES, _value(a, load_singles(panels, r + last, 0), own_h))
            store(out, row, second * SINGLES, _value(b, load_singles(panels, s + last, 0), own_h))
            store(out, row, third * SINGLES, _value(c, load_singles(panels, t + last, 0), own_h))


@compiled
def scratch(rows: int, width: int) -> Singles:
    """An unfilled matrix that starts on a cache line."""
    raw = np.empty(rows * width + 16, np.float32)
    start = (-np.int64(raw.ctypes.data) % 64) // 4
    return raw[start : start + rows * width].reshape(rows, width)


@hot_loop
def fill_single_gram(singles: Singles, panels: Singles, rows: Ints, gram: Singles) -> None:
    """The Gram matrix between a run of rows and all earlier ones, both ways round. Its last row is the noise."""
    first, end = rows[0], rows[len(rows) - 1] + 1
    fill_singles(singles, rows, panels[: -(-end // SINGLES) * singles.shape[1]], gram, rows)
    for start in range(0, first, 16):
        for top in range(first, end, 32):
            for j in range(np.uint64(start), np.uint64(start + 16)):
                for i in range(np.uint64(top), np.uint64(min(top + 32, end))):
                    gram[j, i] = gram[i, j]
    for i in rows:
        gram[len(gram) - 1, i] = noise_of(singles, i)


@compiled
def sum_single_terms(
    X: Floats,
    origin: Floats,
    gamma: float,
    vectors: Singles,
    starts: Ints,
    places: Ints,
    coef: Singles,
    out: Singles,
) -> None:
    """out[m, i] = Σ coef[0, t]·K(X[i], vectors[places[t]]) over machine m's terms t. `out` is padded."""
    singles, panel = scratch(SINGLES, vectors.shape[1]), scratch(vectors.shape[1], SINGLES)
    block, rows = scratch(len(vectors), SINGLES), np.arange(len(vectors))
    for k in range(0, len(X), SINGLES):
        some = X[k : k + SINGLES]
        to_singles(some, origin, gamma, singles)
        to_panels(singles, len(some), panel)
        fill_singles(vectors, rows, panel, block, rows)
        unless_finite = load_singles(panel, len(panel) - 1, 0) * 0.0
        for m in range(len(starts) - 1):
            one, other, half = unless_finite, spread_singles(0.0), (starts[m + 1] - starts[m]) // 2
            for t in range(starts[m], starts[m] + half):
                one = fma(load_singles(block, places[np.uint64(t)], 0), repeat(coef, 0, t), one)
                other = fma(
                    load_singles(block, places[np.uint64(t + half)], 0), repeat(coef, 0, t + half), other
                )
            for t in range(starts[m] + 2 * half, starts[m + 1]):
                one = fma(load_singles(block, places[t], 0), repeat(coef, 0, t), one)
            store(out, m, k, one + other)
