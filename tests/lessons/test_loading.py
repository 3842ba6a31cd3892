import random
import re

import pytest

from svmplayground.assets import resource
from svmplayground.errors import InputError
from svmplayground.lessons.facts import FACTS, Situation, Start
from svmplayground.lessons.lesson import Condition
from svmplayground.lessons.loading import BUNDLED, load_lesson
from tests.paths import ROOT

GOOD = """version = 1
title = "Mine"
[[step]]
data = { sample = "xor", size = 20 }
text = "The margin is {margin}."
ask = "Raise C."
done = ["C > 2"]
[[step]]
settings = { kernel = "linear" }
text = "b"
ask = "c"
choices = ["Yes", "No"]
answer = 2
"""


def loaded(tmp_path, text, encoding="utf-8"):
    (tmp_path / "mine.toml").write_text(text, encoding)
    return load_lesson(str(tmp_path / "mine.toml"))


def test_a_step_keeps_the_data_of_the_one_before(tmp_path):
    first, second = loaded(tmp_path, GOOD, "utf-8-sig").steps
    assert second.scene.data is first.scene.data
    assert (first.scene.params.kernel, second.scene.params.kernel, second.answer) == ("rbf", "linear", 1)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("version = 1", "version = 4", "newer SVM Playground"),
        ('"Mine"', '"Mine', "line 2"),
        ("{margin}", "{marjin}", "step 1.text: there is no fact “marjin”. Did you mean margin?"),
        ('ask = "c"', 'aks = "c"', "step 2: there is no key “aks”. Did you mean ask?"),
        ("C > 2", "C is large", "step 1.done[0] must be a comparison"),
        ("C > 2", "C > __import__('os')", "step 1.done[0] must be a comparison"),
        ("C > 2", "kernel == rfb", "there is no kernel called “rfb”"),
        ("C > 2", "margin == wide", "step 1.done[0] must be a comparison of one number"),
        ("answer = 2", "answer = 3", "step 2.answer must be a whole number from 1 to 2"),
        ("answer = 2", "answer = 2026-01-01", "step 2.answer must be a whole number from 1 to 2"),
        ('kernel = "linear"', "C = -1", "step 2.settings.C must be a positive number"),
        ("size = 20", "size = 2000000", "step 1.data.size must be a whole number from 6 to 5000"),
        ('sample = "xor", size = 20', "points = [[1, 2]]", "step 1.data.points[0] must be a list of 3"),
    ],
)
def test_a_mistake_is_named_with_its_place(tmp_path, right, wrong, message):
    with pytest.raises(InputError, match=f"^mine.toml: .*{re.escape(message)}"):
        loaded(tmp_path, GOOD.replace(right, wrong))


def test_damaged_lessons_give_a_lesson_or_a_message(tmp_path):
    chance, refused = random.Random(0), 0
    values = ["1", "-1", "nan", "inf", "1e308", "true", '""', "[]", "[[]]", "{}", "{ a = 1 }", "2026-01-01"]
    for _ in range(400):
        text = resource("lessons", f"{chance.choice(list(BUNDLED))}.toml").read_text("utf-8")
        spot = chance.choice(list(re.finditer(r'-?[\d.]+|"[^"\n]+"|\[[^\[\]]*\]|\{ .*\}', text)))
        try:
            assert loaded(tmp_path, text[: spot.start()] + chance.choice(values) + text[spot.end() :]).steps
        except InputError:
            refused += 1
    assert refused > 100


def test_a_fact_without_a_value_meets_no_condition():
    assert not Condition("margin", "!=", 1.0).holds({"margin": None})


def test_every_fact_is_documented():
    manual = (ROOT / "docs" / "lesson-files.md").read_text("utf-8")
    assert [name for name in FACTS if f"`{name}`" not in manual] == []


def test_the_loss_is_a_setting_a_control_and_a_fact(tmp_path):
    path = tmp_path / "loss.toml"
    path.write_text(
        'version = 1\ntitle = "T"\n[[step]]\ndata.sample = "overlap"\nsettings.loss = "squared"\n'
        'controls = ["loss"]\ntext = "{loss}"\nask = "A"\ndone = ["loss == hinge"]\n'
    )
    (step,) = load_lesson(str(path)).steps
    now = Situation(Start(step.scene), step.scene, None, (), None, True)
    assert (FACTS["loss"](now), step.controls) == ("squared", {"loss"})
    assert step.is_met({"loss": "hinge"})


def test_a_sample_table_shows_two_columns_so_that_its_points_can_be_dragged(tmp_path):
    first, _ = loaded(tmp_path, GOOD.replace('"xor", size = 20', '"iris"')).steps
    assert first.scene.view.projection == "columns"
