"""The `.svmplay` file: a scene as versioned JSON. docs/file-formats.md describes it."""

import math
import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct, structs

from svmplayground.arrays import Floats
from svmplayground.errors import InputError
from svmplayground.formats import document_limits
from svmplayground.formats.document_limits import check_points, file_bytes
from svmplayground.formats.json_document import count_marks, document_bytes, format_name, parse_document
from svmplayground.formats.number_lists import NumberList, indices, matrix, numbers
from svmplayground.formats.scene_origin import SavedOrigin, origin_fields, read_origin, saved_notes
from svmplayground.formats.schema import (
    Count,
    Finite,
    NotNegative,
    checked,
    refuse,
    require_distinct,
    require_length,
)
from svmplayground.formats.shared_fields import (
    SharedFields,
    column_fields,
    encoder_fields,
    read_columns,
    read_encoder,
    read_params,
)
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.samples import GENERATED
from svmplayground.scene.scene import SampleSource, Scene, Tuned
from svmplayground.scene.view import COLUMNS, MODEL_VIEW, PROJECTION_NAMES, Bounds, Style, View
from svmplayground.svm.base.labels import MAX_CLASSES
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.encoding.sparse_levels import SparseLevels
from svmplayground.svm.models.tasks import Task
from svmplayground.tables.columns.table import Progress
from svmplayground.tables.refusals import MAX_ROWS

SUFFIX = ".svmplay"
VERSION = 3

_KIND = "scene"
_MARK = re.compile(rf'\{{.*?"format"\s*:\s*"{format_name(_KIND)}"'.encode(), re.DOTALL)


class _SavedRecipe(Struct):
    name: str
    seed: int  # of any size
    size: Annotated[int, Meta(ge=0, le=MAX_ROWS)]
    noise: NotNegative


class _SavedBounds(Struct):
    left: Finite
    right: Finite
    bottom: Finite
    top: Finite


class _SavedView(Struct):
    axes: NumberList
    train_on_all: bool
    slice_row: Count | None
    equal_aspect: bool
    bounds: _SavedBounds | None
    projection: str = COLUMNS
    blend_bounds: _SavedBounds | None = None


class _SavedSearch(Struct):
    settings: dict[str, Any]
    metric: str
    expected: Finite


class _SavedScene(SharedFields, kw_only=True):
    title: str
    notes: tuple[str, ...]
    recipe: _SavedRecipe | None
    classes: Annotated[tuple[str, ...], Meta(min_length=1, max_length=MAX_CLASSES)]
    auto_gamma: bool
    view: _SavedView
    points: NumberList
    point_classes: NumberList
    held_out: NumberList
    weights: NumberList | None = None
    levels: tuple[tuple[str, ...] | None, ...] = ()
    table: SavedOrigin | None = None
    target: Count | None = None
    has_classes: bool = True
    style: Style = Style()
    tuned: _SavedSearch | None = None


def scene_bytes(scene: Scene, pause: Pause = lambda: None) -> bytes:
    data, view, params = _without_deleted_texts(scene.data), scene.view, scene.params
    check_points(len(data), data.X.size, "The scene")  # it would not open again
    blend = {"projection": view.projection, "blend_bounds": _bounds_fields(view.blend_bounds)}
    content = {
        "title": scene.title,
        "notes": tuple(note.sentence for note in scene.notes),
        "recipe": scene.sample and scene.sample._asdict(),
        **column_fields(data),
        "classes": data.class_names,
        "params": params.as_json(),
        "auto_gamma": scene.auto_gamma,
        **encoder_fields(scene.encoder),
        "view": {
            "axes": [int(axis) for axis in view.axes],
            "train_on_all": bool(view.train_on_all),
            "slice_row": None if scene.slice_row < 0 else scene.slice_row,
            "equal_aspect": bool(view.equal_aspect),
            "bounds": _bounds_fields(view.bounds),
            **({} if view.projection == COLUMNS else blend),
        },
        **({"style": unusual} if (unusual := scene.style.unusual()) else {}),
        **({"tuned": scene.tuned._asdict()} if scene.tuned else {}),
        **({"levels": data.levels} if data.levels else {}),
        "points": data.X,
        "point_classes": data.y,
        "held_out": np.flatnonzero(data.held_out),
        **({} if data.weights is None else {"weights": data.weights}),
        **({} if data.target is None else {"target": data.target}),
        **({} if data.has_classes else {"has_classes": False}),
        **({} if data.origin is None else {"table": origin_fields(data.origin)}),
    }
    return document_bytes(_KIND, VERSION, content, pause)


def _without_deleted_texts(data: Dataset) -> Dataset:
    if not data.is_sparse:
        return data
    columns = [own.as_text() if isinstance(own.levels, SparseLevels) else own for own in data.features]
    return replace(
        data, X=np.column_stack([own.values for own in columns]), levels=tuple(own.levels for own in columns)
    )


def read_scene(path: Path | str, progress: Progress | None = None) -> Scene:
    return parse_scene(file_bytes(path, _KIND, progress), str(path), progress)


def parse_scene(data: bytes | bytearray, source: str, progress: Progress | None = None) -> Scene:
    """`source` is what messages call the file."""

    def build(saved: _SavedScene) -> Scene:
        check_points(len(saved.points), len(saved.points) * len(saved.features), source)
        return _scene(saved)

    # Parsing takes seconds, so a file far past a limit is known by its punctuation. The margins are for the
    # other fields, and for each point's entries in other lists.
    points = count_marks(data, b"[", document_limits.MAX_POINTS) - 1000
    check_points(
        points, count_marks(data, b",", document_limits.MAX_CELLS) - 5 * max(points, 1_000_000), source
    )
    return parse_document(data, source, _KIND, VERSION, _SavedScene, build, progress)


def is_scene(path: Path | str) -> bool:
    """Whether the file is a scene, or what is left of one, whatever it is called."""
    path = Path(path)
    try:
        if not path.is_file():  # looking into a pipe would use up its start
            return False
        with path.open("rb") as file:
            start = file.read(1 << 20)
    except OSError:
        return False
    # An editor may have re-encoded it.
    start = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return bool(_MARK.match(start)) or (path.suffix.lower() == SUFFIX and start[:1] in (b"", b"{"))


def _scene(saved: _SavedScene) -> Scene:
    params = read_params(
        saved, ("gamma", "degree", "coef0")
    )  # a scene keeps those that its kernel does not use
    if saved.table and saved.table.drops_gaps is False:  # before version 3 a table without gaps said so here
        params = replace(params, missing="fill")
    data = _dataset(saved, params.task)
    encoder = read_encoder(saved, params.scale, data.levels)
    if encoder.is_sparse:
        data = replace(data, levels=encoder.levels)
        encoder.apply(data.X[:1])  # refuses a damaged sparse row
    if data.has_gaps and np.isnan(encoder.filled(data.X)).any():
        raise InputError("points has a null in a column whose gaps are not filled.")
    recipe = None
    if saved.recipe and saved.recipe.name in GENERATED:  # a later release's sample opens as plain points
        recipe = SampleSource(**structs.asdict(saved.recipe))
    view = _view(saved.view, data)
    view = view.changed(projection=MODEL_VIEW) if data.is_sparse else view
    return Scene(
        data,
        params,
        encoder,
        saved.auto_gamma,
        view,
        saved.title,
        saved_notes(saved.notes),
        recipe,
        style=saved.style,
        tuned=Tuned(*structs.astuple(saved.tuned)) if saved.tuned else None,
    )


def _dataset(saved: _SavedScene, task: Task) -> Dataset:
    require_distinct(saved.classes, "classes")
    X = matrix(saved.points, "points", None, len(saved.features), gaps=saved.preparation is not None)
    _check_levels(saved, X)
    held_out = np.zeros(len(X), dtype=bool)
    held_out[indices(saved.held_out, "held_out", len(X))] = True
    y = indices(saved.point_classes, "point_classes", len(saved.classes), len(X))
    if y.any() and not saved.has_classes:
        raise InputError("point_classes must all be 0 where has_classes is false.")
    weights = None if saved.weights is None else numbers(saved.weights, "weights", len(X), NotNegative)
    data = replace(
        Dataset.of(X, y, saved.classes, weights=weights, levels=saved.levels, **read_columns(saved)),
        held_out=held_out,
        target=_target(saved, X, task),
        has_classes=saved.has_classes,
    )
    return data if saved.table is None else replace(data, origin=read_origin(saved.table, data))


def _target(saved: _SavedScene, X: Floats, task: Task) -> int | None:
    target = saved.target
    if target is None and not task.has_target:
        return None
    is_a_column = target is not None and target < X.shape[1] and X.shape[1] > 1
    if not is_a_column or np.isnan(X[:, target]).any() or (saved.levels and saved.levels[target or 0]):
        refuse("target", "the position of a numeric feature without gaps, and not of the only one", target)
    return target


def _check_levels(saved: _SavedScene, X: Floats) -> None:
    if saved.levels:
        require_length(saved.levels, X.shape[1], "levels")
    for column, levels in enumerate(saved.levels):
        if levels is not None:
            require_distinct(levels, f"levels[{column}]")
            for row in np.flatnonzero(~np.isin(X[:, column], np.arange(len(levels))))[:1]:
                refuse(f"points[{row}][{column}]", f"a position in levels[{column}]", float(X[row, column]))


def _view(saved: _SavedView, data: Dataset) -> View:
    axes = indices(saved.axes, "view.axes", data.n_features, min(data.n_features, 2))
    row = checked(saved.slice_row, Annotated[int, Meta(ge=0, le=len(data) - 1)] | None, "view.slice_row")
    slice_id = None if row is None else int(data.ids[row])
    if saved.projection not in PROJECTION_NAMES:
        refuse("view.projection", f"one of {', '.join(PROJECTION_NAMES)}", saved.projection)
    if saved.projection != COLUMNS and not (saved.train_on_all and data.is_wide):
        refuse("view.projection", f"{COLUMNS} unless more than two columns are trained on", saved.projection)
    bounds, blend = _bounds(saved.bounds, "view.bounds"), _bounds(saved.blend_bounds, "view.blend_bounds")
    return View(
        tuple(axes.tolist()),
        saved.train_on_all,
        slice_id,
        saved.equal_aspect,
        bounds,
        saved.projection,
        blend,
    )


def _bounds(saved: _SavedBounds | None, place: str) -> Bounds | None:
    bounds = None if saved is None else Bounds(**structs.asdict(saved))
    if bounds and not _has_area(bounds):
        refuse(place, "a rectangle with left < right and bottom < top", {}, str(tuple(bounds)))
    return bounds


def _bounds_fields(bounds: Bounds | None) -> dict[str, float] | None:
    return (
        dict(zip(Bounds._fields, map(float, bounds), strict=True)) if bounds and _has_area(bounds) else None
    )


def _has_area(bounds: Bounds) -> bool:
    return 0 < bounds.right - bounds.left < math.inf and 0 < bounds.top - bounds.bottom < math.inf
