"""What FILE names: a table, a scene or a sample."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from svmplayground.errors import InputError
from svmplayground.formats.csv_out import points_csv
from svmplayground.formats.scene_file import is_scene, read_scene
from svmplayground.formats.tables import ReadOptions, Table, read_pasted, read_table, to_dataset
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.samples import PREFIX, sample_scene
from svmplayground.scene.scene import Scene
from svmplayground.svm.params import Params


class TrainingInput(NamedTuple):
    scene: Scene
    dropped_rows: int = 0
    warnings: tuple[str, ...] = ()


def training_input(args: Namespace) -> TrainingInput:
    """FILE under the options given, with two classes or more to train on."""
    if scene := _ready_made(args.file, args.seed):
        source = TrainingInput(_with_columns(scene, args).with_params(**args.settings))
    else:
        loaded = to_dataset(read_table(args.file), args.label, args.features)
        scene = Scene.of(loaded.dataset, Params(**args.settings), Path(args.file).name, loaded.notes)
        source = TrainingInput(scene, loaded.dropped_rows, loaded.notes)
    if len(classes := source.scene.problem.classes) < 2:
        found = f"only one class, “{classes[0]}”" if classes else "no points"
        problem = f"{args.file}: Training needs at least two classes, and the data has {found}."
        raise InputError(" ".join([problem, *source.warnings]))
    return source


def rows_of(name: str, options: ReadOptions, seed: int = 0) -> Table:
    """Any FILE as a table, so that its columns can be matched to a model's."""
    scene = _ready_made(name, seed)
    if scene is None:
        return read_table(name, options)
    if not len(scene.data):
        raise InputError(f"{name}: The scene has no points.")
    text = points_csv(scene.data).decode()
    return replace(read_pasted(text, ReadOptions(",", ".", header=True, skip_lines=0)), source=name)


def only_columns(data: Dataset, columns: tuple[int, ...]) -> Dataset:
    names = tuple(data.feature_names[column] for column in columns)
    return replace(data, X=data.X.take(columns, axis=1), feature_names=names)


def _ready_made(name: str, seed: int) -> Scene | None:
    if name.startswith(PREFIX):
        return sample_scene(name.removeprefix(PREFIX), seed)
    if name.startswith("lesson:"):
        raise InputError(f"A lesson opens only in the window: svmplayground {name}")
    return read_scene(Path(name)) if is_scene(Path(name)) else None


def _with_columns(scene: Scene, args: Namespace) -> Scene:
    data = scene.data
    if args.label not in (None, data.label_name, str(data.n_features + 1)):
        raise InputError(
            f"{args.file}: Its points have their classes already, so --label cannot change them."
        )
    if args.features is None:
        return scene
    numbered = {str(index + 1): index for index in range(data.n_features)}
    known = numbered | {name: index for index, name in enumerate(data.feature_names)}
    wanted = [name.strip() for name in args.features.split(",")]
    if unknown := [name for name in wanted if name not in known]:
        names = ", ".join(data.feature_names)
        raise InputError(f"{args.file}: There is no feature “{unknown[0]}”. The features are {names}.")
    columns = tuple(known[name] for name in wanted)
    if len(set(columns)) < len(columns):
        raise InputError(f"{args.file}: A feature is chosen twice in “{args.features}”.")
    params = scene.unresolved_params
    if args.file.startswith(PREFIX):  # nobody chose a sample's scaling
        params = replace(params, scale=Params.scale)
    return Scene.of(only_columns(data, columns), params, scene.title, scene.notes)
