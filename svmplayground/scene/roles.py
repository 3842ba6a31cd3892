"""A scene's columns and their roles, which can change without the file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from svmplayground.arrays import Ints
from svmplayground.errors import InputError
from svmplayground.phrases import quoted
from svmplayground.scene.cells import APART, SPARE_ROLES, Cells, Role
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.origin import Origin, Rows
from svmplayground.scene.rebuilding import rebuilt
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.labels import as_number
from svmplayground.svm.models.tasks import CLASSIFY, Task


def columns_of(scene: Scene) -> tuple[Cells, ...]:
    """Every column in the file's order. The label is what the task predicts, so idle classes are carried."""
    data = scene.data
    if scene.params.task.has_classes:
        return data.table
    roles = {
        (data.label_column, Role.LABEL): Role.CARRIED,
        (scene.problem.label_name, Role.FEATURE): Role.LABEL,
    }
    return tuple(replace(own, role=roles.get((own.name, own.role), own.role)) for own in data.table)


def roles_shown(scene: Scene) -> list[Role]:
    """Return the roles of `columns_of` as the user knows them."""
    apart = scene.data.origin.apart if scene.data.origin else None
    return [role_shown(own.name, own.role, apart) for own in columns_of(scene)]


def role_shown(name: str, role: Role, apart: tuple[str, str] | None) -> Role:
    """The column that folds go by is the group or the time."""
    return next((own for own, kind in APART.items() if apart == (kind, name)), role)


def with_apart(scene: Scene, kind: Any, name: str | None) -> Scene:
    """Return the scene with its folds by this column's "groups" or "time". Without a name they are shuffled."""
    if name is not None:
        column = next(own for own in columns_of(scene) if own.name == name)
        if kind == "time" and column.levels is not None:
            raise InputError(f"“{name}” holds text. A time is a date or a number.")
        scene = with_role(scene, name, Role.FEATURE if kind == "time" else Role.CARRIED)
    origin = replace(_origin(scene), apart=None if name is None else (kind, name))
    return replace(scene, data=replace(scene.data, origin=origin))


def with_role(scene: Scene, column: int | str, role: Role) -> Scene:
    """`column` is a name, or a position in `columns_of`. A label that is replaced goes back to its last role.

    Outliers have no label, so to name one there is to classify.
    """
    columns, origin, role, task = columns_of(scene), _origin(scene), Role(role), scene.params.task
    names = [own.name for own in columns]
    if isinstance(column, str) and column not in names:
        raise InputError(f"There is no column “{column}”.")
    chosen = columns[names.index(column) if isinstance(column, str) else column]
    if role in APART:
        return with_apart(scene, APART[role], chosen.name)
    if origin.apart and origin.apart[1] == chosen.name:
        return with_role(with_apart(scene, None, None), column, role)
    if chosen.role is role:
        return scene
    if chosen.role is Role.LABEL:
        raise InputError(f"“{chosen.name}” is the label. Make another column the label first.")
    if role is Role.LABEL and not task.has_truth:
        return with_label(scene, chosen.name, CLASSIFY)
    if (
        role is Role.LABEL
        and scene.data.index_base is not None
        and Role.LABEL in (own.role for own in columns)
    ):
        raise InputError("The label of a LIBSVM file is fixed.")
    roles = [role if own is chosen else own.role for own in columns]
    for at, own in enumerate(columns):
        if own.role is role is Role.WEIGHT:
            roles[at] = Role.CARRIED
        elif (
            own.role is role is Role.LABEL
            and task.has_target
            and (scene.data.has_classes or not origin.is_file)
        ):
            roles[at] = Role.FEATURE  # the target was taken from among the features
        elif own.role is role is Role.LABEL:
            roles[at] = origin.label_was
            origin = replace(origin, label_was=Role.CARRIED if chosen.role is Role.WEIGHT else chosen.role)
    return _with_roles(scene, origin, roles, task, chosen.name)


def with_label(scene: Scene, name: str, task: Task) -> Scene:
    """Under another task, which predicts this column."""
    roles = [
        Role.LABEL if own.name == name else Role.CARRIED if own.role is Role.LABEL else own.role
        for own in scene.data.table
    ]
    return _with_roles(scene, _origin(scene), roles, task, name)


def with_columns(
    scene: Scene,
    roles: Mapping[str, Role] | None = None,
    missing: str | None = None,
    features: Sequence[str] = (),
) -> Scene:
    """Return the scene with several roles changed at once, and the rows with gaps filled or set aside."""
    wanted = [(roles or {}).get(own.name, own.role) for own in columns_of(scene)]
    if Role.FEATURE not in wanted:
        raise InputError("No column is left as a feature.")
    return rebuilt(
        scene, _origin(scene), wanted, scene.params.task, missing or scene.params.missing, features
    )


def with_kind(scene: Scene, name: str, kind: str) -> Scene:
    """Return the scene with this column as "text", so that each value is a category, as "words" or as "number"."""

    def change(column: Cells) -> Cells:
        if column.name != name:
            return column
        if column.role in (Role.LABEL, Role.WEIGHT) or name == scene.problem.label_name:
            raise InputError(f"Give “{name}” another role first.")
        if column.kind == "sparse":
            raise InputError(f"“{name}” holds sparse rows, which can be nothing else.")
        if not (changed := column.as_numbers() if kind == "number" else column.as_words(kind == "words")):
            word = next(own for own in column.levels or () if own and as_number(own) is None)
            raise InputError(f"“{name}” holds {quoted(word)}, which is no number.")
        return replace(changed, is_id=False)

    return _with_each_column(scene, change)


def with_gap_marks(scene: Scene, marks: Sequence[str]) -> Scene:
    """Return the scene in which these values are gaps, in every column."""
    return _with_each_column(scene, lambda column: column.with_gaps(marks))


def _with_each_column(scene: Scene, change: Callable[[Cells], Cells]) -> Scene:
    roles, params = [own.role for own in columns_of(scene)], scene.params
    return rebuilt(scene, _origin(scene), roles, params.task, params.missing, (), change)


def without_private_columns(scene: Scene) -> Scene:
    """Return the scene to hand to others, without the columns that are ignored or carried. Ids stay."""
    if (origin := scene.data.origin) is None:
        return scene
    grouping = origin.apart and origin.apart[1]
    gone = {own.name for own in scene.data.spare if not own.is_id and own.name != grouping}

    def nameless(own: Cells) -> Cells:
        """The folds need only know which rows go together."""
        is_private = own.name == grouping and own.role in SPARE_ROLES and own.levels and not own.is_id
        return (
            replace(own, values=np.where(own.is_gap, np.nan, own.values), levels=None) if is_private else own
        )

    def kept(rows: Rows) -> Rows:
        return replace(rows, columns=tuple(nameless(own) for own in rows.columns if own.name not in gone))

    origin = replace(
        origin,
        points=kept(origin.points),
        aside=origin.aside and kept(origin.aside),
        order=tuple(name for name in origin.order if name not in gone),
        truths={name: words for name, words in origin.truths.items() if name not in gone},
    )
    return replace(scene, data=replace(scene.data, origin=origin))


def same_points(ids: Ints, old: Dataset, new: Dataset) -> Ints:
    """The ids that these points have after a change of roles, less those that it set aside."""
    rows = old.rows_of(ids)
    numbers = old.file_rows[rows]
    order = np.argsort(new.file_rows, kind="stable")
    first, end = (np.searchsorted(new.file_rows[order], numbers, side) for side in ("left", "right"))
    is_added = old.file_rows == 0  # such points have only their order to go by
    found = (first < end) & ((numbers != 0) | (end - first == is_added.sum()))
    rank = np.where(numbers == 0, np.cumsum(is_added)[rows] - 1, 0)
    return new.ids[order[(first + rank)[found]]]


def _origin(scene: Scene) -> Origin:
    nowhere = Rows.unedited(np.zeros(len(scene.data), dtype=np.int64))
    order = tuple(own.name for own in columns_of(scene))
    return scene.data.origin or Origin(nowhere, order, is_file=False, notes=scene.notes)


def _with_roles(scene: Scene, origin: Origin, roles: list[Role], task: Task, changed: str) -> Scene:
    if Role.FEATURE not in roles:
        raise InputError(f"“{changed}” is the only feature. Make another column a feature first.")
    return rebuilt(scene, origin, roles, task, scene.params.missing)
