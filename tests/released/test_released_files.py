"""A file of every released format version must open for ever. Never change one; add one for a new version."""

import math
from pathlib import Path

import pytest

from svmplayground import load_model
from svmplayground.formats import scene_file
from svmplayground.formats.models import json_model
from svmplayground.scene.scene import Bounds, View
from svmplayground.svm.params import Params

HERE = Path(__file__).parent


@pytest.mark.parametrize("version", range(1, scene_file.VERSION + 1))
def test_scene(version):
    scene = scene_file.read_scene(HERE / f"scene-{version}.svmplay")
    data = scene.data
    assert data.X.tolist() == [[0, 0], [4, 8], [1, 0.1]]
    assert (data.y.tolist(), data.held_out.tolist()) == ([0, 1, 0], [False, False, True])
    assert (data.class_names, data.feature_names, data.label_name) == (("no", "yes"), ("a", "b"), "answer")
    assert scene.params == Params(C=math.inf, gamma=0.5, degree=2, scale="minmax")
    assert (scene.scaling.shift.tolist(), scene.scaling.spread.tolist()) == ([2, 4], [2, 4])
    assert scene.view == View((1, 0), True, 1, False, Bounds(-1, 9, -2, 5))
    assert (scene.title, scene.notes, scene.auto_gamma) == ("Two points", ("A note.",), True)


@pytest.mark.parametrize("version", range(1, json_model.VERSION + 1))
def test_model(version):
    """That scene's model. Its scaled points are ±(1, 1), so α = 1 / (1 − e⁻⁴) and b = 0."""
    model = load_model(HERE / f"model-{version}.json")
    assert model.predict([[0, 0], [4, 8]]).tolist() == ["no", "yes"]
    expected = (math.exp(-0.5) - math.exp(-2.5)) / (1 - math.exp(-4))
    assert model.decision_function([[4, 4]]) == pytest.approx([expected])
    assert model.report()["machines"][0]["margin"] == pytest.approx(math.sqrt(2 - 2 * math.exp(-4)))
