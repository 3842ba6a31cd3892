"""Inspection, the written derivations and the stepper for ν, outliers and regression. scikit-learn is the oracle."""

import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVR, NuSVC, OneClassSVM

from svmplayground.scene.samples import sample_scene
from svmplayground.svm.base import engine
from svmplayground.svm.formulations.lagrangian import Sample
from svmplayground.svm.formulations.notation import USUAL
from svmplayground.svm.formulations.statement import Letters
from svmplayground.svm.insight import growth
from svmplayground.svm.insight.inspection import Case, inspect
from svmplayground.svm.models.params import Params
from svmplayground.svm.training.trainer import Trainer
from svmplayground.work.assessment import finished_fit
from svmplayground.work.insight.replay import Replay, machine_problem

SCENES = {
    "nu": ("overlap", {"nu": 0.57}),
    "outliers": ("cloud", {"nu": 0.31}),
    "regress": ("curve", {"C": 2.0, "epsilon": 0.3}),
}


def fit_of(task, kernel="rbf", tol=1e-8, times=1.0):
    name, settings = SCENES[task]
    scene = sample_scene(name, size=40).with_params(
        kernel=kernel, gamma=0.3, scale="none", tol=tol, **settings
    )
    if task == "outliers":  # with the origin amid the points a linear machine has w = 0
        scene = scene.with_data(replace(scene.data, X=scene.data.X + 3))
    if times != 1:
        scene = scene.with_data(replace(scene.data, X=scene.data.X * (1, times)))
        scene = scene.with_params(C=2 * times, epsilon=0.3 * times)
    return finished_fit(scene, scene.problem.solve(Trainer(warm=False)))


def inspected(fit):
    return inspect(fit.model, fit.model.machines[0], fit.scene.problem.X)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("task", SCENES)
def test_the_programs_meet_and_every_condition_holds(task, kernel):
    fit = fit_of(task, kernel)
    found, problem = inspected(fit), fit.scene.problem
    kind = {"nu": NuSVC, "outliers": OneClassSVM, "regress": SVR}[task]
    peer = kind(kernel=kernel, gamma=0.3, tol=1e-7, **SCENES[task][1]).fit(problem.X, problem.y)
    f = peer.predict(problem.X) if task == "regress" else peer.decision_function(problem.X)
    rho = 1 / (40 * np.abs(peer.dual_coef_).max()) if task == "nu" else 1.0
    assert found.agreement == pytest.approx(
        problem.y - f if task == "regress" else rho * found.sign * f, abs=1e-4
    )
    assert found.level == pytest.approx({"nu": rho, "outliers": 0, "regress": 0.3}[task], rel=1e-4)
    assert found.primal == pytest.approx(found.dual, abs=1e-6)
    assert max(found.residuals.values()) < 1e-6
    assert set(found.residuals) <= set(fit.model.params.formulation.statement(Letters()).conditions)
    if task != "regress":
        assert found.alpha.sum() == pytest.approx(0.57 if task == "nu" else 0.31 * 40)
    if task == "outliers":
        assert found.counts[Case.WRONG_SIDE] == (f < -1e-4).sum()


def test_a_wrong_answer_breaks_the_conditions():
    fit = fit_of("regress")
    machine = fit.model.machines[0]
    flipped = machine._replace(solution=machine.solution._replace(coef=-machine.coef))
    found = inspect(fit.model, flipped, fit.scene.problem.X)
    assert min(found.residuals["direction"], found.residuals["stationary"], found.gap) > 0.1


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize(("task", "times"), [("nu", 1), ("outliers", 1), ("regress", 1), ("regress", 1e9)])
def test_the_steps_lead_to_the_fit(task, times, compiled, monkeypatch):
    fit = fit_of(task, tol=1e-5, times=times)
    if not compiled:
        monkeypatch.setattr("svmplayground.svm.solvers.kernel_rows.KernelRows.can_be_compiled", False)
        monkeypatch.setattr(engine, "is_compiled", lambda: False)
    replay, X = Replay.of(fit, 0), fit.scene.problem.X
    recording = replay.recording
    assert recording.converged
    assert recording.dual[-1] == pytest.approx(fit.model.machines[0].solution.dual, rel=1e-4)
    assert replay.fit_at(recording.steps).model.decision(X) == pytest.approx(
        fit.model.decision(X), abs=1e-3 * times
    )
    for step in range(8):
        move = recording.move(step)
        assert move.after == pytest.approx(move.before + move.taken * move.direction, abs=1e-9 * times)
        assert move.gain(move.taken) == pytest.approx(np.diff(recording.dual)[step], rel=1e-6)


@pytest.mark.parametrize("task", SCENES)
def test_the_cost_is_measured_on_the_tasks_own_dual(task, monkeypatch):
    monkeypatch.setattr(growth, "SIZES", (40, 90))
    fit = fit_of(task, tol=1e-3)
    own, larger = growth.costs(*machine_problem(fit, 0))
    assert own.steps == pytest.approx(Replay.of(fit, 0).recording.steps, rel=0.6)
    assert larger.size == 90


def value_of(latex, **values):
    """The right side of a typeset equation."""
    text = re.sub(r"\\begin\{array\}\{\w+\}|\\end\{array\}|\\\\ \\; &|&", "", latex).split("=")[1]
    text = text.replace(r"\tfrac{1}{2}", "0.5").replace("{-}", "-").replace(r"\lambda", r"\alpha")
    text = re.sub(
        r"\\?(alpha|beta|xi|mu|w)_\{?(\d)\}?(\^\*)?",
        lambda m: f"({values[m[1] + '_star' * bool(m[3])][int(m[2]) - 1]})",
        text,
    )
    text = re.sub(r"\\rho|\bb\b", lambda m: f"({values[m[0].lstrip(chr(92))]})", text)
    text = re.sub(r"\|(.*?)\|", r"(abs\1)", text)
    return eval(re.sub(r"(?<=[\d)])\(", "*(", text).replace("^", "**"))


@pytest.mark.parametrize(
    ("task", "half"), [("nu", 0.5), ("outliers", 0.5), ("regress", 0.5), ("regress", 1.0)]
)
def test_the_written_lagrangian_is_lowest_at_the_written_dual(task, half):
    X, target = np.array([[3, 3], [4, -1], [1, 0]]), np.array([2, -1, 0.5])
    y = np.array([1, 1, -1]) if task == "nu" else np.ones(3)
    alpha, star, price = np.array([0.1, 0.2, 0.3]), np.zeros(3), np.array([2, 2, 0.5])
    if task == "regress":
        alpha, star = np.array([0.1, 0.2, 0]), np.array([0, 0, 0.3])
    formulation = Params(**({"nu": 0.5} if task == "nu" else {"task": task})).formulation
    shape = [1, 2, 3], y.tolist(), price.tolist(), X.tolist(), (X @ X.T).tolist(), True
    letters = Letters(USUAL.switched(half < 1))
    stages = formulation.lagrangian(Sample(*shape, letters, target.tolist(), 0.25, 0.6), letters)
    own, beta = {stage.name: stage.own for stage in stages}, alpha - star
    w = (beta * y) @ X / (2 * half)
    dual = (beta @ target - 0.25 * np.abs(beta).sum()) * (task == "regress") - half * w @ w
    assert value_of(own["dual"], alpha=alpha, beta=beta) == pytest.approx(dual)
    draw = np.random.default_rng(0).random
    free = {"b": draw(), "rho": draw(), "xi": draw(3), "xi_star": draw(3)}  # L must not depend on these
    given = free | {"alpha": alpha, "alpha_star": star, "mu": price - alpha, "mu_star": price - star}
    assert value_of(own["L"], w=w, **given) == pytest.approx(dual)
    assert value_of(own["L"], w=w + 0.1, **given) == pytest.approx(dual + half * 0.02)
