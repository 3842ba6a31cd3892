"""Regression, outliers and ν in each export's real consumer."""

import numpy as np
import pytest

from svmplayground import fit, load_model
from tests.formats import consumers

RNG = np.random.default_rng(0)
X, PROBES = RNG.normal(size=(2, 60, 2)) * [1, 3] + [2, 5]
TARGET = 100 * np.sin(X[:, 0]) + 10 * X[:, 1] + RNG.normal(0, 9, 60)
TASKS = {
    "regress": (TARGET, {"task": "regress"}),
    "no support vector": (TARGET, {"task": "regress", "epsilon": 1e4}),
    "outliers": (None, {"task": "outliers", "nu": 0.3}),
    "nu": (np.array(list("abc"))[np.digitize(TARGET, np.quantile(TARGET, [0.33, 0.66]))], {"nu": 0.9}),
}
KERNELS = {
    "rbf": {"scale": "standard"},
    "linear": {"kernel": "linear", "scale": "none"},
    "poly": {"kernel": "poly", "degree": 2, "scale": "none"},
}
TYPED = {"formula": {"formula": "exp(-gamma*l1)"}, "map": {"feature_map": "x1, x2, x1*x2"}}


def assert_same(found, expected, share=1e-9):
    if expected.dtype.kind == "f":
        np.testing.assert_allclose(
            np.asarray(found, dtype=float), expected, atol=share * np.abs(expected).max()
        )
    else:
        assert list(found) == expected.tolist()


@pytest.mark.parametrize("task", TASKS)
def test_json_numpy_and_onnx(task, tmp_path):
    y, options = TASKS[task]
    models = {tmp_path / name: fit(X, y, **options, **own) for name, own in (KERNELS | TYPED).items()}
    for path, model in models.items():
        model.save(f"{path}.json")
        loaded = load_model(f"{path}.json")
        assert loaded.report() == model.report()
        assert np.array_equal(loaded.predict(PROBES), model.predict(PROBES))
        loaded.save(f"{path}.py")
        loaded.save(f"{path}.onnx")
    by_modules = consumers.run_modules([(f"{path}.py", PROBES) for path in models])
    for (path, model), by_module in zip(models.items(), by_modules, strict=True):
        for labels, f in (by_module, consumers.run_onnx(f"{path}.onnx", PROBES)):
            assert_same(labels, model.predict(PROBES))
            assert_same(f.squeeze(), model.decision_function(PROBES))


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("task", TASKS)
def test_libsvm(task, kernel, tmp_path):
    consumers.require("libsvm")
    from libsvm.svmutil import svm_load_model, svm_predict

    y, options = TASKS[task]
    model, path = fit(X, y, **options, **KERNELS[kernel]), tmp_path / "m.model"
    model.save(path)
    assert_same(consumers.run_libsvm_tools(path, consumers.libsvm_text(PROBES)), model.predict(PROBES), 1e-5)
    scaled = (PROBES - X.mean(axis=0)) / X.std(axis=0) if kernel == "rbf" else PROBES
    values = np.squeeze(svm_predict([], scaled.tolist(), svm_load_model(str(path)), "-q")[2])
    assert_same(-values if task == "nu" else values, model.decision_function(PROBES))


def test_a_point_on_the_boundary_is_an_inlier_to_libsvm_too(tmp_path):
    fit([[1.0, 2.0]], task="outliers").save(path := tmp_path / "m.model")
    assert consumers.run_libsvm_tools(path, "0 1:1 2:2\n0 1:1 2:3\n") == ["inlier", "outlier"]


@pytest.mark.parametrize("task", ["regress", "outliers"])
def test_text_and_gaps(task, tmp_path):
    consumers.require("onnxruntime")
    import onnxruntime

    y, options = TASKS[task]
    numbers, texts = np.where(X > 8, np.nan, X), np.where(TARGET > 99, "a", "b").astype(object)[:, None]
    model = fit(np.hstack([numbers, texts]), y, text="encode", missing="fill", **options)
    model.save(tmp_path / "m.onnx")
    model.save(tmp_path / "m.py")
    rows, module = np.hstack([numbers + 0.1, texts]), {}
    exec((tmp_path / "m.py").read_text(encoding="utf-8"), module)
    assert_same(module["predict"](rows), model.predict(rows))
    session = onnxruntime.InferenceSession(str(tmp_path / "m.onnx"))
    assert_same(session.run(["label"], {"X": numbers + 0.1, "T": texts})[0], model.predict(rows))


@pytest.mark.parametrize("kernel", KERNELS)
def test_training_rows_on_the_boundary_are_inliers_everywhere(kernel, tmp_path):
    model = fit(X, task="outliers", nu=0.217, **KERNELS[kernel])
    found = model.predict(X)
    assert (found == "outlier").sum() <= 0.217 * len(X)
    assert set(found[np.abs(model.decision_function(X)) < 1e-7]) == {"inlier"}
    model.save(tmp_path / "m.onnx")
    assert_same(consumers.run_onnx(str(tmp_path / "m.onnx"), X)[0], found)
