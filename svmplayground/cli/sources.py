"""What FILE names: a table, a scene or a sample."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from svmplayground.cli.overrides import with_columns, with_task_as_told, with_text_and_gaps
from svmplayground.errors import InputError
from svmplayground.formats.csv_out import points_csv
from svmplayground.formats.scene_file import is_scene, read_scene
from svmplayground.formats.tables import ReadOptions, Table, read_pasted, read_table, to_dataset
from svmplayground.scene.samples import PREFIX, sample_scene
from svmplayground.scene.scene import Scene
from svmplayground.scene.task import first_params
from svmplayground.svm.models.class_weights import refuse_unknown_classes
from svmplayground.svm.models.params import Params


class TrainingInput(NamedTuple):
    scene: Scene
    dropped_rows: int = 0
    warnings: tuple[str, ...] = ()


def training_input(args: Namespace) -> TrainingInput:
    """FILE under the options given, with enough in it to train on."""
    if scene := ready_made(args.file, args.seed):
        posed = with_task_as_told(scene, args)
        _refuse_idle(replace(posed.params, **args.settings), args.settings)
        prepared = with_text_and_gaps(posed, args.settings)
        lost = max(0, len(scene.data) - len(prepared.data))
        news = tuple(note for note in prepared.notes if note not in scene.notes)
        source = TrainingInput(with_columns(prepared, args).with_params(**args.settings), lost, news)
    else:
        _refuse_idle(params := Params(**args.settings), args.settings)
        table = read_table(args.file, _as_told(ReadOptions(), args))
        loaded = to_dataset(
            table, args.label, args.features, args.weights, params.text, params.missing, task=params.task
        )
        params = first_params(loaded.dataset, args.settings)
        scene = Scene.of(loaded.dataset, params, Path(args.file).name, loaded.notes)
        source = TrainingInput(scene, loaded.dropped_rows, loaded.notes)
    if source.scene.params.classifies:
        return _with_classes_checked(source, args)
    if not source.scene.problem.is_solvable:
        raise InputError(f"{args.file}: There is no point to train on.")
    return source


def _refuse_idle(params: Params, given: dict[str, Any]) -> None:
    if name := params.first_idle(given):
        flag = "-C" if name == "C" else f"--{name.replace('_', '-')}"
        rival = "--nu" if params.classifies and name != "epsilon" else f"--task {params.task}"
        raise InputError(f"{flag} has no use with {rival}.")


def _with_classes_checked(source: TrainingInput, args: Namespace) -> TrainingInput:
    classes, weightless = source.scene.problem.classes, _weightless_classes(source.scene)
    notes = [f"Left out the class “{name}”: all its rows have the weight 0." for name in weightless]
    source = source._replace(warnings=(*source.warnings, *notes))
    if len(classes) < 2:
        found = f"only one class, “{classes[0]}”" if classes else "no points"
        found = found if source.scene.data.has_classes else "none. Name their column with --label"
        problem = f"{args.file}: Training needs at least two classes, and the data has {found}."
        hint = ["To find its odd rows, use --task outliers."] * bool(classes)
        raise InputError(" ".join([problem, *source.warnings, *hint]))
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
    scene = ready_made(name, getattr(args, "seed", 0))
    if scene is None:
        return read_table(name, _as_told(options, args))
    if not len(scene.data):
        raise InputError(f"{name}: The scene has no points.")
    unweighted = replace(scene.data, weights=None)  # no prediction needs the weights
    text = points_csv(unweighted, identity=identity).decode()
    return replace(read_pasted(text, ReadOptions(",", ".", header=True, skip_lines=0)), source=name)


def _as_told(options: ReadOptions, args: Namespace) -> ReadOptions:
    told = ("encoding", "separator", "decimal", "sheet", "na_is_class")
    return replace(options, **{name: getattr(args, name) for name in told})


def ready_made(name: str, seed: int) -> Scene | None:
    if name.startswith(PREFIX):
        return sample_scene(name.removeprefix(PREFIX), seed)
    if name.startswith("lesson:"):
        raise InputError(f"A lesson opens only in the window: svmplayground {name}")
    return read_scene(Path(name)) if is_scene(Path(name)) else None
