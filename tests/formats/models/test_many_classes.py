"""Exports of many classes and of wide rows stay small, and give the same answers."""

import numpy as np
import pytest

from svmplayground import fit
from tests.formats import consumers


@pytest.mark.parametrize(
    ("features", "offset", "settings"),
    [
        (2, 0, {"gamma": 5, "C": 100}),
        (30, 0, {}),
        (30, 1e8, {"gamma": 0.01}),  # expanding the squares would keep no digit
        (30, 0, {"multiclass": "ovr"}),
        (30, 0, {"kernel": "linear"}),
        (30, 0, {"tol": 10}),  # no support vectors
    ],
)
def test_forty_classes_in_the_real_consumers(tmp_path, features, offset, settings):
    random, y = np.random.default_rng(0), np.arange(400) % 40
    X = 2 * random.normal(size=(40, features))[y] + 0.3 * random.normal(size=(400, features))
    X[y % 2 == 0] += offset
    model, probes = fit(X, y, scale="none", **settings), X + 0.3 * random.normal(size=X.shape)
    json, onnx, module = (tmp_path / f"model.{kind}" for kind in ("json", "onnx", "py"))
    for path in (json, onnx, module):
        model.save(path)
    assert onnx.stat().st_size < 2 * json.stat().st_size
    for labels, f in (consumers.run_onnx(onnx, probes), *consumers.run_modules([(module, probes)])):
        np.testing.assert_allclose(f, model.decision_function(probes), rtol=0, atol=1e-8)
        assert labels.tolist() == model.predict(probes).tolist()
    assert consumers.run_onnx(onnx, probes[:0])[0].shape == (0,)
