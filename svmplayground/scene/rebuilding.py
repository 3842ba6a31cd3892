"""Makes a scene anew from its columns and the rows set aside, once their roles have changed."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from svmplayground.errors import InputError
from svmplayground.scene.assembling import assembled
from svmplayground.scene.cells import Cells, Role
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.origin import HELD_OUT, Origin, Rows
from svmplayground.scene.scene import Scene, fitted_encoder
from svmplayground.svm.base.labels import MAX_CLASSES
from svmplayground.svm.models.params import Params
from svmplayground.svm.models.tasks import Task


def rebuilt(
    scene: Scene,
    origin: Origin,
    roles: list[Role],
    task: Task,
    missing: str,
    features: Sequence[str] = (),
    change: Callable[[Cells], Cells] = lambda column: column,
) -> Scene:
    """Return the scene with these roles, which are as `columns_of` gives them, and each column so changed."""
    rows = _every_row(scene.data, origin)
    target = rows.columns[roles.index(Role.LABEL)].name if task.has_target else None
    rows = replace(rows, columns=tuple(map(change, rows.columns)))
    columns = tuple(
        _as_target(own, origin) if own.name == target else _in_role(own, _held_role(own, role, task), origin)
        for own, role in zip(rows.columns, roles, strict=True)
    )
    rows = replace(rows, columns=columns)
    for column in columns:
        _require_fit_for_role(column)
    data, notes = assembled(rows, origin, scene.data, missing, target, features)
    data = _with_target(data, target or _target_name(scene.data))
    params = replace(_params(scene, data), missing=missing, **_task_settings(scene, data, task))
    new = Scene.of(data, params, scene.title, (*origin.notes, *notes))
    return _with_view_of(scene, replace(new, style=scene.style))


def _held_role(column: Cells, role: Role, task: Task) -> Role:
    """Classes that the task does not predict stay classes, for when it changes back."""
    return Role.LABEL if not task.has_classes and (column.role, role) == (Role.LABEL, Role.CARRIED) else role


def _as_target(column: Cells, origin: Origin) -> Cells:
    numbers = _in_role(column, Role.FEATURE, origin).as_numbers()
    if numbers is None or numbers.reading.is_moment:
        raise InputError(
            f"“{column.name}” holds {'dates' if numbers else 'text'}, and regression predicts a number."
        )
    return numbers


def _target_name(data: Dataset) -> str | None:
    return None if data.target is None else data.feature_names[data.target]


def _with_target(data: Dataset, name: str | None) -> Dataset:
    """The other tasks remember it for as long as it could be one."""
    able = (
        at for at, own in enumerate(data.features) if own.name == name and own.levels is None and not own.gaps
    )
    return replace(data, target=next(able, None) if data.n_features > 1 else None)


def _task_settings(scene: Scene, data: Dataset, task: Task) -> dict[str, Any]:
    """C and ε are in the target's units, so they start anew with it."""
    was = scene.params.task
    settings: dict[str, Any] = {} if task == was else {"task": task, "nu": None}
    is_same = task.has_target and was == task and _target_name(data) == _target_name(scene.data)
    # Settings that followed the target go on following it, as when a mark for a gap is taken out of it.
    is_chosen = is_same and not math.isclose(scene.params.C, task.default_settings(scene.problem.y)["C"])
    if task.has_target and not is_chosen:
        return settings | task.default_settings(data.X[~data.held_out, data.target])
    return settings | ({"C": Params.C} if was.has_target and not task.has_target else {})


def _in_role(column: Cells, role: Role, origin: Origin) -> Cells:
    if column.role is role:
        return column
    column = replace(column, role=role)
    return column.as_truths(origin.truths[column.name]) if column.name in origin.truths else column


def _every_row(data: Dataset, origin: Origin) -> Rows:
    """The points and the rows set aside: the file's in its order, then a test file's, then those added."""
    rows = Rows(origin.points.numbers, origin.points.edits | np.int8(HELD_OUT) * data.held_out, data.table)
    if origin.aside is None:
        return rows
    rows = rows.joined(origin.aside)
    return rows.taken(np.lexsort((abs(rows.numbers), rows.numbers == 0, rows.numbers <= 0)))


def _require_fit_for_role(column: Cells) -> None:
    name = f"“{column.name}”"
    if column.role is Role.LABEL and column.distinct > MAX_CLASSES:
        raise InputError(
            f"{name} has {column.distinct:,} different values, and the limit is {MAX_CLASSES} classes."
            + " Regression can predict it as a number." * (column.levels is None)
        )
    if column.role in (Role.LABEL, Role.FEATURE, Role.WEIGHT) and column.kind == "empty":
        raise InputError(f"{name} has no values.")
    if column.role is Role.WEIGHT and (column.levels is not None or (column.values < 0).any()):
        found = "negative numbers" if column.levels is None else "text"
        raise InputError(f"{name} holds {found}. A weight must be a number, 0 or more.")


def _params(scene: Scene, data: Dataset) -> Params:
    params, old = scene.unresolved_params, scene.data
    automatic = fitted_encoder(old, replace(params, scale="auto")).scale
    if params.scale == automatic:  # it was the right one for the old columns, and not a choice
        params = replace(params, scale="auto")
    if data.label_name != old.label_name and not isinstance(params.class_weight, str):
        params = replace(params, class_weight="none")
    return params


def _with_view_of(old: Scene, new: Scene) -> Scene:
    """The picture stays where its axes are still features, and the target is the same."""
    if new.params.task.has_target or old.params.task.has_target:
        before, now = old.problem.label_name, new.problem.label_name
        if (
            old.params.task != new.params.task
            or before != now
            or min(len(old.columns), 3) != min(len(new.columns), 3)
        ):
            return new
    shown, names = [old.data.feature_names[axis] for axis in old.view.axes], new.data.feature_names
    projection = old.view.projection if old.data.is_wide and new.data.is_wide else new.view.projection
    if len(shown) == len(new.view.axes) and set(shown) <= set(names):
        new = new.with_view(axes=tuple(map(names.index, shown)))
        bounds = old.view.bounds if len(new.data) == len(old.data) and not new.data.levels else None
        new = new.with_view(bounds=bounds, equal_aspect=old.view.equal_aspect)
    return new.with_view(train_on_all=old.view.train_on_all, projection=projection)
