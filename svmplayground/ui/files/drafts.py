"""What a table would become under the user's choices. Made on a worker."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from svmplayground.errors import InputError
from svmplayground.formats.tables import (
    AmbiguousLabel,
    Progress,
    ReadOptions,
    Table,
    default_carried,
    default_features,
    guess_label,
    to_dataset,
)
from svmplayground.formats.tables.loading import default_label
from svmplayground.formats.tables.phrases import listed, quoted
from svmplayground.formats.tables.targets import evident_target, is_measurement
from svmplayground.scene.cells import Role
from svmplayground.scene.scene import Scene
from svmplayground.scene.task import first_params
from svmplayground.svm.models.params import CLASSIFY, OUTLIERS, REGRESS
from svmplayground.ui.files.sources import Peek, TableInput


@dataclass(frozen=True)
class Choices:
    """Only what the user has changed; None is left to the guesses."""

    reading: ReadOptions = field(default_factory=ReadOptions)
    task: str | None = None
    label: int | None = None
    roles: Mapping[int, Role] = field(default_factory=dict)  # of the other columns, by position
    text: str = "encode"
    missing: str = "fill"
    scale: str = "auto"
    train_on_all: bool = True

    def roles_with(self, columns: Iterable[int], role: Role) -> dict[int, Role]:
        """There is only one column of weights, so an earlier one is carried along instead."""
        earlier = {at: Role.CARRIED if own is role is Role.WEIGHT else own for at, own in self.roles.items()}
        return earlier | dict.fromkeys(columns, role)


@dataclass(frozen=True)
class Draft:
    """It has a scene, or else a problem."""

    choices: Choices
    table: Table | None = None
    peek: Peek | None = None  # where there is no table
    label: int | None = None
    roles: tuple[Role, ...] = ()  # for each of the table's columns
    scene: Scene | None = None
    problem: str = ""
    clean: bool = False  # there is nothing to confirm
    task: str = CLASSIFY
    doubts: tuple[str, ...] = ()  # which opening settles, so the scene does not keep them

    def having(self, role: Role) -> list[int]:
        return [at for at, own in enumerate(self.roles) if own is role]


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
            choices = replace(choices, task=None, label=None, roles={})
    label, task, problem = choices.label, choices.task or _likeliest_task(table, choices.label), ""
    if label is None:
        try:
            label = default_label(table, task)
            label = guess_label(table) if label is None else label  # outliers do not train on one either
        except AmbiguousLabel:
            problem = (
                "No column is clearly the label. Choose the one that holds the classes, or another task."
            )
        except InputError as error:
            problem = str(error)
    roles = _roles(table, label, choices, task)
    if label is not None and roles[label] not in (Role.LABEL, Role.CARRIED):
        label = None
    draft = Draft(choices, table, None, label, roles, problem=problem, task=task)
    if problem:
        return draft
    if Role.FEATURE not in draft.roles and choices.roles:
        return replace(draft, problem="Make at least one column a feature.")
    try:
        return _with_scene(draft, table, source.title, progress)
    except InputError as error:
        return replace(draft, problem=str(error))


def ready_to_show(scene: Scene) -> Scene:
    """With the work done that would otherwise fall to the UI thread."""
    scene = scene.framed()
    _ = scene.problem
    return scene


def _likeliest_task(table: Table, label: int | None) -> str:
    label = guess_label(table) if label is None else label
    is_number = evident_target(table) is not None if label is None else is_measurement(table.columns[label])
    return REGRESS if is_number else CLASSIFY


def _roles(table: Table, label: int | None, choices: Choices, task: str) -> tuple[Role, ...]:
    roles = dict.fromkeys(default_carried(table), Role.CARRIED)
    roles |= dict.fromkeys(default_features(table, label, choices.text, task), Role.FEATURE) | dict(
        choices.roles
    )
    if label is not None:
        roles[label] = choices.roles.get(label, Role.CARRIED) if task == OUTLIERS else Role.LABEL
    return tuple(roles.get(at, Role.IGNORED) for at in range(len(table.columns)))


def _with_scene(draft: Draft, table: Table, title: str, progress: Progress) -> Draft:
    choices, features, weights = draft.choices, draft.having(Role.FEATURE), draft.having(Role.WEIGHT)
    guessed = features == [
        at for at in default_features(table, draft.label, choices.text, draft.task) if at not in weights
    ]
    loaded = to_dataset(
        table,
        draft.label if weights or draft.task == OUTLIERS else choices.label,
        None if guessed else features,
        weights[0] if weights else None,
        choices.text,
        choices.missing,
        draft.having(Role.CARRIED),
        draft.task,
    )
    progress(1.0)
    notes, names = tuple(note for note in loaded.notes if note not in loaded.doubts), _names(table)
    doubts = loaded.doubts
    if doubts and draft.task == REGRESS and choices.task is None:
        doubts += ("If there is nothing to predict, choose the task Outliers.",)
    unused = [quoted(names[at]) for at in sorted(draft.having(Role.CARRIED) + draft.having(Role.IGNORED))]
    if unused and not guessed:
        notes = (f"Not used as features: {listed(unused, 20)}.", *notes)
    elif draft.task == OUTLIERS and draft.label is not None:
        doubts += (f"Column {quoted(names[draft.label])} is a label, so it is only carried along.",)
    # A clean table needs no filling, and without it its model suits every export.
    missing = choices.missing if loaded.dataset.levels else "drop"
    params = first_params(loaded.dataset, {"task": draft.task, "scale": choices.scale, "missing": missing})
    scene = Scene.of(loaded.dataset, params, title, notes)
    progress(1.0)
    if not choices.train_on_all and scene.is_slice and scene.target is None:
        scene = scene.with_view(train_on_all=False)
    return replace(draft, scene=ready_to_show(scene), clean=loaded.clean, doubts=doubts)


def _names(table: Table) -> list[str]:
    return [column.name for column in table.columns]
