"""A scene's columns and their roles, which can change without the file."""

from dataclasses import replace

import numpy as np

from svmplayground.arrays import Bools, Ints
from svmplayground.errors import InputError
from svmplayground.scene.cells import Cells, Role
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.left_out import losses
from svmplayground.scene.origin import HELD_OUT, Origin, Rows
from svmplayground.scene.scene import Scene
from svmplayground.svm.encoder import Encoder
from svmplayground.svm.labels import MAX_CLASSES
from svmplayground.svm.params import Params
from svmplayground.svm.preparation import MOST_INDICATORS

__all__ = ["Cells", "Role", "columns_of", "same_points", "with_missing", "with_role"]


def columns_of(scene: Scene) -> tuple[Cells, ...]:
    """Every column in the file's order, with a value for each point."""
    return scene.data.table


def with_role(scene: Scene, column: int | str, role: Role) -> Scene:
    """`column` is a name, or a position in `columns_of`. A label that is replaced goes back to its last role."""
    columns, origin, role = columns_of(scene), _origin(scene), Role(role)
    chosen = columns[[own.name for own in columns].index(column) if isinstance(column, str) else column]
    if chosen.role is role:
        return scene
    if chosen.role is Role.LABEL:
        raise InputError(f"“{chosen.name}” is the label. Make another column the label first.")
    if role is Role.LABEL and scene.data.index_base is not None:
        raise InputError("The label of a LIBSVM file is fixed.")
    roles = [role if own is chosen else own.role for own in columns]
    for at, own in enumerate(columns):
        if own.role is role is Role.WEIGHT:
            roles[at] = Role.CARRIED
        elif own.role is role is Role.LABEL:
            roles[at] = origin.label_was
            origin = replace(origin, label_was=Role.CARRIED if chosen.role is Role.WEIGHT else chosen.role)
    if Role.FEATURE not in roles:
        raise InputError(f"“{chosen.name}” is the only feature. Make another column a feature first.")
    drops_gaps = origin.drops_gaps and scene.params.missing == "drop"
    return _rebuilt(scene, replace(origin, drops_gaps=drops_gaps), roles)


def with_missing(scene: Scene, missing: str) -> Scene:
    """With "fill" the rows that lacked a feature come back, and with "drop" they are set aside."""
    origin = replace(_origin(scene), drops_gaps=missing == "drop")
    return _rebuilt(scene, origin, [own.role for own in columns_of(scene)], missing)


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


def _rebuilt(scene: Scene, origin: Origin, roles: list[Role], missing: str | None = None) -> Scene:
    rows = _every_row(scene.data, origin)
    columns = tuple(_in_role(own, role, origin) for own, role in zip(rows.columns, roles, strict=True))
    rows = replace(rows, columns=columns)
    for column in columns:
        _require_fit_for_role(column)
    kept, notes = _complete(rows, origin.drops_gaps)
    data = _dataset(scene.data, rows.taken(kept), origin, rows.taken(~kept))
    if data.weights is not None and len(data) and not data.weights[~data.held_out].any():
        raise InputError(f"Every training row has the weight 0 in “{data.weight_name}”.")
    notes += [
        f'Column "{name}" has {len(levels):,} values, so only its {MOST_INDICATORS} commonest get indicators.'
        for name, levels in zip(data.feature_names, data.levels, strict=False)
        if levels and len(levels) > MOST_INDICATORS
    ]
    params = replace(_params(scene, data), missing=missing or scene.params.missing)
    return _with_view_of(scene, Scene.of(data, params, scene.title, (*origin.notes, *notes)))


def _in_role(column: Cells, role: Role, origin: Origin) -> Cells:
    if column.role is role:
        return column
    column = replace(column, role=role)
    return column.as_truths(origin.truths[column.name]) if column.name in origin.truths else column


def _every_row(data: Dataset, origin: Origin) -> Rows:
    """The points and the rows set aside: the file's in its order, then a test file's, then those added."""
    rows = Rows(origin.points.numbers, origin.points.edits | np.int8(HELD_OUT) * data.held_out, data.table)
    if origin.aside is None:
        return rows
    rows = rows.joined(origin.aside)
    return rows.taken(np.lexsort((abs(rows.numbers), rows.numbers == 0, rows.numbers <= 0)))


def _require_fit_for_role(column: Cells) -> None:
    name = f"“{column.name}”"
    if column.role is Role.LABEL and column.distinct > MAX_CLASSES:
        raise InputError(
            f"{name} has {column.distinct:,} different values, and the limit is {MAX_CLASSES} classes."
        )
    if column.role in (Role.LABEL, Role.FEATURE, Role.WEIGHT) and column.kind == "empty":
        raise InputError(f"{name} has no values.")
    if column.role is Role.WEIGHT and (column.levels is not None or (column.values < 0).any()):
        found = "negative numbers" if column.levels is None else "text"
        raise InputError(f"{name} holds {found}. A weight must be a number, 0 or more.")


def _complete(rows: Rows, drops_gaps: bool) -> tuple[Bools, list[str]]:
    """The rows that can be points, and a note on the others."""
    lacking, unfillable, causes = np.zeros(len(rows), dtype=bool), np.zeros(len(rows), dtype=bool), []
    for own in rows.columns:
        is_needed = own.role in (Role.LABEL, Role.WEIGHT)
        if (is_needed or (drops_gaps and own.role is Role.FEATURE and own.levels is None)) and own.gaps:
            lacking |= own.is_gap
            unfillable |= own.is_gap & is_needed
            causes.append(f'{own.gaps:,} in "{own.name}"')
    if not (count := int(lacking.sum())):
        return ~lacking, []
    if lacking.all():
        raise InputError(f"No row would be complete. Values are missing: {', '.join(causes)}.")
    label = next(own for own in rows.columns if own.role is Role.LABEL)
    note = f"Left out {count:,} {'row' if count == 1 else 'rows'} with a missing value: {', '.join(causes)}."
    return ~lacking, [" ".join([note, *losses(label, lacking, lacking & ~unfillable)])]


def _dataset(old: Dataset, rows: Rows, origin: Origin, aside: Rows) -> Dataset:
    def having(*roles: Role) -> list[Cells]:
        return [own for own in rows.columns if own.role in roles]

    features = [own if own.levels is None else own.as_text() for own in having(Role.FEATURE)]
    label, weights = having(Role.LABEL)[0].as_text(), next(iter(having(Role.WEIGHT)), None)
    is_same_label = label.name == old.label_column
    if is_same_label:  # each class keeps its colour
        label = Cells("", Role.LABEL, np.empty(0), old.class_names).joined(label)
    data = Dataset.of(
        np.column_stack([own.values for own in features]),
        label.values,
        label.levels or ("A", "B"),
        [own.name for own in features],
        old.label_name if is_same_label else label.name,
        old.named_features,
        old.index_base,
        weights.values if weights else None,
        weights.name if weights else None,
        tuple(own.levels for own in features),
    )
    points = Rows(rows.numbers, rows.edits & ~HELD_OUT, tuple(having(Role.CARRIED, Role.IGNORED)))
    return replace(data, held_out=rows.held_out, origin=replace(origin, points=points, aside=aside or None))


def _params(scene: Scene, data: Dataset) -> Params:
    params, old = scene.unresolved_params, scene.data
    automatic = Encoder.fitted("auto", old.training_points, old.levels, old.has_gaps).scale
    if params.scale == automatic:  # it was the right one for the old columns, and not a choice
        params = replace(params, scale="auto")
    if data.label_name != old.label_name and not isinstance(params.class_weight, str):
        params = replace(params, class_weight="none")
    return params


def _with_view_of(old: Scene, new: Scene) -> Scene:
    """The picture stays where its axes are still features."""
    shown, names = [old.data.feature_names[axis] for axis in old.view.axes], new.data.feature_names
    projection = old.view.projection if min(old.data.n_features, len(names)) > 2 else new.view.projection
    if len(shown) == len(new.view.axes) and set(shown) <= set(names):
        new = new.with_view(axes=tuple(map(names.index, shown)))
        bounds = old.view.bounds if len(new.data) == len(old.data) and not new.data.levels else None
        new = new.with_view(bounds=bounds, equal_aspect=old.view.equal_aspect)
    return new.with_view(train_on_all=old.view.train_on_all, projection=projection)
