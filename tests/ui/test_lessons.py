import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox, QToolTip

from svmplayground.lessons.loading import BUNDLED
from tests.paths import ROOT
from tests.ui import (  # noqa: F401 (add to STEPS)
    homework_steps,
    lesson_steps_on_fitting,
    lesson_steps_on_kernels,
    lesson_steps_on_margins,
    lesson_steps_on_tasks,
)
from tests.ui.lesson_steps import STEPS


@pytest.mark.parametrize("name", BUNDLED)
def test_a_lesson_plays_to_its_end(launch, name):
    app = launch(f"lesson:{name}")
    player, card = app.window.player, app.window.lesson_card
    assert player.lesson.title == BUNDLED[name]
    assert len(STEPS[name]) == len(player.lesson.steps)
    for index, act in enumerate(STEPS[name]):
        app.settle()
        assert player.index == index
        assert not player.is_done, act.__name__
        assert "–" not in card.text.text()
        height = app.canvas.height()
        act(app)
        app.settle()
        assert player.is_done, act.__name__
        assert card.ask.text().startswith("✓")
        assert "–" not in card.text.text()
        assert app.canvas.height() == height
        app.canvas.setFocus()
        app.key(*["PgDown"] * (index + 1 < len(STEPS[name])))


def test_leaving_brings_the_work_back_with_its_history(app):
    app.click((0, 0.2))
    work = app.store.scene
    app.window.open_lesson("lesson:duality")
    app.settle()
    app.key("PgDown", "PgDown")
    app.settle()
    app.press(app.window.drawer.view.notations.buttons["margins"])
    app.click((2, 4))
    app.press(app.window.lesson_card.leave)
    app.settle()
    assert app.store.current_fit.scene.data is work.data
    assert app.store.display.notation.with_half
    assert app.window.drawer.key is None
    app.key("Ctrl+Z")
    assert len(app.store.scene.data) == 60


def test_quitting_in_a_lesson_keeps_the_users_own_work(launch):
    first = launch()
    first.click((0, 0.2))
    first.key("Ctrl+Q")
    second = launch("lesson:kkt")
    second.click((0, 0))
    second.key("Ctrl+Q")
    assert np.array_equal(launch().store.scene.data.X, first.store.scene.data.X)


def test_a_new_canvas_ends_the_lesson_and_is_the_users_own(launch):
    app = launch("lesson:kkt")
    app.key("Ctrl+N")
    app.settle()
    assert app.window.player.lesson is None
    assert not len(app.store.own_scene.data)


def test_presenting_keeps_only_what_the_step_needs(launch):
    app = launch("lesson:soft-margin")
    window, panel, usual = app.window, app.window.model_panel, app.canvas.picture.marker_radius
    app.key("F5")
    app.settle()
    assert window.isFullScreen()
    assert app.canvas.picture.marker_radius > usual
    assert panel.C.isVisible()
    assert not any(
        each.isVisible() for each in (panel.kernel, window.toolbar, window.menuBar(), window.drawer)
    )
    app.key(*["PgDown"] * 4, "PgUp")
    assert window.player.index == 1
    app.key("Esc")
    app.settle()
    assert not window.isFullScreen()
    assert not panel.kernel.isVisible()
    app.press(window.lesson_card.more)
    app.settle()
    assert panel.kernel.isVisible()


def test_a_lesson_leaves_no_preset_and_no_hidden_control_behind(launch):
    app = launch("lesson:soft-margin")
    app.press(app.window.lesson_card.next)
    app.settle()
    assert [curve.name.split(":")[0] for curve in app.window.drawer.view.losses.chart.figure.curves] == [
        "hinge"
    ]
    app.key("Ctrl+W")
    view = app.open_view("inspect")
    assert (view.state()["page"], view.losses.curves) == ("solution", "all")
    assert app.window.model_panel.kernel.isVisible()
    assert app.window.toolbar.isVisible()


def test_a_term_explains_itself_under_the_pointer(launch):
    app = launch("lesson:hard-margin")
    app.settle()
    text = app.window.lesson_card.text
    QTest.mouseMove(text, QPoint(1, 1))
    QTest.mouseMove(
        text, QPoint(text.fontMetrics().horizontalAdvance("The mar"), text.fontMetrics().height() // 2)
    )
    assert "between the two dashed lines" in QToolTip.text()
    assert "hard margin: A margin that no point may enter." in text.accessibleDescription()


def test_a_new_step_gives_the_keys_to_the_canvas(launch):
    app = launch("lesson:soft-margin")
    app.key("F5")
    app.settle()
    app.window.model_panel.C.entry.setFocus()
    app.key("PgDown", "PgDown")
    app.settle()
    assert app.window.player.index == 1
    assert app.window.focusWidget() is app.canvas


def test_the_documented_lesson_opens_from_disk_and_can_be_done(launch, tmp_path):
    page = (ROOT / "docs" / "lesson-files.md").read_text("utf-8")
    [example] = re.findall(r"```toml\n(.*?)```", page, re.S)
    (tmp_path / "mine.toml").write_text(example, "utf-8")
    app = launch(str(tmp_path / "mine.toml"))
    app.settle()
    app.click((1, 0))
    app.settle()
    assert app.window.player.is_done


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('view = "inspekt"', "step 1.view: there is no view “inspekt”. Did you mean inspect?"),
        (
            'view = "inspect"\nview_options = { page = "x" }',
            "step 1.view_options.page must be one of solution,",
        ),
        ('view = "line"\nthen = "{view.shar}"', "step 1.then: there is no fact “view.shar”"),
    ],
)
def test_a_mistake_about_a_view_names_the_place_and_leaves_the_work(app, tmp_path, lines, message):
    head = (
        'version = 1\ntitle = "t"\n[[step]]\ndata.sample = "xor"\ntext = "a"\nask = "b"\ndone = ["C > 2"]\n'
    )
    (tmp_path / "mine.toml").write_text(head + lines)
    app.window.open_lesson(str(tmp_path / "mine.toml"))
    assert f"mine.toml: {message}" in app.dialog(QMessageBox).text()
    assert app.store.scene.title == "Moons"


def test_the_next_lesson_is_one_key_away(launch):
    app = launch("lesson:kkt")
    app.key("Ctrl+PgDown")
    assert app.window.player.lesson.title == "Duality"
