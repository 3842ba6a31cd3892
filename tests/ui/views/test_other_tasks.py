"""What the views do under regression, outliers and ν. scikit-learn is the oracle."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QTableView
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVR, NuSVC, OneClassSVM

from svmplayground.phrases import number
from svmplayground.scene.samples import sample_scene
from svmplayground.svm.evaluation.folds import stratified_folds
from svmplayground.ui.canvas.legend import legend_entries
from svmplayground.ui.views.points.sheet import NEW, SIDE, VALUE


def in_thousands():
    scene = sample_scene("curve", size=30)
    scene = scene.with_data(replace(scene.data, X=scene.data.X * (1, 1000)))
    return scene.with_params(C=3000.0, epsilon=500.0, tol=1e-6)


def peer_of(scene):
    params = scene.params
    return SVR(C=params.C, epsilon=params.epsilon, gamma=params.gamma, tol=1e-6)


def unseen(peer, problem):
    folds = stratified_folds(problem.y, problem.classes).of_row
    return cross_val_predict(peer, problem.X, problem.y, cv=PredefinedSplit(folds))


def test_a_regression_is_scored_binned_and_compared_in_its_targets_units(app):
    app.load(scene := in_thousands())
    problem, y = scene.problem, scene.problem.y
    app.window.drawer.built("scores").configure({"page": "folds"})
    said = unseen(peer_of(scene), problem)
    errors = (number(error(y, said)) for error in (root_mean_squared_error, mean_absolute_error))
    assert app.open_view("scores").chart.figures.rows[1] == ("Model", f"{r2_score(y, said):.3f}", *errors)

    residuals, zones = (y - peer_of(scene).fit(problem.X, y).predict(problem.X), app.open_margins().state())
    expected = (residuals < -501).sum(), (abs(residuals) < 499).sum(), (residuals > 501).sum()
    assert (zones["wrong"], zones["inside"], zones["outside"]) == expected

    compare = app.open_view("compare")
    assert [tile.fit.scene.params.C for tile in compare.wall.tiles] == [10, 1000, 100_000]
    app.press(compare.pages.buttons["epsilon"])
    app.settle()
    for tile in compare.wall.tiles:
        peer = peer_of(tile.fit.scene).fit(problem.X, y)
        assert tile.shape.text() == f"{len(peer.support_)} support vectors"


def test_the_search_applies_what_it_scored(app):
    for scene in (in_thousands(), sample_scene("overlap", size=24).with_params(nu=0.5, tol=1e-6)):
        app.load(scene.with_params(kernel="linear"))
        tune, problem = app.open_view("tune"), scene.problem
        app.press(tune.apply_best)
        app.settle()
        params = app.store.scene.params
        assert tune.state()["best_applied"]
        if params.task.has_classes:
            score = (unseen(NuSVC(kernel="linear", nu=params.nu), problem) == problem.y).mean()
        else:
            score = r2_score(problem.y, unseen(SVR(kernel="linear", C=params.C, epsilon=500), problem))
        assert tune.results.best.score == pytest.approx(score, abs=1e-3)


def test_a_target_is_typed_and_outliers_are_ranked(app):
    app.load(sample_scene("curve", size=6))
    table = app.open_view("points").table
    table.go_to(0, 1)
    app.key("7", "Return")
    assert app.store.scene.problem.y[0] == 7
    table.go_to(table.sheet.row_of(NEW), 0)
    app.key("1", "Tab", "2", "Return")
    assert app.store.scene.data.X[-1].tolist() == [1, 2]

    app.load(scene := sample_scene("cloud", size=40))
    f = OneClassSVM(nu=0.1, gamma=0.1).fit(scene.data.X).decision_function(scene.data.X)
    count = (f < -2e-3).sum()
    assert table.sheet.order[:count].tolist() == np.argsort(f)[:count].tolist()
    assert [table.sheet.index(row, 3).data() for row in (count - 1, count, 39)] == [
        "outlier",
        "boundary",
        "inlier",
    ]


@pytest.mark.parametrize(
    ("sample", "settings", "bound"),
    [
        ("overlap", {}, "α = C"),
        ("overlap", {"nu": 0.5}, "α = 1/n"),
        ("curve", {}, "|β| = C"),
        ("cloud", {}, "α = 1"),
    ],
)
def test_the_legend_names_the_bound_of_the_task(app, sample, settings, bound):
    app.load(sample_scene(sample, size=30).with_params(**settings))
    labels = [entry.label for entry in legend_entries(app.canvas.picture, {"free": [0], "bounded": [1]})]
    assert labels[-2:] == [f"free support vector, {bound.replace('=', '<')}", f"bounded, {bound}"]


@pytest.mark.parametrize("scene", [sample_scene("cloud"), sample_scene("overlap").with_params(nu=0.4)])
def test_the_stepper_fits_a_small_window_with_its_remark(app, scene):
    app.load(scene)
    view = app.open_view("stepper")
    assert view.remark.isVisible()
    assert view.height() <= view.parentWidget().height()


def test_a_point_on_the_boundary_has_an_f_of_zero_and_not_rounding_dust(app):
    app.load(sample_scene("cloud", size=60).with_params(nu=0.1))
    sheet = app.open_view("points").findChild(QTableView).model()
    on_it = [sheet.text(row, VALUE) for row in range(60) if sheet.text(row, SIDE) == "boundary"]
    assert set(on_it) == {"0"}


def test_the_paths_give_their_own_reason_for_outliers(app):
    app.load(sample_scene("cloud", size=20))
    app.window.drawer.open("tune", {"page": "paths"})
    assert app.window.drawer.reason.text().startswith("The paths follow the price of slack")
    app.press(app.window.drawer.way_out)
    assert app.window.drawer.key == "compare"
