"""What a table would become under the user's choices. Made on a worker."""

from dataclasses import dataclass, field, replace

from svmplayground.errors import InputError
from svmplayground.formats.tables import (
    AmbiguousLabel,
    Progress,
    ReadOptions,
    Table,
    default_features,
    to_dataset,
)
from svmplayground.formats.tables.loading import clear_label
from svmplayground.formats.tables.phrases import listed, quoted
from svmplayground.scene.scene import Scene
from svmplayground.svm.params import Params
from svmplayground.ui.files.sources import Peek, TableInput


@dataclass(frozen=True)
class Choices:
    """Only what the user has changed; None is left to the guesses."""

    reading: ReadOptions = field(default_factory=ReadOptions)
    label: int | None = None
    features: tuple[int, ...] | None = None
    scale: str = "auto"
    train_on_all: bool = True


@dataclass(frozen=True)
class Draft:
    """It has a scene, or else a problem."""

    choices: Choices
    table: Table | None = None
    peek: Peek | None = None  # where there is no table
    label: int | None = None
    features: tuple[int, ...] = ()
    scene: Scene | None = None
    problem: str = ""
    clean: bool = False  # there is nothing to confirm


def make_draft(source: TableInput, choices: Choices, earlier: Draft | None, progress: Progress) -> Draft:
    """The earlier draft's table is used again, unless the way of reading has changed."""
    before = earlier.table if earlier else None
    table = before if earlier and earlier.choices.reading == choices.reading else None
    if table is None:
        try:
            table = source.read(choices.reading, progress)
        except InputError as error:
            return Draft(choices, peek=source.peek(), problem=str(error))
        if before is None or _names(before) != _names(table):
            choices = replace(choices, label=None, features=None)
    label, problem = choices.label, ""
    if label is None:
        try:
            label = clear_label(table)
        except AmbiguousLabel:
            problem = "No column is clearly the label. Choose the one that holds the classes."
        except InputError as error:
            problem = str(error)
    wanted = default_features(table, label) if choices.features is None else choices.features
    draft = Draft(choices, table, None, label, tuple(i for i in wanted if i != label), problem=problem)
    if problem:
        return draft
    if not draft.features and choices.features is not None:
        return replace(draft, problem="Tick at least one feature.")
    try:
        return _with_scene(draft, table, source.title, progress)
    except InputError as error:
        return replace(draft, problem=str(error))


def ready_to_show(scene: Scene) -> Scene:
    """With the work done that would otherwise fall to the UI thread."""
    if scene.view.bounds is None:
        scene = scene.with_view(bounds=scene.fitted_bounds())
    _ = scene.problem
    return scene


def _with_scene(draft: Draft, table: Table, title: str, progress: Progress) -> Draft:
    choices = draft.choices
    guessed = list(draft.features) == default_features(table, draft.label)
    loaded = to_dataset(table, choices.label, None if guessed else draft.features)
    progress(1.0)
    notes = loaded.notes
    used = {draft.label, *draft.features}
    if not guessed and (unused := [quoted(name) for i, name in enumerate(_names(table)) if i not in used]):
        notes = (f"Not used as features: {listed(unused, 20)}.", *notes)
    scene = Scene.of(loaded.dataset, Params(scale=choices.scale), title, notes)
    progress(1.0)
    if not choices.train_on_all and scene.is_slice:
        scene = scene.with_view(train_on_all=False)
    return replace(draft, scene=ready_to_show(scene), clean=loaded.clean)


def _names(table: Table) -> list[str]:
    return [column.name for column in table.columns]
