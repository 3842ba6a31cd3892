import tomllib
from dataclasses import replace

import numpy as np
import pytest

from svmplayground.errors import InputError
from svmplayground.lessons.draft import Draft, Mistake, Revisions
from svmplayground.lessons.loading import BUNDLED, COURSES, Written, lesson_of, load_document
from svmplayground.lessons.recording import captured, recorded, renumbered
from svmplayground.lessons.versions import upgraded
from svmplayground.lessons.wording import as_text, worded
from svmplayground.lessons.writing import lesson_bytes
from svmplayground.scene import edits
from svmplayground.svm.formulations.notation import USUAL
from tests.driver import scene_of
from tests.paths import CASES

RELEASED = sorted((CASES.parent / "released").rglob("*.toml"))
FOUR = {"points": [[-2, 1, "A"], [-2, -1, "A"], [2, 1, "B"], [2, -1, "B"]]}


def reread(draft):
    return lesson_of(tomllib.loads(lesson_bytes(draft.document()).decode()), "")


def lesson_with(*steps, version=2):
    return {"version": version, "title": "T", "step": list(steps)}


def content(scene):
    data = scene.data
    points = data.X.tolist(), data.y.tolist(), data.class_names, data.held_out.tolist()
    return points, scene.params, scene.auto_gamma, scene.view, scene.style, scene.problem.X.tolist()


def behaviour(step):
    performance = replace(step.performance, scene=content(step.performance.scene))
    return replace(step, scene=content(step.scene), performance=performance)


@pytest.mark.parametrize("source", [*(f"lesson:{name}" for name in BUNDLED | COURSES), *map(str, RELEASED)])
def test_opening_and_saving_keeps_every_step(source):
    lesson, document = load_document(source)
    saved = reread(Draft.of(document))
    assert saved.title == lesson.title
    assert list(map(behaviour, saved.steps)) == list(map(behaviour, lesson.steps))


@pytest.mark.parametrize("name", BUNDLED)
def test_steps_keep_their_scenes_in_another_order(name):
    lesson, document = load_document(f"lesson:{name}")
    moved = reread(Draft.of(document).moved(len(lesson.steps)))
    assert list(map(behaviour, moved.steps)) == list(map(behaviour, [*lesson.steps[1:], lesson.steps[0]]))


def test_a_version_1_lesson_reads_the_same_once_it_is_edited():
    assert RELEASED
    step = {"data": FOUR, "text": "Pay $x$ for {a|b} at {C}.", "ask": "Which?", "choices": ["{C}", "$1$"]}
    document = lesson_with(step | {"answer": 1, "reveal": {"C": 3}}, version=1)
    (new,) = reread(Draft.of(Written(upgraded(document), ())).titled("Mine")).steps
    shown = [as_text(worded(text, {"C": 1}, USUAL)) for text in (new.text, *new.choices)]
    assert shown == ["Pay $x$ for {a|b} at 1.", "{C}", "$1$"]
    assert (new.about_notation, new.performance.scene.params.C) == (True, 3)


@pytest.mark.parametrize(
    "text",
    [r"$\frac{2}{\|w\|}$", r"it's $\alpha$", r"\ ''' \'", '"""', "\\ \x07 ∞", r'a \b" ' * 60, "", "x\\"],
)
def test_any_text_is_written_as_it_was_typed(text):
    draft = Draft(text, ({"data": FOUR, "text": text},))
    lesson = reread(draft)
    assert (lesson.title, lesson.steps[0].text) == (text, text.strip())


def test_the_file_reads_as_if_typed():
    first = {"text": r"$\|w\|$", "settings": {"kernel": "linear", "C": np.inf}, "data": FOUR}
    draft = Draft("T", (first,)).added().changed(text="More.", perform={"delete": [1]})
    assert lesson_bytes(draft.document()).decode().splitlines()[3:] == [
        "[[step]]",
        'data = {points = [[-2, 1, "A"], [-2, -1, "A"], [2, 1, "B"], [2, -1, "B"]]}',
        'settings = {kernel = "linear", C = inf}',
        r"text = '$\|w\|$'",
        "",
        "[[step]]",
        'text = "More."',
        "perform.delete = [1]",
    ]


def test_a_first_step_without_points_opens_on_the_empty_canvas():
    document = lesson_with({"text": "Welcome."})
    assert behaviour(reread(Draft.of(Written(document, ()))).steps[0]) == behaviour(
        lesson_of(document, "").steps[0]
    )


def test_clicked_places_are_cut_short_and_typed_ones_kept():
    scene = scene_of([[1 / 3, 1e9 + 1 / 3], [2.1234567, 1e9 + 2]], "AB")
    assert captured(scene)["data"]["points"] == [[0.3333, 1000000000.3333, "A"], [2.1234567, 1e9 + 2, "B"]]


def test_typing_in_one_field_of_one_step_is_undone_at_once():
    revisions = Revisions(Draft("T", ({"text": ""}, {"text": ""})))
    for index, text in [(0, "a"), (0, "ab"), (1, "c")]:
        revisions.record(revisions.current.at(index))
        revisions.record(revisions.current.changed(text=text), "text")
    seen = []
    for travel in (revisions.undo, revisions.undo, revisions.redo):
        travel()
        seen.append([step["text"] for step in revisions.current.steps])
    assert seen == [["ab", ""], ["", ""], ["ab", ""]]


def test_a_recording_plays_back_what_was_done():
    start = lesson_of(lesson_with({"data": FOUR, "text": ""}), "").steps[0].scene
    ids = start.data.ids
    data = edits.move_points(start.data, ids[1:2], (0, 1), np.array([[-3.0, 0.5]]))
    data = edits.relabel_points(edits.delete_points(data, ids[:1]), ids[3:], 0)
    now = start.with_data(edits.add_points(data, np.array([[4.0, 4.0]]), 1)).with_params(C=7.0)
    perform = recorded({}, start, now, ids[2:3])
    played = lesson_of(lesson_with({"data": FOUR, "text": "", "perform": perform}), "").steps[0].performance
    points = sorted(zip(played.scene.data.X.tolist(), played.scene.data.y.tolist(), strict=True))
    assert points == [([-3, 0.5], 0), ([2, -1], 0), ([2, 1], 1), ([4, 4], 1)]
    assert (played.scene.params.C, perform["select"]) == (7, [3])
    shifted = start.with_data(edits.move_points(start.data, ids, (0, 1), np.add(start.data.X, (0.1, 0))))
    assert recorded({}, start, shifted, []) == {"shift": [0.1, 0]}
    without_the_first = start.with_data(edits.delete_points(start.data, ids[:1]))
    assert renumbered({"delete": [1], "move": [[4, 0, 0]]}, start, without_the_first) == {"move": [[3, 0, 0]]}


@pytest.mark.parametrize(
    ("keys", "field"),
    [
        ({"then": "{marging}"}, "then"),
        ({"done": ["margin > wide"]}, "done"),
        ({"choices": ["a"], "answer": 1}, "choices"),
        ({"choices": ["a", "b"]}, "answer"),
        ({"question": {"find": []}}, "question"),
        ({"perform": {"delete": [9]}}, "perform"),
        ({"slider": {"setting": "C", "range": [2, 1]}}, "slider"),
    ],
)
def test_the_loader_s_messages_find_their_field(keys, field):
    with pytest.raises(InputError) as caught:
        lesson_of(lesson_with({"data": FOUR, "text": ""}, {"text": ""} | keys), "")
    mistake = Mistake.of(str(caught.value))
    assert (mistake.step, mistake.key) == (1, field)
    assert str(caught.value).endswith(mistake.sentence)
