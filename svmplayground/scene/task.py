"""Changing what a scene asks for: classes, a number or outliers. No point and no class is lost."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from svmplayground.errors import InputError
from svmplayground.scene.cells import Cells, Role
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.roles import with_label
from svmplayground.scene.scene import Scene, first_view
from svmplayground.svm.base.labels import MAX_CLASSES
from svmplayground.svm.formulations.regression import default_settings
from svmplayground.svm.models.params import Params
from svmplayground.svm.models.tasks import Task

_FIRST_CLICKS = {"C": 10.0, "epsilon": 0.5, "gamma": 0.3}  # they suit a curve across the blank canvas


def with_task(scene: Scene, task: Task) -> Scene:
    """The settings that belong to one task start from their defaults.

    Where a table's label becomes the target, or the reverse, the scene is a new document, as after any change of roles.
    """
    if task == scene.params.task:
        return scene
    data = scene.data
    if data.is_from_file and len(data) and (label := _label_for(data, task)):
        return with_label(scene, label.name, task)
    changes: dict[str, Any] = {"task": task, "nu": None}
    if task.has_target:
        data = replace(data, target=_likeliest_target(scene))
        changes |= _regression_settings(data)
    elif scene.params.task.has_target and len(data):
        changes |= {"C": Params.C}
    changed = replace(scene, data=data, params=replace(scene.params, **changes))
    if changed.target == scene.target:
        return changed
    if data.is_wide:
        changed = replace(changed, view=first_view(data, changed.params))
    else:  # the picture stays as it is
        changed = replace(changed, view=replace(scene.view, train_on_all=True))
    return changed.with_params(scale="auto" if data.is_wide else scene.params.scale)


def first_params(data: Dataset, settings: Mapping[str, Any]) -> Params:
    """Return the settings for freshly loaded data. In regression C and ε default to the target's scale."""
    return Params(**({} if data.target is None else _regression_settings(data)) | dict(settings))


def _label_for(data: Dataset, task: Task) -> Cells | None:
    """The column of a table that has to change its role for this task."""
    if task.has_target and data.has_classes and data.target is None:
        return next(own for own in data.table if own.role is Role.LABEL).as_numbers()
    if not task.has_classes or data.has_classes:
        return None
    if data.target is not None:
        target = data.features[data.target]
        are_codes = target.distinct <= len(data) / 2 or not (target.values % 1).any()
        return target if are_codes and target.distinct <= MAX_CLASSES else None
    able = [own for own in data.carried if 1 < own.distinct <= min(MAX_CLASSES, len(data) / 2)]
    return able[0] if len(able) == 1 else None


def _likeliest_target(scene: Scene) -> int:
    """The one chosen before; in a plane, what runs up the picture; else the last numeric column."""
    data = scene.data
    numeric = [
        column
        for column in (scene.view.axes if data.n_features == 2 else range(data.n_features))
        if data.levels_of(column) is None and not data.features[column].gaps
    ]
    if data.n_features < 2 or not numeric:
        raise InputError("Regression needs a column of numbers to predict, and another to predict it from.")
    return data.target if data.target is not None and data.target in numeric else numeric[-1]


def _regression_settings(data: Dataset) -> dict[str, Any]:
    target = data.X[~data.held_out, data.target]
    return default_settings(target) if len(target) > (not data.is_from_file) else _FIRST_CLICKS
