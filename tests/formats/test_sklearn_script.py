from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from svmplayground.errors import InputError
from svmplayground.formats.csv_out import points_csv
from svmplayground.formats.sklearn_script import POINTS_FILE, sklearn_script
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.edits import delete_points, hold_out
from svmplayground.scene.scene import Scene
from svmplayground.svm.evaluation.calibration import calibrated
from svmplayground.svm.evaluation.folds import folds_for
from svmplayground.svm.models.params import Params
from svmplayground.svm.training.trainer import Trainer
from tests.formats.consumers import AWKWARD_NAMES, require


def blobs(names=("10", "9", "-1"), size=60, noise=1.0, offset=3.0, **settings):
    """Unbalanced, with held-out rows, and edited after the scaling and γ were fitted."""
    rng = np.random.default_rng(1)
    y = np.arange(size) % (len(names) + 2) % len(names)
    X = (2 * np.eye(3)[y % 3] + noise * rng.normal(size=(size, 3))) * [1, 2, 0.5] + offset
    data = Dataset.of(X, y, names, AWKWARD_NAMES[2:5])
    scene = Scene.of(data, Params(tol=1e-7, **settings))
    return scene.with_data(hold_out(delete_points(data, np.arange(12)), np.arange(size - 12) % 7 == 0))


def assert_rebuilt(scene):
    require("sklearn")
    script = {}
    exec(sklearn_script(scene), script)
    model, X = scene.problem.solve(Trainer()), scene.data.X[:, scene.columns]
    assert model.status == "converged"
    np.testing.assert_allclose(
        script["decision_function"](X).reshape(len(X), -1), model.decision(X), atol=2e-3
    )
    assert script["predict"](X).tolist() == [model.classes[k] for k in model.predict(X)]


MODELS = [*product(["linear", "poly", "rbf"], ["ovo", "ovr"]), ("linear", "joint")]


@pytest.mark.parametrize(("kernel", "mode"), MODELS)
@pytest.mark.parametrize(
    "settings",
    [
        {"scale": "none", "C": 0.5},
        {"scale": "standard", "class_weight": "balanced", "degree": 2},
        {"scale": "minmax", "C": np.inf, "noise": 0.3},
        {"scale": "minmax", "names": ("b", "a"), "class_weight": "balanced"},
    ],
    ids=["plain", "balanced", "hard", "binary"],
)
def test_the_script_gives_our_decision_values(kernel, mode, settings):
    assert_rebuilt(blobs(kernel=kernel, multiclass=mode, **settings))


@pytest.mark.parametrize("size", [60, 700], ids=["inline", "from the points file"])
@pytest.mark.parametrize(
    ("loss", "kernel", "mode"),
    [("squared", "rbf", "ovo"), ("squared", "linear", "ovr"), ("hinge", "poly", "ovo")],
)
def test_the_script_carries_the_loss_and_all_weights(loss, kernel, mode, size, tmp_path, monkeypatch):
    scene = blobs(
        size=size, loss=loss, kernel=kernel, multiclass=mode, scale="standard", class_weight={"9": 3}
    )
    scene = scene.with_data(replace(scene.data, weights=np.arange(len(scene.data)) % 4 / 2, weight_name="w"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / POINTS_FILE).write_bytes(points_csv(scene.data))
    assert_rebuilt(scene)


def test_sigmoid_comes_with_a_caution():
    scene = blobs(kernel="sigmoid", gamma=0.02, coef0=-0.5, scale="standard")
    assert "indefinite" in sklearn_script(scene)
    assert_rebuilt(scene)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_offset_data_keeps_its_digits(kernel):
    assert_rebuilt(blobs(kernel=kernel, scale="none", offset=1.7e9))


@pytest.mark.parametrize("size", [80, 1200])
def test_awkward_names_and_two_of_three_columns(size, tmp_path, monkeypatch):
    scene = blobs(AWKWARD_NAMES, size, scale="standard").with_view(axes=(2, 0), train_on_all=False)
    monkeypatch.chdir(tmp_path)
    assert ("File > Export Points" in sklearn_script(scene)) == (size > 1000)
    if size > 1000:
        (tmp_path / POINTS_FILE).write_bytes(points_csv(delete_points(scene.data, [20])))
        with pytest.raises(SystemExit, match="Export them again"):
            assert_rebuilt(scene)
        (tmp_path / POINTS_FILE).write_bytes(points_csv(scene.data))
    assert_rebuilt(scene)


def test_what_has_no_equivalent_is_refused():
    scene = blobs(multiclass="joint")
    with pytest.raises(InputError, match=r"no joint .* rbf kernel"):
        sklearn_script(scene)
    with pytest.raises(InputError, match="two classes"):
        sklearn_script(scene.with_data(replace(scene.data, y=0 * scene.data.y)))


def test_a_threshold_moves_the_scripts_classes():
    assert_rebuilt(blobs(("b", "a"), threshold=0.8))


@pytest.mark.parametrize(
    "settings",
    [
        {"names": ("b", "a"), "class_weight": "balanced"},
        {"loss": "squared"},
        {"multiclass": "ovr"},
        {"multiclass": "joint", "kernel": "linear"},
    ],
)
def test_the_script_fits_our_probabilities(settings):
    require("sklearn")
    scene, script = blobs(scale="none", probability=True, **settings), {}
    exec(sklearn_script(scene), script)
    problem = scene.problem
    model = calibrated(problem.solve(Trainer()), problem, folds_for(problem))
    np.testing.assert_allclose(script["predict_proba"](problem.X), model.probabilities(problem.X), atol=0.02)


@pytest.mark.parametrize(
    ("size", "kernel"),
    [(60, {"kernel": "linear"}), (60, {"kernel": "formula", "formula": "exp(-gamma*l1)"}), (900, {})],
    ids=["linear", "formula", "from the points file"],
)
@pytest.mark.parametrize(
    "task",
    [{"task": "regress"}, {"task": "outliers", "nu": 0.33}, {"nu": 0.55}, {"nu": 0.55, "multiclass": "ovr"}],
)
def test_regression_outliers_and_nu(task, size, kernel, tmp_path, monkeypatch):
    require("sklearn")
    data = blobs(("a", "b"), size).data if "multiclass" not in task else blobs(tuple("abc"), size).data
    weights = np.random.default_rng(0).uniform(0.5, 2, len(data)) * (np.arange(len(data)) != 1)
    data = replace(data, target=1, weights=weights, weight_name="count")
    scene = Scene.of(data, Params(tol=1e-7, class_weight="balanced", **task, **kernel))
    monkeypatch.chdir(tmp_path)
    (tmp_path / POINTS_FILE).write_bytes(points_csv(scene.data))
    exec(sklearn_script(scene), script := {})
    model, X = scene.problem.solve(Trainer()), scene.data.X[:, scene.columns] + 0.05
    np.testing.assert_allclose(
        script["decision_function"](X).reshape(len(X), -1), model.decision(X), atol=2e-3
    )
    expected = model.output.answers(model.predict(X), np.array(model.classes))
    assert script["predict"](X).tolist() == pytest.approx(expected.tolist(), abs=2e-3)
