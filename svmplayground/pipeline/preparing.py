"""The first step: from a table, a scene or plain arrays, under a recipe, to a study that is ready to train."""

from dataclasses import replace

import numpy as np

from svmplayground.errors import InputError
from svmplayground.notes import ASK, Note, Remedy
from svmplayground.phrases import quoted
from svmplayground.pipeline.recipe import Recipe
from svmplayground.pipeline.scene_changes import scene_under
from svmplayground.pipeline.study import Study, one_class_only, study_of, weightless_class
from svmplayground.pipeline.table_points import dataset_of
from svmplayground.scene.cells import Role
from svmplayground.scene.scene import Scene
from svmplayground.scene.task import first_params
from svmplayground.svm.evaluation.unseen import LabelledRows
from svmplayground.svm.models.params import Params
from svmplayground.tables.columns.table import Table
from svmplayground.tables.matching.test_rows import to_test_set
from svmplayground.tables.roles.apart import way_apart
from svmplayground.tables.roles.guess import Roles, doubts_about_label, guess_label_and_task, guess_roles
from svmplayground.tables.roles.lookup import find_columns


def prepare(source: Table | Scene, recipe: Recipe) -> Study:
    """Everything that can be refused is refused here, before any solve."""
    if isinstance(source, Scene):
        scene = scene_under(source, recipe)
        notes = tuple(note for note in scene.notes if note not in source.notes)
        dropped = max(0, len(source.data) - len(scene.data))
    else:
        scene = scene_of_table(source, recipe)
        origin = scene.data.origin
        notes, dropped = scene.notes, len(origin.aside) if origin and origin.aside else 0
    data, problem = scene.data, scene.problem
    trained_on = np.unique(data.y[~data.held_out]) if scene.params.task.has_classes else problem.slots
    weightless = [data.class_names[slot] for slot in np.setdiff1d(trained_on, problem.slots)]
    notes += tuple(map(weightless_class, weightless))
    try:
        _require_enough(scene, notes)
        return study_of(
            problem,
            recipe,
            weightless,
            scene=scene,
            on_data=notes,
            dropped_rows=dropped,
            test=scene.test_rows(),
        )
    except InputError as error:
        raise error.at(scene.title) from None


def roles_for(table: Table, recipe: Recipe) -> Roles:
    label, task = guess_label_and_task(table, recipe.label, recipe.task, recipe.weights)
    apart = way_apart(table, recipe.groups, recipe.time, label) if task.has_truth else None
    chosen, features = dict(recipe.roles), recipe.features
    if apart and apart[0] == "groups":
        is_wanted = (
            apart[1] in (find_columns(table, features) if features is not None else ())
            or chosen.get(apart[1]) is Role.FEATURE
        )
        if is_wanted and recipe.groups is not None:
            raise InputError(
                f"{table.source}: Column {quoted(table.columns[apart[1]].name)} names the groups, so it is no feature."
            )
        chosen |= {} if is_wanted else {apart[1]: Role.CARRIED}
    roles = guess_roles(
        table, label, task, features, recipe.weights, recipe.params.text, chosen, apart, recipe.words
    )
    return roles._replace(
        notes=(doubts_about_label(table, roles) if recipe.label is None else []) + roles.notes
    )


def scene_of_table(table: Table, recipe: Recipe, roles: Roles | None = None) -> Scene:
    roles = roles or roles_for(table, recipe)
    settings = {**recipe.settings, "task": roles.task}
    Params(**settings).refuse_idle(recipe.settings)
    data, notes = dataset_of(table, roles, recipe.params.missing)
    return Scene.of(data, first_params(data, settings), table.source, tuple(notes))


def with_test_table(study: Study, table: Table, is_chosen: bool = False) -> Study:
    """Return the study with these rows to test on. `is_chosen` says that the user named this table of its file."""
    scene = study.shown
    columns = scene.columns + (() if scene.target is None else (scene.target,))
    training = replace(
        scene.data,
        X=scene.data.X.take(columns, axis=1),
        feature_names=tuple(scene.data.feature_names[column] for column in columns),
        levels=scene.data.levels and tuple(map(scene.data.levels_of, columns)),
        readings=tuple(map(scene.data.reading_of, columns)),
        origin=None,
        target=None if scene.target is None else len(scene.columns),
        has_classes=scene.params.task.has_classes,
    )
    data, notes = to_test_set(table, training, scene.encoder.of_columns(columns), scene.params.missing)
    choose = Remedy("You can choose the table to test on", {"test_sheet": ASK})
    notes = [note.after("In the test file:") for note in notes if note.kind != "other_tables"]
    if len(table.sheets) > 1 and not is_chosen:
        for note in (note for note in notes if note.kind == "tests_on_training"):
            raise InputError(note.sentence, choose)
        notes.append(Note("other_tables", f"Tested on {quoted(table.options.sheet or '')}.", choose))
    truth = data.y if data.target is None else data.X[:, data.target]
    test = LabelledRows(
        data.X[:, : len(scene.columns)], truth, data.class_names, data.levels[: len(scene.columns)]
    )
    return replace(study, test=test, on_data=(*study.on_data, *notes))


def _require_enough(scene: Scene, notes: tuple[Note, ...]) -> None:
    problem = scene.problem
    if problem.is_solvable:
        return
    if not (scene.params.task.has_classes and len(problem.y)):
        raise InputError("There is no point to train on.")
    if not scene.data.has_classes:
        raise InputError(
            "Training needs at least two classes, and the data has none.",
            Remedy("Choose the label", {"label": ASK}),
        )
    raise one_class_only(problem.classes[0], notes)
