"""A scene or a sample under a recipe, whose choices replace its own."""

from collections.abc import Sequence
from dataclasses import replace

from svmplayground.errors import InputError
from svmplayground.phrases import listed
from svmplayground.pipeline.recipe import Recipe
from svmplayground.scene.cells import Role
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.roles import (
    columns_of,
    with_apart,
    with_columns,
    with_gap_marks,
    with_kind,
    with_label,
    with_role,
)
from svmplayground.scene.scene import Scene
from svmplayground.scene.task import with_task
from svmplayground.svm.encoding.preparation import MOST_INDICATORS
from svmplayground.svm.kernels.parsing import FormulaError
from svmplayground.tables.cells.reading import places_by_name
from svmplayground.tables.roles.classes import AS_NUMBER
from svmplayground.tables.roles.lookup import NONE


def scene_under(scene: Scene, recipe: Recipe) -> Scene:
    try:
        posed = _with_task_and_label(with_gap_marks(scene, recipe.gaps) if recipe.gaps else scene, recipe)
        for kind, name in (("groups", recipe.groups), ("time", recipe.time)):
            now = posed.data.origin and posed.data.origin.apart
            if name is not None and (name != NONE or (now and now[0] == kind)):
                posed = with_apart(posed, kind, None if name == NONE else _column(posed.data, name))
        posed = posed if recipe.words is None else _with_words(posed, recipe.words)
        replace(posed.params, **recipe.settings).refuse_idle(recipe.settings)
        return _with_columns(posed, recipe).with_params(**recipe.settings)
    except FormulaError:
        raise
    except InputError as error:
        raise error.at(scene.title) from None


def _with_task_and_label(scene: Scene, recipe: Recipe) -> Scene:
    """For outliers the label is a column that is not trained on."""
    task, data, label = recipe.task or scene.params.task, scene.data, recipe.label
    if task.has_classes and task == scene.params.task and "C" in recipe.settings:
        scene = scene.with_params(nu=None)
    name = None if label is None else _column(data, label)
    if name is None or (data.has_classes and name == data.label_column and not task.has_target):
        return with_task(scene, task)
    if task.has_classes and data.has_classes:
        raise InputError(
            "Its points have their classes already, so another label cannot change them.", AS_NUMBER
        )
    if not task.has_truth:
        return with_role(with_task(scene, task), name, Role.CARRIED)
    return with_role(scene, name, Role.LABEL) if task == scene.params.task else with_label(scene, name, task)


def _with_words(scene: Scene, words: Sequence[int | str] | str) -> Scene:
    named = (() if words == NONE else words.split(",")) if isinstance(words, str) else words
    wanted = [_column(scene.data, name) for name in named]
    for name in wanted:
        scene = with_role(with_kind(scene, name, "words"), name, Role.FEATURE)
    for own in scene.data.features:
        scene = (
            with_role(scene, own.name, Role.CARRIED)
            if own.kind == "words" and own.name not in wanted
            else scene
        )
    return scene


def _with_columns(scene: Scene, recipe: Recipe) -> Scene:
    """A scene keeps the rows and the columns that it does not train on, so a recipe can bring them back."""
    data, now = scene.data, {own.name: own.role for own in columns_of(scene)}
    features = [data.feature_names[column] for column in scene.columns]
    before, weights = features, data.weight_name if recipe.weights is None else _column(data, recipe.weights)
    if recipe.features is not None:
        wanted = recipe.features.split(",") if isinstance(recipe.features, str) else recipe.features
        features = [_column(data, name) for name in wanted]
    elif recipe.settings.get("text") == "drop":
        features = [data.feature_names[at] for at in scene.columns if data.levels_of(at) is None] or features
    elif recipe.settings.get("text") == "encode" and not data.levels:
        texts = (own for own in data.spare if own.kind == "text" and own.role is Role.IGNORED)
        features = features + [own.name for own in texts if own.distinct + bool(own.gaps) <= MOST_INDICATORS]
    features = features if recipe.features is not None else [name for name in features if name != weights]
    if len(set(features)) < len(features):
        raise InputError(f"A feature is chosen twice in “{recipe.features}”.")
    for name in (*features, weights):
        if name is not None and now.get(name) is Role.LABEL:
            role = "the weights" if name == weights else "a feature"
            raise InputError(
                f"“{name}” is the {scene.params.task.label_title.lower()}, so it cannot be {role}."
            )
    if weights in features:
        raise InputError(f"“{weights}” holds the weights, so it cannot be a feature.")
    missing = recipe.settings.get("missing", scene.params.missing)
    moves_rows = missing != scene.params.missing and (data.has_gaps or (data.origin and data.origin.aside))
    if (features, weights) == (before, data.weight_name) and recipe.features is None and not moves_rows:
        return scene
    idle = {Role.FEATURE: Role.IGNORED, Role.WEIGHT: Role.CARRIED}
    roles = {name: idle.get(role, role) for name, role in now.items()} | dict.fromkeys(features, Role.FEATURE)
    whole = scene.with_view(train_on_all=True)
    return with_columns(whole, roles | ({weights: Role.WEIGHT} if weights else {}), missing, features)


def _column(data: Dataset, wanted: int | str) -> str:
    """Find any column by its name, or a feature by its number from 1. The classes come after the features."""
    names = [column.name for column in data.table]
    numbered = {
        str(at): own
        for at, own in enumerate([*data.feature_names, *[data.label_column] * data.has_classes], 1)
    }
    name = str(wanted).strip()
    if (at := places_by_name(names, [name])[0]) is None and name not in numbered:
        raise InputError(f"There is no column “{name}”. The columns are {listed(names, 20)}.")
    return numbered[name] if at is None else names[at]
