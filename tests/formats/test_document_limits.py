import json
import os

import numpy as np
import pytest

from svmplayground import load_model
from svmplayground.errors import InputError
from svmplayground.formats import document_limits, number_lists
from svmplayground.formats.models import read_model
from svmplayground.formats.scene_file import parse_scene, read_scene, scene_bytes
from svmplayground.lessons.loading import load_lesson
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.samples import sample_scene
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.labels import MAX_CLASSES
from svmplayground.svm.base.outcome import Interrupted
from svmplayground.tables import refusals as table_limits
from tests.formats.damage import changed
from tests.paths import ROOT

RELEASED = ROOT / "tests" / "released"
READERS = [
    ("scene", read_scene, RELEASED / "scene-1.svmplay"),
    ("model", read_model, RELEASED / "model-1.json"),
    ("lesson", load_lesson, RELEASED / "lesson-1.toml"),
]
STEP = '[[step]]\ndata.sample = "xor"\ntext = "{}"\nask = "b"\ndone = ["C > 2"]\n'


def test_the_limits_admit_full_tables():
    number, index = len(f"{-2.2250738585072014e-308}, "), len(f"{table_limits.MAX_ROWS}, ")
    points, cells = document_limits.MAX_POINTS, document_limits.MAX_CELLS
    assert points > 4 * table_limits.MAX_ROWS and cells > 4 * table_limits.MAX_CELLS
    assert document_limits.MAX_BYTES["scene"] > cells * number + points * (
        len("\n    [],99, ") + index + number
    )
    machines = table_limits.MAX_ROWS * MAX_CLASSES * (number + index)
    assert document_limits.MAX_BYTES["model"] > table_limits.MAX_CELLS * number + machines


@pytest.mark.parametrize(("kind", "read", "path"), READERS)
def test_a_file_may_reach_its_limit_but_not_pass_it(monkeypatch, kind, read, path):
    monkeypatch.setitem(document_limits.MAX_BYTES, kind, path.stat().st_size)
    assert read(str(path))
    monkeypatch.setitem(document_limits.MAX_BYTES, kind, path.stat().st_size - 1)
    with pytest.raises(InputError, match=f"{path.name} is larger than the limit of .* for a {kind}"):
        read(str(path), lambda _: pytest.fail("It was read."))


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/zero")
def test_an_endless_file_ends_at_the_limit(monkeypatch):
    monkeypatch.setitem(document_limits.MAX_BYTES, "model", 10_000_000)
    with pytest.raises(InputError, match="limit of 10 MB"):
        load_model("/dev/zero")


@pytest.mark.parametrize(
    ("limit", "size", "unit"), [("MAX_POINTS", 60, "points"), ("MAX_CELLS", 120, "cells")]
)
def test_a_scene_past_a_limit_is_neither_read_nor_written(monkeypatch, limit, size, unit):
    scene = sample_scene("moons", size=60)
    monkeypatch.setattr(document_limits, limit, size)
    data = scene_bytes(scene)
    assert len(parse_scene(data, "file").data) == 60
    monkeypatch.setattr(document_limits, limit, size - 1)
    with pytest.raises(InputError, match=f"^file has more than the limit of {size - 1} {unit}"):
        parse_scene(data, "file")
    with pytest.raises(InputError, match="more than the limit"):
        scene_bytes(scene)


def test_far_too_many_points_are_refused_unparsed_but_brackets_in_names_do_not_count(monkeypatch):
    data = json.dumps(json.loads(scene_bytes(sample_scene("moons", size=2000)))).encode()
    monkeypatch.setattr(document_limits, "MAX_POINTS", 10)
    with pytest.raises(InputError, match="limit of 10 points"):
        parse_scene(data, "file", lambda _: pytest.fail("It was parsed."))
    names = ('"[\\' * 2000, "[" * 2000)
    scene = Scene.of(Dataset.of([[0, 1], [1, 0]], [0, 1], names))
    assert parse_scene(scene_bytes(scene), "file").data.class_names == names


def test_reading_in_blocks_reports_progress_and_keeps_values_and_places(monkeypatch):
    monkeypatch.setattr(number_lists, "_NUMBERS_AT_ONCE", 1000)
    scene, reports = sample_scene("moons", size=10_001), []
    data = scene_bytes(scene)
    assert np.array_equal(parse_scene(data, "file", reports.append).data.X, scene.data.X)
    assert reports == sorted(reports) and any(0.2 < fraction < 0.8 for fraction in reports)
    with pytest.raises(InputError, match=r"points\[7777\]\[1\] must be a finite number, not null"):
        parse_scene(changed(data, ["points", 7777, 1], None), "file")


@pytest.mark.parametrize(("kind", "read", "path"), READERS)
def test_parsing_can_be_ended(kind, read, path):
    reports = []

    def cancel(fraction):
        reports.append(fraction)
        if len(reports) == 2:  # the first is for reading the bytes
            raise Interrupted

    with pytest.raises(Interrupted):
        read(str(path), cancel)


def test_a_lesson_has_a_limit_on_steps_and_shows_only_the_start_of_an_endless_text(tmp_path):
    path, head = tmp_path / "long.toml", 'version = 1\ntitle = "t"\n'
    path.write_text(head + STEP * 1001)
    with pytest.raises(InputError, match="1,001 steps, and the limit is 1,000"):
        load_lesson(str(path))
    path.write_text(head + STEP.format("word " * 6000))
    assert load_lesson(str(path)).steps[0].text == "word " * 1000 + "…"
