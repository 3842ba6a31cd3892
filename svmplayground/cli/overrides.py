"""Applies the options that choose a task, columns and rows to a scene or a sample."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

import numpy as np

from svmplayground.errors import InputError
from svmplayground.formats.tables.phrases import listed
from svmplayground.scene.cells import Role
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.roles import with_label, with_missing, with_role
from svmplayground.scene.samples import PREFIX
from svmplayground.scene.scene import Scene
from svmplayground.scene.task import with_task
from svmplayground.svm.encoding.preparation import MOST_INDICATORS
from svmplayground.svm.models.params import CLASSIFY, OUTLIERS, REGRESS, Params


def with_task_as_told(scene: Scene, args: Namespace) -> Scene:
    """With the column that --label names as what is predicted, or for outliers as what is not trained on."""
    task, data = args.settings.get("task", scene.params.task), scene.data
    if task == scene.params.task == CLASSIFY and "C" in args.settings:
        scene = scene.with_params(nu=None)
    is_the_classes = data.has_classes and args.label in (data.label_name, str(data.n_features + 1))
    if args.label is None or (is_the_classes and task != REGRESS):
        return with_task(scene, task)
    if task == CLASSIFY and data.has_classes:
        raise InputError(
            f"{args.file}: Its points have their classes already, so --label cannot change them."
        )
    name = data.label_column if is_the_classes else _column(data, args.label, args.file)
    if task == OUTLIERS:
        return with_role(with_task(scene, task), name, Role.CARRIED)
    return with_role(scene, name, Role.LABEL) if task == scene.params.task else with_label(scene, name, task)


def only_columns(scene: Scene, columns: tuple[int, ...]) -> Dataset:
    """The target, if there is one, comes last."""
    data, target = scene.data, None if scene.target is None else len(columns)
    columns = columns if scene.target is None else (*columns, scene.target)
    levels = tuple(data.levels_of(column) for column in columns)
    return replace(
        data,
        X=data.X.take(columns, axis=1),
        feature_names=tuple(data.feature_names[column] for column in columns),
        levels=levels if any(levels) else (),
        origin=None,
        target=target,
    )


def with_text_and_gaps(scene: Scene, settings: dict[str, Any]) -> Scene:
    """A scene keeps the rows and the text that it does not train on, so options can bring them back."""
    data, missing = scene.data, settings.get("missing", scene.params.missing)
    if missing != scene.params.missing and (data.has_gaps or (data.origin and data.origin.aside)):
        scene = with_missing(scene, missing)
    if settings.get("text") == "encode" and not data.levels:
        for column in data.spare:
            is_plain = column.kind == "text" and column.distinct + bool(column.gaps) <= MOST_INDICATORS
            if is_plain and column.role is Role.IGNORED:
                scene = with_role(scene, column.name, Role.FEATURE)
    return scene


def with_columns(scene: Scene, args: Namespace) -> Scene:
    data = scene.data
    spare = {column.name for column in data.spare}
    is_ready = args.weights in (None, data.weight_name, *spare)
    weights = None if is_ready else data.feature_names[_weights_column(data, args)]
    names = [] if args.features is None else [name.strip() for name in args.features.split(",")]
    names = [name if name in spare else data.feature_names[_feature(data, name, args.file)] for name in names]
    for name in filter(spare.__contains__, names):
        scene = with_role(scene, name, Role.FEATURE)
    if args.weights in spare:
        scene = with_role(scene, args.weights, Role.WEIGHT)
    data = scene.data
    weights_at = None if weights is None else data.feature_names.index(weights)
    if names:
        columns = tuple(_feature(data, name, args.file) for name in names)
        if len(set(columns)) < len(columns):
            raise InputError(f"{args.file}: A feature is chosen twice in “{args.features}”.")
    elif weights_at is not None:
        columns = tuple(column for column in scene.columns if column != weights_at)
    else:
        return scene
    if scene.target is not None and scene.target in (*columns, weights_at):
        role = "a feature" if scene.target in columns else "the weights"
        raise InputError(f"{args.file}: “{scene.problem.label_name}” is the target, so it cannot be {role}.")
    if weights_at is not None:
        data = _weighted_by(data, weights_at, columns, args.file)
    params = scene.unresolved_params
    if args.file.startswith(PREFIX):  # nobody chose a sample's scaling
        params = replace(params, scale=Params.scale)
    part = only_columns(scene.with_data(data), columns)
    data = _with_origin_of(scene.data, part)
    return replace(Scene.of(data, params, scene.title, scene.notes), style=scene.style)


def _with_origin_of(whole: Dataset, part: Dataset) -> Dataset:
    """The rows keep their identity, and the columns that lost their roles stay at hand."""
    if whole.origin is None:
        return part
    used = {column.name for column in part.table}
    idle = {Role.FEATURE: Role.IGNORED, Role.WEIGHT: Role.CARRIED}
    spare = tuple(
        replace(own, role=idle.get(own.role, own.role)) for own in whole.table if own.name not in used
    )
    return replace(part, origin=replace(whole.origin, points=replace(whole.origin.points, columns=spare)))


def _column(data: Dataset, name: str, file: str) -> str:
    """Any of them by its name, or a feature by its number from 1."""
    names = [column.name for column in data.table]
    numbered = {str(at): own for at, own in enumerate(data.feature_names, 1)}
    if name not in (*names, *numbered):
        raise InputError(f"{file}: There is no column “{name}”. The columns are {listed(names, 20)}.")
    return name if name in names else numbered[name]


def _feature(data: Dataset, name: str, file: str) -> int:
    """By its name, or its number from 1."""
    name = name.strip()
    for names in (data.feature_names, [str(index + 1) for index in range(data.n_features)]):
        if name in names:
            return names.index(name)
    if name == data.weight_name:
        raise InputError(f"{file}: “{name}” holds the weights, so it cannot be a feature.")
    raise InputError(
        f"{file}: There is no feature “{name}”. The features are {', '.join(data.feature_names)}."
    )


def _weights_column(data: Dataset, args: Namespace) -> int:
    if args.weights not in data.feature_names and args.weights in (data.label_name, str(data.n_features + 1)):
        raise InputError(f"{args.file}: “{args.weights}” is the label, so it cannot be the weights.")
    return _feature(data, args.weights, args.file)


def _weighted_by(data: Dataset, column: int, features: tuple[int, ...], file: str) -> Dataset:
    name, weights = data.feature_names[column], data.X[:, column].copy()
    if column in features:
        raise InputError(f"{file}: “{name}” holds the weights, so it cannot be a feature.")
    if not features:
        raise InputError(f"{file}: With “{name}” as the weights, no feature is left.")
    if data.levels_of(column) is not None or np.isnan(weights).any():
        raise InputError(f"{file}: “{name}” has text or gaps. A weight must be a number, 0 or more.")
    if (negative := np.flatnonzero(weights < 0)).size:
        raise InputError(
            f"{file}: “{name}” is {weights[negative[0]]:g} at point {negative[0] + 1:,}. "
            "A weight must be 0 or more."
        )
    if len(data) and not weights[~data.held_out].any():
        raise InputError(
            f"{file}: Every training point has the weight 0 in “{name}”, so there is nothing to train on."
        )
    return replace(data, weights=weights, weight_name=name)
