"""The register of lesson steps, and the oracles and actions that they share."""

from collections import defaultdict

import numpy as np
from scipy.optimize import linprog
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

from svmplayground.lessons.wording import as_text

STEPS = defaultdict(list)


def step(lesson):
    return STEPS[lesson].append


def points(app):
    data = app.store.scene.data
    return data.X, 2.0 * data.y - 1


def libsvm(app, **changes):
    params, data = app.store.scene.params, app.store.scene.data
    settings = {
        "kernel": params.kernel,
        "C": min(params.C, 1e6),
        "gamma": params.gamma,
        "degree": params.degree,
    }
    return SVC(**settings | {"coef0": params.offset, "tol": 1e-9} | changes).fit(data.X, data.y)


def width(peer):
    return 2 / np.linalg.norm(peer.coef_)


def alphas(peer, count):
    alpha = np.zeros(count)
    alpha[peer.support_] = np.abs(peer.dual_coef_[0])
    return alpha


def margins(app):
    X, y = points(app)
    return y * libsvm(app).decision_function(X)


def separable(features, y):
    rows = y[:, None] * np.column_stack([features, np.ones(len(y))])
    return linprog(np.zeros(rows.shape[1]), -rows, -np.ones(len(y)), bounds=(None, None)).success


def gram(app, X):
    params = app.store.scene.params
    settings = {"gamma": params.gamma, "degree": params.degree, "coef0": params.offset}
    return pairwise_kernels(X, None, params.kernel, filter_params=True, **settings)


def eigenvalues(app):
    return np.linalg.eigvalsh(gram(app, points(app)[0]))


def says(app, *pieces):
    app.settle()
    for piece in pieces:
        assert piece in app.window.lesson_card.text.accessibleName()


def answer(app, text):
    """A wrong answer first, which must not count."""
    choices = [choice for choice in app.window.lesson_card.choices if choice.isVisible()]
    app.press(next(choice for choice in choices if choice.text() != text))
    app.settle()
    assert not app.window.player.is_done
    step = app.window.player.step
    reason = as_text(app.window.player.worded(step.reasons[app.window.player.progress.chosen]))
    assert app.window.lesson_card.hint.isVisible()
    assert app.window.lesson_card.hint.accessibleName() == reason != ""
    app.press(next(choice for choice in choices if choice.text() == text))
    app.settle()


def view(app):
    return app.window.drawer.view
