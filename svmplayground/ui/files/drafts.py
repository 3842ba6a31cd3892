"""What a table would become under the user's choices. Made on a worker."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from svmplayground.errors import InputError
from svmplayground.pipeline.preparing import roles_for, scene_of_table
from svmplayground.pipeline.recipe import Recipe
from svmplayground.scene.cells import Role
from svmplayground.scene.scene import Scene
from svmplayground.svm.models.tasks import CLASSIFY, Task
from svmplayground.tables.columns.table import Progress, ReadOptions, Table
from svmplayground.tables.roles.guess import Roles, guess_roles
from svmplayground.tables.roles.label import is_at_edge
from svmplayground.ui.files.sources import Peek, TableInput


@dataclass(frozen=True)
class Choices:
    """Only what the user has changed. The rest is left to the guesses."""

    reading: ReadOptions = field(default_factory=ReadOptions)
    recipe: Recipe = field(default_factory=Recipe)
    train_on_all: bool = True

    def roles_with(self, columns: Iterable[int], role: Role) -> dict[int, Role]:
        """There is only one column of weights, so an earlier one is carried along instead."""
        earlier = {
            at: Role.CARRIED if own is role is Role.WEIGHT else own for at, own in self.recipe.roles.items()
        }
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
    task: Task = CLASSIFY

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
            settings = {name: value for name, value in choices.recipe.settings.items() if name != "task"}
            choices = replace(choices, recipe=Recipe(settings))
    recipe = choices.recipe
    try:
        roles, problem = roles_for(table, recipe), ""
    except InputError as error:  # the columns are listed all the same, so that the user can choose
        chosen = {at: role for at, role in recipe.roles.items() if role is not Role.WEIGHT}
        label = recipe.label if isinstance(recipe.label, int) else None
        roles = guess_roles(table, label, recipe.task or CLASSIFY, text=recipe.params.text, chosen=chosen)
        problem = str(error)
    draft = Draft(choices, table, None, roles.label, roles.of_columns, problem=problem, task=roles.task)
    if problem or (recipe.roles and not roles.features):
        return replace(draft, problem=problem or "Make at least one column a feature.")
    try:
        scene = replace(scene_of_table(table, recipe, roles), title=source.title)
    except InputError as error:
        asks_dates = any("date_order" in own.changes for own in error.remedies)
        return replace(
            draft, problem=f"{error.sentence} Choose under Dates, above." if asks_dates else str(error)
        )
    progress(1.0)
    if not choices.train_on_all and scene.is_slice and scene.target is None:
        scene = scene.with_view(train_on_all=False)
    return replace(draft, scene=ready_to_show(scene), clean=is_clean(table, roles, scene))


def is_clean(table: Table, roles: Roles, scene: Scene) -> bool:
    """Whether it has just two plain features, classes where one would expect them, and nothing left out."""
    data = scene.data
    if (
        roles.label is None
        or not roles.task.has_classes
        or data.n_features != 2
        or data.levels
        or data.has_gaps
    ):
        return False
    return all(note.kind == "guessed_label" and is_at_edge(table, roles.label) for note in scene.notes)


def ready_to_show(scene: Scene) -> Scene:
    """With the work done that would otherwise fall to the UI thread."""
    scene = scene.framed()
    _ = scene.problem
    return scene


def _names(table: Table) -> list[str]:
    return [column.name for column in table.columns]
