"""The typeset sums are read back as arithmetic, and held against the definitions."""

import math
import re

import numpy as np
import pytest

from svmplayground.scene.samples import sample_scene
from svmplayground.svm.formulations import LOSSES
from svmplayground.svm.formulations.lagrangian import Sample
from svmplayground.svm.formulations.notation import USUAL
from svmplayground.svm.formulations.statement import Letters
from tests.driver import case_scene

X, Y, PRICE = np.array([[3, 3], [4, -1], [1, 0], [-2, 1]]), np.array([1, 1, -1, -1]), np.array([2, 2, 5, 0.5])


def equations(latex, **values):
    """Each one's left side and right side, as numbers where they can be."""
    text = re.sub(r"\\begin\{array\}\{\w+\}|\\end\{array\}|\\\\ \\; &|&", "", latex)
    text = text.replace(r"\tfrac{1}{2}", "0.5").replace("{-}", "-").replace(r"\lambda", r"\alpha")
    text = re.sub(r"\\?(alpha|xi|mu|w)_\{?(\d)\}?", lambda m: f"({values[m[1]][int(m[2]) - 1]})", text)
    text = re.sub(r"(?<=[\d)])\(", "*(", text.replace("b)", "B)").replace("b ", "B ")).replace("^", "**")
    return [
        [
            eval(side.strip(), {"B": values["b"], "L": None, "D": None}) if "|" not in side else None
            for side in line.split("=")
        ]
        for line in text.split(r"\\")
    ]


@pytest.mark.parametrize("with_half", [True, False])
@pytest.mark.parametrize(
    ("loss", "hard"), [("hinge", True), ("squared", True), ("hinge", False), ("squared", False)]
)
def test_the_written_sums_are_the_lagrangian_and_at_its_lowest_the_dual(loss, hard, with_half):
    letters = Letters(USUAL.switched(with_half), hard=hard)
    sample = Sample([1, 2, 3, 4], Y.tolist(), PRICE.tolist(), X.tolist(), (X @ X.T).tolist(), True, letters)
    own = {stage.name: stage.own for stage in LOSSES[loss].lagrangian(sample, letters)}
    half, power = 0.5 if with_half else 1.0, LOSSES[loss].power

    def lagrangian(w, b, xi, alpha, mu):
        slack = 0 if hard else PRICE @ xi**power - alpha @ xi - (mu @ xi if power == 1 else 0)
        return half * w @ w - alpha @ (Y * (X @ w + b) - 1) + slack

    draw = np.random.default_rng(0)
    anywhere = {"w": draw.random(2), "b": 0.7} | {name: draw.random(4) for name in ("xi", "alpha", "mu")}
    assert equations(own["L"], **anywhere)[0][1] == pytest.approx(lagrangian(**anywhere))
    alpha = np.array([0.1, 0.4, 0.3, 0.2])
    lowest = anywhere | {"alpha": alpha, "w": (alpha * Y) @ X / (2 * half), "mu": PRICE - alpha}
    lowest |= {"xi": alpha / (2 * PRICE)} if power == 2 else {}
    for name in ("w", "b", "xi"):  # it is indeed stationary
        ahead, behind = (lagrangian(**lowest | {name: lowest[name] + step}) for step in (0.1, -0.1))
        assert ahead == pytest.approx(behind)
    assert (own["slack"] == "") == hard
    for name in ("w", "b", *["slack"] * (not hard)):
        for left, right in equations(own[name], **lowest):
            assert left == pytest.approx(right)
    assert equations(own["substitution"], **lowest)[0][1] == pytest.approx(half * lowest["w"] @ lowest["w"])
    assert equations(own["dual"], **lowest)[0][1] == pytest.approx(lagrangian(**lowest))


def page_of(app, scene):
    app.load(scene)
    view = app.open_view("inspect")
    app.pick_view("inspect", "lagrangian")
    app.settle()
    return view.lagrangian


def test_it_steps_to_the_textbook_dual_in_either_notation(app):
    page = page_of(app, case_scene("textbook_three_points_hard.csv", kernel="linear", C=math.inf))
    assert r"\alpha_{2}(4w_1 + 3w_2 + b - 1)" in page.own.wanted
    for _ in range(5):
        app.press(app.window.drawer.view.derivation.pager.next)
    app.settle()
    assert r"- 9\alpha_{1}^2 - 12.5\alpha_{2}^2 - \alpha_{3}^2" in page.own.wanted
    assert dict(page.figures.rows)["D"] == "0.25"
    app.store.choose_notation("margins")
    app.settle()
    assert r"- 4.5\lambda_{1}^2" in page.own.wanted
    assert dict(page.figures.rows)["D"] == "0.5"
    app.wait_until(lambda: not page.own.outdated)


def test_of_many_points_it_writes_out_the_selected_one(app):
    page = page_of(app, sample_scene("overlap", size=200))
    app.store.select(app.store.scene.data.ids[149:150])
    app.settle()
    assert r"\varphi(x_{150})" in page.own.wanted
    assert page.own.wanted.count("varphi") == 3
    assert "3 of the 200 points" in page.about.text()
