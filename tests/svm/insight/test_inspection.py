import math

import numpy as np
import pytest
from sklearn.svm import SVC

from svmplayground.scene.samples import sample_scene
from svmplayground.svm.insight.inspection import Case, inspect
from svmplayground.svm.training.trainer import Trainer


def solved(name, size=80, **params):
    problem = sample_scene(name, size=size).with_params(tol=1e-8, **params).problem
    return problem, problem.solve(Trainer())


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("weights", ["none", "balanced"])
def test_multipliers_slack_and_objectives_match_libsvm(kernel, weights):
    problem, model = solved("unbalanced", kernel=kernel, C=2.0, gamma=0.3, class_weight=weights)
    found = inspect(model, model.machines[0], problem.X)
    peer = SVC(kernel=kernel, C=2, gamma=0.3, tol=1e-9, class_weight=None if weights == "none" else weights)
    f = peer.fit(problem.X, problem.y).decision_function(problem.X)
    coef, sign = peer.dual_coef_[0], 2 * problem.y - 1
    norm = coef @ (f[peer.support_] - peer.intercept_)
    assert found.alpha[peer.support_] == pytest.approx(np.abs(coef), abs=1e-3)
    assert found.slack == pytest.approx(np.maximum(0, 1 - sign * f), abs=1e-4)
    assert (found.primal, found.dual) == pytest.approx([np.abs(coef).sum() - norm / 2] * 2, rel=1e-5)
    assert found.counts[Case.WRONG_SIDE] == np.sum(sign * f < 0)
    assert max(found.residuals.values()) < 1e-6


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_residuals_expose_a_wrong_answer(kernel):
    problem, model = solved("overlap", kernel=kernel, C=1.0)
    machine = model.machines[0]
    coef = np.where(machine.coef > 0, 1.5, 0.5) * machine.coef
    spoilt = machine._replace(solution=machine.solution._replace(coef=coef, f=machine.solution.f * 1.1))
    residuals = inspect(model, spoilt, problem.X).residuals
    assert residuals["box"] == pytest.approx(0.5)
    assert residuals["balance"] == pytest.approx(np.abs(machine.coef).sum() / 2)
    assert min(residuals[name] for name in ("margin_slackness", "bound_slackness", "stationary")) > 1e-3


def test_the_shortest_segment_is_as_long_as_any_corner_comes_to_the_other_hull():
    problem, model = solved("blobs", kernel="linear", C=math.inf)
    found = inspect(model, model.machines[0], problem.X)
    distances = []
    for corners, other in (found.hulls(), found.hulls()[::-1]):
        for start, end in zip(other, np.roll(other, 1, axis=0), strict=True):
            along = np.clip((corners - start) @ (end - start) / np.sum((end - start) ** 2), 0, 1)
            distances += np.hypot(*(corners - start - np.outer(along, end - start)).T).tolist()
    segment = found.shortest_segment()
    assert math.dist(*segment) == pytest.approx(min(distances))
    assert segment.mean(axis=0) @ found.w + found.b == pytest.approx(0, abs=1e-7)
