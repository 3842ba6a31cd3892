"""Makes a Frame: evaluates a model over a view, shades it, and traces its lines."""

import math
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from svmplayground.arrays import Floats
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.fields.field import point_cost
from svmplayground.svm.models.model import Model
from svmplayground.svm.models.probability import logistic
from svmplayground.work.drawing import shading
from svmplayground.work.drawing.blends import Discriminant, ModelView, Principal
from svmplayground.work.drawing.columns import Columns
from svmplayground.work.drawing.contours import class_boundaries, level_lines
from svmplayground.work.drawing.frame import SMALL_CELL, Frame, Lens, Lines
from svmplayground.work.drawing.projection import Projection, Scale
from svmplayground.work.drawing.regression import contour_levels, graph_frame, shade_by_height
from svmplayground.work.drawing.undefined import without_undefined
from svmplayground.work.fit import Fit

PROJECTIONS: dict[str, type[Projection]] = {
    kind.name: kind for kind in (ModelView, Principal, Discriminant, Columns)
}

# Grid points, grid points × support vectors, and grid points × machines: in motion, and at rest.
_BUDGET = {False: (66_000, 1.2e8, 1.3e5), True: (2_500_000, 4e10, 2e7)}
_COUPLING_COST = 2  # in machines' values, for each pair of classes
_FEWEST_POINTS = 1200
_LARGEST_VALUE = 1e100

_latest: WeakKeyDictionary[Fit, tuple[object, Projection]] = WeakKeyDictionary()


def trace(fit: Fit, lens: Lens, fine: bool, pause: Pause = lambda: None) -> Frame:
    slots, chosen = fit.scene.problem.slots, fit.machine_index(lens.machine)
    model = fit.model if chosen is None else fit.model.alone(chosen)
    projection = _projected(fit, lens, chosen, pause)
    if lens.fits_data:
        lens = lens._replace(bounds=projection.bounds)
    if projection.target_axis is not None:
        return graph_frame(fit, lens, fine, projection, pause)
    columns, rows = _grid_size(model, projection, lens, fine)
    xs = np.linspace(lens.bounds.left, lens.bounds.right, columns)
    ys = np.linspace(lens.bounds.bottom, lens.bounds.top, rows)
    values = projection.grid(model, xs, ys, pause)
    undefined = None
    if not math.isfinite(values.sum()):  # a polynomial far from the data, or a typed formula anywhere
        undefined = np.isnan(values.min(axis=0))
        values = np.clip(np.nan_to_num(values), -_LARGEST_VALUE, _LARGEST_VALUE)

    ramps = shading.colour_ramps(lens.background, lens.colours, len(fit.scene.data.class_names))
    # A moving line is smooth enough with a vertex every few pixels, and costs half.
    stride = 2 if not projection.is_striped and not fine and lens.size[0] < SMALL_CELL * columns else 1
    cell = stride * (xs[-1] - xs[0]) / (columns - 1), stride * (ys[-1] - ys[0]) / (rows - 1)
    sparse = values[:, ::stride, ::stride]

    def placed(*groups: list[Floats]) -> Lines:
        return tuple(line * cell + (xs[0], ys[0]) for lines in groups for line in lines)

    contours: Lines = ()
    if scale := projection.scale(fit, chosen):
        image = _shaded(values[0], scale, model, lens, ramps)
        pause()
        half = model.sigmoids.even_at(chosen) if model.sigmoids and chosen is not None else None
        zero, *others = level_lines(
            sparse[0], scale.boundary, *scale.margins, *([] if half is None else [half])
        )
        lines = placed(zero), placed(*others[: len(scale.margins)]), placed(*others[len(scale.margins) :])
    elif not model.classes:
        image, lines = shade_by_height(values[0], fit.scene, lens.background), ((), (), ())
        contours = placed(*level_lines(sparse[0], *contour_levels(fit.scene)))
    else:
        winner = model.winners(np.moveaxis(values, 0, -1))
        if lens.by_probability and model.sigmoids:
            image = shading.shade_by_likeliest(model, values, slots, ramps, pause)
        else:
            image = shading.shade_by_winner(model, values, winner, slots, ramps, pause)
        pause()
        lines = placed(class_boundaries(model, sparse, winner[::stride, ::stride], pause)), (), ()
    curves = tuple(
        (int(slots[machine.positive]) if chosen is None else -1, np.column_stack([xs, f[0]]))
        for machine, f in (zip(model.machines, values, strict=True) if projection.is_graph else ())
    )
    if fine:
        projection.count_misplaced(fit, chosen, pause)
    frame = Frame(
        fit,
        lens,
        fine,
        projection,
        scale,
        projection.misplaced,
        xs,
        ys,
        values,
        image,
        *lines,
        curves,
        contours,
    )
    return frame if undefined is None else without_undefined(frame, undefined)


def _projected(fit: Fit, lens: Lens, chosen: int | None, pause: Pause) -> Projection:
    """Kept for as long as the fit is, so that panning works no places out again."""
    wanted = lens.projection, lens.axes, lens.slice_id, chosen
    known = _latest.get(fit)
    if known is None or known[0] != wanted:
        # A fit of two columns can still be here when all are asked for.
        is_whole = fit.scene.uses_every_input
        name = lens.projection if is_whole else Columns.name
        scene = fit.scene.with_view(
            projection=name, axes=lens.axes, train_on_all=is_whole, slice_id=lens.slice_id, bounds=None
        )
        known = _latest[fit] = wanted, PROJECTIONS[name].of(fit, scene, chosen, pause)
    return known[1]


def _shaded(
    f: Floats, scale: Scale, model: Model, lens: Lens, ramps: NDArray[np.uint32]
) -> NDArray[np.uint32]:
    if scale.machine is None:  # only the wrong side is shaded, since the right side is every class's
        return np.where(f < 0, shading.shade_by_sign(f - 1, -1, -1, ramps), shading.plain(lens.background))
    if not model.params.task.has_classes:  # f has no unit of its own, and only the inside is shaded
        known = model.machines[0].solution.f
        deepest = max(0.0 if known is None else float(known.max()), model.params.tol)
        inside = shading.shade_by_sign(f * (2 / deepest), scale.negative, scale.positive, ramps)
        return np.where(f >= 0, inside, shading.plain(lens.background))
    if lens.by_probability and model.sigmoids:
        P = logistic(f * model.sigmoids.slope[scale.machine] + model.sigmoids.offset[scale.machine])
        return shading.shade_by_probability(P, scale.negative, scale.positive, ramps)
    return shading.shade_by_sign(
        f - scale.boundary if scale.boundary else f, scale.negative, scale.positive, ramps
    )


def _grid_size(model: Model, projection: Projection, lens: Lens, fine: bool) -> tuple[int, int]:
    width, height = lens.size
    if projection.is_striped:
        return width, 2
    most_points, most_terms, most_values = _BUDGET[fine]
    values = len(model.machines)
    if lens.by_probability and model.sigmoids and values > 1:
        values += _COUPLING_COST * len(model.classes) ** 2
    points = min(
        most_points, most_terms / (1 + point_cost(model, projection.is_oblique)), most_values / values
    )
    pixels_a_cell = max(1.0 if fine else 3.0, math.sqrt(width * height / max(points, _FEWEST_POINTS)))
    columns, rows = (max(3, round(side / pixels_a_cell) | 1) for side in lens.size)  # odd, to halve evenly
    return columns, rows
