import math

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from sklearn.svm import SVC

from svmplayground.scene.samples import sample_scene
from svmplayground.ui.panels.other_settings import OtherSettingsDialog
from tests.driver import LEFT, case_scene, scene_of


def test_no_two_actions_share_a_shortcut(app):
    keys = [key.toString() for action in app.window.named_actions.values() for key in action.shortcuts()]
    assert sorted(keys) == sorted(set(keys))


def test_the_boundary_follows_a_moving_C_slider_which_is_one_step_to_undo(app):
    slider, data, seen = app.window.model_panel.C.slider, app.store.scene.data, []
    QTest.mousePress(slider, LEFT, pos=QPoint(20, 10))
    for x in (35, 55, 75):
        QTest.mouseMove(slider, QPoint(x, 10))
        app.settle()
        seen.append(float(app.window.model_panel.C.entry.text()))
        expected = SVC(C=seen[-1], gamma=app.store.scene.params.gamma, tol=1e-8).fit(data.X, data.y)
        assert np.abs(expected.decision_function(np.vstack(app.canvas.picture.frame.boundary))).max() < 5e-3
    QTest.mouseRelease(slider, LEFT)
    assert seen[0] < seen[1] < seen[2]
    app.key("Ctrl+Z")
    assert app.store.scene.params.C == 10


@pytest.mark.parametrize(
    ("kernel", "shown"),
    [
        ("linear", set()),
        ("poly", {"gamma", "degree", "coef0"}),
        ("rbf", {"gamma"}),
        ("sigmoid", {"gamma", "coef0"}),
    ],
)
def test_a_kernel_shows_only_its_own_parameters(app, kernel, shown):
    panel = app.window.model_panel
    app.press(panel.kernel.buttons[kernel])
    app.settle()
    assert app.store.fit.model.params.kernel == kernel
    assert {name for name in ("gamma", "degree", "coef0") if getattr(panel, name).isVisible()} == shown


def test_typed_values_are_used_and_bad_ones_refused(app):
    entry = app.window.model_panel.C.entry
    app.type_into(entry, "2,5e7")
    assert app.store.scene.params.C == 2.5e7
    assert app.canvas.hasFocus()
    for bad in ("-1", "lots"):
        app.type_into(entry, bad)
        assert float(entry.text()) == app.store.scene.params.C == 2.5e7
    assert "C must be a positive number" in app.banner


@pytest.mark.parametrize(
    ("typed", "shown"), [("1000000", "1e6"), ("123456", "123456"), ("0.000012345", "1.23e−5")]
)
def test_a_long_number_is_shortened_and_never_clipped(app, typed, shown):
    entry = app.window.model_panel.C.entry
    app.type_into(entry, typed)
    assert entry.text() == shown
    assert entry.fontMetrics().horizontalAdvance(shown) <= entry.width() - 14


def test_the_other_notation_changes_the_numbers_and_not_the_model(app):
    panel, params = app.window.model_panel, app.store.scene.params
    app.window.named_actions["notation-margins"].trigger()
    app.window.named_actions["sigma-True"].trigger()
    assert app.store.scene.params == params
    assert (panel.names["C"].text(), float(panel.C.entry.text())) == ("C", 2 * params.C)
    assert float(panel.gamma.entry.text()) == pytest.approx(math.sqrt(0.5 / params.gamma), 1e-3)
    app.type_into(panel.gamma.entry, 0.5)
    app.type_into(panel.C.entry, 3)
    assert (app.store.scene.params.gamma, app.store.scene.params.C) == (2, 1.5)


def test_the_status_line_gives_the_textbook_margin(app):
    app.load(case_scene("textbook_three_points_hard.csv", kernel="linear"))
    app.press(app.window.model_panel.hard)
    app.settle()
    assert "2 support vectors   ·   margin width 2.83" in app.status


def test_an_impossible_hard_margin_shows_why_and_one_click_mends_it(app):
    app.load(case_scene("hard_not_separable.csv", kernel="linear"))
    app.key("I")
    app.settle()
    picture = app.canvas.picture
    assert "convex hulls overlap" in app.banner
    assert app.status == "Not separable"
    assert picture.frame is None
    assert [sorted(corners.tolist()) for _, corners in picture.fit.hulls] == [
        [[0, 2], [3, 0]],
        [[0, 0], [3, 2]],
    ]
    assert picture.fit.findings[0].rows.tolist() == [0, 1, 2, 3]
    app.press(app.window.banner.button)
    app.settle()
    assert app.status.startswith("Converged")


def test_a_tiny_C_is_explained_and_mended(app):
    app.load(sample_scene("unbalanced").with_params(C=0.01))
    assert "every point is predicted as A" in app.banner
    app.press(app.window.banner.button)
    app.settle()
    assert len(set(app.store.fit.predicted)) == 2


def test_overflow_is_a_sentence_and_no_picture(app):
    app.load(scene_of([[1e90, 0], [0, -1e90], [3e90, 1e90]], "aba", kernel="poly", gamma=1))
    assert "overflow" in app.banner
    assert app.canvas.picture.frame is None
    assert "nan" not in app.status.lower()


def test_one_machine_of_several_is_shown_with_its_margins(app):
    app.window.opener.open_sample("three-classes")
    app.settle()
    assert not app.canvas.picture.frame.margins
    app.choose(app.window.model_panel.machine, "A vs C")
    app.settle()
    data, params = app.store.scene.data, app.store.scene.params
    pair = SVC(C=params.C, gamma=params.gamma, tol=1e-8).fit(data.X[data.y != 1], data.y[data.y != 1])
    assert np.abs(pair.decision_function(np.vstack(app.canvas.picture.frame.margins))) == pytest.approx(
        1, abs=5e-3
    )
    assert f"{len(pair.support_)} support vectors" in app.status
    app.choose(app.window.model_panel.mode, "Joint")
    app.settle()
    assert app.store.fit.model.scheme.name == "joint"
    assert app.store.display.machine is None


def test_sample_size_noise_and_seed(app):
    panel = app.window.data_panel
    app.window.opener.open_sample("circles")
    app.type_into(panel.size_slider.entry, 500)
    app.type_into(panel.noise.entry, 0)
    X = app.store.scene.data.X
    assert np.hypot(*X.T) == pytest.approx(np.repeat([1.3, 3.5], 250))
    app.press(panel.redraw)
    assert not np.array_equal(app.store.scene.data.X, X)


def test_many_columns_train_on_all_or_on_the_two_shown(app):
    app.load(sample_scene("penguins").with_view(projection="columns"))
    panel, data = app.window.data_panel, app.store.scene.data
    standard = (data.X - data.X.mean(axis=0)) / data.X.std(axis=0)
    assert np.array_equal(app.store.fit.predicted, SVC(gamma=1 / 4).fit(standard, data.y).predict(standard))
    app.choose(panel.x_axis, "body mass (g)")
    app.choose(panel.train_on, "The two shown")
    app.settle()
    two = standard[:, [1, 3]]
    assert np.array_equal(app.store.fit.predicted, SVC(gamma=1 / 2).fit(two, data.y).predict(two))
    assert app.canvas.picture.viewport.bounds.right > 6300  # grams, though the model sees them scaled


def test_a_point_placed_on_a_slice_takes_the_hidden_columns_of_the_slice(app):
    app.load(sample_scene("penguins").with_view(projection="columns"))
    app.store.select([7])
    app.choose(app.window.data_panel.slice, "Point 8")
    app.key("P")
    app.click((57, 13.2))
    X = app.store.scene.data.X
    assert X[-1] == pytest.approx([57, 13.2, *X[7, 2:]], abs=0.05)


def test_a_view_is_copied_as_a_picture_at_twice_its_size(app):
    app.open_view("compare")
    app.key("Ctrl+Shift+V")
    image = QGuiApplication.clipboard().image()
    assert image.width() == pytest.approx(2 * app.window.stage.width(), abs=50)
    assert len({image.pixel(x, 400) for x in range(image.width())}) > 50


def test_a_setting_with_no_control_of_its_own_is_in_other_settings(app):
    app.window.named_actions["other-settings"].trigger()
    dialog = app.dialog(OtherSettingsDialog)
    app.type_into(dialog.controls["tol"], "none")
    assert "tol must be a positive number" in dialog.message.text()
    app.type_into(dialog.controls["tol"], "1e-6")
    assert not dialog.isVisible()
    app.settle()
    assert app.store.current_fit.model.params.tol == 1e-6
