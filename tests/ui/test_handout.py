"""Hand-outs, as a student meets them in a real browser with no network."""

import json
import random
import shutil
import subprocess
from io import BytesIO

import pytest
from PIL import Image
from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit

from svmplayground.cli import main
from svmplayground.errors import InputError
from svmplayground.formats.scene_file import scene_bytes
from svmplayground.lessons.handout import answers
from svmplayground.lessons.handout.content import Made
from svmplayground.lessons.handout.page import lean
from svmplayground.lessons.loading import load_lesson
from svmplayground.lessons.marking import Mark, Marker
from svmplayground.lessons.questions import PICKS, Question
from svmplayground.scene.samples import sample_scene
from svmplayground.svm.formulations.notation import NOTATIONS, USUAL
from svmplayground.ui.files import handing_out
from svmplayground.ui.files.waiting import WorkDialog
from tests.driver import scene_of
from tests.ui.sheets import view_svg

MARKUP = "</script><b id='ours'>&amp;</b>"
# By hand: w = (1/2, 1/2) and b = −2 with a hard margin. Under C < 1/4 both α are C, so the margin is 1/(√2 C).
LESSON = f"""
version = 2
title = "{MARKUP}"

[[step]]
data.points = [[3, 3, "{MARKUP}"], [4, 3, "{MARKUP}"], [1, 1, "-"]]
data.classes = ["-", "{MARKUP}"]
settings = {{ kernel = "linear", C = 100 }}
slider = {{ setting = "C", range = [0.1, 100] }}
text = '''{MARKUP} The margin, $\\frac{{2}}{{\\|w\\|}}$, is {{margin}} wide. $\\frac{{<i>$'''

[[step]]
data.points = [[3, 3, 1], [4, 3, 1], [1, 1, -1]]
settings = {{ kernel = "linear", C = inf }}
text = "The margin is hard."
ask = "Pick the support vectors."
question = {{ pick = "support" }}

[[step]]
text = "Now the line."
ask = "Work out w and b."
question = {{ find = ["w", "b"] }}
then = "So w = {{w}}."

[[step]]
view = "inspect"
text = "Here b = {{b}}."
ask = "What if point 1 goes?"
choices = ["Narrower", "Wider"]
answer = 2
reasons = ["Then point 2 is the nearest.", ""]
perform.delete = [1]
then = "It widens to {{margin}}."
"""


@pytest.fixture(scope="module")
def page(qapp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout")
    (folder / "lesson.toml").write_text(LESSON, encoding="utf-8")
    return handed_out(folder / "lesson.toml", folder / "page.html")


def handed_out(source, path, *flags):
    assert main(["handout", str(source), "-o", str(path), *flags]) == 0
    return path


def pictures(browser, step):
    browser.value("PICTURES.then(() => Promise.all([...document.images].map(each => each.decode())))")
    return browser.value(f"[...document.querySelectorAll('#step-{step} figure img')].map(each => each.src)")


def printed(browser):
    if not shutil.which("pdftotext"):
        browser.medium("print")
        return browser.text()
    return subprocess.run(["pdftotext", "-", "-"], input=browser.pdf(), capture_output=True).stdout.decode()


def test_a_student_slides_and_answers_on_a_phone(browser, page):
    browser.open(page, width=375, height=700)
    assert "is 2.83 wide" in browser.text("#step-1")
    browser.wait_for("document.querySelector('#step-1 svm-playground')?.ready.then(() => true)")
    browser.drag("#step-1 svm-playground >> .slider.C [type=range]", 0.98, 0.01)
    browser.wait_for("document.querySelector('#step-1 .text').innerText.includes('is 7.07 wide')")

    assert not browser.text("#step-3")
    places = browser.value("STEPS[1].before.figures[0].places")
    for number in (2, 3):
        browser.click("#step-2 figure img", *places[number - 1])
    browser.click("#step-2 form button")
    assert "Point 2 has y·f = 1.5" in browser.text("#step-2 .verdict")
    for number in (2, 1):
        browser.click("#step-2 figure img", *places[number - 1])
    browser.click("#step-2 form button")
    assert browser.text("#step-2 .verdict") == "✓ Right."

    unsolved = pictures(browser, 3)
    browser.type_into("[name=w]", "1/2, 1/2")
    browser.type_into("[name=b]", "-3")
    browser.press_enter()
    assert "With your b, point 1 has y·f = 0." in browser.text("#step-3 .verdict")
    assert "So w" not in browser.text() and pictures(browser, 3) == unsolved
    browser.open(page, width=375, height=700, keeps=True)
    assert (browser.text("#step-2 .verdict"), browser.of("[name=b]", "value")) == ("✓ Right.", "-3")
    assert browser.text(".progress span") == "1 of 3 done"
    browser.type_into("[name=w]", "½ 0.5")
    browser.type_into("[name=b]", "−2")
    browser.press_enter()
    assert "So w = (0.5, 0.5)." in browser.text("#step-3") and pictures(browser, 3) != unsolved

    assert "Here b = −2." in browser.text("#step-4") and len(pictures(browser, 4)) == 2
    browser.click("#step-4 .choices button")
    assert "Then point 2 is the nearest." in browser.text("#step-4") and "widens" not in browser.text()
    browser.click("#step-4 .choices button + button")
    assert "It widens to 3.61." in browser.text("#step-4")  # √13, from (1, 1) to (4, 3)
    assert "finished" in browser.text(".finished")
    assert browser.value(
        "[document.documentElement, ...document.querySelectorAll('figure')].every(own => own.scrollWidth <= innerWidth)"
    )
    assert not browser.complaints()


def test_a_tap_lands_on_the_points_as_they_are_drawn(browser, page):
    browser.open(page, height=2000)
    pictures(browser, 2)
    box = browser.of("#step-2 figure img", "getBoundingClientRect().toJSON()")
    screen = Image.open(BytesIO(browser.screenshot())).convert("RGB")
    colours = [
        screen.getpixel((box["x"] + x * box["width"], box["y"] + y * box["height"]))
        for x, y in browser.value("STEPS[1].before.figures[0].places")
    ]
    assert colours == [(0xE6, 0x9F, 0), (0xE6, 0x9F, 0), (0, 0x72, 0xB2)]


@pytest.mark.parametrize("scripts", [True, False])
def test_no_answer_shows_before_it_is_given_and_text_stays_text(browser, page, scripts):
    browser.open(page, scripts=scripts)
    if scripts:
        for step in (2, 3):
            browser.click(f"#step-{step} .skip")
    assert MARKUP in browser.text("h1") and MARKUP in browser.text("#step-1")
    assert "\\frac{<i>" in browser.text("#step-1")
    assert browser.value("document.querySelector('#ours, .text i')") is None
    assert browser.of(".maths", "naturalWidth") > 0
    shown = browser.value("[...document.querySelectorAll('.open figure img')].map(each => each.alt)")
    assert ["Point 1 is at (3, 3)" in own and "support" not in own for own in shown] == [True] * 3
    for text in (browser.text(), printed(browser), page.read_text(encoding="utf-8")):
        assert "Here b = ____" in text
        assert not any(secret in text for secret in ("(0.5, 0.5)", "b = −2", "widens"))
    assert not browser.complaints()


def test_the_solutions_are_worked_through(browser, page):
    browser.open(handed_out(page.with_name("lesson.toml"), page.with_name("solved.html"), "--answers"))
    solutions = browser.text("#solutions")
    for line in (
        "The points with α > 0: 1, 3.",
        "w = Σ αyx = 0.25·(3, 3) − 0.25·(1, 1) = (0.5, 0.5).",
        "At point 1, f = 3 + b must be 1, so b = −2.",
        "✓ Wider",
        "It widens to 3.61.",
    ):
        assert line in solutions


def questions():
    homework = load_lesson("lesson:homework").steps
    soft = sample_scene("overlap", size=8, seed=2).with_params(kernel="linear", C=1.0, scale="none")
    loose_b = scene_of([[0, 0], [1, 0]], "ab", kernel="linear", C=0.1)
    linear = [homework[0].scene, homework[4].scene, soft, soft.with_params(loss="squared"), loose_b]
    for scene in [*linear, homework[5].scene, soft.with_params(kernel="rbf")]:
        finds = [("b",), ("alpha",), ("b", "alpha"), ("margin", "f")]
        finds += [("w",), ("w", "b"), ("w", "alpha"), ("w", "b", "alpha")] * (scene in linear)
        exercise = Marker.of(Question(("b",)), scene).exercise
        yield from (Marker(Question(find, (2.0, 0.5) * ("f" in find)), exercise) for find in finds)
        yield from (Marker(Question(pick=pick), exercise) for pick in PICKS)


def attempts(marker, notation, chance):
    """The solution: exact, rounded, scaled, nudged and misspelt."""
    if marker.question.pick:
        numbers, right = marker.exercise.numbers.tolist(), marker.solution_points()
        picks = [
            right,
            right[1:],
            [99],
            *(chance.sample(numbers, chance.randint(0, len(numbers))) for _ in range(5)),
        ]
        return [{"pick": ", ".join(map(str, pick))} for pick in picks]
    solution, tried = marker.solution(notation), [marker.solution_texts(notation), {}]
    for factor, digits in ((1, ".12g"), (1, ".3f"), (3, ".12g"), (-1, ".12g"), (2, ".12g"), (0.5, ".2f")):
        tried.append(
            {name: ", ".join(format(factor * x, digits) for x in own) for name, own in solution.items()}
        )
    for name, own in [*solution.items()] * 3:
        nudged = own + [chance.choice([0, 0, 0.04, -0.3, 1.1]) for _ in own]
        tried.append(tried[2] | {name: " ".join(f"{x:.12g}" for x in nudged)})
    if "alpha" in solution and len(solution["alpha"]) == 7:
        others = [
            "2: 1, 3: 3, 6: 4",
            "0, 4, 0, 0, 3, 1, 0",
            "2: 2, 3: 6, 6: 8",
            "2: 5, 3: -1, 5: 4",
            "2: 1, 2: 1",
        ]
        tried += [tried[2] | {"alpha": other} for other in others]
    spellings = [
        "(½, ½)",
        "[2^-1; √4/4]",
        "2√2",
        "−2",
        "-4**0.5",
        "exp(log(1.5))",
        "1/0",
        "0,5",
        "alert(1)",
        "(1",
        "2 2",
        "1 1/2",
        "-1½",
        "{1,3}",
        "Sqrt(2)",
    ]
    return tried + [tried[2] | {name: text} for name in solution for text in spellings]


def test_the_page_marks_as_the_window_does(browser, page):
    browser.open(page)
    chance, verdicts = random.Random(1), []
    for at, marker in enumerate(questions()):
        notation = [*NOTATIONS.values()][at % 3]
        tried = attempts(marker, notation, chance)
        key = json.dumps(answers.answer_key(marker, notation))
        marks = browser.value(f"{json.dumps(tried)}.map(texts => mark({key}, texts))")
        for texts, found in zip(tried, marks, strict=True):
            try:
                wanted = marker.mark_typed(texts, notation)
            except InputError:
                assert not found["isRight"] and found["hint"], (marker.question, texts)
                continue
            hint = found["hint"] if not wanted.is_right else wanted.hint
            assert Mark(found["isRight"], hint, tuple(found["points"])) == wanted, (marker.question, texts)
            verdicts.append(wanted.is_right)
    assert min(sum(verdicts), len(verdicts) - sum(verdicts)) > 200


def test_a_large_problem_is_marked_without_its_gram_matrix(browser, page, monkeypatch):
    monkeypatch.setattr(answers, "_LARGEST_GRAM", 3)
    step = load_lesson("lesson:homework").steps[5]
    key = answers.answer_key(Marker.of(step.question, step.scene), USUAL)
    assert key["gram"] is None
    browser.open(page)
    marks = [browser.value(f"mark({json.dumps(key)}, {{alpha: '{f'1/{n} ' * 4}'}})") for n in (8, 9)]
    assert [each["isRight"] for each in marks] == [True, False]


def test_a_lean_svg_is_the_same_picture(qapp):
    def drawn(svg):
        image = QImage(900, 500, QImage.Format.Format_RGB32)
        image.fill(0)
        with QPainter(image) as painter:
            QSvgRenderer(QByteArray(svg)).render(painter)
        return image

    scene = sample_scene("overlap", size=12).with_params(kernel="linear")
    svg = view_svg(scene, "inspect", {"page": "loss"}).encode()
    assert len(lean(svg)) < 0.8 * len(svg)
    assert drawn(lean(svg)) == drawn(svg)


def test_the_heaviest_bundled_lesson_is_under_five_megabytes(qapp, tmp_path):
    assert handed_out("lesson:feature-map", tmp_path / "page.html", "--answers").stat().st_size < 5e6


def test_a_scene_slides_its_main_parameter_unless_it_hides_its_solution(browser, qapp, tmp_path):
    scene = sample_scene("moons", size=12).with_params(gamma=0.5, loss="squared")  # which cannot be live
    for name, own in (("open", scene), ("hidden", scene.with_style(solution=False))):
        (tmp_path / f"{name}.svmplay").write_bytes(scene_bytes(own))
    browser.open(handed_out(tmp_path / "open.svmplay", tmp_path / "open.html"))
    assert browser.text("output") == "γ = 0.5"
    browser.drag("input", 0.5, 0.99)
    assert browser.text("output") == "γ = 15"
    browser.open(handed_out(tmp_path / "hidden.svmplay", tmp_path / "hidden.html"))
    assert browser.value("[document.querySelector('main :is(input, button)'), document.images[0].alt]") == [
        None,
        "12 points. 6 of class A, 6 of class B.",
    ]


def test_a_step_that_is_no_regression_is_handed_out_without_its_slider_for_epsilon(qapp, tmp_path):
    (tmp_path / "left.toml").write_text(
        'version = 2\ntitle = "Left over"\n[[step]]\ndata.points = [[3, 3, 1], [1, 1, -1]]\n'
        'slider = { setting = "epsilon", range = [0, 1] }\ntext = "Two points."\n'
    )
    handed_out(tmp_path / "left.toml", tmp_path / "left.html")
    page = (tmp_path / "left.html").read_text(encoding="utf-8")
    assert "Two points." in page
    assert "ε =" not in page


@pytest.mark.parametrize(
    ("source", "output", "reason"),
    [
        ("lesson:nothing", "a.html", "There is no lesson 'nothing'"),
        ("table.csv", "a.html", "neither a lesson (.toml) nor a scene"),
        ("lesson:kkt", "a.pdf", "its suffix must be one of .html"),
        ("torn.toml", "a.html", "torn.toml: step 2: This question has no answer"),
    ],
)
def test_bad_input_is_refused_by_name(qapp, tmp_path, monkeypatch, capsys, source, output, reason):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_text("x,y\n1,a\n2,b\n")
    (tmp_path / "torn.toml").write_text(
        LESSON.replace("[4, 3, 1]", "[0, 0, 1]").replace("slider", "#"), "utf-8"
    )
    assert main(["handout", source, "-o", output]) == 2
    assert reason in capsys.readouterr().err and not (tmp_path / output).exists()


def hand_out(app, path):
    app.window.named_actions["hand-out"].trigger()
    name = app.dialog(QFileDialog).findChild(QLineEdit, "fileNameEdit")
    name.setText(str(path))
    QTest.keyClick(name, Qt.Key.Key_Return)


def test_the_menu_can_be_cancelled_and_gives_the_commands_bytes(launch, page, tmp_path):
    app = launch(str(page.with_name("lesson.toml")))
    app.wait_until(lambda: app.window.player.lesson)
    hand_out(app, tmp_path / "cancelled.html")
    app.press(app.dialog(WorkDialog).cancel)
    app.settle()
    assert not (tmp_path / "cancelled.html").exists()
    app.refocus()
    hand_out(app, tmp_path / "page.html")
    app.settle()
    assert (tmp_path / "page.html").read_bytes() == page.read_bytes()


def test_the_menu_hands_out_the_draft_being_written_or_else_the_scene(app, tmp_path, monkeypatch):
    monkeypatch.setattr(
        handing_out, "made_by_a_child", lambda _, order, __: Made(order.lesson.steps[0].text.encode(), [])
    )
    hand_out(app, tmp_path / "scene.html")
    app.refocus()
    app.settle()
    assert "on 60 points of 2 classes" in (tmp_path / "scene.html").read_text()
    app.key("Ctrl+Shift+L")
    app.window.editor.set(text="Not saved yet.")
    hand_out(app, tmp_path / "draft.html")
    app.settle()
    assert (tmp_path / "draft.html").read_text() == "Not saved yet."
