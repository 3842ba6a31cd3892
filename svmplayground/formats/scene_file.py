"""The `.svmplay` file: a scene as versioned JSON. docs/file-formats.md describes it."""

import math
import re
from dataclasses import asdict, fields, replace
from pathlib import Path

import numpy as np

from svmplayground.formats.json_document import Field, document_bytes, file_bytes, format_name, parse_document
from svmplayground.formats.shared_fields import (
    column_fields,
    read_columns,
    read_params,
    read_scaling,
    scaling_field,
)
from svmplayground.formats.tables.limits import MAX_ROWS
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.samples import GENERATED
from svmplayground.scene.scene import Bounds, Recipe, Scene, View
from svmplayground.svm.labels import MAX_CLASSES
from svmplayground.svm.params import Params

SUFFIX = ".svmplay"
VERSION = 1

_KIND = "scene"
_MARK = re.compile(rf'\{{.*?"format"\s*:\s*"{format_name(_KIND)}"'.encode(), re.DOTALL)


def scene_bytes(scene: Scene) -> bytes:
    data, view, params = scene.data, scene.view, scene.params
    slice_row = -1 if view.slice_id is None else int(data.rows_of(view.slice_id))
    bounds = view.bounds if view.bounds and _has_area(view.bounds) else None
    content = {
        "title": scene.title,
        "notes": scene.notes,
        "recipe": scene.recipe and scene.recipe._asdict(),
        **column_fields(data),
        "classes": data.class_names,
        "params": asdict(params) | {"C": params.in_use()["C"]},
        "auto_gamma": scene.auto_gamma,
        "scaling": scaling_field(scene.scaling),
        "view": {
            "axes": [int(axis) for axis in view.axes],
            "train_on_all": bool(view.train_on_all),
            "slice_row": None if slice_row < 0 else slice_row,
            "equal_aspect": bool(view.equal_aspect),
            "bounds": bounds and dict(zip(Bounds._fields, map(float, bounds), strict=True)),
        },
        "points": data.X,
        "point_classes": data.y,
        "held_out": np.flatnonzero(data.held_out),
    }
    return document_bytes(_KIND, VERSION, content)


def read_scene(path: Path | str) -> Scene:
    return parse_scene(file_bytes(path), str(path))


def parse_scene(data: bytes, source: str) -> Scene:
    """`source` is what messages call the file."""
    return parse_document(data, source, _KIND, VERSION, _scene)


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
    start = start.replace(b"\0", b"").lstrip(
        b"\xef\xbb\xbf\xff\xfe \t\r\n"
    )  # an editor may have re-encoded it
    return bool(_MARK.match(start)) or (path.suffix.lower() == SUFFIX and start[:1] in (b"", b"{"))


def _scene(root: Field) -> Scene:
    data = _dataset(root)
    params = read_params(root["params"], [field.name for field in fields(Params)])
    return Scene(
        data,
        params,
        read_scaling(root["scaling"], params.scale, data.n_features),
        root["auto_gamma"].flag(),
        _view(root["view"], data),
        root["title"].text(),
        root["notes"].texts(),
        root["recipe"].or_none(_recipe),
    )


def _recipe(field: Field) -> Recipe | None:
    name, seed, noise = field["name"].text(), field["seed"], field["noise"]
    if type(seed.value) is not int:
        seed.refuse("a whole number")
    if noise.number() < 0:
        noise.refuse("0 or more")
    recipe = Recipe(name, seed.value, field["size"].whole(0, MAX_ROWS), noise.number())
    return recipe if name in GENERATED else None  # a later release's sample still opens, as plain points


def _dataset(root: Field) -> Dataset:
    columns, classes = read_columns(root), root["classes"].names(1, MAX_CLASSES)
    X = root["points"].matrix(None, len(columns["feature_names"]))
    held_out = np.zeros(len(X), dtype=bool)
    held_out[root["held_out"].indices(len(X))] = True
    y = root["point_classes"].indices(len(classes), len(X))
    return replace(Dataset.of(X, y, classes, **columns), held_out=held_out)


def _view(field: Field, data: Dataset) -> View:
    return View(
        tuple(field["axes"].indices(data.n_features, min(data.n_features, 2)).tolist()),
        field["train_on_all"].flag(),
        field["slice_row"].or_none(lambda row: int(data.ids[row.whole(0, len(data) - 1)])),
        field["equal_aspect"].flag(),
        field["bounds"].or_none(_bounds),
    )


def _bounds(field: Field) -> Bounds:
    bounds = Bounds(*(field[side].number() for side in Bounds._fields))
    return bounds if _has_area(bounds) else field.refuse("a rectangle with left < right and bottom < top")


def _has_area(bounds: Bounds) -> bool:
    return 0 < bounds.right - bounds.left < math.inf and 0 < bounds.top - bounds.bottom < math.inf
