"""What FILE names: a table, a scene or a sample."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from svmplayground.errors import InputError
from svmplayground.formats.atomic import is_same_file
from svmplayground.formats.csv_out import points_csv
from svmplayground.formats.scene_file import is_scene, read_scene
from svmplayground.pipeline.preparing import prepare, with_test_table
from svmplayground.pipeline.recipe import Recipe
from svmplayground.pipeline.study import Study
from svmplayground.scene.samples import PREFIX, sample_scene
from svmplayground.scene.scene import Scene
from svmplayground.svm.evaluation.metrics import NO_TRUTH
from svmplayground.tables.columns.table import ReadOptions, Table
from svmplayground.tables.matching.by_position import Signature
from svmplayground.tables.matching.columns import options_for
from svmplayground.tables.readers.files import read_pasted, read_table


def prepared(args: Namespace) -> Study:
    """Return FILE under the options given, ready to train on."""
    source = ready_made(args.file, args.seed) or read_table(args.file, _as_told(ReadOptions(), args))
    return prepare(source, args.recipe)


def with_test_file(study: Study, args: Namespace) -> Study:
    """--sheet serves the test file too, unless that is FILE itself or has no such table."""
    problem = study.problem
    if not problem.params.task.has_truth:
        raise InputError(f"{NO_TRUTH} To judge new rows, use predict.")
    options = options_for(
        Signature.of_names(study.shown.data)._replace(names=problem.about_columns["feature_names"])
    )
    table = rows_of(args.test, Namespace(**vars(args) | {"sheet": args.test_sheet}), options)
    if (
        not args.test_sheet
        and args.sheet in table.sheets
        and not is_same_file(Path(args.test), Path(args.file))
    ):
        table = rows_of(args.test, args, options)
    return with_test_table(study, table, args.test_sheet is not None)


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
    told = ("encoding", "separator", "decimal", "sheet", "na_is_class", "date_order")
    gaps = (*options.gaps, *Recipe.of({"gaps": args.gaps}).gaps)
    return replace(options, gaps=gaps, **{name: getattr(args, name) for name in told})


def ready_made(name: str, seed: int) -> Scene | None:
    if name.startswith(PREFIX):
        return sample_scene(name.removeprefix(PREFIX), seed)
    if name.startswith("lesson:"):
        raise InputError(f"A lesson opens only in the window: svmplayground {name}")
    return read_scene(Path(name)) if is_scene(Path(name)) else None
