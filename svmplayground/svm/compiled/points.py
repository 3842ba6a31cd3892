"""Points as rows, dense or sparse, and the two things that a linear machine does with one."""

from typing import Any, NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.compiled.jit import hot_loop, inlined
from svmplayground.svm.compiled.lanes import (
    LANES,
    count_from,
    fma,
    if_greater,
    load,
    load_run,
    prefetch,
    spread,
    store,
    total,
)


class Points(NamedTuple):
    """Dense rows lie end to end in `values`, with `LANES` zeros after the last. Sparse ones are in CSR form.

    A vector that meets them is a row of a matrix, padded with zeros to whole groups of lanes.
    """

    width: int
    values: Floats
    starts: Ints = np.empty(0, np.int64)
    columns: Any = np.empty(0, np.int32)


@hot_loop
def copy_shifted(rows: Floats, origin: Floats, values: Floats) -> None:
    width = np.uint64(len(origin))
    for i in range(np.uint64(len(rows))):
        for feature in range(width):
            values[i * width + feature] = rows[i, feature] - origin[feature]


@inlined
def dot(points: Points, i: int, vectors: Floats, row: int) -> float:
    if len(points.starts):
        even = odd = 0.0
        first, end = np.uint64(points.starts[i]), np.uint64(points.starts[i + 1])
        for at in range(first, end - min(end, np.uint64(1)), np.uint64(2)):
            after = np.uint64(at) + np.uint64(1)
            even += points.values[np.uint64(at)] * vectors[row, np.uint32(points.columns[np.uint64(at)])]
            odd += points.values[after] * vectors[row, np.uint32(points.columns[after])]
        if (end - first) % np.uint64(2):
            last = end - np.uint64(1)
            even += points.values[last] * vectors[row, np.uint32(points.columns[last])]
        return even + odd
    running = spread(0.0)
    for k in range(0, points.width, LANES):
        running = fma(load_run(points.values, i * points.width + k), load(vectors, row, k), running)
    return float(total(running))


@inlined
def add(points: Points, i: int, times: float, vectors: Floats, row: int) -> None:
    """vectors[row] += times · xᵢ"""
    if len(points.starts):
        for at in range(np.uint64(points.starts[i]), np.uint64(points.starts[i + 1])):
            vectors[row, np.uint32(points.columns[at])] += times * points.values[at]
        return
    for k in range(0, points.width, LANES):
        x = load_run(points.values, i * points.width + k)
        x = if_greater(points.width, count_from(k), x, 0.0)  # the rest belongs to the next row
        store(vectors, row, k, fma(x, times, load(vectors, row, k)))


@inlined
def fetch_early(points: Points, i: int) -> None:
    """Start to bring a row from memory, which the processor cannot foresee where rows come in random order."""
    first = points.starts[i] if len(points.starts) else i * points.width
    for at in range(first, first + 32, 8):
        prefetch(points.values, at)
    for at in range(first, first + 32 if len(points.starts) else 0, 16):
        prefetch(points.columns, at)


@hot_loop
def fill_squares(points: Points, squares: Floats) -> None:
    for i in range(len(squares)):
        first = points.starts[i] if len(points.starts) else i * points.width
        end = points.starts[i + 1] if len(points.starts) else first + points.width
        running, whole = spread(0.0), end - (end - first) % LANES
        for at in range(first, whole, LANES):
            running = fma(load_run(points.values, at), load_run(points.values, at), running)
        square = total(running)
        for at in range(np.uint64(whole), np.uint64(end)):
            square += points.values[at] * points.values[at]
        squares[i] = square


@hot_loop
def fill_products(points: Points, chosen: Ints, vectors: Floats, row: int, shift: float, out: Floats) -> None:
    """out[j] = vectors[row]ᵀx + shift, for the point chosen[j]."""
    for j in range(len(chosen)):
        out[j] = dot(points, chosen[j], vectors, row) + shift


@hot_loop
def add_each(points: Points, times: Floats, vectors: Floats, row: int) -> None:
    """vectors[row] += Σ times[i] · xᵢ"""
    for i in range(len(times)):
        if times[i]:
            add(points, i, times[i], vectors, row)
