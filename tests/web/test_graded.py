"""Graded homework, from the page in a browser to the table of marks."""

import base64
import csv
import io
import json
import re

import numpy as np
import pytest
from sklearn.svm import SVC

from svmplayground.cli import main
from svmplayground.lessons.homework.variants import fingerprint, varied
from svmplayground.lessons.loading import load_lesson

HOMEWORK = "lesson:homework"


@pytest.fixture(scope="module")
def page(qapp, tmp_path_factory):
    path = tmp_path_factory.mktemp("graded") / "page.html"
    assert main(["handout", HOMEWORK, "--graded", "-o", str(path)]) == 0
    return path


def table_of(browser, step):
    rows = browser.value(
        f"[...document.querySelectorAll('#step-{step} tr')].slice(1).map(row => row.innerText)"
    )
    numbers = np.array([row.replace("−", "-").split()[1:4] for row in rows], dtype=float)
    return numbers[:, :2], numbers[:, 2]


def worked_out(browser, step):
    """By LIBSVM, from what the page shows."""
    X, y = table_of(browser, step)
    kernel = {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1} if step == 6 else {"kernel": "linear"}
    peer, alpha = SVC(C=1e6, tol=1e-10, **kernel).fit(X, y), np.zeros(len(y))
    alpha[peer.support_] = np.abs(peer.dual_coef_[0])
    values = {"alpha": alpha, "b": peer.intercept_}
    if step < 6:
        values |= {"w": peer.coef_[0], "margin": [2 / np.linalg.norm(peer.coef_)]}
    if step == 3:
        place = re.findall(r"-?\d+", browser.text("#step-3 label:has([name=f])").replace("−", "-"))
        values["f"] = peer.decision_function([[*map(float, place)]])
    texts = {name: ", ".join(f"{value:.4f}" for value in own) for name, own in values.items()}
    return texts | {"pick": ", ".join(map(str, peer.support_ + 1))}


def hand_in(browser, page, folder, student, right_steps):
    browser.open(page)
    assert not browser.text("main")
    browser.type_into("[name=student]", student)
    for step in range(1, 7):
        texts = worked_out(browser, step)
        for name in browser.value(
            f"[...document.querySelectorAll('#step-{step} input')].map(own => own.name)"
        ):
            wrong = re.sub(r"[-\d.]+", "7", texts[name])
            browser.type_into(f"#step-{step} [name={name}]", texts[name] if step in right_steps else wrong)
    browser.open(page, keeps=True)
    assert browser.text(".progress span").startswith("All answered")
    browser.download(".save", folder)
    assert not browser.complaints()
    return table_of(browser, 1)[0].tolist()


def marks(outcome):
    assert outcome.status == 0
    return list(csv.DictReader(io.StringIO(outcome.out)))


def test_three_students_with_three_variants_get_their_marks(browser, page, command, tmp_path):
    students = {"Ann 1": range(1, 7), "=Bö": (1, 3, 5), "学生3": ()}
    variants = [hand_in(browser, page, tmp_path, *own) for own in students.items()]
    assert len({str(own) for own in variants}) == 3
    lines = {line["student"]: line for line in marks(command("mark", HOMEWORK, tmp_path))}
    found = {name: [line[f"step {n}"] for n in range(1, 7)] + [line["total"]] for name, line in lines.items()}
    assert found == {"Ann 1": [*"1111116"], "'=Bö": [*"1010103"], "学生3": [*"0000000"]}
    assert not any(line["problem"] for line in lines.values())


def test_the_page_holds_no_answer_and_no_solver(page):
    text = page.read_text("utf-8")
    given = json.loads(base64.b64decode(re.search(r'id="given">(.*?)<', text)[1]))
    assert given["questions"]["2"].keys() == {
        "points",
        "sign",
        "weights",
        "columns",
        "at",
        "moves",
        "labels",
        "withHalf",
    }
    assert not re.search(r"WebAssembly|function mark|nearest pair|\(0\.5, 0\.5\)", text)


def test_the_page_and_the_marker_make_the_same_variants(browser, page):
    browser.open(page)
    students = [*map(str, range(40)), "  ANN  ｂ ", "İß", "😀"]
    for number, step in enumerate(load_lesson(HOMEWORK).steps, 1):
        shown = browser.value(f"{json.dumps(students)}.map(own => variantOf(own, questions[{number}]))")
        for student, variant in zip(students, shown, strict=True):
            question, scene = varied(step, student)
            assert (variant["points"], variant["sign"]) == (
                scene.data.X.tolist(),
                (2 * scene.data.y - 1).tolist(),
            )
            assert not question.at or variant["at"] == list(question.at)
            assert (scene.data.X % 1 == 0).all()
        assert len({json.dumps(own) for own in shown}) > (10 if number == 6 else 35)


def file_of(lesson, student, answers, saved="2020-01-01T00:00:00Z", **changes):
    head = {"format": "svmplayground hand-in", "version": 1, "lesson": fingerprint(lesson), "title": "T"}
    return json.dumps(head | {"student": student, "saved": saved, "answers": answers} | changes)


def test_a_damaged_repeated_or_foreign_file_gets_its_line_and_the_rest_are_marked(command, tmp_path):
    lesson = load_lesson("lesson:soft-margin")
    files = {
        "a": file_of(lesson, "Ann", {"3": {"choice": 2}, "4": {"choice": 3}}, "2020-01-02T00:00:00Z"),
        "b": file_of(lesson, " a nn", {"3": {"choice": 1}}),
        "c": file_of(lesson, "Cy", {})[:40],
        "d": file_of(load_lesson(HOMEWORK), "Di", {}),
        "e": "\0PDF",
        "f": file_of(lesson, "Flo", {"3": {"choice": "two"}}),
    }
    for name, text in files.items():
        (tmp_path / f"{name}.json").write_text(text)
    outcome = command("mark lesson:soft-margin .")
    lines = marks(outcome)
    assert [line["total"] for line in lines] == ["2", "", "", "", "", ""]
    for line, words in zip(
        lines[1:], ("Repeated", "breaks off", "other questions", "damaged", "answers holds"), strict=True
    ):
        assert words in line["problem"]
    assert "Not marked: 5 of 6" in outcome.err


def test_an_unreadable_answer_is_wrong_and_quoted(command, tmp_path):
    (tmp_path / "a.json").write_text(
        file_of(load_lesson(HOMEWORK), "Ann", {"2": {"texts": {"w": "1, oops", "b": "1"}}})
    )
    (line,) = marks(command("mark", HOMEWORK, "a.json"))
    assert (line["total"], "oops" in line["problem"]) == ("0", True)


def test_a_graded_prediction_is_chosen_and_not_told(browser, command, qapp, tmp_path):
    command("handout lesson:soft-margin --graded -o page.html")
    assert "costs little" not in (tmp_path / "page.html").read_text("utf-8")
    browser.open(tmp_path / "page.html")
    browser.type_into("[name=student]", "7")
    browser.click("#step-3 [value='2']")
    (line,) = marks(command("mark lesson:soft-margin", browser.download(".save", tmp_path)))
    assert (line["step 3"], line["step 4"]) == ("1", "0")
    assert "missing or cannot be read: 4." in browser.text(".saved")


def test_a_lesson_without_questions_cannot_be_graded(command, qapp):
    assert "nothing can be marked" in command("handout lesson:kkt --graded -o page.html").err
