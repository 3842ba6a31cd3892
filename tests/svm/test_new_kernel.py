"""A kernel that has only its names and its formula works wherever the standard ones do."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from svmplayground import fit, load_model
from svmplayground.errors import InputError
from svmplayground.formats.scene_file import parse_scene, scene_bytes
from svmplayground.formats.sklearn_script import sklearn_script
from svmplayground.scene.samples import sample_scene
from svmplayground.svm.fields.field import decision_grid
from svmplayground.svm.fields.plane import GridPlane
from svmplayground.svm.kernels import KERNELS, Kernel
from svmplayground.svm.kernels.expression import COEF0, DISTANCE, DOT, GAMMA, L1, SQUARED_DISTANCE, exp
from svmplayground.svm.kernels.standard import RBF, Poly
from svmplayground.svm.kernels.typesetting import LATEX, RICH_TEXT, typeset
from svmplayground.svm.training.trainer import Trainer
from tests.formats import consumers
from tests.optimality import blobs
from tests.svm.evaluation.on_arrays import search


class Medley(Kernel):
    name, title, summary = "medley", "Medley", "A sum of kernels that has every measure in it."
    formula = exp(-GAMMA * L1) + exp(-DISTANCE / 2) * (DOT + COEF0) ** 2 / 50 + 1 / (1 + SQUARED_DISTANCE)
    default_coef0 = 1.0
    is_mercer = True


def medley(A, B, gamma=0.3):
    distance = cdist(A, B)
    bells = np.exp(-gamma * cdist(A, B, "cityblock")) + 1 / (1 + distance**2)
    return bells + np.exp(-distance / 2) * (A @ B.T + 1) ** 2 / 50


@pytest.fixture(autouse=True)
def offered(monkeypatch):
    monkeypatch.setitem(KERNELS, "medley", Medley)


@pytest.mark.parametrize("features", [2, 20])
def test_it_trains_and_every_export_agrees_with_scikit_learn(features, tmp_path):
    X, y = blobs(60, features, 3)
    probes = np.vstack([X, X[:20] + 0.3])
    peer = SVC(kernel="precomputed", tol=1e-9, decision_function_shape="ovo").fit(medley(X, X), y)
    model = fit(X, y, kernel="medley", gamma=0.3, scale="none", tol=1e-8)
    for suffix in ("json", "py", "onnx"):
        model.save(tmp_path / f"m.{suffix}")
    for f in (
        model.decision_function(probes),
        load_model(tmp_path / "m.json").decision_function(probes),
        consumers.run_modules([(tmp_path / "m.py", probes)])[0][1],
        consumers.run_onnx(tmp_path / "m.onnx", probes)[1],
    ):
        np.testing.assert_allclose(f, -peer.decision_function(medley(probes, X)), atol=1e-4)
    with pytest.raises(InputError, match=r"LIBSVM has no Medley kernel. Export as .json"):
        model.save(tmp_path / "m.model")


def test_it_is_drawn_tuned_and_kept_in_scenes():
    scene = sample_scene("moons", size=60).with_params(kernel="medley", gamma=0.3, tol=1e-7)
    problem, content = scene.problem, scene_bytes(scene)
    assert parse_scene(content, "scene").params == scene.params
    model, xs, ys = problem.solve(Trainer()), np.linspace(-4, 4, 9), np.linspace(-2, 3, 5)
    places = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    expected = medley(places, model.vectors) @ model.machines[0].coef + model.machines[0].bias
    np.testing.assert_allclose(decision_grid(model, GridPlane(np.zeros(2), 0, 1, xs, ys)).ravel(), expected)
    exec(sklearn_script(scene), script := {})
    np.testing.assert_allclose(script["decision_function"](places), expected, atol=1e-4)
    assert search(problem.X, problem.y, problem.classes, problem.params, folds=2).best.score > 0.85


@pytest.mark.parametrize(
    ("formula", "latex"),
    [
        (Poly.formula, r"(\gamma\, x^\top z + c_0)^{p}"),
        (RBF.formula, r"\exp({-}\gamma\, \|x - z\|^2)"),
        (RBF.sigma_formula, r"\exp({-}\|x - z\|^2 / 2\, \sigma^{2})"),
        (1 - (DOT - DISTANCE) * (1 / L1), r"1 - (x^\top z - \|x - z\|)\, (1 / \|x - z\|_1)"),
        (DOT**2 * 3, r"(x^\top z)^{2}\, (3)"),
    ],
)
def test_a_formula_is_typeset_with_the_brackets_that_it_needs(formula, latex):
    assert typeset(formula, LATEX) == latex
    assert typeset(formula, RICH_TEXT).count("(") == latex.count("(")
