"""When cross-validation may start unasked, and when its result still speaks of a scene."""

from dataclasses import replace

import numpy as np

from svmplayground.scene.scene import Scene
from svmplayground.svm.kernels.typed import TYPED

_MOST_ROWS, _MOST_FEATURES, _MOST_CLASSES = 2000, 200, 10
_MODEST_ROWS, _MODEST_CELLS = 20_000, 2_000_000


def can_be_scored(scene: Scene) -> bool:
    """No row says whether it is an outlier."""
    return scene.problem.is_solvable and scene.params.task.has_truth


def is_small(scene: Scene) -> bool:
    """Whether a few hundred fits take only seconds."""
    rows, features = len(scene.problem.rows), scene.problem.encoder.width
    return rows <= _MOST_ROWS and features <= _MOST_FEATURES and len(scene.problem.classes) <= _MOST_CLASSES


def is_modest(scene: Scene) -> bool:
    """Whether five more fits are a fair price for an honest score."""
    rows = len(scene.problem.rows)
    return rows <= _MODEST_ROWS and rows * scene.problem.encoder.width <= _MODEST_CELLS


def same_solve(then: Scene, now: Scene) -> bool:
    """Whether the same machines answer both. The threshold and the probabilities come after the solve."""
    if then.data is not now.data:
        return False
    if then.params != now.params:
        params = replace(then.params, threshold=now.params.threshold, probability=now.params.probability)
        then = replace(then, params=params)
    return then.asks_the_same(now)


def what_changed(then: Scene, now: Scene, apart_from: tuple[str, ...] = ()) -> str:
    """In words; empty where folds of both scenes would give the same scores. `apart_from` names settings."""
    if then.params.task != now.params.task:
        return "the task has changed"
    if then.columns != now.columns:
        return "the columns have changed"
    if not _same_training_points(then, now):
        return "the points have changed"
    before, after = then.unresolved_params.in_use(), now.unresolved_params.in_use()
    idle = {"probability", *apart_from}
    changed = {name for name in before | after if before.get(name) != after.get(name)} - idle
    if changed & {"kernel", *TYPED}:
        return "the kernel has changed"
    if "scale" in changed:
        return "the scaling has changed"
    return "the settings have changed" if changed else ""


def _same_training_points(then: Scene, now: Scene) -> bool:
    one, other = then.problem, now.problem
    return then.data is now.data or (
        one.classes == other.classes
        and np.array_equal(one.ids, other.ids)
        and np.array_equal(one.y, other.y)
        and np.array_equal(one.X, other.X, equal_nan=True)
        and np.array_equal(one.weights, other.weights)  # type: ignore[arg-type]
    )
