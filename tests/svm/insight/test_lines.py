import math

import numpy as np
import pytest
from scipy.optimize import minimize_scalar

from svmplayground.svm.formulations import LOSSES
from svmplayground.svm.insight.lines import Hyperplane, score_line

POINTS, SIGN = np.array([[3.0, 3], [4, 3], [1, 1]]), np.array([1.0, 1, -1])
HARD = np.full(3, np.inf)
HINGE = LOSSES["hinge"]


@pytest.mark.parametrize("ends", [[(4, 0), (0, 4)], [(0, 4), (4, 0)]])
def test_a_hard_margin_line_faces_the_positive_class_and_reaches_the_nearest_point(ends):
    plane, errors, objective = score_line(*np.array(ends, dtype=float), POINTS, SIGN, HARD, HINGE)
    assert (*plane.w, plane.b, plane.margin) == pytest.approx((0.5, 0.5, -2, math.sqrt(8)))
    assert (errors, objective) == (0, pytest.approx(0.25))


@pytest.mark.parametrize(("x", "errors"), [(3.5, 1), (3.0, 0), (1.0, 1)])
def test_a_line_past_or_through_a_point_has_no_hard_margin(x, errors):
    verdict = score_line(np.array([x, 0.0]), np.array([x, 1.0]), POINTS, SIGN, HARD, HINGE)
    assert (verdict.feasible, verdict.errors, verdict.plane.norm) == (False, errors, 1)


@pytest.mark.parametrize("seed", range(40))
def test_the_soft_objective_is_the_least_over_every_multiple_of_the_line(seed):
    random = np.random.default_rng(seed)
    sign = random.choice([-1.0, 1.0], 30)
    points = random.normal(size=(30, 2)) + seed % 4 * sign[:, None]
    bound = 10 ** random.uniform(-2, 2) * np.where(sign > 0, 1, 3.0)
    start, end = random.normal(size=(2, 2))
    side = np.linalg.det(np.stack([np.tile(end - start, (30, 1)), points - start], axis=1))
    least = minimize_scalar(
        lambda s: s * s * np.sum((end - start) ** 2) / 2 + bound @ np.maximum(0, 1 - s * sign * side),
        bracket=(-1, 1),
        tol=1e-12,
    )
    plane, errors, objective = score_line(start, end, points, sign, bound, HINGE)
    f = points @ plane.w + plane.b
    assert objective == pytest.approx(least.fun, rel=1e-7)
    assert objective == pytest.approx(plane.w @ plane.w / 2 + bound @ np.maximum(0, 1 - sign * f))
    assert errors == np.sum(sign * f < 0)


def test_distance_and_foot_by_a_three_four_five_triangle():
    plane = Hyperplane.of(np.array([3.0, 4.0]), -10.0)
    assert (plane.offset, plane.margin, plane.times(2).margin, plane.times(2).b) == (2, 0.4, 0.2, -20)
    assert plane.distance(np.array([5.0, 5.0])) == pytest.approx(5)
    assert plane.foot(np.array([5.0, 5.0])) == pytest.approx([2, 1])
