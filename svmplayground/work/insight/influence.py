"""What one place sees of a model: the kernel around it, and each support vector's share of f there."""

from dataclasses import dataclass, replace

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.scene.scene import Scene
from svmplayground.scene.view import Bounds
from svmplayground.svm.base.outcome import Solution, Stop
from svmplayground.svm.fields.field import decision_grid
from svmplayground.svm.fields.plane import GridPlane
from svmplayground.svm.insight.gram import Gram
from svmplayground.svm.solvers.kernel_values import kernel_matrix
from svmplayground.work.drawing.contours import level_lines
from svmplayground.work.drawing.frame import Lines
from svmplayground.work.fit import Fit

_GRID = 120, 96  # columns, rows
_BELL_LEVELS = (0.1, 0.5, 0.9)


@dataclass(frozen=True, eq=False)
class Influence:
    fit: Fit
    axes: tuple[int, ...]
    place: tuple[float, float]
    machine: int
    ids: Ints  # of the support vectors, the largest share first
    coef: Floats
    similarity: Floats  # K(xᵢ, x)
    f: float
    bounds: Bounds
    field: Floats  # K(x, ·) over the bounds, the first row lowest
    levels: tuple[tuple[float, Lines], ...]

    @property
    def shares(self) -> Floats:
        return self.coef * self.similarity


def influence_at(
    fit: Fit, scene: Scene, place: tuple[float, float], point: Floats, machine: int | None, bounds: Bounds
) -> Influence | None:
    """`point` is the place as one row of the columns trained on. None where the kernel overflows."""
    model = fit.model
    decision = model.decision(point)
    if not np.isfinite(decision).all():
        return None
    index = fit.machine_index(machine)
    index = _deciding_machine(fit, decision) if index is None else index
    own = model.machines[index]
    similarity = kernel_matrix(model.kernel, model.encoder.apply(point), model.vectors_of(own))[0]
    field = _kernel_around(fit, scene, point, bounds)
    is_defined = ~np.isnan(field)
    if not (is_defined.any() and np.isfinite(field[is_defined]).all() and np.isfinite(similarity).all()):
        return None
    order = np.argsort(-np.abs(own.coef * similarity), kind="stable")
    levels = _BELL_LEVELS if model.kernel.is_radial else _round_levels(field[is_defined])
    cell = np.array([bounds.right - bounds.left, bounds.top - bounds.bottom]) / np.subtract(_GRID, 1)
    lines = tuple(
        (level, tuple(line * cell + (bounds.left, bounds.bottom) for line in found))
        for level, found in zip(levels, level_lines(field, *levels), strict=True)
    )
    field[~is_defined] = 0.0  # unshaded, now that no line can take it for a value
    ids, f = fit.ids_of(own.support[order]), float(decision[0, index])
    return Influence(
        fit, scene.view.axes, place, index, ids, own.coef[order], similarity[order], f, bounds, field, lines
    )


def gram_of(scene: Scene) -> Gram:
    problem, kernel = scene.problem, scene.params.make_kernel()
    kernel.check_width(problem.encoder.width)
    classes = problem.y if problem.classes else np.zeros(len(problem.y), dtype=np.int64)
    return Gram.of(kernel, problem.X, classes, problem.encoder)


def _deciding_machine(fit: Fit, decision: Floats) -> int:
    """The winning class's own machine, or its narrowest duel."""
    winner = int(fit.model.winners(decision)[0])
    leads = {
        index: f if machine.positive == winner else -f
        for index, (machine, f) in enumerate(zip(fit.model.machines, decision[0].tolist(), strict=True))
        if winner in (machine.positive, machine.negative)
    }
    return min(leads, key=lambda index: leads[index])


def _kernel_around(fit: Fit, scene: Scene, point: Floats, bounds: Bounds) -> Floats:
    """K(x, ·) is the f of a machine whose only vector is x."""
    model = fit.model
    vector = model.encoder.apply(point)
    w = vector[0] if model.kernel.has_weights else None
    alone = Solution(Stop.CONVERGED, np.zeros(1, dtype=np.int64), np.ones(1), 0.0, 0, w)
    machine = model.machines[0]._replace(support=alone.support, solution=alone)
    across, *down = (scene.columns.index(axis) for axis in scene.view.axes if axis != scene.target)
    xs, ys = np.linspace(*bounds[:2], _GRID[0]), np.linspace(*bounds[2:], _GRID[1])
    is_turned = scene.view.axes[0] == scene.target
    plane = GridPlane(point[0], across, down[0] if down else None, *((ys, xs) if is_turned else (xs, ys)))
    field = decision_grid(replace(model, machines=(machine,), support=alone.support, vectors=vector), plane)[
        0
    ]
    return np.array(field.T if is_turned else field, order="C")


def _round_levels(field: Floats) -> tuple[float, ...]:
    """A few short numbers that divide the picture into like areas."""
    if field.min() == field.max():
        return ()
    low, middle, high = np.sort(field, axis=None)[np.array([1, 3, 5]) * field.size // 6].tolist()
    levels = (low, 0.0 if low < 0 < high else middle, high)
    return tuple(sorted({float(f"{level:.1g}") for level in levels}))
