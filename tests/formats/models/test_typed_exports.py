"""A typed kernel or map gives the same f wherever it is exported to."""

import random
import runpy
from dataclasses import replace

import numpy as np
import onnx
import pytest
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from svmplayground import fit, load_model
from svmplayground.errors import InputError
from svmplayground.formats.models import save_model
from svmplayground.formats.sklearn_script import sklearn_script
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.scene import Scene
from svmplayground.svm.models.params import Params
from svmplayground.svm.training.trainer import Trainer
from tests.formats.consumers import run_modules, run_onnx
from tests.formats.models.test_prepared_exports import run_onnx as run_onnx_with_text

X, NEW = np.random.default_rng(0).normal(size=(2, 60, 3))
EXACT = {"gamma": 0.3, "scale": "none", "tol": 1e-8}


def phi(A):
    return np.column_stack([np.ones(len(A)), A[:, 0] ** 2, np.cos(A[:, 1]), np.maximum(A[:, 2], 0)])


KERNELS = [
    ("formula", "exp(-gamma*dist)", lambda A, B: np.exp(-0.3 * cdist(A, B))),
    (
        "formula",
        "cos(pi*(x1 - z1)) + min(abs(x3), abs(z3)) + (gamma*dot + coef0)^degree / 9",
        lambda A, B: (
            np.cos(np.pi * (A[:, :1] - B[:, 0]))
            + np.minimum(abs(A[:, 2:3]), abs(B[:, 2]))
            + (0.3 * A @ B.T + 1) ** 3 / 9
        ),
    ),
    ("formula", "dot", lambda A, B: A @ B.T),
    ("map", "1, x1^2, cos(x2), max(x3, 0)", lambda A, B: phi(A) @ phi(B).T),
]
each_kernel = pytest.mark.parametrize(("kind", "text", "gram"), KERNELS, ids=[own[1] for own in KERNELS])


def labels(classes):
    return np.digitize(X[:, 0] ** 2 + X[:, 2], [0.3, 1.5][: classes - 1])


def expected(gram, A, y, B):
    """Labels, and f as rows × machines with the later class positive."""
    peer = SVC(kernel="precomputed", tol=1e-6, decision_function_shape="ovo").fit(gram(A, A), y)
    f = peer.decision_function(gram(B, A))
    return peer.predict(gram(B, A)), f[:, None] if f.ndim == 1 else -f


def saved(folder, rows, y, kind, typed, **more):
    model = fit(rows, y, **{"feature_map" if kind == "map" else kind: typed}, **EXACT, **more)
    for suffix in ("json", "py", "onnx"):
        model.save(folder / f"m.{suffix}")
    return model


def assert_agree(answers, truth):
    for found, f in answers:
        assert found.astype(int).tolist() == truth[0].tolist()
        np.testing.assert_allclose(f.reshape(len(f), -1), truth[1], rtol=0, atol=1e-4)


@each_kernel
@pytest.mark.parametrize("classes", [2, 3])
def test_every_consumer_agrees_with_a_precomputed_kernel(tmp_path, kind, text, gram, classes):
    y, script = labels(classes), {}
    models = saved(tmp_path, X, y, kind, text), load_model(tmp_path / "m.json")
    data = Dataset.of(X, y, "012"[:classes], "abc")
    exec(sklearn_script(Scene.of(data, Params(kind, **{kind: text}, **EXACT))), script)
    answers = [
        *((model.predict(NEW), model.decision_function(NEW)) for model in models),
        *run_modules([(tmp_path / "m.py", NEW)]),
        run_onnx(tmp_path / "m.onnx", NEW),
        (script["predict"](NEW), script["decision_function"](NEW)),
    ]
    assert_agree(answers, expected(gram, X, y, NEW))
    assert "Cos" not in {node.op_type for node in onnx.load(tmp_path / "m.onnx").graph.node}


@each_kernel
def test_indicators_count_as_features(tmp_path, kind, text, gram):
    y, is_ayr = labels(3), X[:, 2] > 0
    rows = np.column_stack([X[:, :2].astype(object), np.where(is_ayr, "Ayr", "Oban").astype(object)])
    saved(tmp_path, rows, y, kind, text, text="encode")
    loaded, module = load_model(tmp_path / "m.json"), runpy.run_path(tmp_path / "m.py")
    answers = [
        (loaded.predict(rows), loaded.decision_function(rows)),
        (module["predict"](rows), module["decision_function"](rows)),
        run_onnx_with_text(tmp_path / "m.onnx", rows, [2]),
    ]
    encoded = np.column_stack([X[:, :2], is_ayr, ~is_ayr])
    assert_agree(answers, expected(gram, encoded, y, encoded))


def test_the_script_gives_a_joint_machine_the_points_of_a_typed_linear_kernel():
    data, script = Dataset.of(X, labels(3), "012", "abc"), {}
    scene = Scene.of(data, Params("formula", formula="dot", multiclass="joint", **EXACT))
    exec(sklearn_script(scene), script)
    assert script["decision_function"](NEW) == pytest.approx(
        scene.problem.solve(Trainer()).decision(NEW), abs=2e-3
    )


def random_text(rng, leaves, depth):
    if not depth or rng.random() < 0.15:
        return rng.choice([*leaves, "pi", "0.3", "2", "(-1)"])
    unary = [f"{name}({{}})" for name in ("exp", "log", "sqrt", "abs", "tanh", "sin", "cos", "-")]
    shape = rng.choice([*unary, "min({},{})", "max({},{})", *(f"({{}}{sign}{{}})" for sign in "++--***//^")])
    return shape.format(*(random_text(rng, leaves, depth - 1) for _ in range(2)))


AWKWARD = [
    "1+" * 248 + "dot",
    "dot" + "-1" * 248,
    "min(dot" + ",1" * 246 + ")",
    "dot + exp(-1/0) + 1/10^400",
    "dot + exp(-1/(gamma - gamma)) + degree^-degree + tanh(degree^degree^degree^degree)",
    "dot + (-gamma)^0.5",
    "exp(-1/(dist - dist))",
    "0.3*dot",
    "dot/0.3",
    "x1",
    "sin(z2)",
]


def test_random_and_awkward_formulas_evaluate_alike(tmp_path):
    """Each is put into a trained model, since few of them are kernels."""
    rng, leaves = random.Random(0), ["x1", "x3", "z1", "z2", "dot", "dist", "l1", "gamma", "degree", "coef0"]
    texts = [("formula", text) for text in AWKWARD]
    texts += [("formula", f"{random_text(rng, leaves, 4)} + 0*{rng.choice(leaves[:7])}") for _ in range(120)]
    texts += [
        ("map", f"x1, {random_text(rng, leaves[:2], 4)}, {random_text(rng, leaves[:2], 1)}")
        for _ in range(40)
    ]
    base, compared = fit(X[:9], np.arange(9) % 3, **EXACT)._model, 0
    for kind, text in texts:
        model = replace(base, params=replace(base.params, kernel=kind, **{kind: text}))
        for suffix in ("py", "onnx"):
            save_model(model, tmp_path / f"m.{suffix}")
        f, decide = model.decision(NEW), runpy.run_path(tmp_path / "m.py")["decision_function"]
        finite, scores = np.isfinite(f).all(axis=1), run_onnx(tmp_path / "m.onnx", NEW)[1]
        assert np.isfinite(scores).all(axis=1).tolist() == finite.tolist(), text
        for found in (scores[finite], decide(NEW[finite])):
            np.testing.assert_allclose(found, f[finite], rtol=1e-9, atol=1e-9, err_msg=text)
        if not finite.all():
            with pytest.raises(ValueError, match=f"Row {finite.argmin() + 1} has no prediction"):
                decide(NEW)
        compared += finite.any()
    assert compared > 120


def test_a_map_is_exported_as_its_weights_and_without_its_text(tmp_path):
    model = saved(tmp_path, X, labels(2), "map", "x1  ^ 2, x3")
    source = (tmp_path / "m.py").read_text()
    assert "x1  ^ 2" not in source
    assert "VECTORS" not in source
    peer = SVC(kernel="linear", tol=1e-8).fit(np.column_stack([X[:, 0] ** 2, X[:, 2]]), labels(2))
    for report in (model.report(), load_model(tmp_path / "m.json").report()):
        assert report["machines"][0]["w"] == pytest.approx(peer.coef_[0], abs=1e-4)


@pytest.mark.parametrize(("kind", "text"), [("formula", "dot + x3*z3"), ("map", "x1, x3")])
def test_refusals(tmp_path, kind, text):
    model, path = saved(tmp_path, X, labels(2), kind, text), tmp_path / "m.json"
    with pytest.raises(InputError, match=r"LIBSVM has no .* Export as .json, .py or .onnx"):
        model.save(tmp_path / "m.model")
    content = path.read_text()
    for wrong, reason in [("x4", "the data has no feature 4"), ("exit()", "“exit” is an unknown name")]:
        path.write_text(content.replace("x3", wrong))
        with pytest.raises(InputError, match=rf"m.json.*[ :]In the {kind}, at character \d: {reason}"):
            load_model(path)
