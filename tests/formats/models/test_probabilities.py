"""Thresholds and probabilities in the programs that the exports are for."""

import runpy

import numpy as np
import pytest

from svmplayground import fit, load_model
from svmplayground.formats.models import FORMATS
from tests.formats import consumers


def blobs(classes, rows=90):
    random, y = np.random.default_rng(0), np.arange(rows) % classes
    return 1.5 * random.normal(size=(classes, 3))[y] + random.normal(size=(rows, 3)), y


def onnx_outputs(path, X):
    consumers.require("onnxruntime")
    import onnxruntime

    session = onnxruntime.InferenceSession(str(path))
    return dict(zip([own.name for own in session.get_outputs()], session.run(None, {"X": X}), strict=True))


@pytest.mark.parametrize(
    ("classes", "settings"),
    [
        (2, {"threshold": 0.7}),
        (2, {"threshold": -0.7, "kernel": "linear"}),
        (4, {}),
        (4, {"kernel": "linear"}),
        (4, {"multiclass": "ovr", "kernel": "poly"}),
        (4, {"multiclass": "joint"}),
        (30, {"kernel": "linear"}),
    ],
)
@pytest.mark.filterwarnings("ignore:.*probabilit")
def test_every_format_gives_our_classes_and_probabilities(tmp_path, classes, settings):
    X, y = blobs(classes, max(90, 8 * classes))
    model, probes = fit(X, y, probability=True, **settings), np.vstack([X, 1e4 * X[:20]])
    json, onnx, module = (tmp_path / f"model.{kind}" for kind in ("json", "onnx", "py"))
    for path in (json, onnx, module):
        model.save(path)
    labels, shares = model.predict(probes), model.predict_proba(probes)
    if threshold := settings.get("threshold"):
        f = model.decision_function(probes)
        assert labels.tolist() == (f >= threshold).tolist() != (f >= 0).tolist()
    graph, functions, loaded = onnx_outputs(onnx, probes), runpy.run_path(module), load_model(json)
    for own_labels, own_shares in (
        (graph["label"], graph["probabilities"]),
        (functions["predict"](probes), functions["predict_proba"](probes)),
        (loaded.predict(probes), loaded.predict_proba(probes)),
    ):
        assert own_labels.tolist() == labels.tolist()
        np.testing.assert_allclose(own_shares, shares, rtol=0, atol=1e-9)
    assert onnx_outputs(onnx, probes[:0])["probabilities"].shape == (0, classes)
    assert onnx.stat().st_size < 2 * json.stat().st_size + 3000


def test_without_probabilities_no_export_offers_them(tmp_path):
    X, y = blobs(3)
    for name in ("model.onnx", "model.py"):
        fit(X, y).save(tmp_path / name)
    assert list(onnx_outputs(tmp_path / "model.onnx", X)) == ["label", "scores"]
    assert "predict_proba" not in runpy.run_path(tmp_path / "model.py")


@pytest.mark.parametrize("name", ["my model.json", "my model.py", "my model.onnx"])
def test_the_lines_that_use_a_file_print_its_probabilities(tmp_path, monkeypatch, name):
    consumers.require("onnxruntime")
    monkeypatch.chdir(tmp_path)
    model, printed = fit(*blobs(3), probability=True), []
    model.save(name)
    exec(FORMATS[name[8:]].usage(name, model._model), names := {"print": printed.append})
    np.testing.assert_allclose(printed[-1], model.predict_proba(names["X"]))


def test_libsvm_refuses_a_threshold_and_says_that_it_drops_probabilities(tmp_path):
    (X, y), path = blobs(2), tmp_path / "own.model"
    with pytest.raises(ValueError, match=r"threshold 0.5\. Export as .json, .py or .onnx"):
        fit(X, y, threshold=0.5).save(path)
    assert not list(tmp_path.iterdir())
    model = fit(X, y, probability=True)
    with pytest.warns(UserWarning, match="leaves the probabilities out"):
        model.save(path)
    assert consumers.run_libsvm_tools(path, consumers.libsvm_text(X)) == list(map(str, model.predict(X)))
