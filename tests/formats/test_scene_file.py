import json
import subprocess
import sys
from dataclasses import fields, replace

import numpy as np
import pytest

from svmplayground.errors import InputError
from svmplayground.formats.scene_file import is_scene, parse_scene, read_scene, scene_bytes
from svmplayground.notes import Note
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.edits import delete_points, hold_out
from svmplayground.scene.samples import sample_scene
from svmplayground.scene.scene import SampleSource, Scene
from svmplayground.scene.view import Bounds
from svmplayground.svm.models.params import Params
from tests.formats.consumers import AWKWARD_NAMES
from tests.formats.damage import changed, damaged_copies


def edited_scene():
    """Nothing is at its default, and the scaling and γ were fitted before some points were deleted."""
    X = np.random.default_rng(0).normal(size=(9, 3)) * [1e-9, 1, 1e9]
    data = Dataset.of(X, np.arange(9) % 3, [*AWKWARD_NAMES, "\udc80"], ["], [", "b", "\n"], None, False, 0)
    params = Params(
        "linear",
        np.inf,
        degree=5,
        coef0=-0.25,
        multiclass="joint",
        scale="minmax",
        class_weight="balanced",
        tol=1e-5,
    )
    scene = Scene.of(data, params, 'A "title"', (Note("saved", "one"), Note("saved", "two")))
    scene = scene.with_view(axes=(2, 0), train_on_all=False, slice_id=5)
    scene = scene.with_view(bounds=Bounds(0.1, 0.2, -3.0, 1e9), equal_aspect=True)
    scene = replace(scene, sample=SampleSource("xor", np.int64(-3), 9, 0.5))
    return scene.with_data(hold_out(delete_points(data, [0, 2]), np.arange(7) % 4 == 1))


@pytest.mark.parametrize(
    "scene",
    [
        edited_scene(),
        Scene.empty(),
        sample_scene("penguins"),
        sample_scene("moons", size=4500),
        Scene.of(
            Dataset.of([[5e-324], [-0.0], [1.7e308]], [0, 1, 0], "ab", ["x"]), Params(gamma=1, scale="none")
        ),
    ],
)
def test_everything_comes_back_exactly(scene):
    loaded = parse_scene(scene_bytes(scene), "file")
    for owner, original in ((loaded.data, scene.data), (loaded.encoder, scene.encoder), (loaded, scene)):
        for name in {field.name for field in fields(owner)} - {"ids", "data", "encoder", "view", "document"}:
            ours, theirs = getattr(owner, name), getattr(original, name)
            if isinstance(ours, np.ndarray):
                assert (ours.shape, ours.dtype, ours.tobytes()) == (
                    theirs.shape,
                    theirs.dtype,
                    theirs.tobytes(),
                )
            else:
                assert ours == theirs, name
    assert replace(loaded.view, slice_id=None) == replace(scene.view, slice_id=None)
    assert loaded.anchor().tolist() == scene.anchor().tolist()
    assert scene_bytes(loaded) == scene_bytes(scene)


def test_a_view_that_has_no_meaning_is_saved_as_the_default():
    scene = edited_scene().with_view(slice_id=0, bounds=Bounds(0, np.inf, 1, 1))
    view = parse_scene(scene_bytes(scene), "file").view
    assert (view.slice_id, view.bounds) == (None, None)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["version"], 99, "newer SVM Playground: its scene format is version 99"),
        (["format"], "svmplayground model", "is a model, not a scene"),
        (["points", 4, 1], "1.5", r'points\[4\]\[1\] must be a finite number, not "1.5"'),
        (["points", 4, 1], True, r"points\[4\]\[1\] must be a finite number"),
        (["points", 2], [1], r"points\[2\] must be a list of 3"),
        (["point_classes", 3], 9, r"point_classes\[3\] must be a whole number from 0 to 8"),
        (["classes", 1], "=1+1", r"classes\[1\] repeats classes\[0\]"),
        (["params", "C"], -1, "params.C must be a positive number"),
        (["params", "gamma"], "variance", "params.gamma must be a finite number"),
        (["scaling", "spread", 1], 0, r"scaling.spread\[1\] must be a positive number"),
        (["view", "axes"], ..., "view.axes is missing"),
    ],
)
def test_a_fault_is_named_with_its_place(path, value, message):
    with pytest.raises(InputError, match=f"^work.svmplay .*{message}"):
        parse_scene(changed(scene_bytes(edited_scene()), path, value), "work.svmplay")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b'{\n"format": "svmpl', "breaks off at line 2"),
        (b"{\xff}", "byte 2"),
        (b'"' + "é".encode() * 600_000 + b"\xff", "byte 1200002 "),
        (b"[" * 100_000, "nested|breaks off"),
        (b"9" * 5000, "number"),
        (b"[]", "lacks"),
    ],
    ids=range(7),
)
def test_a_file_that_is_no_document_is_explained(data, message):
    with pytest.raises(InputError, match=message):
        parse_scene(data, "file")


def test_damage_gives_a_message_or_a_scene_that_works():
    outcomes = set()
    for data in damaged_copies(scene_bytes(edited_scene()), 1000):
        try:
            scene = parse_scene(data, "file")
        except InputError as error:
            assert str(error).startswith("file ") and len(str(error)) < 250
            outcomes.add("refused")
        else:
            assert scene.problem.X.shape[1] == len(scene.columns) and len(scene.anchor()) == 3
            assert scene_bytes(parse_scene(scene_bytes(scene), "again")) == scene_bytes(scene)
            outcomes.add("read")
    assert outcomes == {"refused", "read"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_scene_is_known_by_content_after_another_program_rewrote_it(tmp_path, encoding):
    data, path = scene_bytes(sample_scene("iris")), tmp_path / "download.csv"
    path.write_text(json.dumps(json.loads(data), sort_keys=True, indent=8), encoding=encoding)
    assert is_scene(path)
    assert scene_bytes(read_scene(path)) == data


def test_other_files_are_not_scenes(tmp_path):
    (tmp_path / "table.svmplay").write_text("x,y\n1,2\n")
    (tmp_path / "model.json").write_text('{"format": "svmplayground model"}')
    (tmp_path / "emptied.svmplay").touch()
    assert [path.name for path in [*tmp_path.iterdir(), tmp_path] if is_scene(path)] == ["emptied.svmplay"]
    with pytest.raises(InputError, match=r"Cannot read .*absent"):
        read_scene(tmp_path / "absent")


def test_importing_the_formats_loads_no_heavy_library():
    code = (
        "import sys; from svmplayground.formats import models, scene_file, sklearn_script;"
        "assert not {'numba', 'onnx', 'sklearn', 'PySide6'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
