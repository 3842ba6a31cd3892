"""Level lines of decision values, and the boundaries between three or more classes."""

from collections.abc import Iterator

import numpy as np
from contourpy import ContourGenerator, LineType, contour_generator

from svmplayground.arrays import Bools, Floats, Ints
from svmplayground.svm.model import Model
from svmplayground.svm.outcome import Pause

_PATCH_EDGE = 3
_VALUES_AT_ONCE = 2_000_000

# Lines here are vertices × 2, in grid coordinates: column, then row.


def level_lines(values: Floats, *levels: float) -> list[list[Floats]]:
    tracer = _tracer(values)
    return [list(tracer.lines(level)) for level in levels]  # type: ignore[arg-type]


def class_boundaries(model: Model, values: Floats, winner: Ints, pause: Pause) -> list[Floats]:
    """The stretches of the machines' own smooth zero lines along which the predicted class changes."""
    pieces = []
    for duel, rows, columns in _deciding_duels(model, values, winner):
        pause()
        # Only around where it decides: with many classes that is a small patch of the grid.
        top, left = max(rows.min() - _PATCH_EDGE, 0), max(columns.min() - _PATCH_EDGE, 0)
        patch = values[:, top : rows.max() + _PATCH_EDGE + 2, left : columns.max() + _PATCH_EDGE + 2]
        [lines] = level_lines(patch[duel[0]] if model.scheme.by_duels else patch[duel[0]] - patch[duel[1]], 0)
        pieces += [(duel, line + np.array([left, top])) for line in lines]
    if not pieces:
        return []
    lengths = [len(line) for _, line in pieces]
    duels = np.repeat([duel for duel, _ in pieces], lengths, axis=0)
    vertices = np.concatenate([line for _, line in pieces])
    by_point = np.ascontiguousarray(np.moveaxis(values, 0, -1))
    deciding, batch = np.empty(len(duels), dtype=bool), _VALUES_AT_ONCE // len(values)
    for first in range(0, len(duels), batch):
        pause()
        some = slice(first, first + batch)
        deciding[some] = _decides(model, _interpolated(by_point, vertices[some]), duels[some])
    kept = np.split(deciding, np.cumsum(lengths)[:-1])
    return [run for (_, line), keep in zip(pieces, kept, strict=True) for run in _runs(line, keep)]


def _tracer(values: Floats) -> ContourGenerator:
    return contour_generator(z=values, name="serial", line_type=LineType.Separate, corner_mask=False)


def _deciding_duels(
    model: Model, values: Floats, winner: Ints
) -> Iterator[tuple[tuple[int, int], Ints, Ints]]:
    """For one-vs-one a machine (twice over), else a pair of classes, with the grid points where it may decide."""
    rows, columns = np.nonzero(winner[:, 1:] != winner[:, :-1])
    upper_rows, upper_columns = np.nonzero(winner[1:] != winner[:-1])
    here = np.r_[rows, upper_rows], np.r_[columns, upper_columns]
    there = np.r_[rows, upper_rows + 1], np.r_[columns + 1, upper_columns]
    first, second = np.sort([winner[here], winner[there]], axis=0)
    if not model.scheme.by_duels:
        for pair in sorted(set(zip(first.tolist(), second.tolist(), strict=True))):
            meet = (first == pair[0]) & (second == pair[1])
            yield pair, here[0][meet], here[1][meet]
        return
    duellists = np.array([(machine.positive, machine.negative) for machine in model.machines])[:, :, None]
    involved = ((duellists == first) | (duellists == second)).any(axis=1)
    deciding = involved & ((values[:, here[0], here[1]] >= 0) != (values[:, there[0], there[1]] >= 0))
    for machine in np.flatnonzero(deciding.any(axis=1)).tolist():
        yield (machine, machine), here[0][deciding[machine]], here[1][deciding[machine]]


def _decides(model: Model, decision: Floats, duels: Ints) -> Bools:
    """Whether, at each vertex, the predicted class hangs on the duel whose line it is."""
    if not model.scheme.by_duels:
        return (decision.argmax(axis=1)[:, None] == duels).any(axis=1)
    outcomes = []
    for side in (1.0, -1.0):
        decision[np.arange(len(duels)), duels[:, 0]] = side
        outcomes.append(model.winners(decision))
    return outcomes[0] != outcomes[1]


def _interpolated(by_point: Floats, vertices: Floats) -> Floats:
    """From rows × columns × machines to vertices × machines."""
    corner = np.minimum(vertices.astype(np.int64), [by_point.shape[1] - 2, by_point.shape[0] - 2])
    (column, row), (across, up) = corner.T, (vertices - corner).T[:, :, None]
    lower = by_point[row, column] * (1 - across) + by_point[row, column + 1] * across
    upper = by_point[row + 1, column] * (1 - across) + by_point[row + 1, column + 1] * across
    return lower * (1 - up) + upper * up


def _runs(line: Floats, keep: np.ndarray) -> list[Floats]:
    """The kept stretches, each run on half a segment at both ends so that they meet at a junction."""
    edges = np.flatnonzero(np.diff(keep, prepend=False, append=False)).reshape(-1, 2)
    runs = []
    for start, end in edges.tolist():
        before, after = line[max(start - 1, 0)], line[min(end, len(line) - 1)]
        runs.append(np.vstack([(before + line[start]) / 2, line[start:end], (after + line[end - 1]) / 2]))
    return runs
