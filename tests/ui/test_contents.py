from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
)

from svmplayground.scene.edits import hold_out
from svmplayground.scene.samples import sample_scene
from svmplayground.ui.views import VIEWS
from svmplayground.ui.views.lift.space import Space
from svmplayground.ui.views.stepper.pair import PairDiagram
from svmplayground.ui.widgets.cell_grid import CellGrid
from svmplayground.ui.widgets.figures import Figures
from svmplayground.ui.widgets.formula import Formula
from svmplayground.ui.widgets.plot import Plot
from tests.ui.test_layout import present, visible


def rows_of_controls_above_the_figure(view):
    figures = [
        own
        for kind in (Plot, CellGrid, Figures, Formula, QAbstractItemView, Space, PairDiagram)
        for own in visible(view, kind)
    ]
    if view.bench.stage.currentWidget() is not view.bench.canvas:
        return 0  # its figure has taken the place of the canvas
    top = min((own.mapTo(view, QPoint()).y() for own in figures), default=0)
    controls = [
        own
        for kind in (QAbstractButton, QComboBox, QAbstractSlider, QLineEdit)
        for own in visible(view, kind)
    ]
    middles = sorted(own.mapTo(view, own.rect().center()).y() for own in controls)
    return sum(after - before > 10 for before, after in pairwise([-99, *middles]) if after < top)


@pytest.mark.parametrize("key", VIEWS)
def test_no_page_has_over_three_rows_of_controls_above_its_figure(app, key):
    scene = sample_scene("three-classes" if key in ("multiclass", "compare") else "overlap", size=20)
    scene = scene.with_held_out(hold_out(scene.data, np.arange(20) % 5 == 0))
    app.window.resize(1280, 720)
    app.load(scene.with_params(kernel="linear"))
    view, counts = app.pick_view(key), []
    for options in [{}, *view.named_pages().values()]:
        view.configure(options)
        app.settle()
        assert app.window.drawer.obstacle is None
        counts.append(rows_of_controls_above_the_figure(view))
    assert max(counts) <= 3, counts
    assert max(counts) >= 2 or key not in ("scores", "stepper")  # or nothing was counted


@pytest.mark.parametrize(("sample", "first"), [("moons", "line"), ("penguins", "columns")])
def test_the_menu_and_the_contents_list_the_same_twelve_views(app, sample, first):
    app.load(sample_scene(sample))
    actions = {app.window.named_actions[f"view-{key}"]: key for key in VIEWS}
    (menu,) = (own for own in app.window.findChildren(QMenu) if next(iter(actions)) in own.actions())
    menu.aboutToShow.emit()
    in_menu = [actions[own] for own in menu.actions() if own in actions]
    assert in_menu == list(app.window.drawer.contents.entries)
    assert (len(in_menu), in_menu[0]) == (12, first)


def test_one_pager_leads_from_the_primal_through_the_lagrangian_to_the_dual(app):
    app.load(sample_scene("overlap", size=8).with_params(kernel="linear"))
    view, seen = app.pick_view("inspect", "qp"), []
    for _ in range(9):
        state = view.state()
        seen.append(state["program" if state["page"] == "qp" else "stage"])
        app.press(view.derivation.pager.next)
        app.settle()
    assert seen == ["primal", "L", "w", "b", "slack", "substitution", "dual", "dual", "w"]


def test_the_contents_work_by_the_keys_and_change_nothing_when_left(app):
    drawer, scene = app.window.drawer, app.store.scene
    app.key("Ctrl+J", "Esc")
    assert (drawer.key, drawer.contents.isVisible(), drawer.picker.isChecked()) == (None, False, False)
    app.refocus()
    app.key("Ctrl+J", "Down", "Right", "Return")
    assert drawer.key == "points"
    app.refocus()
    app.press(drawer.data_tab)
    assert (drawer.key, app.store.scene) == (None, scene)


def test_the_released_shortcuts_open_and_close_their_views(app):
    keys = [
        "line",
        "inspect",
        "compare",
        "stepper",
        "lift",
        "kernel",
        "multiclass",
        "scores",
        "tune",
        "points",
    ]
    for key, letter in zip(keys, "123456789T", strict=True):
        app.key(f"Ctrl+{letter}")
        assert app.window.drawer.key == key
        app.key(f"Ctrl+{letter}")
        assert app.window.drawer.key is None


def test_a_chart_that_does_not_apply_says_so_and_leaves_the_others_in_reach(app):
    view = app.pick_view("scores", "weights")
    app.settle()
    assert "linear" in view.offer.obstacle.sentence
    app.turn_to("matrix")
    app.settle()
    assert (view.chart.isVisible(), view.offer.obstacle) == (True, None)


def test_homework_is_not_entered_among_the_scores():
    assert VIEWS["scores"].question not in (VIEWS["points"].question, VIEWS["check"].question)


def test_no_title_runs_into_its_shortcut_when_presenting(app):
    present(app, (1920, 1080))
    app.settle()
    app.press(app.window.drawer.picker)
    contents = app.window.drawer.contents
    shortcuts = visible(contents, QLabel)
    gaps = [
        keys.x() - keys.parent().fontMetrics().horizontalAdvance(keys.parent().text())
        for keys in shortcuts
        if keys.parent() is not contents
    ]
    contents.close()
    assert min(gaps) >= 16
