"""Outlines the regions where several machines do not agree on one class."""

import math

import numpy as np
from contourpy import FillType, contour_generator

from svmplayground.arrays import Floats
from svmplayground.svm.models.model import Model
from svmplayground.work.drawing.frame import Frame, Lines

Regions = dict[str, Lines]  # closed rings in the data's units; inside an odd number of them is in the region


def contested(frame: Frame, most_values: float = math.inf) -> Regions:
    """Nothing for a machine shown alone. Past `most_values` the frame's grid is thinned."""
    model = frame.fit.model
    if not model.scheme.contested or len(frame.values) < len(model.machines):
        return {}
    stride = max(1, math.ceil(math.sqrt(frame.values.size / most_values)))
    rows, columns = (np.r_[0 : len(axis) - 1 : stride, len(axis) - 1] for axis in (frame.ys, frame.xs))
    values = frame.values if stride == 1 else frame.values[:, rows][:, :, columns]
    depths = (_tie_depth(model, values),) if model.scheme.by_duels else _claim_depths(values)
    return {
        kind: _rings(frame.xs[columns], frame.ys[rows], depth)
        for kind, depth in zip(model.scheme.contested, depths, strict=True)
    }


def _claim_depths(values: Floats) -> tuple[Floats, Floats]:
    """Positive where even the second-largest f is, and where not even the largest is."""
    first, second = values[0], np.full(values.shape[1:], -np.inf)
    for f in values[1:]:
        first, second = np.maximum(first, f), np.maximum(second, np.minimum(first, f))
    return second, -first


def _tie_depth(model: Model, values: Floats) -> Floats:
    """Positive in a tie. Beside an edge its size is |f| of the machine that turns there: that smooths it."""
    wins = values >= 0
    votes = np.zeros((len(model.classes), *values.shape[1:]), dtype=np.int16)
    for machine, won in zip(model.machines, wins, strict=True):
        votes[machine.positive] += won
        votes[machine.negative] += ~won
    tied = (votes == votes.max(axis=0)).sum(axis=0) > 1
    size = np.ones(tied.shape)
    for up, across in ((0, 1), (1, 0)):
        row, column = np.nonzero(tied[up:, across:] != tied[: len(tied) - up, : tied.shape[1] - across])
        turning = (wins[:, row, column] != wins[:, row + up, column + across]).argmax(axis=0)
        for side in ((row, column), (row + up, column + across)):
            size[side] = np.maximum(np.abs(values[turning, side[0], side[1]]), 1e-300)
    return np.where(tied, size, -size)


def _rings(xs: Floats, ys: Floats, depth: Floats) -> Lines:
    tracer = contour_generator(xs, ys, depth, name="serial", fill_type=FillType.ChunkCombinedOffset)
    (vertices,), (offsets,) = tracer.filled(0.0, np.inf)  # type: ignore[misc]
    return () if offsets is None else tuple(np.split(vertices, offsets[1:-1]))  # type: ignore[arg-type]
