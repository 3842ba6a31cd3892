from dataclasses import replace

import numpy as np
from sklearn.svm import SVC

from svmplayground.scene.samples import sample_scene
from tests.cells import click_cell, hover_cell
from tests.driver import scene_of


def shown_counts(view):
    return [int(each.text().split()[0]) for each in view.zones.values()]


def expected_counts(values):
    return np.histogram(values, [-np.inf, 0, 0.999, 1.001, np.inf])[0].tolist()


def test_counts_and_bars_match_libsvm_in_six_dimensions(app):
    y = np.repeat([-1, 1], 60)
    X = np.random.default_rng(0).standard_normal((120, 6)) + 0.4 * y[:, None]
    app.load(scene_of(X, y, kernel="linear", tol=1e-6))
    view = app.open_margins()
    values = y * SVC(kernel="linear", tol=1e-9).fit(X, y).decision_function(X)
    assert shown_counts(view) == expected_counts(values)
    assert min(shown_counts(view)) > 0

    bar = int(np.flatnonzero(view.histogram.shown.bars.edges == 0.5)[0])
    inside = np.flatnonzero((values >= 0.5) & (values < 0.75))
    assert hover_cell(view.histogram, 0, bar).startswith(f"0.5 to 0.75: {len(inside)} points")
    click_cell(view.histogram, 0, bar)
    assert app.store.selection.tolist() == inside.tolist()
    app.press(view.zones["wrong"])
    assert app.store.selection.tolist() == np.flatnonzero(values < 0).tolist()
    app.key("P", "Del")
    app.settle()
    assert sum(shown_counts(view)) == (values >= 0).sum()


def test_test_points_have_their_own_page_and_an_unseen_class_is_named(app):
    scene = sample_scene("three-classes").with_params(gamma=0.3, tol=1e-6)
    X, y = scene.data.X, scene.data.y
    held = (np.arange(200) % 4 == 0) | (y == 2)
    app.load(scene.with_held_out(replace(scene.data, held_out=held)))
    view = app.open_margins()
    values = (2 * y - 1) * SVC(gamma=0.3, tol=1e-9).fit(X[~held], y[~held]).decision_function(X)
    assert shown_counts(view) == expected_counts(values[~held])
    app.pick(app.window.drawer.view.pages, "test")
    app.settle()
    assert shown_counts(view) == expected_counts(values[held & (y < 2)])
    assert f"Left out: {(y == 2).sum()} points" in view.note.text()


def test_a_chosen_machine_counts_only_its_two_classes(app):
    scene = sample_scene("three-classes").with_params(gamma=0.3, tol=1e-6)
    app.load(scene)
    view = app.open_margins()
    assert sum(shown_counts(view)) == 200
    app.key("M")
    app.settle()
    X, y = scene.data.X[scene.data.y < 2], 2 * scene.data.y[scene.data.y < 2] - 1
    assert shown_counts(view) == expected_counts(y * SVC(gamma=0.3, tol=1e-9).fit(X, y).decision_function(X))
    assert "“A vs B”" in view.note.text()
