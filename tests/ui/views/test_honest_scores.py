import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from sklearn import metrics
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC

from svmplayground.scene.samples import sample_scene
from svmplayground.svm.evaluation.crossval import Fold
from svmplayground.svm.evaluation.folds import stratified_folds
from svmplayground.svm.training.trainer import Trainer
from svmplayground.work import solving
from tests.cells import gated, hover_cell
from tests.driver import LEFT, scene_of


def table(rare=60, common=90, shift=1.0, **params):
    """The first two columns matter, and the third is noise."""
    y = np.repeat([0, 1], [common, rare])
    X = np.random.default_rng(1).normal(size=(len(y), 3)) + shift * np.outer(y, [1.5, 1, 0])
    return scene_of(X, y, **{"gamma": 0.2, "tol": 1e-7} | params)


def folds_f(scene):
    data, params = scene.data, scene.params
    folds = PredefinedSplit(stratified_folds(data.y, data.class_names).of_row)
    model = SVC(C=params.C, gamma=params.gamma, tol=1e-8)
    return cross_val_predict(model, data.X, data.y, cv=folds, method="decision_function")


def open_chart(app, name):
    view = app.pick_view("scores", name)
    app.settle()
    return view.charts[name]


def test_a_table_leads_with_held_out_scores_that_match_scikit_learn(app):
    lead = app.window.status.lead
    assert not lead.isVisible()
    assert app.window.examiner.validation.scene is None
    app.load(scene := table())
    y, f = scene.data.y, folds_f(scene)
    assert lead.text() == f"Cross-validated accuracy {((f >= 0) == y).mean():.1%}, baseline 60.0% (shuffled)"
    view = app.open_view("scores")
    auc = f"{metrics.roc_auc_score(y, f):.3f}"
    _, model, baseline = view.charts["matrix"].figures.rows
    balanced, f1 = metrics.balanced_accuracy_score(y, f >= 0), metrics.f1_score(y, f >= 0)
    assert model[2:] == (f"{balanced:.1%}", f"{f1:.3f}", auc)
    assert baseline[1:] == ("60.0%", "50.0%", "0.000", "0.500")
    app.choose(view.metrics, "By AUC")
    tune = app.open_view("tune")
    assert lead.text() == f"Cross-validated AUC {auc}, baseline 0.500 (shuffled)"
    app.press(tune.apply_best)
    app.settle()
    assert f"Best: {metrics.roc_auc_score(y, folds_f(app.store.scene)):.3f} at" in tune.summary.text()
    view.held_out.split(0.3)
    app.settle()
    data, params, held = scene.data, app.store.scene.params, app.store.scene.data.held_out
    oracle = SVC(C=params.C, gamma=params.gamma, tol=1e-8).fit(data.X[~held], y[~held])
    auc = metrics.roc_auc_score(y[held], oracle.decision_function(data.X[held]))
    assert lead.text() == f"Test AUC {auc:.3f}, baseline 0.500"


def test_the_lead_is_never_that_of_other_settings_and_can_be_cancelled(app, monkeypatch):
    status = app.window.status
    app.load(table())
    with gated(monkeypatch, Fold, "train", free_calls=2):
        app.store.set_params(C=30.0)
        assert app.window.examiner.lead is None
        app.wait_until(lambda: status.lead.text() == "Cross-validating: 2 of 5 folds")
        app.press(status.validate)
    app.store.look(bounds=None)
    app.settle()
    assert not status.lead.isVisible()
    app.press(status.validate)
    app.settle()
    right = (folds_f(app.store.scene) >= 0) == app.store.scene.data.y
    assert f"accuracy {right.mean():.1%}" in status.lead.text()


def test_a_rare_class_gets_the_remedy_that_finds_it(app):
    app.load(table(rare=12, common=188, shift=0.7, C=0.1))
    assert "baseline" in app.banner
    assert app.window.status.lead.property("role") == "warning"
    app.press(app.window.banner.button)
    app.settle()
    assert app.window.examiner.lead.answers.confusion.recall[1] >= 0.5
    assert app.window.status.lead.text().startswith("Cross-validated balanced accuracy")
    assert "baseline" not in app.banner


def test_tune_stars_no_cell_that_always_gives_one_answer(app):
    app.load(table(rare=10, common=90, shift=0.0, kernel="linear", tol=1e-3))
    view = app.open_view("tune")
    assert "no better than always answering “0”" in view.advice.text.text()
    assert view.results.starred is None
    assert not view.summary.isVisible()
    app.press(view.advice.button)
    app.settle()
    assert view.results.complete
    assert view.results.metric.name == "balanced"


def test_dragging_the_threshold_trains_nothing_and_is_one_step(app, monkeypatch):
    app.load(scene := table())
    page, y, f = open_chart(app, "curves"), scene.data.y, folds_f(scene)
    monkeypatch.setattr(Trainer, "train", None)
    curves = page.plot.curves
    pixels, roc = (
        page.plot.roc.pixels(curves.movable.false_alarm_rate, curves.movable.recall),
        page.plot.roc.viewport(),
    )
    QTest.mousePress(roc, LEFT, pos=QPointF(*pixels[curves.step]).toPoint())
    for step in (80, 100, 120):
        QTest.mouseMove(roc, QPointF(*pixels[step]).toPoint())
    QTest.mouseRelease(roc, LEFT)
    app.settle()
    threshold, fit = app.store.scene.params.threshold, app.store.current_fit
    assert (f >= threshold).sum() == pytest.approx(120, abs=1)
    for (row, column), count in np.ndenumerate(metrics.confusion_matrix(y, f >= threshold)):
        assert hover_cell(page.matrix, row, column).startswith(f"{count} point")
    own_f = SVC(gamma=0.2, tol=1e-8).fit(scene.data.X, y).decision_function(scene.data.X)
    wrong = np.flatnonzero((own_f >= threshold) != y)
    assert fit.misclassified_ids().tolist() == wrong.tolist()
    assert fit.model.settings()["threshold"] == threshold
    assert f"misclassifies {len(wrong)} points" in app.open_margins().note.text()
    app.open_view("scores")
    app.key("Ctrl+Z")
    assert app.store.scene.params.threshold == 0
    app.type_into(page.entry, "0,25")
    assert app.store.scene.params.threshold == 0.25
    app.type_into(page.entry, "high")
    assert "must be a number" in app.banner


def test_probabilities_are_a_phase_that_can_be_stopped_and_resumed(app, monkeypatch):
    app.load(table())
    page = open_chart(app, "probabilities")
    monkeypatch.setattr(solving, "GLIMPSE_SECONDS", 0.0)

    def endless(model, problem, split, pause, on_fold):
        while True:
            pause()

    with monkeypatch.context() as patch:
        patch.setattr("svmplayground.pipeline.steps.calibrated", endless)
        app.press(page.wanted)
        app.wait_until(lambda: "Fitting probabilities" in app.banner)
        app.key("Esc")
        app.settle()
    assert app.store.current_fit.model.sigmoids is None
    app.press(app.window.banner.button)
    app.settle()
    assert page.plot.figure.bins.rows.sum() == 150
    assert page.text.text().startswith("P = ½ lies at f =")
    app.press(page.align)
    app.press(page.shading)
    app.settle()
    model, X = app.store.current_fit.model, app.store.scene.data.X
    assert np.array_equal(model.predict(X), model.probabilities(X).argmax(axis=1))
    assert app.store.display.shade_by_probability


def test_three_classes_get_curves_and_calibration_that_paint_as_vectors(app):
    app.load(sample_scene("iris").with_params(probability=True, kernel="linear"))
    for name, words in (("curves", "ROC"), ("probabilities", "likeliest"), ("weights", "petal")):
        open_chart(app, name)
        svg = app.window.drawer.sheet().file_content(".svg").decode()
        assert words in svg
        assert "<image" not in svg


def test_a_textbooks_few_rows_are_cross_validated_only_when_asked(app, tmp_path):
    (tmp_path / "xor.csv").write_text("x1,x2,label\n-1,-1,a\n-1,1,b\n1,-1,b\n1,1,a\n")
    app.window.opener.open_path(tmp_path / "xor.csv")
    app.wait_until(lambda: len(app.store.scene.data) == 4)
    app.settle()
    assert not app.window.status.lead.isVisible()
    assert "held-out" not in app.banner
    app.window.examiner.validate()
    app.settle()
    assert app.window.examiner.validation.evidence(app.store.scene).right == 0


def test_noise_ranks_last_and_the_ranking_is_cancelled_and_outdated(app, monkeypatch):
    app.load(table(shift=1.5))
    view = app.open_view("scores")
    page = view.charts["importance"]
    with gated(monkeypatch, Fold, "train"):
        app.pick_view("scores", "importance")
        app.wait_until(page.cancel.isVisible)
        app.press(page.cancel)
    app.settle()
    assert page.result is None
    app.press(page.run)
    app.settle()
    assert [bar.name for bar in page.plot.figure.bars] == ["x1", "x2", "x3"]
    app.store.set_params(C=5.0)
    app.settle()
    assert page.text.text().startswith("Outdated: the settings")
    assert page.plot.faded


def test_w_is_in_the_files_units(app):
    data = table().data
    X = data.X * [100, 1, 0.01]
    app.load(scene_of(X, data.y, kernel="linear", scale="standard", tol=1e-7))
    shown = {
        bar.name: float(bar.text.replace("−", "-")) for bar in open_chart(app, "weights").plot.figure.bars
    }
    w = SVC(kernel="linear", tol=1e-8).fit((X - X.mean(0)) / X.std(0), data.y).coef_[0] / X.std(0)
    assert [shown[name] for name in data.feature_names] == pytest.approx(w, rel=6e-3)
