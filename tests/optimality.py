"""Checks a model against the optimality conditions, with none of the solver's code, and makes data for it."""

import numpy as np

from svmplayground.svm.models.params import Params
from svmplayground.svm.training.problem import resolve
from svmplayground.svm.training.trainer import Trainer
from tests.paths import CASES


def case(name):
    cells = np.loadtxt(CASES / name, delimiter=",", skiprows=1, dtype=str)
    return cells[:, :-1].astype(float), cells[:, -1]


def blobs(count, features=2, classes=2, apart=1.5, seed=0):
    random = np.random.default_rng(seed)
    y = np.arange(count) % classes
    centres = random.normal(size=(classes, features))
    centres *= apart / np.linalg.norm(centres[0] - centres[1])
    return centres[y] + random.normal(size=(count, features)), y


def names(y):
    return tuple(map(str, range(y.max() + 1)))


def train(X, y, pause=lambda: None, weights=None, **settings):
    params, encoder = resolve(Params(**{"scale": "none"} | settings), X)
    return Trainer().train(np.ascontiguousarray(X), y, names(y), params, encoder, None, pause, weights)


def gram(params, X, Z):
    X, Z = X.astype(np.longdouble), Z.astype(np.longdouble)
    if callable(params.kernel):
        return params.kernel(X, Z)
    if params.kernel == "rbf":
        return np.exp(-params.gamma * ((X[:, None] - Z) ** 2).sum(axis=2))
    if params.kernel == "linear":
        return X @ Z.T
    base = params.gamma * (X @ Z.T) + params.offset
    return base**params.degree if params.kernel == "poly" else np.tanh(base)


def _prices(params, y, weights):
    share = len(y) / ((y.max() + 1) * np.bincount(y)[y]) if params.class_weight == "balanced" else 1.0
    if not isinstance(params.class_weight, str):
        share = np.array([dict(params.class_weight).get(str(label), 1.0) for label in y])
    return np.full(len(y), params.C) * share * (1.0 if weights is None else weights)


def _squared(params):
    return params.loss == "squared" and not params.hard_margin


def _pull(model, machine, points, offset=0.0):
    """Σ aK at each point. The linear kernel is judged by w, once w is seen to be Σ ax."""
    vectors = points[machine.support]
    if model.params.kernel != "linear":
        return ((gram(model.params, points, vectors) + offset) @ machine.coef).astype(float)
    centred = points - points.mean(axis=0)
    terms = np.abs(machine.coef).sum() * np.abs(centred).max(axis=0)
    assert (np.abs(machine.coef @ centred[machine.support] - machine.w) <= 1e-7 * terms + 1e-300).all()
    return centred @ machine.w + offset * machine.coef.sum()


def assert_optimal(model, X, y, weights=None, may_stretch=False):
    """The KKT conditions hold to tol, the duality gap is closed, and the reported numbers are these."""
    assert model.status == "converged"
    points, bound = model.encoder.apply(X), _prices(model.params, y, weights)
    tol = 1.01 * model.params.tol
    if model.params.multiclass == "joint" and len(model.classes) > 2:
        _assert_jointly_optimal(model, X, y, points, bound, tol)
        return
    for machine, all_f in zip(model.machines, model.decision(X).T, strict=True):
        rows = (np.isin(y, [machine.positive, machine.negative]) | (machine.negative is None)) & (bound > 0)
        sign, a = np.where(y == machine.positive, 1.0, -1.0), np.zeros(len(y))
        a[machine.support] = machine.coef
        pull = _pull(model, machine, points)
        assert not a[~rows].any()
        pull, a, sign, f, C = pull[rows], a[rows], sign[rows], all_f[rows], bound[rows]
        assert np.ptp(f - pull) <= tol / 10 * max(1, np.abs(f).max())
        np.testing.assert_allclose(machine.solution.f, f, rtol=tol / 10, atol=tol / 10)
        alpha, margin = a * sign, f * sign
        # Under the squared hinge α has no bound, and each point is allowed the slack α / 2C.
        most, allowed = (np.inf, alpha / (2 * C)) if _squared(model.params) else (C, 0.0)
        assert alpha.min() >= 0 and (alpha <= most * (1 + 1e-12)).all()
        assert abs(a.sum()) <= 1e-8 * alpha.sum()
        assert ((margin + allowed)[alpha < most * (1 - 1e-12)] >= 1 - tol).all()
        assert ((margin + allowed)[alpha > 0] <= 1 + tol).all()
        if not model.indefinite:
            norm = a @ pull if machine.w is None else machine.w @ machine.w
            _assert_gap_closed(model, machine, norm, alpha, C, 1 - margin, tol, may_stretch)


def _assert_jointly_optimal(model, X, y, points, bound, tol):
    a, f = np.zeros((len(y), len(model.classes))), model.decision(X)
    for m, machine in enumerate(model.machines):
        a[machine.support, m] = machine.coef
        if machine.w is None:
            np.testing.assert_allclose(f[:, m], _pull(model, machine, points, 1.0), atol=tol / 10, rtol=1e-6)
        else:
            assert np.ptp(f[:, m] - _pull(model, machine, points)) <= tol / 10
    own = y[:, None] == np.arange(a.shape[1])
    high = np.where(own, np.inf if _squared(model.params) else bound[:, None], 0.0)
    assert (a <= high * (1 + 1e-12)).all() and np.abs(a.sum(axis=1)).max() <= 1e-9 * a.max()
    g = own - f - (own * a / (2 * bound[:, None]) if _squared(model.params) else 0.0)
    assert (np.where(a < high * (1 - 1e-12), g, -np.inf).max(axis=1) - g.min(axis=1)).max() <= tol
    if not model.indefinite:
        norm = (a * f).sum()
        if model.params.kernel == "linear":
            norm = sum(m.w @ m.w for m in model.machines) + (f.mean(axis=0) ** 2).sum()
        slack = (f + ~own).max(axis=1) - f[own]
        _assert_gap_closed(model, model.machines[0], norm, a[own], bound, slack, tol)


def _assert_gap_closed(model, machine, norm, alpha, bound, slack, tol, may_stretch=False):
    solution, power = machine.solution, 2 if _squared(model.params) else 1
    inside = slack > (tol if np.isinf(bound[0]) else 1e-6)
    primal, dual = norm / 2 + bound[inside] @ slack[inside] ** power, alpha.sum() - norm / 2
    dual -= (alpha * alpha / (4 * bound)).sum() if power == 2 else 0.0
    if (
        may_stretch and slack.max() <= tol
    ):  # f / (1 − the worst slack) has no slack, so it bounds the optimum too
        primal = min(primal, norm / 2 / (1 - max(slack.max(), 0)) ** 2)
    assert abs(primal - dual) <= 2 * tol * primal
    assert solution.dual <= solution.primal
    np.testing.assert_allclose([solution.primal, solution.dual], [primal, dual], rtol=2 * tol)
