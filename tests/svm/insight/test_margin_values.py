import numpy as np
import pytest
from sklearn.svm import SVC, LinearSVC

from svmplayground.scene.samples import sample_scene
from svmplayground.svm.insight.margin_values import bars, margin_values, zones
from svmplayground.svm.training.trainer import Trainer


def solved(**params):
    problem = sample_scene("three-classes", size=60).with_params(tol=1e-7, **params).problem
    model = problem.solve(Trainer())
    return problem, lambda machine=None, y=problem.y: margin_values(
        model, problem.X, y, machine, lambda: None
    )


def test_one_vs_one_gives_the_worst_duel_and_a_machine_only_its_two_classes():
    problem, values = solved(gamma=0.3)
    f = (
        SVC(gamma=0.3, tol=1e-8, decision_function_shape="ovo")
        .fit(problem.X, problem.y)
        .decision_function(problem.X)
    )
    signs = np.array([[1, 1, np.nan], [-1, np.nan, 1], [np.nan, -1, -1]])[problem.y]
    assert values() == pytest.approx(np.nanmin(signs * f, axis=1), abs=1e-4)
    assert values(1) == pytest.approx((signs * f)[:, 1], abs=1e-4, nan_ok=True)


def test_one_vs_rest_gives_the_worst_machine_and_nothing_for_an_unseen_class():
    problem, values = solved(gamma=0.3, multiclass="ovr")
    signs = [np.where(problem.y == m, 1, -1) for m in range(3)]
    each = [s * SVC(gamma=0.3, tol=1e-8).fit(problem.X, s).decision_function(problem.X) for s in signs]
    assert values() == pytest.approx(np.min(each, axis=0), abs=1e-4)
    assert values(2) == pytest.approx(each[2], abs=1e-4)
    assert np.isnan(values(y=np.full(60, -1))).all()


def test_the_joint_model_gives_the_lead_of_the_own_class():
    problem, values = solved(kernel="linear", multiclass="joint")
    X = problem.X - problem.X.mean(axis=0)
    f = LinearSVC(multi_class="crammer_singer", tol=1e-9).fit(X, problem.y).decision_function(X)
    lead = np.array([row[y] - np.delete(row, y).max() for row, y in zip(f, problem.y, strict=True)])
    assert values() == pytest.approx(lead, abs=1e-3)
    assert values(0) == pytest.approx(np.where(problem.y == 0, lead, np.nan), abs=1e-3, nan_ok=True)


def test_bars_never_straddle_the_boundary_or_the_margin_and_the_ends_take_the_rest():
    values = np.array([-1e9, -0.0, 0.0, 0.99, 0.9995, 1.0005, 1.01, np.inf])
    assert zones(values, 1e-3).tolist() == [0, 0, 1, 1, 2, 2, 3, 3]
    found = bars(values, 1e-3)
    assert found.edges[found.of_point].tolist() == [-4, -0.25, 0, 0.75, 1, 1, 1, 7.75]
    assert found.open_below
    assert found.open_above
