"""Makes a scene anew from its columns and the rows set aside, once their roles have changed."""

from dataclasses import replace
from typing import Any

import numpy as np

from svmplayground.arrays import Bools
from svmplayground.errors import InputError
from svmplayground.scene.cells import Cells, Role
from svmplayground.scene.dataset import FIRST_CLASSES, Dataset
from svmplayground.scene.left_out import losses
from svmplayground.scene.origin import HELD_OUT, Origin, Rows
from svmplayground.scene.scene import Scene, fitted_encoder
from svmplayground.svm.base.labels import MAX_CLASSES
from svmplayground.svm.encoding.preparation import MOST_INDICATORS
from svmplayground.svm.formulations.regression import default_settings
from svmplayground.svm.models.params import CLASSIFY, REGRESS, Params


def rebuilt(scene: Scene, origin: Origin, roles: list[Role], task: str, missing: str) -> Scene:
    """`roles` are as `columns_of` gives them under this task."""
    rows = _every_row(scene.data, origin)
    target = rows.columns[roles.index(Role.LABEL)].name if task == REGRESS else None
    columns = tuple(
        _as_target(own, origin) if own.name == target else _in_role(own, _held_role(own, role, task), origin)
        for own, role in zip(rows.columns, roles, strict=True)
    )
    rows = replace(rows, columns=columns)
    for column in columns:
        _require_fit_for_role(column)
    kept, notes = _complete(rows, origin.drops_gaps, target)
    data = _dataset(scene.data, rows.taken(kept), origin, rows.taken(~kept))
    data = _with_target(data, target or _target_name(scene.data))
    if data.weights is not None and len(data) and not data.weights[~data.held_out].any():
        raise InputError(f"Every training row has the weight 0 in “{data.weight_name}”.")
    notes += [
        f'Column "{name}" has {len(levels):,} values, so only its {MOST_INDICATORS} commonest get indicators.'
        for name, levels in zip(data.feature_names, data.levels, strict=False)
        if levels and len(levels) > MOST_INDICATORS
    ]
    params = replace(_params(scene, data), missing=missing, **_task_settings(scene, data, task))
    new = Scene.of(data, params, scene.title, (*origin.notes, *notes))
    return _with_view_of(scene, replace(new, style=scene.style))


def _held_role(column: Cells, role: Role, task: str) -> Role:
    """Classes that the task does not predict stay classes, for when it changes back."""
    return Role.LABEL if task != CLASSIFY and (column.role, role) == (Role.LABEL, Role.CARRIED) else role


def _as_target(column: Cells, origin: Origin) -> Cells:
    numbers = _in_role(column, Role.FEATURE, origin).as_numbers()
    if numbers is None:
        raise InputError(f"“{column.name}” holds text, and regression predicts a number.")
    return numbers


def _target_name(data: Dataset) -> str | None:
    return None if data.target is None else data.feature_names[data.target]


def _with_target(data: Dataset, name: str | None) -> Dataset:
    """The other tasks remember it for as long as it could be one."""
    able = (
        at for at, own in enumerate(data.features) if own.name == name and own.levels is None and not own.gaps
    )
    return replace(data, target=next(able, None) if data.n_features > 1 else None)


def _task_settings(scene: Scene, data: Dataset, task: str) -> dict[str, Any]:
    """C and ε are in the target's units, so they start anew with it."""
    was = scene.params.task
    settings: dict[str, Any] = {} if task == was else {"task": task, "nu": None}
    if task == REGRESS and (was != task or _target_name(data) != _target_name(scene.data)):
        return settings | default_settings(data.X[~data.held_out, data.target])
    return settings | ({"C": Params.C} if was == REGRESS != task else {})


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


def _complete(rows: Rows, drops_gaps: bool, target: str | None) -> tuple[Bools, list[str]]:
    """The rows that can be points, and a note on the others."""
    lacking, unfillable, causes = np.zeros(len(rows), dtype=bool), np.zeros(len(rows), dtype=bool), []
    for own in rows.columns:
        is_needed = own.role in (Role.LABEL, Role.WEIGHT) or own.name == target
        if (is_needed or (drops_gaps and own.role is Role.FEATURE and own.levels is None)) and own.gaps:
            lacking |= own.is_gap
            unfillable |= own.is_gap & is_needed
            causes.append(f'{own.gaps:,} in "{own.name}"')
    if not (count := int(lacking.sum())):
        return ~lacking, []
    if lacking.all():
        raise InputError(f"No row would be complete. Values are missing: {', '.join(causes)}.")
    label = next((own for own in rows.columns if own.role is Role.LABEL), None)
    note = f"Left out {count:,} {'row' if count == 1 else 'rows'} with a missing value: {', '.join(causes)}."
    return ~lacking, [" ".join([note, *losses(label, lacking, lacking & ~unfillable)])]


def _dataset(old: Dataset, rows: Rows, origin: Origin, aside: Rows) -> Dataset:
    def having(*roles: Role) -> list[Cells]:
        return [own for own in rows.columns if own.role in roles]

    features = [own if own.levels is None else own.as_text() for own in having(Role.FEATURE)]
    label, weights = (next(iter(having(role)), None) for role in (Role.LABEL, Role.WEIGHT))
    label, label_name = label and label.as_text(), label.name if label else None
    if label and old.has_classes and label.name == old.label_column:  # each class keeps its colour
        label = Cells("", Role.LABEL, np.empty(0), old.class_names).joined(label)
        label_name = old.label_name
    data = Dataset.of(
        np.column_stack([own.values for own in features]),
        label.values if label else np.zeros(len(rows)),
        (label.levels if label else None) or FIRST_CLASSES,
        [own.name for own in features],
        label_name,
        old.named_features,
        old.index_base,
        weights.values if weights else None,
        weights.name if weights else None,
        tuple(own.levels for own in features),
    )
    points = Rows(rows.numbers, rows.edits & ~HELD_OUT, tuple(having(Role.CARRIED, Role.IGNORED)))
    origin = replace(origin, points=points, aside=aside or None)
    return replace(data, held_out=rows.held_out, origin=origin, has_classes=label is not None)


def _params(scene: Scene, data: Dataset) -> Params:
    params, old = scene.unresolved_params, scene.data
    automatic = fitted_encoder(
        old, replace(params, scale="auto", missing="fill" if old.has_gaps else "drop")
    ).scale
    if params.scale == automatic:  # it was the right one for the old columns, and not a choice
        params = replace(params, scale="auto")
    if data.label_name != old.label_name and not isinstance(params.class_weight, str):
        params = replace(params, class_weight="none")
    return params


def _with_view_of(old: Scene, new: Scene) -> Scene:
    """The picture stays where its axes are still features, and the target is the same."""
    if new.params.task == REGRESS or old.params.task == REGRESS:
        before, now = old.problem.label_name, new.problem.label_name
        if (
            old.params.task != new.params.task
            or before != now
            or min(len(old.columns), 3) != min(len(new.columns), 3)
        ):
            return new
    shown, names = [old.data.feature_names[axis] for axis in old.view.axes], new.data.feature_names
    projection = old.view.projection if min(old.data.n_features, len(names)) > 2 else new.view.projection
    if len(shown) == len(new.view.axes) and set(shown) <= set(names):
        new = new.with_view(axes=tuple(map(names.index, shown)))
        bounds = old.view.bounds if len(new.data) == len(old.data) and not new.data.levels else None
        new = new.with_view(bounds=bounds, equal_aspect=old.view.equal_aspect)
    return new.with_view(train_on_all=old.view.train_on_all, projection=projection)
