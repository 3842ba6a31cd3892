"""Sparse and dense forms of one problem, against each other and against LIBSVM."""

import json
import runpy
import subprocess

import numpy as np
import pytest
from scipy import sparse
from sklearn import svm
from sklearn.datasets import dump_svmlight_file

from svmplayground import estimator, fit, load_model, tune
from svmplayground.errors import InputError
from svmplayground.svm.base.sparse import SparseRows
from svmplayground.svm.solvers import gram
from tests.paths import PUBLIC_DATA

KERNELS = ["linear", "rbf", "poly", "sigmoid"]


def rows(count=150, columns=700, seed=0):
    random = np.random.default_rng(seed)
    X = sparse.random_array((count, columns), density=0.02, rng=random, format="lil")
    X[:, :6] = random.random((count, 6)) * (random.random((count, 6)) < 0.5)
    X = sparse.csr_matrix(X)
    return X, X[:, :3].sum(axis=1).A1 - X[:, 3:6].sum(axis=1).A1 + 0.2 * random.standard_normal(count)


X, TARGET = rows()
NEW = rows(40, seed=1)[0]
TWO, THREE = (TARGET > 0).astype(int), np.digitize(TARGET, [-0.4, 0.4])
TASKS = {
    "two classes": (TWO, {"C": 3}, svm.SVC),
    "three classes": (THREE, {"C": 3}, svm.SVC),
    "nu": (TWO, {"nu": 0.4}, svm.NuSVC),
    "regression": (TARGET, {"C": 2, "epsilon": 0.1}, svm.SVR),
    "outliers": (None, {"nu": 0.3}, svm.OneClassSVM),
}


@pytest.fixture(autouse=True)
def never_dense(monkeypatch):
    dense = SparseRows.dense

    def watched(own, *columns):
        found = dense(own, *columns)
        assert found.shape[1] <= 250 or len(found) == 1
        return found

    monkeypatch.setattr(SparseRows, "dense", watched)


@pytest.mark.parametrize("most_stored", [5800, 100])
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("task", TASKS)
def test_f_is_that_of_dense_rows_and_of_libsvm(task, kernel, most_stored, monkeypatch):
    monkeypatch.setattr(gram, "MOST_STORED_POINTS", most_stored)
    y, prices, peer = TASKS[task]
    shape = {"linear": {}, "rbf": {"gamma": 0.2}}.get(kernel, {"gamma": 0.05, "coef0": 0.1})
    settings = {"kernel": kernel, "tol": 1e-7, **prices, **shape}
    own = {"task": {"regression": "regress", "outliers": "outliers"}.get(task, "classify")}
    f = fit(X, y, **settings, **own).decision_function(NEW)
    np.testing.assert_allclose(
        f, fit(X.toarray(), y, scale="none", **settings, **own).decision_function(NEW.toarray()), atol=1e-4
    )
    theirs = peer(**settings, **{"decision_function_shape": "ovo"} if y is THREE else {}).fit(X, y)
    expected = theirs.predict(NEW) if task == "regression" else theirs.decision_function(NEW)
    np.testing.assert_allclose(f, -expected if y is THREE else expected, atol=1e-3)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize(
    "settings", [{"multiclass": "joint"}, {"multiclass": "ovr", "loss": "squared"}, {"C": np.inf}]
)
def test_the_other_machines_too(kernel, settings):
    found = fit(X, THREE, kernel=kernel, tol=1e-7, **settings)
    dense = fit(X.toarray(), THREE, kernel=kernel, tol=1e-7, scale="none", **settings)
    assert found.report()["params"] == pytest.approx(dense.report()["params"])
    np.testing.assert_allclose(
        found.decision_function(NEW), dense.decision_function(NEW.toarray()), atol=1e-4
    )


def test_a_column_far_from_the_origin_loses_no_digits():
    far = sparse.hstack([X, 1e8 * (np.arange(150) % 2)[:, None] + TARGET[:, None]]).tocsr()
    found, dense = (fit(own, TWO, gamma=0.3, scale="none", tol=1e-6) for own in (far, far.toarray()))
    np.testing.assert_allclose(
        found.decision_function(far), dense.decision_function(far.toarray()), atol=1e-4
    )


@pytest.mark.parametrize(("scale", "spread"), [("standard", np.std), ("minmax", np.max)])
def test_scaling_divides_and_does_not_shift(scale, spread):
    by = spread(X.toarray(), axis=0)
    by[by == 0] = 1
    expected = svm.SVC(kernel="poly", gamma=0.01, coef0=1, tol=1e-7).fit(X.toarray() / by, TWO)
    found = fit(X, TWO, kernel="poly", gamma=0.01, coef0=1, scale=scale, tol=1e-7)
    np.testing.assert_allclose(
        found.decision_function(NEW), expected.decision_function(NEW.toarray() / by), atol=1e-3
    )


@pytest.mark.parametrize(
    "settings", [{"kernel": "linear", "scale": "standard"}, {"kernel": "linear"}, {}, {"kernel": "poly"}]
)
def test_every_export_gives_the_same_answers(settings, tmp_path):
    model = fit(X, THREE, **settings)
    for suffix in ("json", "py", "model"):
        model.save(tmp_path / f"m.{suffix}")
    f = model.decision_function(NEW)
    assert (load_model(tmp_path / "m.json").decision_function(NEW) == f).all()
    assert len(json.loads((tmp_path / "m.json").read_text())["vectors"]["values"]) <= X.nnz
    np.testing.assert_allclose(runpy.run_path(str(tmp_path / "m.py"))["decision_function"](NEW), f, atol=1e-9)
    dump_svmlight_file(NEW, np.zeros(40), str(tmp_path / "new"), zero_based=False)
    subprocess.run(["svm-predict", "-q", "new", "m.model", "said"], cwd=tmp_path, check=True)
    assert (np.loadtxt(tmp_path / "said") == model.predict(NEW)).all()
    with pytest.raises(InputError, match="ONNX takes only dense rows"):
        model.save(tmp_path / "m.onnx")


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
def test_the_shares_add_up(kernel):
    model = fit(X, TWO, kernel=kernel)
    shares, empty = model.explain(NEW[:5]), model.decision_function(np.zeros((1, 700)))
    assert shares.shape == (5, 700) and shares.nnz == NEW[:5].nnz
    np.testing.assert_allclose(shares.sum(axis=1), model.decision_function(NEW[:5]) - empty, atol=1e-9)


def test_the_estimators_keep_them_sparse():
    wide = sparse.hstack([X, sparse.csr_matrix((150, 2_000_000))]).tocsr()
    ours, theirs = (kind(tol=1e-6).fit(wide, THREE) for kind in (estimator.SVC, svm.SVC))
    np.testing.assert_allclose(ours.decision_function(wide), theirs.decision_function(wide), atol=1e-3)
    assert sparse.issparse(ours.support_vectors_)


@pytest.mark.parametrize("y", [TWO, TARGET])
def test_the_search_compares_kernels(y):
    found = {own["model"]: own["score"] for own in tune(X[:, :40], y, compare=True).report()["comparison"]}
    assert len(found) == 5 and all(
        score > found["baseline"] + 0.2 for name, score in found.items() if name != "baseline"
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fit(sparse.csr_array((3, 6_000_000)), [0, 1, 0]), "the limit is 5,000,000"),
        (lambda: fit(sparse.csr_array([[0, 1], [np.nan, 0]]), [0, 1]), r"X\[1, 0\] is nan"),
        (lambda: fit(X, TWO).predict(X[:, :5]), "X has 5 features, but the model takes 700"),
        (lambda: fit(X, TWO, feature_map="x1, x2"), "only inner products and distances"),
        (lambda: fit(X, np.where(TWO, 1, np.nan)), r"y\[\d+\] is missing"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("zero_based", [False, True])
def test_a_wide_libsvm_file_stays_sparse_by_command(command, zero_based, tmp_path):
    dump_svmlight_file(X, TWO, str(tmp_path / "train"), zero_based=zero_based)
    narrow = NEW[:, 1:300]  # a few rows of a test file may look like a narrow table, or like other indices
    narrow = sparse.hstack([sparse.csr_matrix((40, 1)), narrow, sparse.csr_matrix((40, 400))]).tocsr()
    dump_svmlight_file(narrow, np.arange(40) % 2, str(tmp_path / "new"), zero_based=zero_based)
    expected = svm.SVC(gamma=0.2).fit(X, TWO).predict(narrow)
    done = command(
        "train",
        "train",
        "--gamma",
        "0.2",
        "--test",
        "new",
        "--json",
        "-o",
        "m.json",
        "-o",
        "s.svmplay",
        "-o",
        "r.html",
    )
    assert done.report["test_accuracy"] == (expected == np.arange(40) % 2).mean()
    assert done.report["params"]["scale"] == "none"
    assert command("predict", "m.json", "new").out.split() == [*map(str, expected)]
    assert "feature " in command("predict", "m.json", "new", "--why").out
    assert command("train", "s.svmplay", "--json").report["machines"] == done.report["machines"]
    assert (tmp_path / "s.svmplay").stat().st_size < 40 * X.nnz


def test_a_wide_sparse_arff_file_keeps_its_names(command, tmp_path):
    header = [
        "@relation r",
        "@attribute class {a,b}",
        *(f"@attribute w{at} numeric" for at in range(700)),
        "@data",
    ]
    lines = [
        "{"
        + ", ".join(
            ["0 b"] * own + [f"{at + 1} {value}" for at, value in zip(row.indices, row.data, strict=True)]
        )
        + "}"
        for own, row in zip(TWO, X, strict=True)
    ]
    (tmp_path / "t.arff").write_text("\n".join(header + lines))
    command("train", "t.arff", "--kernel", "linear", "-o", "m.json")
    said = [line.split(",") for line in command("predict", "m.json", "t.arff", "--why").out.splitlines()[1:]]
    assert [own[0] for own in said] == ["ab"[own] for own in svm.SVC(kernel="linear").fit(X, TWO).predict(X)]
    assert all(own[1].strip('"').startswith("w") for own in said)


@pytest.mark.skipif(not PUBLIC_DATA.exists(), reason="needs the public data")
def test_a1a_with_no_option(command):
    assert (
        command("train", PUBLIC_DATA / "a1a", "--test", PUBLIC_DATA / "a1a.t", "--json").report[
            "test_accuracy"
        ]
        >= 0.84
    )
