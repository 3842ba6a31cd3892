"""A file of every released format version must open for ever. Never change one; add one for a new version."""

import math
from pathlib import Path

import numpy as np
import pytest

from svmplayground import load_model
from svmplayground.formats import scene_file
from svmplayground.formats.models import json_model
from svmplayground.lessons import loading, versions
from svmplayground.scene.view import Bounds, View
from svmplayground.svm.models.params import Params
from svmplayground.svm.training.trainer import Trainer
from tests.tables.loading import said

HERE = Path(__file__).parent

# What each version adds to the same scene. In version 2 both training points have Cᵢ = 1.
SETTINGS = {1: {"C": math.inf}, 2: {"C": 0.25, "loss": "squared", "class_weight": {"yes": 4}}}
SETTINGS[3] = SETTINGS[2]
DROPS = {"text": "drop", "missing": "drop"}  # what versions 1 and 2 mean by saying nothing
ROW_WEIGHTS = {1: (None, None), 2: ("count", [4, 1, 1]), 3: ("count", [4, 1, 1])}
NEAR, FAR, APART = np.exp([-0.5, -2.5, -4])  # K from (4, 4) to each point, and between them
RIDGE = {1: 0.0, 2: 0.5, 3: 0.5}


@pytest.mark.parametrize("version", range(1, scene_file.VERSION + 1))
def test_scene(version):
    scene = scene_file.read_scene(HERE / f"scene-{version}.svmplay")
    data = scene.data
    assert data.X.tolist() == [[0, 0], [4, 8], [1, 0.1]]
    assert (data.y.tolist(), data.held_out.tolist()) == ([0, 1, 0], [False, False, True])
    assert (data.class_names, data.feature_names, data.label_name) == (("no", "yes"), ("a", "b"), "answer")
    assert scene.params == Params(gamma=0.5, degree=2, scale="minmax", **SETTINGS[version], **DROPS)
    assert (data.weight_name, None if data.weights is None else data.weights.tolist()) == ROW_WEIGHTS[version]
    assert (scene.encoder.shift.tolist(), scene.encoder.spread.tolist()) == ([2, 4], [2, 4])
    assert scene.view == View((1, 0), True, 1, False, Bounds(-1, 9, -2, 5))
    assert (scene.title, said(scene.notes), scene.auto_gamma) == ("Two points", ["A note."], True)


def test_scene_with_a_target():
    """The flattest line within 0.5 of (0, 1) and (2, 5) is 1.5 + 1.5x."""
    scene = scene_file.read_scene(HERE / "scene-2-regress.svmplay")
    assert (scene.problem.label_name, scene.view.axes, scene.data.has_classes) == ("price", (1, 0), False)
    assert scene.problem.solve(Trainer()).predict(np.array([[0.0], [4.0]])) == pytest.approx([1.5, 7.5])


def test_scene_with_a_formula():
    """The first scene under exp(−l1 / 2), so α = 1 / (1 − e⁻²)."""
    (machine,) = scene_file.read_scene(HERE / "scene-2-formula.svmplay").problem.solve(Trainer()).machines
    assert abs(machine.coef) == pytest.approx([1 / (1 - math.exp(-2))] * 2)


@pytest.mark.parametrize("version", range(1, json_model.VERSION + 1))
def test_model(version):
    """That scene's model. Its scaled points are ±(1, 1), so α = 1 / (1 + ridge − e⁻⁴) and b = 0."""
    model = load_model(HERE / f"model-{version}.json")
    assert model.predict([[0, 0], [4, 8]]).tolist() == ["no", "yes"]
    alpha = 1 / (1 + RIDGE[version] - math.exp(-4))
    expected = alpha * (math.exp(-0.5) - math.exp(-2.5))
    assert model.decision_function([[4, 4]]) == pytest.approx([expected])
    assert model.report()["machines"][0]["margin"] == pytest.approx(
        2 / alpha / math.sqrt(2 - 2 * math.exp(-4))
    )
    assert model.report()["params"].get("weights") == ROW_WEIGHTS[version][0]


@pytest.mark.parametrize(
    ("task", "f", "answer"),
    [
        ("regress", 15 + 4 * (NEAR - FAR) / (1 - APART), pytest.approx(17.137, abs=1e-3)),
        ("outliers", (NEAR + FAR - 1 - APART) / 2, "outlier"),
        ("nu", (NEAR - FAR) / (1 - APART), "yes"),
    ],
)
def test_model_of_each_task(task, f, answer):
    """The same two points: with the targets 10 and 20 and ε = 1, or with ν = ½. Both multipliers are free."""
    model = load_model(HERE / f"model-2-{task}.json")
    assert model.decision_function([[4, 4]]) == pytest.approx([f])
    assert model.predict([[4, 4]]).tolist() == [answer]


def test_model_with_a_formula():
    """The same two points under exp(−l1 / 2) with a hard margin, so α = 1 / (1 − e⁻²)."""
    model = load_model(HERE / "model-2-formula.json")
    assert model.decision_function([[4, 4]]) == pytest.approx(
        [(math.exp(-0.5) - math.exp(-1.5)) / (1 - math.exp(-2))]
    )


@pytest.mark.parametrize("version", range(1, versions.VERSION + 1))
def test_lesson(version):
    lesson = loading.load_lesson(str(HERE / f"lesson-{version}.toml"))
    first, second = lesson.steps
    data = first.scene.data
    assert (lesson.title, data.X.tolist()) == ("Two steps", [[0, 0], [4, 8.5], [1, 0.1]])
    assert [data.class_names[k] for k in data.y] == ["no", "yes", "2"]
    assert (first.scene.params.kernel, first.scene.params.C) == ("linear", math.inf)
    assert first.scene.view.bounds == Bounds(-1, 9, -2, 10)
    assert (first.text, first.ask, first.then) == ("The margin is {margin}.", "Widen it.", "Wider.")
    assert first.done == (("margin", ">", 2), ("kernel", "==", "linear"))
    assert (first.controls, first.display) == ({"C", "tools"}, {"with_half": False})
    assert (first.view, first.view_options) == ("inspect", {"page": "loss"})
    assert second.scene.sample == ("xor", 3, 20, 0.5)
    assert (second.choices, second.answer) == (("Yes", "No"), 1)
    assert second.performance.settings == {"kernel": "poly", "degree": 2}
    if version >= 3:
        assert (first.symbols.alpha, first.symbols.n, second.reasons) == ("μ", "l", ("Try it.", ""))
        assert first.macros == r"\newcommand{\w}{\mathbf{w}}"
