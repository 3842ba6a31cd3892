"""A model that is called converged predicts, in every form, the f that the solver certified."""

import runpy
from dataclasses import replace

import numpy as np
import pytest

from svmplayground.formats.models import read_model, save_model
from svmplayground.svm.models.params import Params
from svmplayground.svm.training.problem import Problem
from svmplayground.svm.training.spot_check import held_to_certificate
from svmplayground.svm.training.trainer import Trainer

KERNELS = [
    {"kernel": "linear"},
    {"kernel": "poly", "degree": 2},
    {"kernel": "rbf"},
    {"kernel": "map", "map": "x1, x2, x1^2, x1*x2"},
    {"kernel": "formula", "formula": "exp(-gamma*dist)"},
]


def drawn(seed):
    random = np.random.default_rng(seed)
    Z = random.standard_normal((int(random.integers(10, 150)), 2))
    X = Z * 10.0 ** random.choice([0, 0, -3, 1, 6], 2) + random.choice([0, 2000, 1e6, 1e9], 2)
    signal = Z[:, 0] ** 2 + Z[:, 1] + random.choice([0, 0.5]) * random.standard_normal(len(Z))
    task, y, classes = (
        ("regress", 100 * signal, ())
        if seed % 3 == 0
        else ("classify", (signal > np.median(signal)) * 1, ("a", "b"))
    )
    params = Params(C=10.0 ** random.integers(-1, 4), task=task, scale="none", **KERNELS[seed % len(KERNELS)])
    return Problem.of(X, y, classes, params)


@pytest.mark.parametrize("seeds", np.arange(120).reshape(8, -1).tolist(), ids=lambda seeds: seeds[0])
def test_random_problems_with_offset_and_huge_columns(seeds, tmp_path):
    converged = 0
    for problem in map(drawn, seeds):
        model = problem.solve(Trainer(warm=False, most_steps=200_000))
        if model.status != "converged":
            continue
        converged += 1
        solution, unit = model.machines[0].solution, 1.0 if problem.classes else problem.y.std()
        for suffix in (".json", ".py"):
            save_model(model, tmp_path / f"m{suffix}")
        for f in (
            model.decision(problem.X),
            read_model(tmp_path / "m.json")[0].decision(problem.X),
            runpy.run_path(tmp_path / "m.py")["decision_function"](problem.X),
        ):
            allowed = unit * max(problem.params.tol, solution.violation)
            assert np.abs(f.ravel() - solution.f).max() <= allowed, problem.params
    assert converged >= 5


def test_a_model_that_lost_its_answer_is_not_converged():
    problem = Problem.of(np.arange(8.0)[:, None], np.arange(8) // 4, ("a", "b"), Params("poly", scale="none"))
    model = problem.solve(Trainer(warm=False))
    [machine] = model.machines
    spoilt = machine._replace(solution=machine.solution._replace(bias=machine.bias + 1))
    assert held_to_certificate(model, problem.X).status == "converged"
    assert held_to_certificate(replace(model, machines=(spoilt,)), problem.X).status == "not_converged"
