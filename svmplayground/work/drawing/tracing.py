"""Makes a Frame: evaluates a model over a view, shades it, and traces its lines."""

import math
from dataclasses import replace

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.field import decision_grid, point_cost
from svmplayground.svm.model import Model
from svmplayground.svm.outcome import Pause
from svmplayground.svm.plane import GridPlane
from svmplayground.work.drawing.contours import class_boundaries, level_lines
from svmplayground.work.drawing.frame import SMALL_CELL, Frame, Lens, Lines
from svmplayground.work.drawing.shading import colour_ramps, shade_by_sign, shade_by_winner
from svmplayground.work.fit import Fit

# Grid points, grid points × support vectors, and grid points × machines: in motion, and at rest.
_BUDGET = {False: (66_000, 1.2e8, 1.3e5), True: (2_500_000, 4e10, 2e7)}
_FEWEST_POINTS = 1200
_LARGEST_VALUE = 1e100


def trace(fit: Fit, lens: Lens, fine: bool, pause: Pause = lambda: None) -> Frame:
    scene, model, slots = fit.scene, fit.model, fit.scene.problem.slots
    chosen = fit.machine_index(lens.machine)
    if chosen is not None:
        model = replace(model, machines=(model.machines[chosen],))
    columns, rows = _grid_size(model, lens, fine)
    xs = np.linspace(lens.bounds.left, lens.bounds.right, columns)
    ys = np.linspace(lens.bounds.bottom, lens.bounds.top, rows)
    anchor = scene.with_view(slice_id=lens.slice_id).anchor() if scene.data.n_features > 2 else np.zeros(2)
    across, *down = (scene.columns.index(axis) for axis in lens.axes)
    plane = GridPlane(anchor.take(scene.columns), across, down[0] if down else None, xs, ys)
    values = decision_grid(model, plane, pause)
    if not math.isfinite(values.sum()):  # a polynomial, far from the data
        values = np.clip(np.nan_to_num(values), -_LARGEST_VALUE, _LARGEST_VALUE)

    ramps = colour_ramps(lens.background, lens.colours, len(scene.data.class_names))
    # A moving line is smooth enough with a vertex every few pixels, and costs half.
    stride = 2 if down and not fine and lens.size[0] < SMALL_CELL * columns else 1
    if chosen is None:
        winner = model.winners(np.moveaxis(values, 0, -1))
        image = shade_by_winner(model, values, winner, slots, ramps, pause)
        pause()
        stretches = class_boundaries(model, values[:, ::stride, ::stride], winner[::stride, ::stride], pause)
        boundary, margins = [line * stride for line in stretches], []
    else:
        machine = model.machines[0]
        negative = -1 if machine.negative is None else slots[machine.negative]
        image = shade_by_sign(values[0], negative, slots[machine.positive], ramps)
        pause()
        # The joint machine's margins lie between two classes' scores, not at ±1 of one.
        levels = (0.0,) if model.scheme.is_joint else (0.0, -1.0, 1.0)
        traced = level_lines(values[0, ::stride, ::stride], *levels)
        boundary, *sides = ([line * stride for line in lines] for lines in traced)
        margins = [line for side in sides for line in side]

    def in_data_units(lines: list[Floats]) -> Lines:
        cell = (xs[-1] - xs[0]) / (columns - 1), (ys[-1] - ys[0]) / (rows - 1)
        return tuple(line * cell + (xs[0], ys[0]) for line in lines)

    curves = tuple(
        (int(slots[machine.positive]) if chosen is None else -1, np.column_stack([xs, f[0]]))
        for machine, f in zip(model.machines, values, strict=True)
        if not down
    )
    lines = in_data_units(boundary), in_data_units(margins)
    return Frame(fit, lens, fine, anchor, xs, ys, values, image, *lines, curves)


def _grid_size(model: Model, lens: Lens, fine: bool) -> tuple[int, int]:
    width, height = lens.size
    if len(lens.axes) == 1:
        return width, 2
    most_points, most_terms, most_values = _BUDGET[fine]
    points = min(most_points, most_terms / (1 + point_cost(model)), most_values / len(model.machines))
    pixels_a_cell = max(1.0 if fine else 3.0, math.sqrt(width * height / max(points, _FEWEST_POINTS)))
    return max(3, round(width / pixels_a_cell) | 1), max(
        3, round(height / pixels_a_cell) | 1
    )  # odd, to halve evenly
