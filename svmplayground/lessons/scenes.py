"""A step's scene as plain tables: read from them, edited by them, and written back as them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct

from svmplayground.errors import InputError
from svmplayground.formats.schema import (
    Count,
    Finite,
    NotNegative,
    checked,
    refuse,
    require_distinct,
    require_known,
    require_length,
)
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.edits import add_points, delete_points, hold_out, move_points
from svmplayground.scene.samples import DEFAULT_SIZE, GENERATED, TABLES, generate, sample_scene
from svmplayground.scene.scene import Scene
from svmplayground.scene.view import COLUMNS, PROJECTION_NAMES, Bounds
from svmplayground.svm.base.labels import MAX_CLASSES, class_name, sorted_names
from svmplayground.svm.models.params import SETTINGS, Params
from svmplayground.svm.models.tasks import CLASSIFY, TASKS

MOST_POINTS = 5000
_PLANE = ("x1", "x2")


class WrittenData(Struct, forbid_unknown_fields=True):
    sample: str | None = None
    seed: Count = 0
    size: Annotated[int, Meta(ge=6, le=MOST_POINTS)] = DEFAULT_SIZE
    noise: Annotated[float, Meta(ge=0, le=100, description="a number from 0 to 100")] | None = None
    points: Annotated[list[list[Finite | str]], Meta(max_length=MOST_POINTS)] | None = None
    columns: Annotated[tuple[str, ...], Meta(min_length=1, max_length=100)] = _PLANE
    classes: tuple[str, ...] | None = None
    target: str | None = None
    weights: list[NotNegative] | None = None
    held_out: tuple[int, ...] = ()
    axes: tuple[str, ...] | None = None
    train_on_all: bool = True
    projection: str | None = None
    equal_aspect: bool | None = None
    bounds: tuple[Finite, Finite, Finite, Finite] | None = None


class WrittenEdits(Struct, forbid_unknown_fields=True):
    """Points go by their numbers at the step's start, and places are those in the picture."""

    move: tuple[tuple[int, Finite, Finite], ...] = ()
    shift: tuple[Finite, Finite] | None = None
    delete: tuple[int, ...] = ()
    add: Annotated[tuple[tuple[Finite, Finite, Finite | str], ...], Meta(max_length=100)] = ()


def read_data(written: WrittenData, place: str) -> Scene:
    if written.points is not None:
        scene = Scene.of(_points(written, written.points, place), Params(scale="none"))
        scene = scene.with_view(equal_aspect=True) if written.columns == _PLANE else scene
    elif written.sample is None:
        raise InputError(f"{place}.sample is missing.")
    else:
        require_known(written.sample, [*GENERATED, *TABLES], f"{place}.sample", "sample")
        scene = sample_scene(written.sample, written.seed, written.size, written.noise)
        scene = scene.with_view(projection=COLUMNS)  # a lesson's bounds and drags are in the columns' units
    if written.held_out:
        tested = np.isin(scene.data.ids, ids_of(scene, written.held_out, f"{place}.held_out"))
        scene = scene.with_held_out(hold_out(scene.data, tested))
    return _looked_at(scene, written, place)


def with_settings(scene: Scene, settings: dict[str, Any], place: str) -> Scene:
    for name in settings:
        require_known(name, SETTINGS, place, "key")
    if TASKS.get(str(settings.get("task")), CLASSIFY).has_target and scene.data.target is None:
        raise InputError(f"{place}.task: regression needs data.target, the column to predict.")
    try:
        return scene.with_params(**settings) if settings else scene
    except InputError as error:
        raise InputError(f"{place}.{error}") from None


def ids_of(scene: Scene, numbers: Iterable[int], place: str) -> list[int]:
    """Points are numbered from 1."""
    for number in numbers:
        if not 1 <= number <= len(scene.data):
            raise InputError(f"{place}: there is no point {number}. The step has {len(scene.data):,}.")
    return [int(scene.data.ids[number - 1]) for number in numbers]


def edited(scene: Scene, edits: WrittenEdits, place: str) -> Scene:
    data, axes = scene.data, scene.view.axes
    if edits.move:
        ids = ids_of(scene, [number for number, *_ in edits.move], f"{place}.move")
        data = move_points(data, ids, axes, np.array(edits.move)[:, 1 : 1 + len(axes)])
    if edits.shift:
        data = move_points(data, data.ids, axes, data.X[:, axes] + edits.shift[: len(axes)])
    if edits.delete:
        data = delete_points(data, ids_of(scene, edits.delete, f"{place}.delete"))
    for at, (x, y, label) in enumerate(edits.add):
        require_known(name := _class_of(label), data.class_names, f"{place}.add[{at}]", "class")
        point = scene.anchor().copy()
        point[list(axes)] = (x, y)[: len(axes)]
        data = add_points(data, point[None], data.class_names.index(name))
    return scene if data is scene.data else scene.with_data(data)


def scene_tables(scene: Scene) -> dict[str, dict[str, Any]]:
    """The `data`, `settings` and any `display` of a step that begins with this scene. Its scaling is fitted anew."""
    data, view = scene.data, scene.view
    if len(data) > MOST_POINTS or data.n_features > 100:
        raise InputError(
            f"A step holds up to {MOST_POINTS:,} points and 100 columns, and this scene has more."
        )
    sample = next((name for name in TABLES if data.is_sparse and _is_sample(data, name)), None)
    if (data.levels or data.has_gaps) and not sample:
        raise InputError("A step holds numbers only, and this scene has text columns or gaps.")
    table: dict[str, Any] = {"sample": sample} if sample else _recipe_table(scene) or _points_table(data)
    if data.held_out.any():
        table["held_out"] = (np.flatnonzero(data.held_out) + 1).tolist()
    if data.feature_names != _PLANE or view.axes != (0, 1):
        table["axes"] = [data.feature_names[axis] for axis in view.axes]
    if data.n_features > 2:
        table |= {"train_on_all": view.train_on_all, "projection": view.projection}
    if "axes" in table or not view.equal_aspect or "sample" in table:
        table["equal_aspect"] = bool(view.equal_aspect)
    if view.bounds:
        extent = min(view.bounds.right - view.bounds.left, view.bounds.top - view.bounds.bottom)
        table["bounds"] = [round(float(edge), 2 - int(np.floor(np.log10(extent)))) for edge in view.bounds]
    start = read_data(checked(table, WrittenData, "data"), "data").params.plain_values()
    in_use = scene.params.in_use()
    settings = {
        name: value
        for name, value in scene.params.plain_values().items()
        if (name in ("kernel", "C", "gamma") or value != start.get(name))
        and (name in in_use or name != "gamma")
    }
    style = scene.style.unusual()
    return {"data": table, "settings": settings} | ({"display": style} if style else {})


def _is_sample(data: Dataset, name: str) -> bool:
    made = sample_scene(name).data
    return made.levels == data.levels and np.array_equal(made.X, data.X) and np.array_equal(made.y, data.y)


def _recipe_table(scene: Scene) -> dict[str, Any]:
    """Empty unless the points are still those of a sample."""
    if not (recipe := scene.sample) or not (6 <= recipe.size <= MOST_POINTS and 0 <= recipe.seed < 2**63):
        return {}
    made, data = generate(*recipe), scene.data
    same = np.array_equal(made.X, data.X) and np.array_equal(made.y, data.y)
    if (
        not same
        or (made.class_names, made.target) != (data.class_names, data.target)
        or data.weights is not None
    ):
        return {}
    return {"sample": recipe.name, "seed": recipe.seed, "size": recipe.size, "noise": recipe.noise}


def _points_table(data: Dataset) -> dict[str, Any]:
    labels = [[data.class_names[slot]] * data.has_classes for slot in data.y]
    rows = [[int(x) if x.is_integer() and abs(x) < 1e9 else x for x in row] for row in data.X.tolist()]
    table: dict[str, Any] = {"points": [row + label for row, label in zip(rows, labels, strict=True)]}
    if data.feature_names != _PLANE:
        table["columns"] = list(data.feature_names)
    if not data.has_classes:
        table["classes"] = []
    elif list(data.class_names) != list(sorted_names({label for (label,) in labels})):
        table["classes"] = list(data.class_names)
    if data.target is not None:
        table["target"] = data.feature_names[data.target]
    if data.weights is not None:
        table["weights"] = data.weights.tolist()
    return table


def _class_of(label: float | str) -> str:
    return label if isinstance(label, str) else class_name(label)


def _points(written: WrittenData, rows: list[list[float | str]], place: str) -> Dataset:
    columns, has_classes = written.columns, written.classes != ()
    require_distinct(columns, f"{place}.columns")
    require_distinct(written.classes or (), f"{place}.classes")
    for at, row in enumerate(rows):
        require_length(row, len(columns) + has_classes, f"{place}.points[{at}]")
        for column, value in enumerate(row[: len(columns)]):
            if isinstance(value, str):
                refuse(f"{place}.points[{at}][{column}]", "a finite number", value)
    if written.weights is not None:
        require_length(written.weights, len(rows), f"{place}.weights")
    if written.target is not None:
        require_known(written.target, columns if len(columns) > 1 else (), f"{place}.target", "column")
    labels = [_class_of(row[-1]) if has_classes else "A" for row in rows]
    names = list(written.classes or sorted_names(set(labels) if has_classes else set()) or ["A", "B"])
    if len(names) > MAX_CLASSES:
        raise InputError(f"{place}.points has {len(names):,} classes, and the limit is {MAX_CLASSES}.")
    for label in dict.fromkeys(labels):
        require_known(label, names, f"{place}.points", "class")
    X, y = [row[: len(columns)] for row in rows], [names.index(label) for label in labels]
    data = Dataset.of(X, y, names, columns, "label" if has_classes else None, weights=written.weights)
    target = None if written.target is None else columns.index(written.target)
    return replace(data, target=target, has_classes=has_classes)


def _looked_at(scene: Scene, written: WrittenData, place: str) -> Scene:
    names = scene.data.feature_names
    if written.axes is not None:
        require_length(written.axes, min(2, len(names)), f"{place}.axes")
        require_distinct(written.axes, f"{place}.axes")
        for name in written.axes:
            require_known(name, names, f"{place}.axes", "column")
        scene = scene.with_view(axes=tuple(map(names.index, written.axes)))
    if not written.train_on_all:
        scene = scene.with_view(train_on_all=False)
    if written.projection is not None:
        known = PROJECTION_NAMES if len(names) > 2 else (COLUMNS,)
        require_known(written.projection, known, f"{place}.projection", "projection")
        scene = scene.with_view(projection=written.projection)
    if written.equal_aspect is not None:
        scene = scene.with_view(equal_aspect=written.equal_aspect)
    if written.bounds is None:
        return scene
    bounds = Bounds(*written.bounds)
    if not (1e-9 < bounds.right - bounds.left < 1e12 and 1e-9 < bounds.top - bounds.bottom < 1e12):
        raise InputError(
            f"{place}.bounds must be [left, right, bottom, top] with left < right and bottom < top."
        )
    return scene.with_view(bounds=bounds)
