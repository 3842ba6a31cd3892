import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from svmplayground.errors import InputError
from svmplayground.lessons.facts import Situation
from svmplayground.lessons.loading import lesson_of
from svmplayground.lessons.marking import Marker
from svmplayground.lessons.scenes import scene_tables
from svmplayground.lessons.wording import Piece, as_text, facts_named, worded
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.edits import add_points, hold_out
from svmplayground.scene.samples import GENERATED, TABLES, sample_scene
from svmplayground.scene.scene import Scene
from svmplayground.svm.formulations.notation import USUAL, WITHOUT_HALF
from svmplayground.svm.models.params import Params

THREE = [[3, 3, 1], [4, 3, 1], [1, 1, -1]]  # w = (½, ½), b = −2, α = (¼, 0, ¼)
SQUARE = [[0, 0, "A"], [0, 1, "A"], [2, 0, "B"], [2, 1, "B"], [5, 0, "B"]]  # α is not unique


def step(points=THREE, version=2, **keys):
    table = {"text": "t", "data": {"points": points}, "settings": {"kernel": "linear", "C": "inf"}} | keys
    return lesson_of({"version": version, "title": "T", "step": [table]}, "mine.toml").steps[0]


def marker(points=THREE, C="inf", **question):
    own = step(points, question=question, settings={"kernel": "linear", "C": C})
    return Marker.of(own.question, own.scene)


def test_text_has_values_maths_and_the_words_of_one_notation():
    text = (
        r"{α|λ} is {b}. At {γ = {gamma}|σ = {sigma}}, $\frac{b}{C}$ costs $5 or \$6. There are {errors}. End"
    )
    facts = {"b": -2.0, "gamma": 2.0, "sigma": 0.5}
    assert worded(text, facts, USUAL) == [
        Piece("α is −2. At γ = 2, "),
        Piece(r"\frac{b}{C}", True),
        Piece(" costs $5 or $6. End"),
    ]
    assert as_text(worded(text, facts, WITHOUT_HALF.switched(with_sigma=True))).startswith(
        "λ is −2. At σ = 0.5, "
    )
    assert facts_named(text) == ["b", "gamma", "sigma", "errors"]


def test_the_scene_after_a_step_is_had_without_a_window():
    own = step(
        perform={"move": [[1, 2, 2]], "delete": [2], "add": [[0, 0, -1]], "shift": [1, 0], "select": [1]}
    )
    after = own.performance
    assert after.scene.data.X.tolist() == [[3, 2], [2, 1], [0, 0]]
    now = Situation.solved(own.scene, after.scene, after.selection, with_half=False)
    facts = now.read(["margin", "selected_alpha", "points_deleted", "view.page"])
    assert facts == pytest.approx({"margin": 2**0.5, "selected_alpha": 2, "points_deleted": 1}, 1e-3)
    assert not own.has_a_task


def edited_iris():
    scene = sample_scene("iris").with_view(axes=(3, 0)).with_params(kernel="poly", class_weight={"setosa": 2})
    return scene.with_held_out(hold_out(scene.data, np.arange(150) % 7 == 0))


def edited_moons():
    scene = sample_scene("moons")
    return scene.with_data(add_points(scene.data, np.array([[0.1, 1e-20]]), 3))


def regression():
    data = Dataset.classless(np.array([[0.0, 1], [1, 3], [2, 4]]), ["x", "y"], 1)
    return Scene.of(data, Params(task="regress", epsilon=0.2))


@pytest.mark.parametrize(
    "scene",
    [*map(sample_scene, [*GENERATED, *TABLES]), edited_iris(), edited_moons(), regression(), Scene.empty()],
)
def test_a_scene_comes_back_from_its_tables(scene):
    back = step(**scene_tables(scene)).scene
    for name in ("X", "y", "held_out", "class_names", "feature_names", "target", "has_classes"):
        assert np.array_equal(getattr(back.data, name), getattr(scene.data, name)), name
    assert back.params.in_use() == scene.params.in_use()
    assert replace(back.view, bounds=None) == replace(scene.view, bounds=None)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"question": {}}, "step 1.question needs either find or pick"),
        ({"question": {"find": ["W"]}}, "step 1.question.find[0] must be one of"),
        ({"question": {"find": ["f"]}}, "step 1.question.at must be a list of 2"),
        ({"question": {"find": ["w"]}, "settings": {}}, "only the linear kernel has a w"),
        ({"perform": {"delete": [4]}}, "step 1.perform.delete: there is no point 4"),
        ({"perform": {"add": [[0, 0, "C"]]}}, "step 1.perform.add[0]: there is no class “C”"),
        ({"slider": {"setting": "C", "range": [0, 1]}}, "step 1.slider.range.C must be a positive"),
        ({"hide": "solution"}, "step 1.hide needs choices or a question"),
        ({"points": [[1, "x", "A"]]}, "step 1.data.points[0][1] must be a finite number"),
    ],
)
def test_a_mistake_is_named_with_its_place(keys, message):
    with pytest.raises(InputError, match=re.escape(message)):
        step(**keys)


def test_a_slider_is_spread_as_its_setting_acts():
    assert step(slider={"setting": "C", "range": [0.1, 10]}).slider.values(3) == [0.1, 1, 10]
    assert step(slider={"setting": "degree", "range": [1, 3]}).slider.values(9) == [1, 2, 3]


@pytest.mark.parametrize(
    ("texts", "hint"),
    [
        ({"w": "1/2, 1/2", "b": "-2"}, None),
        ({"w": "1/2, 1/2", "b": "-1"}, "b is not. With your b, point 1 has y·f = 2"),
        ({"w": "0.5 0.5"}, None),
        ({"w": "1, 1"}, "too long"),
        ({"w": "1, 0"}, "right angle"),
        ({"b": "-2"}, None),
        ({"b": "-1"}, "With this b"),
        ({"alpha": "1/4, 0, 1/4"}, None),
        ({"alpha": "1/4, 0, 1/2"}, "not met: Σ αy = 0"),
        ({"margin": "2 sqrt(2)"}, None),
        ({"margin": "2.83"}, None),
        ({"margin": "1.41"}, "whole width"),
        ({"margin": "3"}, "too short"),
        ({"f": "1.5"}, None),
        ({"f": "3.5"}, "without its b"),
        ({"f": "-1"}, "other side"),
        ({"w": "1/2, 1/2", "b": "-2", "f": "2"}, "too far"),
    ],
)
def test_numbers_are_marked_by_the_maths(texts, hint):
    mark = marker(find=list(texts), at=[4, 3] * ("f" in texts)).mark(texts)
    assert mark.is_right == (hint is None)
    assert (hint or "") in mark.hint


def test_the_solution_is_in_the_notation_asked_for():
    own = marker(find=["w", "b", "alpha"])
    assert own.solution_texts(WITHOUT_HALF) == {"w": "0.5, 0.5", "b": "−2", "alpha": "0.5, 0, 0.5"}
    assert own.mark(own.solution_texts(WITHOUT_HALF), WITHOUT_HALF).is_right
    assert not own.mark(own.solution_texts(WITHOUT_HALF)).is_right


def test_any_points_that_hold_the_optimum_up_are_support_vectors():
    own = marker(SQUARE, pick="support")
    right = [{1, 3}, {2, 4}, {1, 2, 3, 4}]
    assert [own.mark_picked(each).is_right for each in [*right, {1, 4}, {1, 2}, set()]] == [True] * 3 + [
        False
    ] * 3
    assert own.mark_picked({1, 3, 5}) == (False, "Point 5 has y·f = 4, so it is outside the margin.", (5,))


@pytest.mark.parametrize(("pick", "limit"), [("support", 1.001), ("slack", 0.999), ("errors", 0)])
def test_picked_points_are_those_of_libsvm(pick, limit):
    data = sample_scene("overlap", 1, 40).data
    yf = (2 * data.y - 1) * SVC(kernel="linear", tol=1e-9).fit(data.X, data.y).decision_function(data.X)
    own = marker(np.c_[data.X, data.y].tolist(), 1, pick=pick)
    wanted = tuple(np.flatnonzero(yf < limit) + 1)
    assert own.solution_points() == wanted
    assert own.mark_picked(wanted).is_right
    assert not own.mark_picked(wanted[1:]).is_right


def test_a_question_without_a_solution_says_so():
    with pytest.raises(InputError, match="no solution"):
        marker([[0, 0, 1], [1, 1, 2], [2, 2, 1]], find=["b"])
