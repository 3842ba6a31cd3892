"""Level lines of decision values, and the boundaries between three or more classes."""

from itertools import combinations

import numpy as np
from contourpy import ContourGenerator, LineType, contour_generator

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.model import Model

# Lines here are vertices × 2, in grid coordinates: column, then row.


def level_lines(values: Floats, *levels: float) -> list[list[Floats]]:
    tracer = _tracer(values)
    return [list(tracer.lines(level)) for level in levels]  # type: ignore[arg-type]


def class_boundaries(model: Model, values: Floats, winner: Ints) -> list[Floats]:
    """The stretches of the machines' own smooth zero lines along which the predicted class changes."""
    pieces = [
        (duel, line)
        for duel in _deciding_duels(model, values, winner)
        for line in level_lines(
            values[duel[0]] if model.mode == "ovo" else values[duel[0]] - values[duel[1]], 0
        )[0]
    ]
    if not pieces:
        return []
    lengths = [len(line) for _, line in pieces]
    duels = np.repeat([duel for duel, _ in pieces], lengths, axis=0)
    decision = _interpolated(values, np.concatenate([line for _, line in pieces]))
    vertex = np.arange(len(duels))
    if model.mode == "ovo":
        outcomes = []
        for side in (1.0, -1.0):
            decision[vertex, duels[:, 0]] = side
            outcomes.append(model.winners(decision))
        deciding = outcomes[0] != outcomes[1]
    else:
        deciding = (decision.argmax(axis=1)[:, None] == duels).any(axis=1)
    kept = np.split(deciding, np.cumsum(lengths)[:-1])
    return [run for (_, line), keep in zip(pieces, kept, strict=True) for run in _runs(line, keep)]


def _tracer(values: Floats) -> ContourGenerator:
    return contour_generator(z=values, name="serial", line_type=LineType.Separate, corner_mask=False)


def _deciding_duels(model: Model, values: Floats, winner: Ints) -> list[tuple[int, int]]:
    """For one-vs-one the machines (twice over), else the pairs of classes, that can hold a boundary."""
    rows, columns = np.nonzero(winner[:, 1:] != winner[:, :-1])
    upper_rows, upper_columns = np.nonzero(winner[1:] != winner[:-1])
    here = np.r_[rows, upper_rows], np.r_[columns, upper_columns]
    there = np.r_[rows, upper_rows + 1], np.r_[columns + 1, upper_columns]
    if model.mode != "ovo":
        neighbours = set(zip(winner[here].tolist(), winner[there].tolist(), strict=True))
        pairs = combinations(range(len(model.classes)), 2)
        return [pair for pair in pairs if pair in neighbours or pair[::-1] in neighbours]
    duellists = np.array([(machine.positive, machine.negative) for machine in model.machines])[:, :, None]
    involved = ((duellists == winner[here]) | (duellists == winner[there])).any(axis=1)
    flips = (values[:, here[0], here[1]] >= 0) != (values[:, there[0], there[1]] >= 0)
    return [(machine, machine) for machine in np.flatnonzero((involved & flips).any(axis=1)).tolist()]


def _interpolated(values: Floats, vertices: Floats) -> Floats:
    """Vertices × machines."""
    corner = np.minimum(vertices.astype(np.int64), [values.shape[2] - 2, values.shape[1] - 2])
    (column, row), (across, up) = corner.T, (vertices - corner).T
    lower = values[:, row, column] * (1 - across) + values[:, row, column + 1] * across
    upper = values[:, row + 1, column] * (1 - across) + values[:, row + 1, column + 1] * across
    return (lower * (1 - up) + upper * up).T


def _runs(line: Floats, keep: np.ndarray) -> list[Floats]:
    """The kept stretches, each run on half a segment at both ends so that they meet at a junction."""
    edges = np.flatnonzero(np.diff(keep, prepend=False, append=False)).reshape(-1, 2)
    runs = []
    for start, end in edges.tolist():
        before, after = line[max(start - 1, 0)], line[min(end, len(line) - 1)]
        runs.append(np.vstack([(before + line[start]) / 2, line[start:end], (after + line[end - 1]) / 2]))
    return runs
