"""What FILE names: a table, a scene or a sample."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from svmplayground.errors import InputError
from svmplayground.formats.csv_out import points_csv
from svmplayground.formats.scene_file import is_scene, read_scene
from svmplayground.formats.tables import ReadOptions, Table, read_pasted, read_table, to_dataset
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.roles import Role, with_missing, with_role
from svmplayground.scene.samples import PREFIX, sample_scene
from svmplayground.scene.scene import Scene
from svmplayground.svm.class_weights import refuse_unknown_classes
from svmplayground.svm.params import Params
from svmplayground.svm.preparation import MOST_INDICATORS


class TrainingInput(NamedTuple):
    scene: Scene
    dropped_rows: int = 0
    warnings: tuple[str, ...] = ()


def training_input(args: Namespace) -> TrainingInput:
    """FILE under the options given, with two classes or more to train on."""
    if scene := _ready_made(args.file, args.seed):
        prepared = _prepared(scene, args.settings)
        lost = max(0, len(scene.data) - len(prepared.data))
        news = tuple(note for note in prepared.notes if note not in scene.notes)
        source = TrainingInput(_with_columns(prepared, args).with_params(**args.settings), lost, news)
    else:
        params, table = Params(**args.settings), read_table(args.file, _as_told(ReadOptions(), args))
        loaded = to_dataset(table, args.label, args.features, args.weights, params.text, params.missing)
        scene = Scene.of(loaded.dataset, params, Path(args.file).name, loaded.notes)
        source = TrainingInput(scene, loaded.dropped_rows, loaded.notes)
    classes, weightless = source.scene.problem.classes, _weightless_classes(source.scene)
    notes = [f"Left out the class “{name}”: all its rows have the weight 0." for name in weightless]
    source = source._replace(warnings=(*source.warnings, *notes))
    if len(classes) < 2:
        found = f"only one class, “{classes[0]}”" if classes else "no points"
        problem = f"{args.file}: Training needs at least two classes, and the data has {found}."
        raise InputError(" ".join([problem, *source.warnings]))
    if args.settings.get("threshold") and len(classes) > 2:
        raise InputError(
            f"{args.file}: A threshold needs two classes, and the data has {len(classes)}. "
            "To favour a class, use --class-weight."
        )
    if "class_weight" in args.settings:
        refuse_unknown_classes(source.scene.params.class_weight, [*classes, *weightless])
    return source


def _weightless_classes(scene: Scene) -> list[str]:
    data = scene.data
    return [data.class_names[slot] for slot in np.setdiff1d(data.y[~data.held_out], scene.problem.slots)]


def rows_of(name: str, args: Namespace, options: ReadOptions, identity: bool = False) -> Table:
    """Any FILE as a table, to be matched to a model. With `identity` a scene gives its carried columns too."""
    scene = _ready_made(name, getattr(args, "seed", 0))
    if scene is None:
        return read_table(name, _as_told(options, args))
    if not len(scene.data):
        raise InputError(f"{name}: The scene has no points.")
    text = points_csv(
        replace(scene.data, weights=None), identity=identity
    ).decode()  # no prediction needs them
    return replace(read_pasted(text, ReadOptions(",", ".", header=True, skip_lines=0)), source=name)


def _as_told(options: ReadOptions, args: Namespace) -> ReadOptions:
    told = ("encoding", "separator", "decimal", "sheet", "na_is_class")
    return replace(options, **{name: getattr(args, name) for name in told})


def only_columns(data: Dataset, columns: tuple[int, ...]) -> Dataset:
    names = tuple(data.feature_names[column] for column in columns)
    levels = tuple(data.levels_of(column) for column in columns)
    return replace(
        data,
        X=data.X.take(columns, axis=1),
        feature_names=names,
        levels=levels if any(levels) else (),
        origin=None,
    )


def _ready_made(name: str, seed: int) -> Scene | None:
    if name.startswith(PREFIX):
        return sample_scene(name.removeprefix(PREFIX), seed)
    if name.startswith("lesson:"):
        raise InputError(f"A lesson opens only in the window: svmplayground {name}")
    return read_scene(Path(name)) if is_scene(Path(name)) else None


def _prepared(scene: Scene, settings: dict[str, Any]) -> Scene:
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


def _with_columns(scene: Scene, args: Namespace) -> Scene:
    data = scene.data
    if args.label not in (None, data.label_name, str(data.n_features + 1)):
        raise InputError(
            f"{args.file}: Its points have their classes already, so --label cannot change them."
        )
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
    if weights_at is not None:
        data = _weighted_by(data, weights_at, columns, args.file)
    params = scene.unresolved_params
    if args.file.startswith(PREFIX):  # nobody chose a sample's scaling
        params = replace(params, scale=Params.scale)
    data = _with_origin_of(scene.data, only_columns(data, columns))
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
