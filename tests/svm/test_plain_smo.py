"""Plain numpy SMO is the reference for the compiled solver, and trains where numba is switched off."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from sklearn.svm import SVR

from svmplayground import fit
from svmplayground.errors import NotSeparableError
from svmplayground.svm.base import engine
from svmplayground.svm.base.dual import Dual
from svmplayground.svm.fields.field import decision_grid
from svmplayground.svm.fields.plane import GridPlane
from svmplayground.svm.kernels.standard import RBF
from svmplayground.svm.solvers.kernel_rows import KernelRows
from svmplayground.svm.solvers.plain import solver as plain
from svmplayground.svm.solvers.solver import CompiledSolver
from tests.optimality import assert_optimal, blobs, case, train
from tests.paths import CASES

EXPECTED = json.loads((CASES / "expected.json").read_text("utf-8"))


@pytest.fixture
def plainly(monkeypatch):
    def call(function, *arguments, **keywords):
        with monkeypatch.context() as patch:
            patch.setattr(engine, "is_compiled", lambda: False)
            return function(*arguments, **keywords)

    return call


@pytest.mark.parametrize("name", EXPECTED)
def test_the_exact_cases(name, plainly):
    expected, (X, y) = EXPECTED[name], case(name)
    settings = expected["params"] | {"tol": 1e-3 if "tolerance" in expected else 1e-7}
    if expected["status"] == "not_separable":
        with pytest.raises(NotSeparableError):
            plainly(fit, X, y, **settings)
        return
    ours, compiled = plainly(fit, X, y, **settings), fit(X, y, **settings)
    assert ours.status == "converged"
    share = expected.get("tolerance", 1e-4)
    if (
        name == "unscaled_linear.csv"
    ):  # no dual solver resolves it in float64, and only the compiled one has the primal
        assert "float64 resolves this problem only so far" in ours.report()["warnings"][0]
        share = ours._model.machines[0].solution.violation
        assert share < 0.01
    np.testing.assert_allclose(
        plainly(ours.decision_function, X), compiled.decision_function(X), share, share
    )


@pytest.mark.parametrize("seed", range(40))
def test_random_problems(seed, plainly):
    random = np.random.default_rng(seed)
    classes = int(random.integers(2, 5))
    X, y = blobs(int(random.integers(8, 60)), int(random.choice([1, 2, 5, 20])), classes, seed=seed)
    weights = random.uniform(0.2, 3, len(y)) if seed % 2 else None
    settings = {
        "kernel": str(random.choice(["linear", "poly", "rbf"])),
        "loss": str(random.choice(["hinge", "squared"])),
        "multiclass": str(random.choice(["ovo", "ovr", "joint"])),
        "C": 10 ** random.uniform(-2, 0.7),
        "tol": 1e-7,
        "weights": weights,
    }
    ours, compiled = plainly(train, X, y, **settings), train(X, y, **settings)
    assert_optimal(ours, X, y, weights)
    np.testing.assert_allclose(plainly(ours.decision, X), compiled.decision(X), atol=1e-4)


@pytest.mark.parametrize("solver", [plain.PlainSolver, CompiledSolver])
def test_a_dual_that_is_no_classifiers(solver):
    """ε-regression has each point twice, once for each side of the tube."""
    X = np.random.default_rng(0).normal(size=(60, 2))
    target, sign = np.sin(2 * X[:, 0]) + X[:, 1], np.repeat([1.0, -1.0], 60)
    dual = Dual(sign, np.full(120, 3.0), np.tile(target, 2) - 0.1 * sign, np.zeros(120))
    solution = solver(KernelRows(RBF(0.5), np.vstack([X, X])), dual).solve(1e-8, lambda: None)
    expected = SVR(gamma=0.5, C=3, epsilon=0.1, tol=1e-9).fit(X, target).predict(X)
    np.testing.assert_allclose(solution.f[:60], expected, atol=1e-4)
    assert solution.primal == pytest.approx(solution.dual, rel=1e-7)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid"])
@pytest.mark.parametrize("down", [3, None])
def test_the_plain_field_is_the_compiled_one(kernel, down, plainly):
    X, y = blobs(90, 4, 3)
    model = train(X * [1, 5, 9, 2] + 3, y, kernel=kernel, scale="standard")
    plane = GridPlane(X[0], 1, down, np.linspace(-9, 20, 37), np.linspace(1, 8, 21))
    np.testing.assert_allclose(plainly(decision_grid, model, plane), decision_grid(model, plane), 1e-9, 1e-9)


@pytest.mark.parametrize("mode", ["ovo", "joint"])
def test_a_crawl_ends_and_says_so(mode, plainly, monkeypatch):
    monkeypatch.setattr(plain, "_MOST_STEPS", 0)
    monkeypatch.setattr(plain, "newton_on_free", lambda smo: None)
    with pytest.warns(Warning, match="reached its limit of steps"):
        assert (
            plainly(fit, *blobs(30, 2, 3), kernel="linear", C=1e7, multiclass=mode).status == "not_converged"
        )


def test_commands_work_with_the_jit_disabled(tmp_path):
    def run(*words):
        command = [sys.executable, "-m", "svmplayground", *words]
        environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
        return subprocess.run(command, env=environment, capture_output=True, check=True, text=True).stdout

    report = json.loads(run("train", "sample:iris", "--json", "--cv", "3", "-o", str(tmp_path / "m.json")))
    assert report["status"] == "converged" and report["cv_accuracy"] > 0.9
    assert len(set(run("predict", str(tmp_path / "m.json"), "sample:iris").split())) == 3
    run("render", "sample:moons", "--size", "200x200", "-o", str(tmp_path / "m.png"))
    assert (tmp_path / "m.png").stat().st_size > 2000
