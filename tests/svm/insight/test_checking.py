import math
import random

import numpy as np
import pytest
from scipy.optimize import minimize

from svmplayground.errors import InputError
from svmplayground.svm.formulations.notation import USUAL
from svmplayground.svm.insight.answers import Answer, Given, read_numbers
from svmplayground.svm.insight.checking import check, read_answer
from svmplayground.svm.insight.exercise import TOL, Exercise
from svmplayground.svm.training.trainer import Trainer
from tests.driver import case_scene, scene_of

HARD = {"kernel": "linear", "C": math.inf}
POLY = {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1}
THREE, SEVEN = "textbook_three_points_hard.csv", "textbook_seven_points.csv"


def exercise_of(scene):
    problem = scene.with_params(tol=TOL).problem
    return Exercise.of(problem.solve(Trainer(warm=False)), problem.X)


def mark(case, settings=HARD, with_half=True, **texts):
    exercise = exercise_of(case_scene(case, **settings))
    notation = USUAL.switched(with_half)
    return check(exercise, read_answer(exercise, **texts, notation=notation), notation)


def faults(verdict):
    return {each.name: (each.places + 1).tolist() for each in verdict.conditions if each.fault}


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("(1/2, −1/3)", [0.5, -1 / 3]),
        ("[–2; 1e-2]", [-2, 0.01]),
        ("1 -1", [1, -1]),
        ("0,5", [0, 5]),
        ("(1+1)/2, (3)", [1, 3]),
        ("√2/2, 2sqrt(3)", [2**-0.5, 12**0.5]),
        ("-½, 1 / 4", [-0.5, 0.25]),
        ("2: 1/4", [0, 0.25]),
    ],
)
def test_numbers_are_read_as_people_write_them(text, values):
    assert read_numbers(text, "w", [1, 2]).values == pytest.approx(values)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1", "needs 2 numbers"),
        ("0,5, 0,5", "decimal mark is a point"),
        ("1, x1", "entry 2: “x1” is no number"),
        ("1/0, 1", "entry 1: 1/0 has no value"),
        ("1, 1e200", "too large"),
        ("1, (2", "never closed"),
        ("3: 1", "number 3 is not in this problem"),
        ("1: 1, 1: 2", "comes twice"),
    ],
)
def test_a_mistake_names_its_cause_and_entry(text, message):
    with pytest.raises(InputError, match=message):
        read_numbers(text, "w", [1, 2])


def test_random_text_gives_a_verdict_or_a_refusal():
    exercise, draw = exercise_of(case_scene(THREE, **HARD)), random.Random(1)
    pieces = [*"0123.,,-/()^: ;e√½γ₁", "sqrt", "1e99", "0.33", "pi"]
    verdicts = 0
    for _ in range(500):
        entries = ["".join(draw.choices(pieces, k=draw.choice((1, 1, 1, 2, 5)))) for _ in range(3)]
        try:
            answer = read_answer(exercise, w=",".join(entries[:2]), b=entries[2])
            verdicts += not check(exercise, answer).is_right
        except InputError:
            continue
    assert verdicts > 2


@pytest.mark.parametrize("share", [0, 1, 2, 2.5, 3])
def test_every_optimal_alpha_of_the_seven_points_is_right(share):
    verdict = mark(SEVEN, alpha=f"0, {share}, {4 - share}, 0, {share - 1}, {5 - share}, 0")
    assert verdict.is_right == (share >= 1)
    if share >= 1:
        assert verdict.working.alpha[1] == pytest.approx(share, abs=1e-7)
        assert (verdict.primal, verdict.dual, verdict.working.b) == pytest.approx((4, 4, 1))
    else:
        assert faults(verdict) == {"box": [5]}


def test_rounded_numbers_are_right_only_where_an_optimum_rounds_to_them():
    verdict = mark(SEVEN, alpha="2: 1.33, 3: 2.67, 5: 0.33, 6: 3.66")
    assert (verdict.is_right, verdict.is_rounded, verdict.differs) == (True, True, True)
    assert not mark(SEVEN, alpha="2: 1.33, 3: 2.67, 5: 0.36, 6: 3.64").is_right
    five = "textbook_five_points_1d_poly2_soft.csv", POLY | {"C": 100}
    assert (
        mark(*five, alpha="0, 2.5, 0, 7.333, 4.833", b="9").headline == "Right, to the digits that you gave."
    )
    assert not mark(*five, alpha="0, 2.5, 0, 7.35, 4.85").is_right
    assert not mark(*five, alpha="0, 5/2, 0, 22/3, 29/6", b="8").is_right
    assert not mark(THREE, alpha="0.3, 0, 0.3").is_right


def test_a_scaled_line_is_the_same_line_unless_it_faces_the_wrong_way():
    verdict = mark(SEVEN, w="-1, 1", b="0.5")
    assert (verdict.is_right, verdict.scale) == (True, pytest.approx(0.5))
    assert "w = (−2, 2) and b = 1" in verdict.remarks[0]
    assert mark(SEVEN, w="-0.707, 0.707", b="0.354").is_right
    turned = mark(SEVEN, w="2, -2", b="-1")
    assert not turned.is_right
    assert "wrong way" in turned.remarks[0]


def test_a_wrong_answer_says_what_breaks_where_and_what_it_proves():
    verdict = mark(THREE, w="1/2, 1/2", b="-5/2")
    assert faults(verdict) == {"feasible": [1]}
    assert "This rule is not met: y·f ≥ 1. Point 1 has y·f = 0.5." in verdict.sentences()
    assert verdict.primal is None
    verdict = mark(THREE, w="1, 0", b="-2")
    assert (verdict.is_right, verdict.primal, verdict.optimum) == (False, 0.5, pytest.approx(0.25))
    assert verdict.bound.endswith("at most 0.5.")
    verdict = mark(THREE, w="1, 0", b="-2", alpha="0, 1/10, 1/10")
    assert faults(verdict) == {"margin_slackness": [2], "stationary": []}
    assert verdict.bound.endswith("between 0.135 and 0.5.")  # 0.2 − ½(0.3² + 0.2²)
    verdict = mark(THREE, alpha="1/4, 0, 1/2")
    assert "balance" in faults(verdict)
    assert verdict.dual is None


def test_any_b_of_the_interval_is_right():
    """Every α is C and w = (0.08, 0), so b is held only by y·f ≤ 1 at the outermost points."""
    case = "bias_not_unique.csv", {"kernel": "linear", "C": 0.01}
    data = case_scene(case[0]).data
    low, high = -1 - 0.08 * data.X[data.y == 0, 0].min(), 1 - 0.08 * data.X[data.y == 1, 0].max()
    for b, right in ((low, True), (high, True), (low - 0.01, False), (high + 0.01, False)):
        for texts in ({"w": "2/25, 0"}, {"alpha": "1/100, 1/100, 1/100, 1/100"}):
            verdict = mark(*case, b=f"{b:.6f}", **texts)
            assert (verdict.is_right, verdict.differs) == (right, right)


def test_the_other_notation_doubles_the_multipliers_and_objectives():
    verdict = mark(THREE, with_half=False, alpha="1/2, 0, 1/2", w="1/2, 1/2")
    assert (verdict.is_right, verdict.dual) == (True, pytest.approx(0.5))
    assert "with the ½" in mark(THREE, with_half=False, alpha="1/4, 0, 1/4").remarks[0]


def test_without_a_solution_nothing_is_right():
    verdict = mark("textbook_xor_poly2.csv", alpha="1, 1, 1, 1")
    assert (verdict.is_right, verdict.optimum, verdict.dual) == (False, None, 4)
    assert "no answer is right" in verdict.remarks[-1]


@pytest.mark.parametrize("loss", ["hinge", "squared"])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_an_independent_optimum_is_right_under_weights_and_scaling(loss, kernel):
    draw = np.random.default_rng(3)
    y = np.repeat([-1.0, 1.0], (5, 3))
    X = (draw.normal(size=(8, 2)) + y[:, None] / 2) * (1, 40)
    settings = {"kernel": kernel, "gamma": 0.5, "loss": loss, "class_weight": "balanced", "scale": "standard"}
    exercise = exercise_of(scene_of(X, y.astype(int), C=2, **settings))
    Z, price = (X - X.mean(0)) / X.std(0), 2 * np.where(y < 0, 8 / 10, 8 / 6)
    K = Z @ Z.T if kernel == "linear" else np.exp(-0.5 * ((Z[:, None] - Z) ** 2).sum(2))
    Q = np.outer(y, y) * K + np.diag((loss == "squared") / (2 * price))
    best = minimize(
        lambda a: (a @ Q @ a / 2 - a.sum(), Q @ a - 1),
        np.zeros(8),
        jac=True,
        bounds=[(0, C if loss == "hinge" else None) for C in price],
        constraints={"type": "eq", "fun": lambda a: a @ y},
        tol=1e-14,
    )
    verdict = check(exercise, read_answer(exercise, alpha=", ".join(f"{a:.3f}" for a in best.x)))
    assert (verdict.is_right, verdict.primal) == (True, pytest.approx(-best.fun))
    shrunk = 0.9 * exercise.alpha
    verdict = check(exercise, Answer(alpha=Given.exactly(shrunk)))
    assert not verdict.is_right
    assert verdict.dual == pytest.approx(shrunk.sum() - shrunk @ Q @ shrunk / 2)
    assert verdict.dual < -best.fun < verdict.primal
