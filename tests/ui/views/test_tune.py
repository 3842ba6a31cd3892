import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.svm import SVC

from svmplayground.scene.samples import sample_scene
from svmplayground.svm.evaluation.crossval import Fold
from svmplayground.svm.evaluation.folds import stratified_folds
from svmplayground.svm.formulations.notation import WITHOUT_HALF
from tests.cells import click_cell, gated, hover_cell
from tests.driver import scene_of


@pytest.fixture
def moons(app):
    app.load(sample_scene("moons", size=60, noise=1.0).with_params(tol=1e-6))
    return app


def oracle(scene):
    data, params = scene.data, scene.params
    folds = PredefinedSplit(stratified_folds(data.y, data.class_names).of_row)
    model = SVC(kernel=params.kernel, C=params.C, gamma=params.gamma, tol=1e-6)
    return f"{cross_val_score(model, data.X, data.y, cv=folds).mean():.1%}"


def test_it_searches_on_opening_and_cells_apply_what_they_show(moons):
    view, store = moons.open_view("tune"), moons.store
    for row, column in ((0, 5), (3, 4), (5, 8)):
        readout = hover_cell(view.map, row, column)
        click_cell(view.map, row, column)
        moons.settle()
        params = store.scene.params
        assert readout == f"C = {params.C:g}, γ = {params.gamma:g}: {oracle(store.scene)}"
        assert view.map.current_place() == pytest.approx((row, column))
    moons.key("Left", "Up", "Return")
    assert store.scene.params.C == 30
    assert store.scene.params.gamma > 2 * params.gamma
    moons.press(view.apply_best)
    moons.settle()
    top = max(cell.score for cell in view.results.cells.values())
    assert f"Best: {oracle(store.scene)} at" in view.summary.text()
    assert oracle(store.scene) == f"{top:.1%}"
    assert view.state()["best_applied"]

    store.show(notation=WITHOUT_HALF.switched(with_sigma=True))
    moons.settle()
    assert hover_cell(view.map, 5, 8).startswith(f"C = 200, σ = {(0.5 / params.gamma) ** 0.5:.3g}:")


def test_edits_outdate_the_map_until_they_are_undone(moons):
    moons.load(scene_of(np.random.default_rng(0).random((20, 3)), [0, 1] * 10))
    view, store = moons.open_view("tune"), moons.store
    for edit, what in (
        (lambda: (store.select([0]), moons.key("P", "Del")), "points"),
        (lambda: moons.key("K"), "kernel"),
        (lambda: store.set_params(scale="minmax"), "scaling"),
        (lambda: store.apply(store.scene.with_view(train_on_all=False), "Change Columns"), "columns"),
    ):
        edit()
        moons.settle()
        assert view.summary.text().startswith(f"Outdated: the {what} ")
        assert not view.apply_best.isEnabled()
        before = store.scene
        click_cell(view.map, 2, 2)
        assert store.scene is before
        moons.key("Ctrl+Z")
        moons.settle()
        assert "Best:" in view.summary.text()


def test_the_linear_kernel_gets_a_curve_over_C(moons):
    moons.store.set_params(kernel="linear")
    view = moons.open_view("tune")
    assert view.map.shape[0] == 1
    click_cell(view.map, 0, 3)
    assert view.map.readout == f"C = {moons.store.scene.params.C:g}: {oracle(moons.store.scene)}"


def test_it_fills_in_live_beside_the_solver_and_cancel_keeps_what_was_found(moons, monkeypatch):
    with gated(monkeypatch, Fold, "train", free_calls=400):
        moons.key("Ctrl+9")
        view = moons.window.drawer.view
        moons.wait_until(lambda: view.progress.value() > 0 and view.state()["cells"])
        moons.key("C")
        moons.wait_until(lambda: moons.store.current_fit)
        assert view.state()["running"]
        moons.press(view.cancel)
    moons.settle()
    assert 0 < view.state()["cells"] < 99
    assert "Best so far" in view.summary.text()
    moons.press(view.search)
    moons.settle()
    assert view.state()["cells"] == 99


def test_a_skipped_cell_says_why_it_has_no_score(moons, monkeypatch):
    monkeypatch.setattr("svmplayground.svm.evaluation.paths._COSTLY", 0)
    monkeypatch.setattr(
        "svmplayground.svm.evaluation.paths.is_hopeless", lambda scores, *_: len(scores) == 10
    )
    view = moons.open_view("tune")
    assert hover_cell(view.map, 0, 10).endswith(": skipped, a smaller C overfits")
    assert "already overfits: 9 of 99." in view.note.text()
    assert "converge" not in view.note.text()


def test_closing_the_view_stops_the_search_and_large_data_waits_to_be_asked(moons, monkeypatch):
    with gated(monkeypatch, Fold, "train"):
        moons.key("Ctrl+9")
        view = moons.window.drawer.view
        moons.wait_until(lambda: view.results.grid)
        moons.key("Ctrl+9")
    moons.settle()
    assert not view.results.cells
    moons.load(sample_scene("blobs", size=2500))
    moons.open_view("tune")
    assert view.results is None
    assert view.search.isVisible()
