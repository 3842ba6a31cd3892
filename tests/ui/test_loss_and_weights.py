"""The squared hinge, class weights by name and row weights, as the window shows them."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog
from sklearn.svm import SVC

from svmplayground.scene.samples import sample_scene
from svmplayground.svm.evaluation.folds import stratified_folds
from svmplayground.ui.canvas.legend import legend_entries
from svmplayground.ui.panels.class_weights import ClassWeightsDialog
from svmplayground.ui.views import VIEWS
from svmplayground.ui.views.compare.pins import pin_of, pinned, title
from svmplayground.ui.views.inspect.overlay import slack_segments
from tests.driver import scene_of
from tests.ui.views.test_inspect import cells, figures, turn_to, typeset


def with_weights(scene, weights):
    return replace(scene, data=replace(scene.data, weights=np.array(weights, float), weight_name="<w>"))


@pytest.fixture
def squared(app):
    """½w² + 2C(1 − w)² is least at w = 4C / (1 + 4C) = 2/3, where ξ = α = 1/3 and the objective is 1/3."""
    app.load(scene_of([(-1, 0), (1, 0), (6, 0)], "abb", kernel="linear", C=0.5, loss="squared", tol=1e-9))
    return app


def test_the_loss_is_chosen_in_the_menu_shown_while_in_force_and_undone(app):
    panel = app.window.model_panel
    assert not panel.loss.isVisible()
    app.window.named_actions["loss-squared"].trigger()
    app.settle()
    assert app.store.fit.model.params.loss == panel.loss.value == "squared"
    assert "squared hinge" in app.status
    app.press(panel.loss.buttons["hinge"])
    app.settle()
    assert "squared" not in app.status
    app.key("Ctrl+Z")
    assert app.store.scene.params.loss == panel.loss.value == "squared"


def test_inspect_under_the_squared_hinge_in_both_notations(squared):
    app, view = squared, squared.open_view("inspect")
    assert figures(view).items() >= {"w": "(0.667, 0)", "C Σξᵢ²": "0.11111", "Dual": "0.33333"}.items()
    assert "interval" not in view.pages["solution"].note.text()
    assert (view.state()["free"], view.state()["bounded"]) == (2, 0)
    np.testing.assert_allclose(slack_segments(app.canvas.picture).amounts, [1 / 3, 1 / 3])
    assert [entry.label for entry in legend_entries(app.canvas.picture, {"free": [0]})][
        -1
    ] == "support vector"
    assert cells(turn_to(app, view, "points"))[1][2:] == ["0.333", "0.667", "0.333", "α > 0, inside"]
    table = view.pages["points"].table
    assert table.columnViewportPosition(5) + table.columnWidth(5) == table.viewport().width()
    loss = turn_to(app, view, "loss")
    np.testing.assert_allclose(loss.chart.figure.dots[-2][:2], [[2 / 3], [1 / 9]])
    assert "squared hinge: 0.222" in [curve.name for curve in loss.chart.figure.curves]
    assert not loss.note.text()

    kkt = turn_to(app, view, "kkt")
    assert kkt.formulas["slack_price"].isVisible()
    assert not kkt.formulas["bound_slackness"].isVisible()
    assert kkt.formulas["box"].latex == r"\alpha_i \ge 0"
    assert list(kkt.cases.rows)[1] == ("α > 0  ⇒  y·f = 1 − α/2C", "2 points")

    page = turn_to(app, view, "qp")
    assert r"0.5\,(\xi_{1}^2 + " in typeset(app, page, "primal")
    assert r"\le" not in typeset(app, page, "dual")
    assert r"\,2\, & \,1\, & \,6\," in page.matrix.wanted
    assert "1/2C on" in page.note.text()
    app.press(view.notations.buttons["margins"])
    assert r"\lambda = (0.6667, 0.6667, 0)" in typeset(app, page, "dual")
    assert r"\,0.5\, & \,0.25\, & \,1.5\," in page.matrix.wanted  # with the ¼ inside
    assert "1/4C on" in page.note.text()


def test_the_stepper_and_the_lines_count_the_squared_slack(squared):
    stepper = squared.open_view("stepper")
    assert "y − f − yα/2C" in stepper.reason.text()
    assert "box" not in stepper.reason.text()
    squared.press(stepper.end)
    squared.settle()
    assert stepper.figures["Dual"].text() == "0.3333"
    lines = squared.open_view("line")
    squared.type_into(lines.guess.shift.entry, -2.5 / 3.5)  # from the middle of the points to x = 0
    squared.press(lines.reveal)
    squared.settle()
    assert ("Objective", "0.3333", "0.3333") in map(tuple, lines.guess.figures.rows)
    assert "C Σξᵢ² wins" in lines.guess.note.text()


def test_a_pin_holds_the_default_loss_too(squared):
    scene, display = squared.store.scene, squared.store.display
    assert pinned(scene, pin_of(replace(scene.params, loss="hinge"))).params.loss == "hinge"
    weighted = pin_of(replace(scene.params, class_weight={"a": 3}))
    assert title(weighted, scene, display).endswith("squared hinge, a ×3")


def test_class_weights_are_typed_refused_shown_and_follow_a_renaming(app):
    app.load(sample_scene("overlap", size=40).with_params(kernel="linear", tol=1e-8))
    data, choice = app.store.scene.data, app.window.data_panel.weights
    first = data.class_names[0]
    app.window.named_actions["class_weight-named"].trigger()
    dialog = app.dialog(ClassWeightsDialog)
    app.type_into(dialog.entries[first], "-2")
    assert dialog.isVisible()
    assert f"“{first}” must be a positive number" in dialog.message.text()
    app.type_into(dialog.entries[first], "5")
    app.refocus()
    app.settle()
    assert choice.currentText() == f"{first} ×5"
    oracle = SVC(kernel="linear", class_weight={0: 5}, tol=1e-8).fit(data.X, data.y)
    np.testing.assert_allclose(app.store.fit.model.machines[0].w, oracle.coef_[0], atol=1e-4)

    app.key("F2")
    dialog = app.dialog(QInputDialog)
    dialog.setTextValue("rare")
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    app.refocus()
    assert choice.currentText() == "rare ×5"
    app.key("Ctrl+Z")
    assert (choice.currentText(), app.store.scene.data.class_names[0]) == (f"{first} ×5", first)


@pytest.mark.parametrize(("typed", "weight"), [("2,5", 2.5), ("1,000", 1000), ("1_0", None), ("∞", None)])
def test_a_class_weight_is_read_as_any_typed_number_is(app, typed, weight):
    first = app.store.scene.data.class_names[0]
    app.window.named_actions["class_weight-named"].trigger()
    dialog = app.dialog(ClassWeightsDialog)
    dialog.entries[first].setText(typed)
    QTest.keyClick(dialog.entries[first], Qt.Key.Key_Return)
    assert app.store.scene.params.class_weight == (((first, weight),) if weight else "none")


def test_row_weights_are_named_listed_and_priced(app):
    scene = scene_of([(-1, 0), (0, 3), (1, 0), (2, 2), (9, 9)], "aabbc", kernel="linear", C=2)
    app.load(with_weights(scene, [3, 0, 0.5, 1, 0]))
    assert "rows weighted by “<w>”" in app.status
    assert "2 points of weight 0" in app.window.data_panel.notes.text()
    sheet = app.open_view("points").table.sheet
    assert [sheet.index(row, sheet.columnCount() - 1).data() for row in range(3)] == ["3", "0", "0.5"]
    page = turn_to(app, app.open_view("inspect"), "points")
    assert not page.table.isColumnHidden(6)
    assert page.table.columnViewportPosition(5) + page.table.columnWidth(5) == page.table.viewport().width()
    assert [[page.points.index(r, c).data() for c in (0, 6)] for r in range(3)] == [
        ["1", "6"],
        ["3", "1"],
        ["4", "2"],
    ]
    margins = app.open_margins()
    assert not app.window.drawer.view.pages.isVisible()
    assert "2 points of weight 0" in margins.note.text()


def test_the_points_table_has_room_for_the_weights_in_a_small_window(app):
    scene = sample_scene("overlap", size=40)
    data = replace(scene.data, X=scene.data.X.round(4), class_names=("no", "yes"))
    app.window.resize(1280, 720)
    app.load(with_weights(replace(scene, data=data), np.arange(40) / 2))
    table = app.open_view("points").table
    assert table.horizontalHeader().length() <= table.viewport().width()


def test_folds_are_trained_with_the_row_weights(app):
    scene = sample_scene("overlap", size=60).with_params(kernel="linear", scale="none")
    X, y = scene.problem.X, scene.problem.y
    weights = np.where(y == 0, 30.0, 0.1)
    app.load(with_weights(scene, weights))
    fold, right = stratified_folds(y, scene.problem.classes).of_row, 0
    for held_out in (fold == k for k in range(5)):
        oracle = SVC(kernel="linear").fit(X[~held_out], y[~held_out], weights[~held_out])
        right += (oracle.predict(X[held_out]) == y[held_out]).sum()
    scores = app.open_view("scores")
    scores.configure({"page": "folds"})
    app.settle()
    assert scores.state()["accuracy"] == pytest.approx(right / 60)
    cell = next(cell for cell in app.open_view("tune").results.cells.values() if cell.C == 1)
    assert cell.score == pytest.approx(right / 60)


@pytest.mark.parametrize("scheme", ["ovo", "ovr", "joint"])
def test_every_view_takes_the_squared_hinge_with_rows_of_weight_zero(app, scheme):
    scene = sample_scene("three-classes", size=30).with_params(
        kernel="linear", loss="squared", multiclass=scheme
    )
    app.load(with_weights(scene, np.arange(30) % 4))
    app.store.show(machine=1)
    notices = []
    app.store.notice.connect(notices.append)
    for key in VIEWS:
        view = app.open_view(key)
        for page in view.OPTIONS.get("page", ()):
            view.configure({"page": page})
            app.settle()
            app.window.grab()
    assert not notices
    assert not np.isin(np.concatenate(app.store.fit.support_ids(None)), np.arange(0, 30, 4)).any()
