"""Level lines of decision values, and the boundaries between three or more classes."""

from collections.abc import Iterator

import numpy as np
from contourpy import ContourGenerator, LineType, contour_generator

from svmplayground.arrays import Bools, Floats, Ints
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.models.model import Model
from svmplayground.svm.models.outputs import duels_by_class

_PATCH_EDGE = 3
_VALUES_AT_ONCE = 500_000
_STEPS_TO_A_JUNCTION = 8
_MOST_CROSSINGS, _MOST_SPECKS = 200_000, 10_000

# Lines here are vertices × 2, in grid coordinates: column, then row.


def level_lines(values: Floats, *levels: float) -> list[list[Floats]]:
    """A field that is mere speckle, such as rounding errors or a wave seen from afar, is traced more coarsely."""
    if min(values.shape) > 2 and _is_speckled(values, levels):
        return [[2 * line for line in lines] for lines in level_lines(values[::2, ::2], *levels)]
    tracer = _tracer(values)
    return [list(tracer.lines(level)) for level in levels]  # type: ignore[arg-type]


def class_boundaries(model: Model, values: Floats, winner: Ints, pause: Pause) -> list[Floats]:
    """The stretches of the machines' own smooth zero lines along which the predicted class changes."""
    values = np.ascontiguousarray(values)
    lines, duels = [], []
    for duel, rows, columns in _deciding_duels(model, values, winner, pause):
        pause()
        # Only around where it decides: with many classes that is a small patch of the grid.
        top, left = max(rows.min() - _PATCH_EDGE, 0), max(columns.min() - _PATCH_EDGE, 0)
        patch = values[:, top : rows.max() + _PATCH_EDGE + 2, left : columns.max() + _PATCH_EDGE + 2]
        [found] = level_lines(patch[duel[0]] if model.scheme.by_duels else patch[duel[0]] - patch[duel[1]], 0)
        lines += [line + np.array([left, top]) for line in found]
        duels += [duel] * len(found)
    return _deciding_stretches(model, values, lines, np.array(duels), pause) if lines else []


def _is_speckled(values: Floats, levels: tuple[float, ...]) -> bool:
    """A speck is one grid point wide. Specks make many short lines, which are the slowest to paint."""
    crossings = specks = 0
    for level in levels:
        side = values > level
        across, down = side[:, 1:] != side[:, :-1], side[1:] != side[:-1]
        crossings += _count(across, down)
        if crossings > _MOST_SPECKS:
            specks += _count(across[:, 1:] & across[:, :-1], down[1:] & down[:-1])
    return crossings > _MOST_CROSSINGS or specks > _MOST_SPECKS


def _count(*masks: Bools) -> int:
    return sum(int(np.count_nonzero(mask)) for mask in masks)


def _tracer(values: Floats) -> ContourGenerator:
    return contour_generator(z=values, name="serial", line_type=LineType.Separate, corner_mask=False)


def _deciding_duels(
    model: Model, values: Floats, winner: Ints, pause: Pause
) -> Iterator[tuple[tuple[int, int], Ints, Ints]]:
    """For one-vs-one a machine (twice over), else a pair of classes, with the grid points where it may decide."""
    width, winner, classes = winner.shape[1], winner.ravel(), len(model.classes)
    beside = np.flatnonzero(winner[1:] != winner[:-1])
    beside = beside[beside % width < width - 1]
    below = np.flatnonzero(winner[width:] != winner[:-width])
    here, there = np.concatenate([beside, below]), np.concatenate([beside + 1, below + width])
    first, second = winner[here], winner[there]
    if model.scheme.by_duels:
        own = duels_by_class(classes)
        machines = np.concatenate([own[first], own[second]], axis=1)
        starts = machines * len(winner)
        pause()
        turning = (values.take(starts + here[:, None]) >= 0) != (values.take(starts + there[:, None]) >= 0)
        keys, here = machines[turning], here[turning.nonzero()[0]]
    else:
        keys = np.minimum(first, second) * classes + np.maximum(first, second)
    rows, columns = np.divmod(here, width)
    for key in np.flatnonzero(np.bincount(keys)).tolist():
        meet = keys == key
        yield (key, key) if model.scheme.by_duels else divmod(key, classes), rows[meet], columns[meet]


def _deciding_stretches(
    model: Model, values: Floats, lines: list[Floats], duels: Ints, pause: Pause
) -> list[Floats]:
    """A stretch that ends within a segment runs on as far as it decides, so that they meet at a junction."""
    lengths = np.array([len(line) for line in lines])
    vertices, duels = np.concatenate(lines), duels.repeat(lengths, axis=0)
    kept = _decides(model, values, vertices, duels, pause)
    opens = np.zeros(len(kept) + 1, dtype=bool)  # whether a line begins at this vertex
    opens[0] = opens[lengths.cumsum()] = True
    joined = np.concatenate([[False], kept[:-1] & kept[1:], [False]]) & ~opens
    starts, ends = np.flatnonzero(kept & ~joined[:-1]), np.flatnonzero(kept & ~joined[1:])
    last = np.concatenate([starts, ends])
    beyond = np.concatenate([starts - ~opens[starts], ends + ~opens[ends + 1]])
    step = (vertices[beyond] - vertices[last]) / _STEPS_TO_A_JUNCTION
    probes = vertices[last, None] + step[:, None] * np.arange(1, _STEPS_TO_A_JUNCTION)[:, None]
    deciding = _decides(model, values, probes.reshape(-1, 2), duels[last].repeat(probes.shape[1], 0), pause)
    tips = vertices[last] + step * (deciding.reshape(probes.shape[:2]).sum(axis=1, keepdims=True) + 0.5)
    return [
        np.concatenate([head, vertices[start : end + 1], tail])
        for start, end, head, tail in zip(starts, ends, *tips.reshape(2, len(starts), 1, 2), strict=True)
    ]


def _decides(model: Model, values: Floats, vertices: Floats, duels: Ints, pause: Pause) -> Bools:
    """Whether, at each vertex, the predicted class hangs on the duel whose line it is."""
    deciding, batch = np.empty(len(duels), dtype=bool), _VALUES_AT_ONCE // len(values) + 1
    for first in range(0, len(duels), batch):
        pause()
        some = slice(first, first + batch)
        decision, (one, other) = _interpolated(values, vertices[some]), duels[some].T
        if model.scheme.by_duels:
            own = one, np.arange(len(one))
            decision[own] = 1.0
            if_won = model.winners(decision.T)
            decision[own] = -1.0
            deciding[some] = if_won != model.winners(decision.T)
        else:
            winner = model.winners(decision.T)
            deciding[some] = (winner == one) | (winner == other)
    return deciding


def _interpolated(values: Floats, vertices: Floats) -> Floats:
    """From machines × rows × columns to machines × vertices."""
    count, height, width = values.shape
    corner = np.minimum(vertices.astype(np.int64), [width - 2, height - 2])
    across, up = (vertices - corner).T
    around = corner[:, 1] * width + corner[:, 0] + np.array([[0], [1], [width], [width + 1]])
    weights = np.array([(1 - across) * (1 - up), across * (1 - up), (1 - across) * up, across * up])
    return np.einsum("mcv,cv->mv", values.reshape(count, -1).take(around, axis=1), weights)
