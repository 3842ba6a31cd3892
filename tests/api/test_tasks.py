"""Regression, outliers and ν through the public functions."""

import numpy as np
import pandas as pd
import pytest
from sklearn import svm
from sklearn.datasets import load_diabetes

from svmplayground import fit, load_model, tune
from svmplayground.api.tables import table_and_recipe
from svmplayground.formats.scene_file import parse_scene, scene_bytes
from svmplayground.pipeline.preparing import prepare
from svmplayground.pipeline.recipe import Recipe
from svmplayground.svm.training.trainer import Trainer

RNG = np.random.default_rng(0)
X = RNG.normal(size=(80, 3))
TARGET = 40 * np.sin(X[:, 0]) + 10 * X[:, 1] + RNG.normal(0, 5, 80)
LABELS = np.where(TARGET + RNG.normal(0, 20, 80) > 10, "high", "low")
WEIGHTS = RNG.uniform(0.2, 3, 80)
TIGHT = {"gamma": 0.3, "tol": 1e-8}


def test_regression_defaults_to_the_targets_deviation():
    model = fit(X, pd.Series(TARGET, name="price"), task="regress", sample_weight=WEIGHTS, **TIGHT)
    peer = svm.SVR(C=TARGET.std(), epsilon=TARGET.std() / 10, **TIGHT).fit(X, TARGET, WEIGHTS)
    assert model.predict(X) == pytest.approx(peer.predict(X), abs=1e-4 * TARGET.std())
    assert np.array_equal(model.decision_function(X), model.predict(X))
    assert model.classes == [] and "predicts price" in repr(model)
    given = fit(X, TARGET, task="regress", C=1, epsilon=0).report()["params"]
    assert (given["C"], given["epsilon"], fit(X, LABELS).report()["params"]["C"]) == (1, 0, 1)


def test_outliers_need_no_labels():
    model, peer = fit(X, None, task="outliers", **TIGHT), svm.OneClassSVM(nu=0.1, **TIGHT).fit(X)
    assert model.decision_function(2 * X) == pytest.approx(peer.decision_function(2 * X), abs=1e-4)
    assert np.array_equal(model.predict(2 * X), np.where(peer.predict(2 * X) > 0, "inlier", "outlier"))
    with pytest.warns(UserWarning, match="y is not used"):
        fit(X, LABELS, task="outliers")


def test_nu_names_the_c_of_the_same_machine():
    model = fit(X, LABELS, nu=0.5, **TIGHT)
    C = model.report()["machines"][0]["C"]
    assert model.decision_function(X) == pytest.approx(
        svm.SVC(C=C, **TIGHT).fit(X, LABELS).decision_function(X), abs=1e-4
    )
    assert f"C={C:.4g}" in repr(model)


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        (LABELS, {"task": "regress"}, r"y\[0\] is '(high|low)'"),
        ([np.nan] * 80, {"task": "regress", "missing": "drop"}, "No row is complete"),
        ([1, np.inf] * 40, {"task": "regress"}, r"y\[1\] is infinite"),
        (TARGET[:5], {"task": "regress"}, "each of the 80 rows"),
        (TARGET, {"task": "regress", "nu": 0.5}, "nu has no use with the task regress"),
        (TARGET, {"task": "regress", "probability": True}, "probability has no use"),
        (TARGET, {"task": "regress", "sample_weight": np.zeros(80)}, "over zero"),
        (None, {"task": "outliers", "C": 1}, "C has no use with the task outliers"),
        (None, {}, 'task="outliers"'),
        (LABELS, {"epsilon": 0.1}, "epsilon has no use with the task classify"),
        (LABELS, {"nu": 0.5, "C": 1}, "C has no use with nu"),
        (np.arange(80) < 20, {"nu": 1}, "largest possible is 0.5,"),
        (np.arange(80) % 2, {"nu": 0.05, "kernel": "linear"}, "ρ is 0"),
    ],
)
def test_refusals(y, options, message):
    with pytest.raises(ValueError, match=message):
        fit(X, y, **options)


@pytest.mark.parametrize(("factor", "offset"), [(1e-9, 0), (1e9, 0), (1, 1e9)])
def test_the_targets_unit_does_not_matter(factor, offset):
    usual, moved = (fit(X, y, task="regress", **TIGHT).predict(X) for y in (TARGET, TARGET * factor + offset))
    assert (moved - offset) / factor == pytest.approx(usual, abs=1e-4)


def test_degenerate_data_gets_the_right_answer():
    constant = fit(X, np.full(80, 7.5), task="regress")
    assert (
        constant.predict(X) == pytest.approx(7.5) and "7.5 in every row" in constant.report()["warnings"][0]
    )
    wide = fit(X, TARGET, task="regress", epsilon=1000)
    assert wide.predict(X) == pytest.approx((TARGET.min() + TARGET.max()) / 2)
    assert "no support vector" in wide.report()["warnings"][0]
    assert fit([[1, 2]], [3], task="regress").predict([[0, 0]]) == pytest.approx([3])
    assert fit(np.ones((3, 2)), [1, 2, 9], task="regress", epsilon=0).predict([[1, 1]]) == pytest.approx([2])
    assert fit(X, task="outliers", nu=1).report()["n_support"] == 80
    for rows in (1, 7, 30):
        assert fit(np.ones((rows, 2)), task="outliers").predict([[1, 1], [9, 9]]).tolist() == [
            "inlier",
            "outlier",
        ]


def test_rows_with_gaps_keep_the_callers_numbers():
    holed, target = X.copy(), TARGET.copy()
    holed[3, 0] = target[1] = np.nan
    kept = np.delete(np.arange(80), [1, 3])
    with pytest.warns(UserWarning, match="Left out 2 rows"):
        model = fit(holed, target, task="regress", missing="drop", sample_weight=WEIGHTS)
    plain = fit(X[kept], TARGET[kept], task="regress", sample_weight=WEIGHTS[kept])
    assert model.report()["machines"][0]["support"] == kept[plain.report()["machines"][0]["support"]].tolist()


def test_tune():
    rows, target = load_diabetes(return_X_y=True)
    report = tune(rows[:150], target[:150] * 1000, task="regress", kernel="linear").report()
    assert report["metric"] == "r2" and report["cv_scores"]["r2"] > 0.3
    report = tune(X, LABELS, nu=0.6).report()
    assert report["params"]["nu"] == 0.6 and report["cv_accuracy"] > 0.7
    with pytest.raises(ValueError, match="cannot be scored"):
        tune(X, None, task="outliers")


def test_a_curve_is_drawn_in_its_tube(tmp_path):
    model = fit(X[:, :1], TARGET, task="regress", epsilon=4)
    model.save(tmp_path / "m.json")
    for each in (model, load_model(tmp_path / "m.json")):
        ax = each.plot()
        across, f = ax.lines[0].get_data()
        assert np.asarray(f) == pytest.approx(model.predict(across[:, None]))
        edge = ax.collections[0].get_paths()[0].vertices
        assert np.abs(edge[:, 1] - model.predict(edge[:, :1])) == pytest.approx(4)


def test_a_surface_and_its_points_share_their_colours():
    shading, points = fit(X[:, :2], TARGET, task="regress").plot().collections[:2]
    assert points.norm is shading.norm and np.array_equal(points.get_array(), TARGET)


def test_more_features_are_drawn_as_predicted_and_actual():
    model = fit(X, TARGET, task="regress")
    assert np.array_equal(model.plot().collections[1].get_offsets(), np.c_[model.predict(X), TARGET])


@pytest.mark.parametrize("features", [1, 2, 3])
def test_outliers_are_drawn_with_a_boundary_and_no_margin(features):
    model = fit(X[:, :features], task="outliers", nu=0.3)
    drawn = model.plot().collections
    assert [list(own.levels) for own in drawn if getattr(own, "filled", True) is False] == [[0]]
    counts = np.unique(drawn[-2].get_facecolors(), axis=0, return_counts=True)[1]
    assert min(counts) == np.count_nonzero(model.predict(X[:, :features]) == "outlier")


@pytest.mark.parametrize(("task", "y"), [("regress", TARGET), ("outliers", None)])
def test_show_hands_the_window_the_same_problem(task, y):
    frame = pd.DataFrame({"y": X[:, 0], "town": LABELS, "age": np.where(X[:, 1] > 1, np.nan, X[:, 1])})
    scene = prepare(*table_and_recipe(frame, y, None, Recipe.of({"task": task}))).shown
    problem = parse_scene(scene_bytes(scene), "show").problem
    expected = fit(frame, y, task=task, text="encode", missing="fill").decision_function(frame)
    assert problem.solve(Trainer()).decision(problem.X)[:, 0] == pytest.approx(
        expected, abs=0.01 * expected.std()
    )
