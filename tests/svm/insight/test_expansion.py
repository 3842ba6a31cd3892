import re

import numpy as np
import pytest

from svmplayground.svm.fields.field import scaled_grid
from svmplayground.svm.fields.plane import ScaledPlane
from svmplayground.svm.insight.expansion import multiplied_out
from svmplayground.svm.kernels.arithmetic import evaluate
from svmplayground.svm.training.trainer import Trainer
from svmplayground.ui.text import written_out
from tests.driver import case_scene, scene_of


def solved(scene):
    model = scene.problem.solve(Trainer())
    return model, model.machines[0]


def rings(features=2, classes=2, **settings):
    X = np.random.default_rng(0).normal(size=(50, features))
    y = np.digitize(np.hypot(*X.T[:2]), [1.1, 1.7][: classes - 1])
    return scene_of(X * 3 + 40, y, scale="standard", tol=1e-7, **settings)


@pytest.mark.parametrize(
    "settings",
    [
        {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1},
        {"kernel": "formula", "formula": "(1 + x1*z1 + x2*z2)^2"},
        {"kernel": "map", "map": "x1, x2, x1*x2"},
    ],
)
def test_xor_reads_as_in_the_textbook(settings):
    assert written_out(*solved(case_scene("textbook_xor_poly2.csv", C=100, **settings))) == "f(x) = −x₁x₂"


def test_the_five_points_give_their_parabola():
    """With α = (0, 2.5, 0, 22/3, 29/6), f = ⅔x² − 5⅓x + 9."""
    scene = scene_of(
        [[1], [2], [4], [5], [6]], [1, 1, 0, 0, 1], kernel="poly", degree=2, gamma=1, C=100, tol=1e-8
    )
    assert re.sub(r"\s", "", written_out(*solved(scene))) == "f(x)=0.66667x₁²−5.3333x₁+9"


@pytest.mark.parametrize(
    "settings",
    [
        {"kernel": "poly", "degree": 3},
        {"kernel": "formula", "formula": "dot^2/2 - dist^2"},
        {"kernel": "map", "map": "x1^2 + x2^2, sin(x1), (x1 - 1)*x2, x2^5"},
    ],
)
def test_multiplied_out_it_is_the_same_f_in_the_datas_own_units(settings):
    scene = rings(**settings)
    model, machine = solved(scene)
    X = scene.data.X
    terms = multiplied_out(model, machine).terms
    f = sum(c * (1 if term is None else evaluate(term, {}, lambda x: X[:, x.index])) for c, term in terms)
    assert f == pytest.approx(model.decision(X)[:, 0], abs=1e-3)


@pytest.mark.parametrize("settings", [{"kernel": "rbf"}, {"kernel": "poly", "degree": 9}])
def test_what_is_no_short_polynomial_is_not_written_out(settings):
    assert multiplied_out(*solved(rings(**settings))) is None


@pytest.mark.parametrize("is_oblique", [False, True])
@pytest.mark.parametrize(
    "settings",
    [
        {"kernel": "formula", "formula": "exp(-l1) + x3*z3*cos(x1 - z1)"},
        {"kernel": "formula", "formula": "x2*z2"},
        {"kernel": "map", "map": "x1, 2, x3^2, sin(x1*x2)"},
    ],
)
def test_the_field_of_a_typed_kernel_is_its_f(settings, is_oblique):
    model, _ = solved(rings(3, 3, **settings))
    right, up = (
        np.linalg.qr(np.random.default_rng(1).normal(size=(3, 2)))[0].T if is_oblique else np.eye(3)[:2]
    )
    plane = ScaledPlane(
        np.array([0.1, 0.2, 0.7]), right, up, np.linspace(-2, 2, 7), np.linspace(-1, 1, 5), is_oblique
    )
    places = plane.origin + plane.xs[None, :, None] * right + plane.ys[:, None, None] * up
    expected = model.decision(model.encoder.undo(places.reshape(-1, 3))).T.reshape(3, 5, 7)
    assert scaled_grid(model, plane) == pytest.approx(expected, abs=1e-9)
