"""Regression, outliers and ν in the window. scikit-learn is the oracle."""

import csv
import re
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QFileDialog
from sklearn.metrics import r2_score
from sklearn.svm import SVC, SVR, NuSVC, OneClassSVM

from svmplayground.scene.dataset import Dataset
from svmplayground.scene.samples import sample_scene
from svmplayground.scene.scene import Scene
from svmplayground.scene.task import with_task
from svmplayground.svm.models.params import Params
from svmplayground.svm.models.tasks import REGRESS, TASKS
from svmplayground.svm.training.trainer import Trainer
from svmplayground.ui.canvas.legend import legend_entries
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.points_layer import marked_ids
from svmplayground.ui.canvas.row_card import card_lines
from svmplayground.ui.canvas.tube import slack_lines
from svmplayground.ui.files.applying import ApplyDialog
from svmplayground.ui.files.export_dialog import OFFERS, ExportDialog
from svmplayground.ui.files.import_dialog import ImportDialog
from svmplayground.ui.files.predictions_dialog import PredictionsDialog
from svmplayground.ui.render import composed, picture_image, render_picture
from svmplayground.ui.store import Display
from svmplayground.ui.theme import LIGHT
from svmplayground.ui.widgets.chart import Axis, Chart
from svmplayground.ui.widgets.plot import Plot
from svmplayground.work.assessment import finished_fit
from tests.driver import scene_of
from tests.file_dialogs import enter, name_file
from tests.ui.lettering import runs

WAVE = [(-4, -1), (-3, 1), (-2, 2), (-1, 0.5), (0, -1.5), (0.3, 2.5), (1, -2), (2, -1), (3, 1), (4, 2)]


def choose(app, title):
    app.choose(app.window.toolbar.task, title)
    app.settle()


def classless(X, task, **settings):
    X = np.asarray(X, dtype=float)
    data = Dataset.classless(X, [f"x{at + 1}" for at in range(X.shape[1])])
    return with_task(Scene.of(data, Params(scale="none")), TASKS[task]).with_params(**settings)


def peer_svr(scene):
    params, problem = scene.params, scene.problem
    svr = SVR(C=params.C, epsilon=params.epsilon, gamma=params.gamma, tol=1e-8)
    return svr.fit(problem.encoder.apply(problem.X), problem.y)


def legend(app):
    picture = app.canvas.picture
    return [entry.short_label for entry in legend_entries(picture, marked_ids(picture))]


def sliders(app):
    panel = app.window.model_panel
    return [name for name in ("C", "nu", "epsilon", "hard") if getattr(panel, name).isVisible()]


def test_from_an_empty_window_to_a_curve_through_clicked_points(app):
    app.key("Ctrl+N")
    assert app.status == "Waiting for two classes"
    choose(app, "Regression")
    assert (app.banner, app.status) == (
        "Click to place points, and a curve will follow them. Drag its tube's edge to set ε.",
        "Waiting for points",
    )
    for place in WAVE:
        app.click(place)
        app.settle()
    scene, frame = app.store.scene, app.canvas.picture.frame
    assert len(scene.data) == len(WAVE)
    peer, (curve,), (lower, upper) = peer_svr(scene), frame.boundary, frame.margins
    f = peer.predict(curve[:, :1])
    np.testing.assert_allclose(
        np.c_[lower[:, 1], curve[:, 1], upper[:, 1]], np.c_[f - 0.5, f, f + 0.5], atol=0.02
    )
    x, y = scene.data.X.T
    slack = np.abs(y - peer.predict(x[:, None])) - 0.5
    lengths = (
        np.diff(slack_lines(app.canvas.picture)[:, 1::2]) / app.canvas.picture.viewport.pixels_per_unit[1]
    )
    assert (slack > 0.03).any()
    np.testing.assert_allclose(np.abs(lengths[:, 0]), slack[slack > 0.03], atol=0.02)
    assert float(re.search(r"R² ([\d.]+)", app.status)[1]) == pytest.approx(
        peer.score(x[:, None], y), abs=0.003
    )
    assert legend(app)[:3] == ["f(x)", "ε-tube", "slack"]
    app.hover((2.5, -3))
    assert float(app.canvas.readout().split("f(x) = ")[1].replace("−", "-")) == pytest.approx(
        peer.predict([[app.store.cursor[0]]])[0], abs=0.02
    )


@pytest.mark.parametrize("axes", [(0, 1), (1, 0)])
def test_dragging_the_tubes_edge_sets_epsilon_in_one_step_and_a_click_there_places_a_point(app, axes):
    app.load(classless([(-4, 0), (-2, 0.2), (2, -0.2), (4, 0)], "regress", epsilon=1.0).with_view(axes=axes))
    app.store.look(bounds=app.store.scene.view.bounds._make((-5, 5, -5, 5)))
    app.settle()
    edge, wider = np.take((0, 1), axes), np.take((0, 2.5), axes)
    app.hover(edge)
    assert app.canvas.readout().endswith("drag to set ε")
    app.drag(edge, wider)
    assert (app.store.scene.params.epsilon, len(app.store.scene.data)) == (pytest.approx(2.5, abs=0.03), 4)
    app.key("Ctrl+Z")
    app.settle()
    assert app.store.scene.params.epsilon == 1
    app.click(edge)
    assert (app.store.scene.params.epsilon, len(app.store.scene.data)) == (1, 5)


def test_each_task_shows_only_what_applies_and_loses_nothing(app):
    first = app.store.scene
    for title, expected, has_classes in (
        ("Regression", ["C", "epsilon"], False),
        ("Outliers", ["nu"], False),
        ("Classify with ν", ["nu"], True),
        ("Classify", ["C", "hard"], True),
    ):
        choose(app, title)
        assert app.status.startswith("Converged")
        assert sliders(app) == expected
        of_classes = (
            app.window.toolbar.classes,
            app.window.data_panel.weights,
            app.window.named_actions["relabel"],
        )
        assert [each.isVisible() for each in of_classes] == [has_classes] * 3
        np.testing.assert_array_equal(
            np.c_[app.store.scene.data.X, app.store.scene.data.y], np.c_[first.data.X, first.data.y]
        )
    app.key(*["Ctrl+Z"] * 4)
    assert app.store.scene.asks_the_same(first)
    assert app.window.toolbar.task.currentText() == "Classify"


def test_one_class_offers_outliers_which_are_then_marked(app):
    X = sample_scene("cloud").data.X
    app.load(scene_of(X, ["A"] * len(X)))
    app.press(app.window.banner.button)
    app.settle()
    peer = OneClassSVM(nu=0.1, gamma=app.store.scene.params.gamma, tol=1e-8).fit(X)
    outliers = np.flatnonzero(peer.decision_function(X) < -1e-3)
    assert marked_ids(app.canvas.picture)["outlier"].tolist() == outliers.tolist()
    assert (
        app.window.model_panel.nu_note.text()
        == f"{len(outliers)} outliers ≤ νn = 20 ≤ {len(peer.support_)} SVs"
    )
    assert np.abs(peer.decision_function(np.concatenate(app.canvas.picture.frame.boundary))).max() < 0.01
    farthest = app.pixel(X[peer.decision_function(X).argmin()])
    assert app.canvas.grab().toImage().pixelColor(farthest) == QColor(LIGHT.warning)


def test_nu_shows_its_promise_and_the_C_of_the_same_machine(app):
    app.load(sample_scene("overlap"))
    choose(app, "Classify with ν")
    app.type_into(app.window.model_panel.nu.entry, 0.5)
    app.settle()
    scene, note = app.store.scene, app.window.model_panel.nu_note.text()
    X, y, gamma = scene.problem.X, scene.problem.y, scene.params.gamma
    peer = NuSVC(nu=0.5, gamma=gamma, tol=1e-8).fit(X, y)
    errors = ((2 * y - 1) * peer.decision_function(X) < 0.999).sum()
    assert note.startswith(f"{errors} margin errors ≤ νn = 100 ≤ {len(peer.support_)} SVs")
    same = SVC(C=float(re.search(r"C = ([\d.]+)\.", note)[1]), gamma=gamma).fit(X, y)
    np.testing.assert_allclose(same.decision_function(X), peer.decision_function(X), atol=0.02)


@pytest.mark.parametrize(
    ("sample", "settings", "said"),
    [
        ("unbalanced", {"nu": 0.5}, "The largest possible is 0.2,"),
        ("overlap", {"nu": 0.02, "kernel": "linear"}, "the margin ρ is 0"),
    ],
)
def test_a_nu_without_a_boundary_is_explained_and_not_drawn(app, sample, settings, said):
    app.load(sample_scene(sample).with_params(**settings))
    assert said in app.banner
    assert app.canvas.picture.frame is None
    assert (app.status[:3], app.window.model_panel.nu_note.text()) == ("No ", "")


def test_a_surface_and_predicted_against_actual(app):
    app.load(sample_scene("surface"))
    frame, peer = app.canvas.picture.frame, peer_svr(app.store.scene)
    grid = np.stack(np.meshgrid(frame.xs[::40], frame.ys[::40]), axis=-1).reshape(-1, 2)
    np.testing.assert_allclose(frame.values[0, ::40, ::40].ravel(), peer.predict(grid), atol=0.02)
    X, shown = app.store.scene.data.X, app.canvas.grab().toImage()
    lowest, highest = (
        shown.pixelColor(app.pixel(X[row, :2])) for row in (X[:, 2].argmin(), X[:, 2].argmax())
    )
    assert lowest.green() + 100 < highest.green()
    assert re.match(r"Cross-validated R² 0\.9\d\d, baseline 0.000", app.window.status.lead.text())

    scores = app.window.drawer.built("scores")
    scores.configure({"page": "folds"})
    assert scores.state()["scored"]

    app.load(with_task(sample_scene("iris"), REGRESS))
    scene = app.store.scene
    f = peer_svr(scene).predict(scene.problem.encoder.apply(scene.problem.X))
    np.testing.assert_allclose(
        app.canvas.picture.projection.places(slice(None)), np.c_[f, scene.problem.y], atol=0.01
    )
    assert float(dict(card_lines(app.canvas.picture, 149))["f(x)"]) == pytest.approx(f[149], abs=0.02)
    held_out = np.arange(150) % 3 == 0
    app.load(scene.with_held_out(replace(scene.data, held_out=held_out)))
    scene = app.store.scene
    X = scene.problem.encoder.apply(scene.data.X[held_out, :3])
    expected = r2_score(scene.data.X[held_out, 3], peer_svr(scene).predict(X))
    assert float(re.match(r"Test R² ([\d.]+)", app.window.status.lead.text())[1]) == pytest.approx(
        expected, abs=0.002
    )


@pytest.mark.parametrize(("factor", "offset"), [(1e-9, 0), (1e9, 0), (1, 1e9)])
def test_a_target_of_any_size_gives_the_same_score_and_sliders_that_reach_it(app, factor, offset):
    X = sample_scene("curve").data.X
    expected = (
        SVR(C=X[:, 1].std(), epsilon=X[:, 1].std() / 10).fit(X[:, :1], X[:, 1]).score(X[:, :1], X[:, 1])
    )
    app.load(classless(X * (1, factor) + (0, offset), "regress"))
    assert float(re.search(r"R² ([\d.]+)", app.status)[1]) == pytest.approx(expected, abs=0.002)
    for each in (app.window.model_panel.C.slider, app.window.model_panel.epsilon.slider):
        assert 0 < each.value() < each.maximum()


def test_odd_problems_get_a_sentence_or_a_right_answer(app):
    for X, task, settings, said in (
        ([(1, 3), (2, 3), (4, 3)], "regress", {}, "The target is 3 in every row"),
        ([(1, 2)], "regress", {}, "The target is 2 in every row"),
        (WAVE, "regress", {"epsilon": 1e6}, "The tube is wide enough to hold every point"),
        ([(1, 1), (1, 2), (1, 3)], "regress", {}, "training R² 0.000"),
        ([(1, 2)], "outliers", {}, "0 outliers among 1 point"),
        ([(1, 2)] * 5, "outliers", {}, "0 outliers among 5 points"),
        (WAVE, "outliers", {"nu": 1}, "10 support vectors"),
    ):
        app.load(classless(X, task, **settings))
        assert said in app.banner + app.status
        assert app.canvas.picture.frame.fine
        app.hover(X[0])


def test_rows_with_a_gap_in_the_target_are_left_out_and_counted(app, tmp_path):
    rows = (f"{x / 4},{'' if x in (7, 20) else np.sin(x / 9)}" for x in range(60))
    (tmp_path / "gaps.csv").write_text("\n".join(["dose,response", *rows]))
    app.window.opener.open_path(tmp_path / "gaps.csv")
    enter(app, app.dialog(ImportDialog))
    app.settle()
    assert (app.window.toolbar.task.currentText(), len(app.store.scene.data)) == ("Regression", 58)
    assert "2 rows" in app.window.data_panel.notes.text()
    assert app.canvas.picture.frame.margins


def test_text_is_no_target(app):
    data = Dataset.of([(0, 0), (1, 1), (0, 1)], [0, 1, 1], "AB", levels=(("a", "b"), ("c", "d")))
    app.load(Scene.of(data))
    choose(app, "Regression")
    assert "needs a column of numbers" in app.banner
    assert app.window.toolbar.task.currentText() == "Classify"


@pytest.mark.parametrize("sample", ["curve", "surface", "cloud"])
def test_every_export_is_offered_and_the_picture_renders(app, tmp_path, sample):
    scene = sample_scene(sample, size=40)
    app.load(scene)
    app.key("Ctrl+E")
    dialog = app.dialog(ExportDialog)
    for at, suffix in enumerate(OFFERS):
        dialog.formats.setCurrentRow(at)
        assert dialog.confirm.isEnabled(), suffix
    dialog.reject()
    render_picture(finished_fit(scene, scene.problem.solve(Trainer())), tmp_path / "p.png", (900, 600))
    without_model = composed(Picture(scene, QSize(), Display()), (900, 600))
    inside = without_model.viewport.point((0, 0)).toPoint()  # the tube, the surface or the boundary
    assert picture_image(without_model, (900, 600)).pixelColor(inside) == QColor(LIGHT.paper)
    assert QImage(tmp_path / "p.png").pixelColor(inside) != QColor(LIGHT.paper)


def test_a_regression_is_applied_to_the_chosen_sheet_of_a_workbook(app, tmp_path):
    book = openpyxl.Workbook()
    for name, rows in (
        ("Notes", [["a", "b"], [1, 2]]),
        ("May", [["x"], [0.5]]),
        ("June", [["x"], [1.5], [-2.5]]),
    ):
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "new.xlsx")
    app.load(sample_scene("curve"))
    app.key("Ctrl+Shift+A")
    assert not app.dialog(ApplyDialog).probabilities.isVisible()
    enter(app, app.dialog(ApplyDialog))
    name_file(app, tmp_path / "new.xlsx")
    sheets = app.dialog(PredictionsDialog).sheet
    assert sheets.value == "May"
    sheets.activated.emit(sheets.findText("Sheet: June"))
    enter(app, app.dialog(PredictionsDialog))
    enter(app, app.dialog(QFileDialog))
    app.wait_until((tmp_path / "new_predictions.csv").exists)
    header, *rows = csv.reader((tmp_path / "new_predictions.csv").read_text().splitlines())
    assert header == ["y"]
    assert [float(f) for (f,) in rows] == pytest.approx(
        peer_svr(app.store.scene).predict([[1.5], [-2.5]]), abs=0.01
    )


def test_on_a_surface_the_toolbar_sets_the_target_of_new_and_relabelled_points(app):
    target = app.window.toolbar.target
    assert not target.isVisible()
    app.load(sample_scene("surface"))
    before = app.store.scene.data.X
    app.key("P")
    app.type_into(target.entry, "7.25")
    app.click(before[:, :2].min(axis=0) - 0.2)
    assert app.store.scene.data.X[len(before) :, 2].tolist() == [7.25]
    app.type_into(target.entry, "-3")
    app.key("R")
    app.click(before[0, :2])
    assert app.store.scene.data.X[0].tolist() == [*before[0, :2], -3]
    app.load(sample_scene("curve"))
    assert not target.isVisible() and app.store.display.tool == "points"


def test_outliers_are_saved_ranked_with_their_names_and_f(app, tmp_path):
    points = np.r_[np.random.default_rng(2).normal(size=(29, 2)), [[9, 9]]]
    lines = [f"U{at},{a},{b}\n" for at, (a, b) in enumerate(points)]
    (tmp_path / "new.csv").write_text("".join(["unit,x1,x2\n", *lines]))
    app.load(classless(points[:29], "outliers", gamma=0.1))
    app.key("Ctrl+Shift+A")
    enter(app, app.dialog(ApplyDialog))
    name_file(app, tmp_path / "new.csv")
    preview = app.dialog(PredictionsDialog).preview
    app.wait_until(preview.toPlainText)
    assert preview.toPlainText().startswith("unit,predicted,f\nU29,outlier,-")


def test_long_numbers_fit_the_card_the_table_and_the_chart(app):
    x = np.linspace(1, 9, 30) + 1 / 3
    app.load(classless(np.c_[x, x % 2, 60_000 * x + 0.123], "regress"))
    card = dict(card_lines(app.canvas.picture, 0))
    assert (card["x1"], card["x3"]) == ("1.33333", "80000.12")
    table = app.open_view("points").table
    for column in range(table.model().columnCount()):
        text = table.model().index(29, column).data()
        assert table.fontMetrics().horizontalAdvance(text) + 6 <= table.columnWidth(column), text
    plot = Plot("Errors", "")
    plot.resize(260, 200)
    plot.present(Chart(LIGHT, Axis("price", 60_000, 540_000), Axis("error", -1, 1)))
    first, second, *_ = (run.box for run in runs(plot) if "000" in run.text)
    plot.close()
    assert first.right() < second.left()
