"""Pencil-and-paper figures, on the screen and in files."""

from dataclasses import fields, replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from svmplayground.formats.scene_file import parse_scene, scene_bytes
from svmplayground.lessons.scenes import scene_tables
from svmplayground.lessons.steps import read_step
from svmplayground.scene.view import PENCIL_AND_PAPER, Bounds, Style
from svmplayground.svm.training.trainer import Trainer
from svmplayground.ui.canvas.graph_paper import snapped, steps
from svmplayground.ui.canvas.legend import caption
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.point_labels import laid_out
from svmplayground.ui.render import render_picture
from svmplayground.ui.store import Display
from svmplayground.work.assessment import finished_fit
from tests.driver import scene_of

POINTS = [[1, 1], [2, 0], [4, 3], [3, 4]]


def problem(**style):
    scene = scene_of(POINTS, "AABB", kernel="linear").with_view(bounds=Bounds(-2, 7, -2, 6))
    return scene.with_style(**style)


def choose(app, name):
    app.window.named_actions[name].trigger()
    app.settle()


def rendered(scene, path):
    render_picture(finished_fit(scene, scene.problem.solve(Trainer())), path, (600, 450))
    return path


def channels(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def test_pencil_and_paper_is_one_step_and_solves_nothing(app):
    app.load(problem())
    fit = app.store.fit
    choose(app, "pencil")
    assert app.store.scene.style == PENCIL_AND_PAPER
    assert app.store.fit is fit
    assert not np.ptp(channels(app.canvas.grab().toImage())[100:], axis=2).any()  # under the hint
    app.key("Ctrl+Z")
    assert app.store.scene.style == Style()


def test_points_snap_when_placed_dragged_and_nudged(app):
    app.load(problem(grid=True, snap=True))
    app.click((-0.8, 3.3))
    assert app.store.scene.data.X[-1].tolist() == [-1, 3]
    app.click((-1.3, 2.7))
    assert len(app.store.scene.data) == 5  # the crossing is taken
    app.drag((-1, 3), (0.3, 4.8))
    assert app.store.scene.data.X[-1].tolist() == [0, 5]
    app.key("Right", "Down")
    assert app.store.scene.data.X[-1].tolist() == [1, 4]
    choose(app, "figure-grid")
    app.click((5.4, 0.4))
    assert app.store.scene.data.X[-1] == pytest.approx([5.4, 0.4], abs=0.05)


def test_the_grid_is_the_same_at_any_size_and_its_values_are_as_typed(qapp):
    scene = problem(grid=True, snap=True).with_view(bounds=Bounds(0, 1, 0, 1))
    for size in (QSize(400, 300), QSize(1900, 900)):
        picture = Picture(scene, size, Display())
        assert steps(picture.projection) == (0.1, 0.1)
        assert snapped(picture, np.array([0.31, 0.68])).tolist() == [0.3, 0.7]


def test_the_origin_is_brought_into_view(app):
    app.load(problem().with_view(bounds=Bounds(1, 5, 1, 5)))
    choose(app, "figure-origin_axes")
    assert app.canvas.picture.viewport.rect.contains(app.pixel((0, 0)))


def test_a_hidden_solution_returns_when_a_view_reveals_it(app):
    app.load(problem())
    choose(app, "figure-solution")
    assert app.canvas.picture.frame is None
    assert "support vector" not in app.status
    app.press(app.open_view("check").reveal)
    app.settle()
    assert app.canvas.picture.frame.boundary


def test_labels_keep_clear_of_each_other(qapp):
    scene = scene_of([[0, 0], [0.2, 0], [0, 0.2], [4, 4], [4, 4]], "ABABB").with_style(named=True)
    labels = laid_out(Picture(scene, QSize(600, 450), Display()), np.arange(5), numbered=False)
    assert [text for text, _ in labels] == ["C", "D", "E", "F, G"]
    assert not any(one.intersects(other) for (_, one), (_, other) in combinations(labels, 2))


def test_a_crowd_says_why_it_has_no_labels(qapp):
    scene = scene_of(np.arange(202).reshape(-1, 2), "A" * 101).with_style(numbered=True)
    assert "100 points or fewer" in caption(Picture(scene, QSize(600, 450), Display()))


def test_each_setting_shows_in_a_rendered_picture(qapp, tmp_path):
    plain = rendered(problem(), tmp_path / "plain.png").read_bytes()
    for name in {each.name for each in fields(Style)} - {"snap"}:
        path = rendered(problem(**{name: not getattr(Style, name)}), tmp_path / f"{name}.png")
        assert path.read_bytes() != plain, name
    assert not np.ptp(channels(QImage(str(tmp_path / "black_and_white.png"))), axis=2).any()


def test_a_question_in_svg_is_all_vectors_and_has_no_answer(qapp, tmp_path):
    scene = replace(problem(), style=PENCIL_AND_PAPER)
    answer = rendered(scene, tmp_path / "answer.svg").read_text(encoding="utf-8")
    question = rendered(scene.with_style(solution=False, named=True), tmp_path / "question.svg")
    assert "<image" not in answer and "margin" in answer
    words = {text.strip() for text in ElementTree.parse(question).getroot().itertext()}
    assert {"1: C", "4: F"} <= words and not any("margin" in text for text in words)


@pytest.mark.parametrize("style", [PENCIL_AND_PAPER, Style(solution=False)])
def test_scenes_and_lessons_keep_the_style(style):
    scene = replace(problem(), style=style)
    assert parse_scene(scene_bytes(scene), "scene").style == style
    table = {"text": "", "ask": "", "done": []} | scene_tables(scene)
    assert read_step(table, "step 1", None, "").scene.style == style


def test_a_lesson_can_set_every_setting():
    opposite = {each.name: not each.default for each in fields(Style)}
    assert read_step({"text": "", "display": opposite}, "step 1", problem(), "").scene.style == Style(
        **opposite
    )
