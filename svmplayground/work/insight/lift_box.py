"""The box that a lift is drawn in, and the lines on its sheet."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.work.drawing.contours import level_lines
from svmplayground.work.drawing.frame import Lines

BOX = np.array([1.0, 1.0, 0.72])  # everything is drawn between −BOX and BOX


class Rising(NamedTuple):
    """Places in the box, on its floor and fully risen."""

    flat: Floats
    risen: Floats

    def at(self, rise: float) -> Floats:
        return self.flat + rise * (self.risen - self.flat)


def box_around(points: Floats, sheet: Floats) -> tuple[Floats, Floats]:
    """It holds the points, and the sheet as far as that stays near them: a typed term may soar or be undefined."""
    middle, spread = extent(points)
    near = np.clip(sheet.reshape(-1, points.shape[1]), middle - 4 * spread, middle + 4 * spread)
    return extent(np.concatenate([points, near]))


def extent(places: Floats) -> tuple[Floats, Floats]:
    """The middle and the half width along each axis; no width is 0."""
    low, high = np.fmin.reduce(places) / 2, np.fmax.reduce(places) / 2
    return low + high, np.where(high > low, high - low, (high - low).max() or 1.0)


def on_floor(places: Floats) -> Floats:
    return np.concatenate([places, np.full((*places.shape[:-1], 1), -BOX[2])], axis=-1)


def grid_between(low: Floats, high: Floats, count: int) -> Floats:
    return np.stack(np.meshgrid(*np.linspace(low, high, count).T), axis=-1)


def crossings(grid: Floats, values: Floats, level: float) -> Lines:
    """Where values on a grid of any shape cross a level, as places."""
    lines = []
    for line in level_lines(values, level)[0]:
        corner = np.minimum(line.astype(np.int64), [values.shape[1] - 2, values.shape[0] - 2])
        (column, row), (across, up) = corner.T, (line - corner).T[..., None]
        lower = grid[row, column] * (1 - across) + grid[row, column + 1] * across
        upper = grid[row + 1, column] * (1 - across) + grid[row + 1, column + 1] * across
        lines.append(lower * (1 - up) + upper * up)
    return tuple(lines)


def cuts_at(
    grid: Floats, values: Floats, levels: tuple[float, ...], rising: Callable[[Floats, float], Rising]
) -> tuple[tuple[float, Rising], ...]:
    return tuple((level, rising(line, level)) for level in levels for line in crossings(grid, values, level))
