"""A model with text columns and gaps gives the same labels wherever it is exported to."""

import json
import runpy
import subprocess
import sys
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from svmplayground import fit, load_model
from svmplayground.formats.csv_out import points_csv
from svmplayground.formats.models import FORMATS, read_model
from svmplayground.formats.sklearn_script import POINTS_FILE, sklearn_script
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.origin import Origin, Rows
from svmplayground.scene.scene import Scene
from svmplayground.svm.models.params import Params
from svmplayground.svm.training.trainer import Trainer
from tests.formats.consumers import AWKWARD_NAMES, require

pytestmark = pytest.mark.filterwarnings("ignore:Column .* not seen in training")

TOWNS = ("", "Ayr", "007", *AWKWARD_NAMES)
TEXTS = [1, 4]


def table(rows, classes=3, seed=0):
    """A number with gaps, text with gaps, a full number, an empty column, and text."""
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % classes
    X = np.full((rows, 5), None, dtype=object)
    X[:, 0] = np.where(rng.random(rows) < 0.2, None, 100 * (y + rng.normal(size=rows)))
    X[:, 1] = [TOWNS[k] for k in (3 * y + rng.integers(0, 5, rows)) % len(TOWNS)]
    X[:, 2] = rng.normal(size=rows) - y
    X[:, 4] = np.where(rng.random(rows) < 0.3 + 0.2 * y, "yes", "no").tolist()
    return X, y


def probes():
    X = table(90, seed=1)[0]
    X[::7, 1], X[::5, 2], X[::4, 3], X[::6, 4] = "never seen", None, 5.0, ""
    X[1::9, 4], X[2::9, 1] = " yes", "NA"
    return X


def run_onnx(path, X, texts):
    require("onnxruntime")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    feed = {"X": np.delete(X, texts, axis=1).astype(float), "T": X[:, texts]}
    feed = {name: part for name, part in feed.items() if part.size}
    return onnxruntime.InferenceSession(str(path), options).run(["label", "scores"], feed)


def assert_exports_agree(model, X, texts, folder):
    for suffix in ("json", "py", "onnx"):
        model.save(folder / f"m.{suffix}")
    loaded, module = load_model(folder / "m.json"), runpy.run_path(folder / "m.py")
    for labels, f in [
        (loaded.predict(X), loaded.decision_function(X)),
        (module["predict"](X), module["decision_function"](X)),
        run_onnx(folder / "m.onnx", X, texts),
    ]:
        assert labels.tolist() == model.predict(X).tolist()
        np.testing.assert_allclose(f.ravel(), model.decision_function(X).ravel(), atol=1e-9)


@pytest.mark.parametrize("mode", ["binary", "ovo", "ovr", "joint"])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid"])
def test_json_numpy_and_onnx_agree_on_gaps_and_unseen_values(kernel, mode, tmp_path):
    X, y = table(60, 2 if mode == "binary" else 3)
    settings = {"kernel": kernel, "multiclass": mode.replace("binary", "ovo"), "gamma": 0.1}
    model = fit(X, y, text="encode", missing="fill", **settings)
    assert len(set(model.predict(probes()))) == len(set(y))
    assert_exports_agree(model, probes(), TEXTS, tmp_path)


@pytest.mark.filterwarnings("ignore:Left out")
@pytest.mark.parametrize(
    ("columns", "texts", "settings"),
    [
        ([1, 4], [0, 1], {"text": "encode"}),
        ([0, 2], [], {"missing": "fill", "scale": "minmax"}),
        ([0, 1, 2], [1], {"missing": "fill", "text": "drop"}),
        ([3], [], {"missing": "fill", "class_weight": {0: 2}}),
    ],
    ids=["only text", "only numbers", "text left out", "nothing"],
)
def test_tables_of_one_kind(columns, texts, settings, tmp_path):
    X, y = table(60, 2)
    assert_exports_agree(fit(X[:, columns], y, **settings), probes()[:, columns], texts, tmp_path)


@pytest.mark.parametrize("suffix", [".json", ".py", ".onnx"])
def test_the_usage_lines_run(suffix, tmp_path, monkeypatch, capsys):
    require("onnxruntime")
    monkeypatch.chdir(tmp_path)
    X, y = table(60)
    model = fit(X, y, text="encode", missing="fill")
    for name in ("m.json", f"my model{suffix}"):
        model.save(name)
    exec(FORMATS[suffix].usage(f"my model{suffix}", read_model("m.json")[0]), {})
    assert capsys.readouterr().out in ("[0]\n", "[1]\n", "[2]\n")


def test_the_module_needs_only_numpy(tmp_path):
    model = fit(*table(60), text="encode", missing="fill")
    model.save(tmp_path / "m.py")
    code = (
        "import json, runpy, sys; sys.path.append(sys.argv[1]); sys.modules['svmplayground'] = None\n"
        "print(runpy.run_path(sys.argv[2])['predict'](json.load(sys.stdin)).tolist())"
    )
    packages = Path(np.__file__).parent.parent
    command = [sys.executable, "-I", "-S", "-W", "error", "-c", code, packages, tmp_path / "m.py"]
    printed = subprocess.check_output(command, input=json.dumps(probes().tolist()), text=True)
    assert json.loads(printed) == model.predict(probes()).tolist()


def scene_of(X, y, **settings):
    levels = (None, TOWNS, None, None, ("no", "yes"))
    numbers = [[own.index(cell) if own else cell for cell, own in zip(row, levels, strict=True)] for row in X]
    data = Dataset.of(numbers, y, ["a", "b", "c"], AWKWARD_NAMES[:5], levels=levels)
    return Scene.of(data, Params(tol=1e-7, text="encode", missing="fill", **settings))


@pytest.mark.parametrize(
    ("kernel", "mode"), [*product(["linear", "poly", "rbf"], ["ovo", "ovr"]), ("linear", "joint")]
)
def test_the_scikit_learn_script_agrees(kernel, mode):
    require("sklearn")
    X, y = table(60)
    settings, script = {"kernel": kernel, "multiclass": mode}, {}
    scene = scene_of(X, y, **settings)
    exec(sklearn_script(scene), script)
    ours = scene.problem.solve(Trainer()).decision(scene.data.X)
    np.testing.assert_allclose(script["decision_function"](X), ours, atol=2e-3)
    model = fit(X, np.array(["a", "b", "c"])[y], text="encode", missing="fill", tol=1e-7, **settings)
    assert script["predict"](probes()).tolist() == model.predict(probes()).tolist()


def test_the_script_reads_text_and_gaps_from_the_points_file(tmp_path, monkeypatch):
    require("sklearn")
    monkeypatch.chdir(tmp_path)
    X, y = table(400)
    scene, script = scene_of(X, y), {}
    scene = scene.with_data(replace(scene.data, origin=Origin(Rows.unedited(np.arange(400) + 2), ())))
    (tmp_path / POINTS_FILE).write_bytes(points_csv(scene.data))
    assert (tmp_path / POINTS_FILE).read_text().lstrip('"').startswith("row")
    assert POINTS_FILE in sklearn_script(scene)
    exec(sklearn_script(scene), script)
    ours = scene.problem.solve(Trainer()).decision(scene.data.X)
    np.testing.assert_allclose(script["decision_function"](X), ours, atol=2e-3)
