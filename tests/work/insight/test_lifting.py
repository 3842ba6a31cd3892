import numpy as np
import pytest
from sklearn.svm import SVC

from svmplayground.errors import InputError
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.edits import hold_out
from svmplayground.scene.samples import sample_scene
from svmplayground.scene.scene import Scene
from svmplayground.svm.models.params import Params
from svmplayground.work.insight.lift_maps import BOX, PlaneTrainer
from svmplayground.work.insight.lifting import lift_by_map

KERNELS = {
    "bowl": lambda A, B: A @ B.T + np.outer((A**2).sum(axis=1), (B**2).sum(axis=1)),
    "squares": lambda A, B: (A @ B.T) ** 2,
}


def lifted(scene, kind, machine=0):
    return lift_by_map(scene, kind, PlaneTrainer().train(scene, kind), machine, scene.fitted_bounds())


@pytest.mark.parametrize("axes", [(0, 1), (1, 0)])
@pytest.mark.parametrize("kind", KERNELS)
def test_the_plane_is_libsvms_machine_for_the_maps_kernel(kind, axes):
    scene = sample_scene("unbalanced", size=80).with_view(axes=axes)
    trained = np.arange(80) % 4 > 0
    scene = scene.with_data(hold_out(scene.data, ~trained))
    scene = scene.with_params(scale="standard", class_weight="balanced", tol=1e-8)
    X, y = scene.data.X, scene.data.y
    mean, deviation = X[trained].mean(axis=0), X[trained].std(axis=0)
    oracle = SVC(kernel=KERNELS[kind], class_weight="balanced", tol=1e-9)
    oracle.fit((X[trained] - mean) / deviation, y[trained])

    lift = lifted(scene, kind)
    expected = oracle.decision_function((X - mean) / deviation)
    assert lift.f == pytest.approx(expected, abs=1e-3)
    assert lift.points.risen @ lift.plane[:3] + lift.plane[3] == pytest.approx(expected, abs=1e-3)
    assert (np.abs(lift.points.risen) <= BOX).all()
    on_canvas = np.vstack(lift.boundary)[:, axes]
    assert np.abs(oracle.decision_function((on_canvas - mean) / deviation)).max() < 5e-3
    assert {level for level, _ in lift.cuts} >= {0.0, 1.0}
    for level, line in lift.cuts:
        assert line.risen @ lift.plane[:3] + lift.plane[3] == pytest.approx(level, abs=0.02)
    if kind == "bowl":
        assert lift.points.risen[:, :2] == pytest.approx(lift.points.flat[:, :2], abs=0.05)


def test_a_duel_lifts_only_its_two_classes():
    scene = sample_scene("five-classes", size=100).with_params(tol=1e-8)
    lift = lifted(scene, "bowl", machine=4)
    X, y = scene.data.X[lift.members], scene.data.y[lift.members]
    assert lift.sides == (1, 2)
    assert np.bincount(y).tolist() == [0, 20, 20]
    expected = SVC(kernel=KERNELS["bowl"], tol=1e-9).fit(X, y).decision_function(X)
    assert lift.f[lift.members] == pytest.approx(expected, abs=1e-2)


def test_coordinates_whose_squares_overflow_are_refused():
    scene = Scene.of(Dataset.of([[1e200, 0], [0, 1e200]], [0, 1], "AB"), Params(scale="none", gamma=1))
    with pytest.raises(InputError, match="too large to be squared"):
        lifted(scene, "bowl")
