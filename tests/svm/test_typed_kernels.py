import pickle
import random

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from svmplayground.errors import InputError
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.kernels.parsing import FormulaError, parse_kernel
from svmplayground.svm.kernels.typesetting import LATEX, RICH_TEXT, typeset
from svmplayground.svm.models.params import Params
from svmplayground.svm.training.trainer import Trainer

X = np.random.default_rng(0).normal(size=(80, 2))
Y = (X.prod(axis=1) > 0).astype(np.int64)
DOT, DIST, GAP = X @ X.T, cdist(X, X), X[:, :1] - X[:, 0]
PHI = np.column_stack([X[:, 0], X.prod(axis=1), np.sin(X[:, 1])])


def typed(text, kind="formula", **more):
    return Params(kind, gamma=0.5, scale="none", tol=1e-8, **{kind: text}, **more)


def trained(params, y=Y):
    return Trainer().train(X, y, tuple("abc"[: y.max() + 1]), params, Encoder.none(2))


@pytest.mark.parametrize(
    ("params", "gram"),
    [
        (typed("exp(-gamma*dist)"), np.exp(-0.5 * DIST)),
        (typed("(1 + gamma*dist²)^-2"), (1 + 0.5 * DIST**2) ** -2),
        (typed("dot**2 + 2·exp(−l1/3)"), DOT**2 + 2 * np.exp(-cdist(X, X, "cityblock") / 3)),
        (typed("exp(-sin(pi*(x1-z1))^2) * (dot+coef0)"), np.exp(-(np.sin(np.pi * GAP) ** 2)) * (DOT + 1)),
        (typed("x1, x₁*x2, sin(x2)", "map"), PHI @ PHI.T),
    ],
)
def test_a_typed_kernel_agrees_with_its_precomputed_matrix(params, gram):
    model, peer = trained(params), SVC(kernel="precomputed", tol=1e-8).fit(gram, Y)
    assert model.kernel.is_mercer
    assert pickle.loads(pickle.dumps(model)).decision(X)[:, 0] == pytest.approx(
        peer.decision_function(gram), abs=1e-4
    )


@pytest.mark.parametrize("multiclass", ["ovo", "ovr", "joint"])
def test_a_map_is_the_kernel_that_it_makes(multiclass):
    y = np.digitize(X[:, 0] ** 2, [0.2, 1])
    by_map = trained(typed("x1^2, sqrt(2)*x1*x2, x2^2", "map", multiclass=multiclass), y)
    by_kernel = trained(
        Params("poly", 1, gamma=1, degree=2, coef0=0, multiclass=multiclass, scale="none", tol=1e-8), y
    )
    assert by_map.decision(X) == pytest.approx(by_kernel.decision(X), abs=1e-5)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("linear", "dot"),
        ("poly", "(gamma*dot + coef0)^degree"),
        ("rbf", "exp(-gamma * dist**2)"),
        ("sigmoid", "tanh(gamma*dot + coef0)"),
    ],
)
def test_a_built_in_kernel_typed_gives_the_built_in_model(name, text):
    built_in = trained(Params(name, gamma=0.5, scale="none", tol=1e-8))
    assert (trained(typed(text)).decision(X) == built_in.decision(X)).all()


@pytest.mark.parametrize(
    ("kind", "text", "marked", "reason"),
    [
        ("formula", "exp(-gama*dist)", "gama", "Did you mean gamma?"),
        ("formula", "exp(-dist", "(", "never closed"),
        ("formula", "2dot", "dot", "such as * is missing"),
        ("formula", "dot + x3*z3", "x3", "no feature 3"),
        ("formula", "__import__('os')", "__import__", "unknown name"),
        ("formula", "x1*z2", "", "K(x, z) must equal K(z, x)"),
        ("formula", "1/dist", "1/dist", "K is infinite at"),
        ("formula", "dot" + " " * 497 + "+1", "+1", "limit of 500"),
        ("map", "x1, log(x2)", "log(x2)", "undefined at"),
        ("map", "x1, z1", "z1", "belongs in a kernel"),
        ("map", "x1x2", "x1x2", "x1*x2"),
        ("map", "0,5*x1", ",", "0.5"),
    ],
)
def test_a_mistake_is_named_at_its_place(kind, text, marked, reason):
    with pytest.raises(FormulaError) as caught:
        trained(typed(text, kind))
    assert text[caught.value.start : caught.value.end] == marked
    assert reason in str(caught.value)


def test_signs_and_powers_bind_as_in_a_textbook():
    kernel = typed("-dot^2 + 2^3^2 - 8/4/2 - 2^-1").make_kernel()
    assert kernel.matrix(np.array([[3.0]]), np.array([[1.0]])).item() == -9 + 512 - 1 - 0.5


def test_random_text_is_a_formula_or_is_refused():
    pieces = [*"()+-*/^,. 12e²\0'|", "dot", "dist", "x1", "z2", "exp(", "min(", "gamma", "**", "x0", "٣"]
    rng, formulas = random.Random(0), 0
    texts = ["".join(rng.choices(pieces, k=rng.randrange(7))) for _ in range(5000)]
    for text in [
        *texts,
        "(" * 500,
        "-" * 497 + "dot",
        "1+" * 248 + "dot",
        "2^" * 248 + "dot",
        "x" + "9" * 499,
    ]:
        try:
            formula = parse_kernel(text).terms[0]
        except InputError as error:
            assert str(error).endswith((".", "?"))
            continue
        formulas += bool(typeset(formula, LATEX) and typeset(formula, RICH_TEXT) and hash(formula))
    assert formulas > 100


def test_whatever_is_proved_mercer_has_no_negative_eigenvalue():
    rng = random.Random(1)
    leaves = ["dot", "dist", "dist^2", "l1", "(x1-z1)", "(x1*z1)", "(x1*z2)", "0.5", "2", "(-1)"]
    shapes = [
        "({}+{})",
        "({}-{})",
        "({}*{})",
        "({}/{})",
        "({})^{}",
        "exp({})",
        "(-{})",
        "cos({})",
        "sin({})^2",
    ]

    def formula(depth):
        return rng.choice(shapes).format(formula(depth - 1), formula(0)) if depth else rng.choice(leaves)

    proved = 0
    for text in {formula(rng.randrange(1, 5)) for _ in range(4000)}:
        if any(name in text for name in ("d", "l1", "x1")):
            kernel = typed(text).make_kernel()
            if kernel.is_mercer and np.isfinite(gram := kernel.matrix(X[:30], X[:30])).all():
                eigenvalues, proved = np.linalg.eigvalsh(gram), proved + 1
                assert eigenvalues[0] >= -1e-9 * eigenvalues[-1], text
    assert proved > 50
