"""Changing what a scene asks for: classes, a number or outliers. No point and no class is lost."""

from dataclasses import replace
from typing import Any

from svmplayground.errors import InputError
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.scene import Scene, first_view
from svmplayground.svm.formulations.regression import default_settings
from svmplayground.svm.params import REGRESS, Params

_FIRST_CLICKS = {"C": 10.0, "epsilon": 0.5, "gamma": 0.3}  # they suit a curve across the blank canvas


def with_task(scene: Scene, task: str) -> Scene:
    """The settings that belong to one task start from their defaults."""
    if task == scene.params.task:
        return scene
    data = scene.data
    changes: dict[str, Any] = {"task": task, "nu": None}
    if task == REGRESS:
        data = replace(data, target=_likeliest_target(scene))
        changes |= _regression_settings(data)
    elif scene.params.task == REGRESS and len(data):
        changes |= {"C": Params.C}
    changed = replace(scene, data=data, params=replace(scene.params, **changes))
    if changed.target == scene.target:
        return changed
    if data.n_features > 2:
        changed = replace(changed, view=first_view(data, changed.params))
    else:  # the picture stays as it is
        changed = replace(changed, view=replace(scene.view, train_on_all=True))
    return changed.with_params(scale="auto" if data.n_features > 2 else scene.params.scale)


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
    return numeric[-1] if data.target is None else data.target


def _regression_settings(data: Dataset) -> dict[str, Any]:
    target = data.X[~data.held_out, data.target]
    return default_settings(target) if len(target) > 1 else _FIRST_CLICKS
