import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmplayground.scene.samples import sample_scene
from svmplayground.svm.evaluation.crossval import Fold
from svmplayground.svm.evaluation.folds import stratified_folds
from svmplayground.ui.tasks import choose_task
from tests.cells import click_cell, gated, hover_cell
from tests.driver import scene_of


@pytest.fixture
def view(app):
    scene = sample_scene("three-classes")
    X = scene.data.X * [1, 50]
    app.load(scene_of(X, scene.data.y, scale="standard", tol=1e-6))
    return app.open_view("scores")


def oracle():
    return make_pipeline(StandardScaler(), SVC(gamma="scale", tol=1e-8))


def assert_shows(view, truth, predicted):
    right = (truth == predicted).sum()
    assert view.headline.text().endswith(f"accuracy {right / len(truth):.1%} ({right} of {len(truth)})")
    for (row, column), count in np.ndenumerate(confusion_matrix(truth, predicted)):
        assert hover_cell(view.charts["matrix"].matrix, row, column).startswith(f"{count} point")
    precision, recall, _, sizes = precision_recall_fscore_support(truth, predicted)
    for row, figures in enumerate(zip(sizes, 100 * precision, 100 * recall, strict=True)):
        shown = [
            float(view.charts["matrix"].table.item(row, column).text().rstrip("%")) for column in (1, 2, 3)
        ]
        assert shown == pytest.approx(figures, abs=0.051)


def open_test_file(app, view, path):
    app.press(view.held_out.open)
    dialog = app.dialog(QFileDialog)
    dialog.selectFile(str(path))
    dialog.accept()
    app.settle()


def test_a_split_is_stratified_scored_like_scikit_learn_and_undone(app, view):
    X, y = app.store.scene.data.X, app.store.scene.data.y
    predicted = oracle().fit(X, y).predict(X)
    assert_shows(view, y, predicted)
    row, column = y[predicted != y][0], predicted[predicted != y][0]
    click_cell(view.charts["matrix"].matrix, row, column)
    assert app.store.selection.tolist() == np.flatnonzero((y == row) & (predicted == column)).tolist()

    app.choose(view.held_out.share, "Hold out 50%")
    app.settle()
    held = app.store.scene.data.held_out
    assert np.bincount(y[held]) == pytest.approx(np.bincount(y) / 2, abs=0.5)
    assert view.headline.text().startswith("Test")
    assert_shows(view, y[held], oracle().fit(X[~held], y[~held]).predict(X[held]))
    app.press(view.held_out.shuffle)
    assert (app.store.scene.data.held_out != held).any()
    app.key("Ctrl+Z")
    app.settle()
    assert "seed 0" in view.note.text()
    app.key("Ctrl+Z")
    app.settle()
    assert view.held_out.share.currentText() == "Hold out nothing"
    assert view.headline.text().startswith("There are no test points")


def test_a_test_file_is_scored_and_never_trained_on_unasked(app, view, tmp_path):
    own, other = app.store.scene.data, sample_scene("three-classes", seed=4, size=90).data
    X = other.X * [1, 50]
    rows = [f"{label},{b},{a}" for (a, b), label in zip(X, other.y, strict=True)]
    (path := tmp_path / "more.csv").write_text("\n".join(["label,x2,x1", *rows]))
    app.choose(view.held_out.share, "Hold out 20%")
    open_test_file(app, view, path)
    assert_shows(view, other.y, oracle().fit(own.X, own.y).predict(X))
    assert "more.csv" in view.note.text()
    assert not view.held_out.share.isVisible()
    app.press(view.held_out.remove)
    assert np.array_equal(app.store.scene.data.X, own.X)
    app.store.undo()
    app.settle()
    assert len(app.store.scene.problem.rows) == 200
    app.press(view.held_out.train)
    assert len(app.store.scene.problem.rows) == 290


def test_a_file_without_the_columns_is_refused_and_changes_nothing(app, view, tmp_path):
    before = app.store.scene
    (path := tmp_path / "other.csv").write_text("a,b,label\n1,2,0\n3,4,1\n")
    open_test_file(app, view, path)
    assert "x1" in app.dialog(QMessageBox).text()
    assert app.store.scene is before


def test_cross_validation_matches_a_pipeline_and_an_edit_outdates_it(app, view):
    data = app.store.scene.data
    app.pick(view.pages, "folds")
    app.settle()
    folds = PredefinedSplit(stratified_folds(data.y, data.class_names).of_row)
    assert_shows(view, data.y, cross_val_predict(oracle(), data.X, data.y, cv=folds))
    app.key("C")
    app.settle()
    assert view.headline.text() == "Outdated: the settings have changed since this score."
    assert view.charts["matrix"].matrix.faded
    app.key("Ctrl+Z")
    app.settle()
    assert not view.state()["outdated"]
    app.click((0, 0))
    app.settle()
    assert "the points have changed" in view.headline.text()
    app.press(view.run)
    app.settle()
    assert view.headline.text().endswith("of 201)")


def test_cross_validation_shows_progress_and_can_be_cancelled(app, view, monkeypatch):
    with gated(monkeypatch, Fold, "train", free_calls=2):
        app.pick(view.pages, "folds")
        app.wait_until(lambda: "2 of 5" in view.headline.text())
        app.press(view.cancel)
    app.settle()
    assert view.headline.text() == "Not cross-validated yet."


def test_a_hundred_classes_with_long_markup_names_fit_and_stay_text(app, view):
    names = [f"<b>{k:02} {'long ' * 20}</b>" for k in range(100)]
    X = np.repeat([(k // 10, k % 10) for k in range(100)], 2, axis=0) + 0.01 * np.arange(200)[:, None] % 0.02
    app.load(scene_of(X, np.repeat(names, 2), multiclass="ovr", gamma=5.0))
    assert hover_cell(view.charts["matrix"].matrix, 57, 57).startswith("2 points of “<b>57 long")
    assert "&lt;b&gt;99" in view.charts["matrix"].table.item(99, 0).toolTip()
    app.pick(view.pages, "folds")
    app.settle()
    assert "fewer rows than the 5 folds" in view.note.text()
    assert view.note.textFormat() == Qt.TextFormat.PlainText
    assert view.width() <= view.parentWidget().width()


@pytest.mark.parametrize("page", ["training", "folds"])
def test_the_classes_scores_go_when_the_task_becomes_outliers(app, page):
    app.load(sample_scene("three-classes", size=30))
    view = app.open_view("scores")
    view.configure({"page": page})
    app.settle()
    table = view.charts["matrix"].table
    assert table.rowCount() == 3
    choose_task(app.store, "outliers")
    app.window.drawer.refresh()  # before the new fit
    app.settle()
    assert not table.isVisible()
