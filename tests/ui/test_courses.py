"""The two courses, played by Page Down alone. The steps that they borrow are checked with their own lessons."""

import re

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton, QLabel

from svmplayground.phrases import number
from svmplayground.svm.formulations.notation import USUAL, WITH_MU, WITHOUT_HALF
from svmplayground.ui.widgets.formula import Formula
from tests.ui.lesson_steps import alphas, libsvm, margins, points, view, width
from tests.ui.test_clicker import shown, whole
from tests.ui.test_layout import visible


def on_screen(window):
    texts = [own.text() for kind in (QLabel, QAbstractButton) for own in visible(window, kind)]
    texts += [getattr(own, "wanted", own.latex) for own in visible(window, Formula)]
    return " ".join(
        text for text in texts if not re.fullmatch(r"½?\S+, [αλμ]", text)
    )  # the choice of notation


def played(launch, name, notation):
    """Yields each step once it has been done."""
    app = launch(f"lesson:{name}")
    player = app.window.player
    for index, step in enumerate(player.lesson.steps):
        app.settle()
        assert (player.index, player.notation) == (index, notation)
        app.key(*["PgDown"] * step.has_a_task)
        app.wait_until(lambda: player.is_done or not step.has_a_task)  # noqa: B023
        app.settle()
        assert re.fullmatch(whole(step, step.then or step.text, notation), shown(app)), index
        assert not re.search(r"α|\\alpha|′", on_screen(app.window)), (index, on_screen(app.window))
        yield app, step
        app.key("PgDown")
    app.settle()
    assert player.index == len(player.lesson.steps) - 1 > 15
    app.key("Ctrl+W")
    assert player.notation == USUAL


def hard_dual(app):
    peer = libsvm(app)
    return alphas(peer, 3).sum() - (peer.coef_**2).sum() / 2


def test_the_course_on_margins(launch):
    claims = []
    for app, step in played(launch, "course-margins", WITHOUT_HALF):
        if "opposite sign" in step.then or "compare the maximum" in step.ask:
            claims.append(f"is {number(2 * hard_dual(app))}" in shown(app))
        if step.view == "compare":
            assert step.choices == ("C = 0.1", "C = 1", "C = 100")
            assert all(own in on_screen(app.window) for own in step.choices)
            peers = [libsvm(app, C=C / 2) for C in (0.1, 1, 100)]
            X, y = points(app)
            has_slack = [bool((y * peer.decision_function(X) < 0.99).any()) for peer in peers]
            claims.append(
                has_slack == [True, True, "overlap" in step.text] and np.argmax([*map(width, peers)]) == 0
            )
    assert claims == [True] * 4


def test_the_course_on_duals_and_kernels(launch):
    claims, seen = [], ""
    for app, step in played(launch, "course-kernels", WITH_MU):
        seen += on_screen(app.window)
        if "Its maximum here" in step.then:
            claims.append(f"is {number(hard_dual(app))}" in shown(app))
        if "must have" in step.ask:
            claims.append(
                margins(app)[1] == pytest.approx(1.5, abs=1e-4) and "y·f = 1.5, so its μ" in shown(app)
            )
        if "decomposition" in step.text:
            claims.append(view(app).state()["steps"] < view(app).state()["pair_steps"])
    assert claims == [True] * 3
    assert all(own in seen for own in (r"w^\top w", r"\mu_", r"\lambda_", "l\u00a0=\u00a010"))
