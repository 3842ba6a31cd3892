import numpy as np
import pytest
from scipy.spatial import ConvexHull
from sklearn.metrics.pairwise import pairwise_kernels

from svmplayground.svm.base import engine
from svmplayground.svm.fields import formula_painters as formula_field
from svmplayground.svm.fields import plain_painters as fields
from svmplayground.svm.fields.field import decision_grid
from svmplayground.svm.fields.plane import GridPlane
from svmplayground.svm.insight.hulls import convex_hull
from svmplayground.svm.training.trainer import Trainer
from tests.driver import scene_of


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize("reach", [3.0, 3000.0])
@pytest.mark.parametrize("features", [2, 5])
@pytest.mark.parametrize(
    ("kernel", "degree"), [("linear", 1), ("poly", 3), ("poly", 10), ("poly", 14), ("rbf", 1), ("sigmoid", 1)]
)
def test_the_grid_equals_the_sum_over_support_vectors(
    kernel, degree, features, reach, scale, compiled, monkeypatch
):
    random = np.random.default_rng(features)
    X = random.normal(0.5, 1.0, (300, features))
    scene = scene_of(
        X,
        X[:, 0] * X[:, 1] + random.normal(size=300) > 0,
        kernel=kernel,
        degree=degree,
        gamma=0.05,
        scale=scale,
    )
    model = scene.problem.solve(Trainer())
    monkeypatch.setattr(engine, "is_compiled", lambda: compiled)
    xs, ys = np.linspace(-reach, reach, 37), np.linspace(-1, reach, 21)
    points = np.tile(X[0], (37 * 21, 1))
    points[:, [1, 0]] = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    machine, settings = model.machines[0], {"gamma": 0.05, "degree": degree, "coef0": scene.params.offset}
    K = pairwise_kernels(
        model.encoder.apply(points), model.vectors_of(machine), kernel, filter_params=True, **settings
    )
    error = decision_grid(model, GridPlane(X[0], 1, 0, xs, ys)).ravel() - (K @ machine.coef + machine.bias)
    assert (np.abs(error) <= 1e-10 * (1 + np.abs(K) @ np.abs(machine.coef))).all()


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid"])
@pytest.mark.parametrize(("mode", "classes"), [("ovo", 3), ("ovo", 24), ("ovr", 4), ("joint", 3)])
def test_machines_that_share_vectors_each_get_their_own_sum(monkeypatch, mode, classes, kernel, compiled):
    X = np.random.default_rng(0).normal(size=(160, 20))
    scene = scene_of(X, np.arange(160) % classes, kernel=kernel, gamma=0.01, multiclass=mode, scale="none")
    model = scene.problem.solve(Trainer())
    if not compiled:
        monkeypatch.setattr(engine, "is_compiled", lambda: False)
    monkeypatch.setattr(fields, "_TABLE_VALUES", 2500)  # several batches of vectors
    monkeypatch.setattr(formula_field, "_VALUES_AT_ONCE", 300)  # and several bands of rows
    xs, ys = np.linspace(-3, 3, 9), np.linspace(-1, 2, 7)
    points = np.tile(X[0], (9 * 7, 1))
    points[:, [4, 2]] = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    K = pairwise_kernels(points, X, kernel, filter_params=True, gamma=0.01, coef0=scene.params.offset)
    sums = [K[:, m.support] @ m.coef if m.w is None else points @ m.w for m in model.machines]
    expected = np.array(sums) + [[machine.bias] for machine in model.machines]
    grids = decision_grid(model, GridPlane(X[0], 4, 2, xs, ys))
    np.testing.assert_allclose(grids.reshape(expected.shape), expected, atol=1e-9)


def test_the_hull_is_that_of_qhull():
    points = np.random.default_rng(0).normal(size=(500, 2))
    expected = points[ConvexHull(points).vertices]
    assert np.array_equal(convex_hull(points), np.roll(expected, -expected[:, 0].argmin(), axis=0))


def test_a_hull_without_area_is_a_segment_or_a_point():
    assert convex_hull(np.array([[1.0, 1], [0, 0], [2, 2]])).tolist() == [[0, 0], [2, 2]]
    assert convex_hull(np.ones((3, 2))).tolist() == [[1, 1]]
