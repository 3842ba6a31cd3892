"""Every export must give our labels in the program that it is meant for."""

import warnings
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pytest

from svmplayground import fit, load_model
from tests.formats import consumers
from tests.paths import CASES

KERNELS = ("linear", "poly", "rbf", "sigmoid")
MODES = ("binary", "ovo", "ovr", "joint")
SCALES = ("none", "standard", "minmax")
SQUARED_AND_WEIGHTED = {"loss": "squared", "class_weight": {"b": 3}, "sample_weight": np.arange(48) % 5}


def blobs(kernel, mode, scale, features=3, constant=False):
    rng = np.random.default_rng(3)
    y = np.arange(48) % (2 if mode == "binary" else min(4, features + 2))
    X = rng.normal(size=(48, features)) * 0.6
    X += np.array([[-1.3, 0, 1], [0, 1, -1], [1.5, 0, 1], [0, -1.5, -1]])[y, :features]
    probes = np.vstack([X, rng.normal(size=(150, features)) * 1.5, np.eye(features), np.zeros(features)])
    if constant:
        X[:, 1] = 0.75
    labels = np.array([7, -2, 30, 0] if scale == "minmax" else ["d", "b", "a", "c"])[y]
    settings = {"kernel": kernel, "scale": scale, "multiclass": mode.replace("binary", "ovo"), "C": 3.0}
    return X, labels, probes, settings | ({"gamma": 0.1, "coef0": -0.2} if kernel == "sigmoid" else {})


def from_file(name, probes=(), order=slice(None), label_type=str, **settings):
    X, y = consumers.read_case(CASES / f"{name}.csv")
    return X[order], y[order].astype(label_type), np.vstack([X, *probes]), settings


def far_apart():
    """Two clusters so distant that ‖x‖² − 2xᵀz + ‖z‖² keeps no digit of a distance within one."""
    X, y, probes, settings = blobs("rbf", "ovo", "none")
    return np.vstack([X, X + 1e8]), np.tile(y, 2), np.vstack([probes, probes + 1e8]), settings | {"gamma": 1}


def exact_ties(kernel, mode):
    """Corners of a simplex, so that every f is the same, to the bit, at the probe."""
    count = 2 if mode == "binary" else 3
    settings = {"kernel": kernel, "multiclass": "ovr" if mode == "ovr" else "ovo", "scale": "none", "C": 0.25}
    probe = np.full((1, count), 1e3 if kernel == "rbf" else 0.0)
    return 64 * np.eye(count), np.array(["a", "b", "c"][:count]), probe, settings | {"gamma": 1}


PROBLEMS = {
    **{"-".join(key): blobs(*key) for key in product(KERNELS, MODES, SCALES)},
    **{f"one-feature-{k}-{m}": blobs(k, m, "standard", 1) for k, m in product(KERNELS, ("binary", "ovr"))},
    **{f"constant-{k}-{s}": blobs(k, "ovo", s, constant=True) for k, s in product(("poly", "rbf"), SCALES)},
    **{
        f"vote-tie-{seed}": from_file(
            "vote_tie", [[4.313, 4.137]], np.random.default_rng(seed).permutation(6), kernel="linear", C=100
        )
        for seed in range(5)
    },
    "timestamps": from_file("timestamps", gamma=0.5, C=10, scale="standard"),
    **{f"timestamps-{k}": from_file("timestamps", kernel=k, C=10, scale="none") for k in ("linear", "rbf")},
    "fractional-text": from_file("fractional_labels"),
    "fractional-float": from_file("fractional_labels", label_type=float),
    "flat-machine": from_file("ovr_middle_class", kernel="linear", multiclass="ovr"),
    **{
        f"squared-{k}-{m}": (*blobs(k, m, "standard")[:3], blobs(k, m, "standard")[3] | SQUARED_AND_WEIGHTED)
        for k, m in product(("linear", "rbf"), MODES)
    },
    "far-apart": far_apart(),
    "zero-linear": exact_ties("linear", "binary"),
    **{f"zero-rbf-{mode}": exact_ties("rbf", mode) for mode in ("binary", "ovo", "ovr")},
    **{
        f"no-vectors-{k}-{m}": (*blobs(k, m, "none")[:3], blobs(k, m, "none")[3] | {"tol": 100})
        for k, m in product(("poly", "rbf"), ("binary", "joint"))
    },
}


class Export(NamedTuple):
    model: Any
    folder: Path
    probes: np.ndarray
    labels: np.ndarray
    f: np.ndarray
    training_rows: int  # the first probes


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    root, made = tmp_path_factory.mktemp("exports"), {}
    for name, (X, y, probes, settings) in PROBLEMS.items():
        (root / name).mkdir()
        with warnings.catch_warnings(action="error", category=UserWarning):  # none of these needs a caveat
            warnings.filterwarnings("ignore", "svm-predict alone|The sigmoid kernel is indefinite")
            model = fit(X, y, **settings)
            for suffix in ("json", "py", "onnx", "model"):
                model.save(root / name / f"m.{suffix}")
        made[name] = Export(
            model,
            root / name,
            probes,
            model.predict(probes),
            model.decision_function(probes),
            len(X) * (len(probes) >= len(X)),
        )
    return made


@pytest.fixture(scope="module")
def module_results(exports):
    jobs = [(export.folder / "m.py", export.probes) for export in exports.values()]
    return dict(zip(exports, consumers.run_modules(jobs), strict=True))


each_problem = pytest.mark.parametrize("name", PROBLEMS)


def assert_labels(export, found, rounding=1e-12, as_type=lambda label: label):
    """The optimum puts some training points exactly on a tie of two scores; rounding may then pick either."""
    expected = [[label] for label in export.labels.tolist()]
    if export.model.report()["machines"][0]["negative"] is None:
        for row, f in enumerate(export.f[: export.training_rows]):
            expected[row] = np.array(export.model.classes)[f >= f.max() - rounding].tolist()
    pairs = enumerate(zip(found, expected, strict=True))
    assert [row for row, (label, allowed) in pairs if label not in map(as_type, allowed)] == []


def assert_same(export, labels, f):
    assert_labels(export, labels.tolist())
    assert (f.shape, f.dtype) == (export.f.shape, export.f.dtype)
    np.testing.assert_allclose(f, export.f, rtol=1e-10, atol=1e-10)


@each_problem
def test_json(name, exports, tmp_path):
    export = exports[name]
    loaded = load_model(export.folder / "m.json")
    np.testing.assert_array_equal(loaded.predict(export.probes), export.labels, strict=True)
    assert loaded.decision_function(export.probes).tobytes() == export.f.tobytes()
    assert loaded.report() == export.model.report()
    for file in ("m.json", "m.py", "m.onnx", "m.model"):
        loaded.save(tmp_path / file)
        assert (tmp_path / file).read_bytes() == (export.folder / file).read_bytes()


@each_problem
def test_python_without_the_package(name, exports, module_results):
    assert_same(exports[name], *module_results[name])


@each_problem
def test_onnxruntime(name, exports):
    export = exports[name]
    labels, scores = consumers.run_onnx(export.folder / "m.onnx", export.probes)
    assert scores.shape == (len(labels), len(export.model.report()["machines"]))
    assert_same(export, labels, scores.reshape(export.f.shape))


@each_problem
def test_svm_scale_and_svm_predict(name, exports):
    export = exports[name]
    names = consumers.run_libsvm_tools(export.folder / "m.model", consumers.libsvm_text(export.probes))
    assert_labels(export, names, 1e-4 if (export.folder / "m.model.range").exists() else 1e-12, str)


@each_problem
def test_libsvm_bindings(name, exports):
    consumers.require("libsvm")
    from libsvm.svmutil import svm_load_model, svm_predict

    export = exports[name]
    path, X = export.folder / "m.model", export.probes
    if (ranges := export.folder / "m.model.range").exists():
        _, low, high = np.loadtxt(ranges, skiprows=2, ndmin=2).T
        X = -1 + 2 * (X - low) / (high - low)
    numbers, _, values = svm_predict([], X.tolist(), svm_load_model(str(path)), "-q")
    assert_labels(export, consumers.class_names(path, [f"{n:.0f}" for n in numbers]), as_type=str)
    expected = -export.f.reshape(len(X), -1)
    if export.model.report()["machines"][0]["negative"] is None:
        first, second = np.triu_indices(export.f.shape[1], 1)
        expected = export.f[:, ::-1][:, first] - export.f[:, ::-1][:, second]
    np.testing.assert_allclose(values, expected, rtol=1e-6, atol=1e-6)


def test_the_special_problems_are_what_they_claim(exports):
    for seed in range(5):
        tie = exports[f"vote-tie-{seed}"]
        assert (tie.f[-1] > 0).tolist() in ([True, False, True], [False, True, False])
        assert tie.labels[-1] == "a"
    assert exports["timestamps"].labels.tolist() == list("000111")
    assert exports["fractional-float"].labels.tolist() == [1.2] * 3 + [1.7] * 3
    for name, label in {"zero-linear": "b", "zero-rbf-binary": "b", "zero-rbf-ovo": "c"}.items():
        assert not exports[name].f.any() and exports[name].labels.tolist() == [label]
    scores = exports["zero-rbf-ovr"]
    assert len(set(scores.f[0])) == 1 and scores.labels.tolist() == ["a"]
    assert all(len(set(exports["-".join(key)].labels)) > 1 for key in product(KERNELS, MODES, SCALES))


def test_a_region_of_ties_brings_a_warning(tmp_path):
    model = fit(np.arange(16.0)[:, None], np.repeat(list("abcd"), 4), kernel="linear", multiclass="ovr")
    np.testing.assert_allclose(model.decision_function([[0], [15]])[:, 1:3], -1, atol=1e-6)
    with pytest.warns(UserWarning, match=r"b and c have w = 0.*one-vs-one"):
        model.save(tmp_path / "m.py")
