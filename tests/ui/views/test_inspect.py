import math

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from sklearn.svm import SVC

from svmplayground.scene.edits import hold_out
from svmplayground.scene.samples import sample_scene
from svmplayground.ui.text import parse_number
from svmplayground.ui.views.inspect.overlay import slack_segments
from tests.driver import LEFT, PLAIN, SHIFT, case_scene, scene_of
from tests.ui.lesson_steps_on_fitting import click_chart


def turn_to(app, view, page):
    app.pick_view("inspect", page)
    app.settle()
    return (view.pages | {"qp": view.programs})[page]


def figures(view):
    return dict(view.pages["solution"].figures.rows)


def cells(page):
    model = page.points
    return [[model.index(r, c).data().strip() for c in range(6)] for r in range(model.rowCount())]


def click_row(app, table, line, modifier=PLAIN):
    QTest.mouseClick(
        table.viewport(), LEFT, modifier, table.visualRect(table.model().index(line, 2)).center()
    )
    app.settle()


def typeset(app, page, part):
    pager = app.window.drawer.view.derivation.pager
    while pager.value != f"qp:{part}":
        app.press(pager.next)
    app.settle()
    app.wait_until(lambda: not page.program.outdated)
    return page.program.latex


@pytest.fixture
def view(app):
    app.load(case_scene("textbook_three_points_hard.csv", kernel="linear", C=math.inf))
    return app.open_view("inspect")


@pytest.fixture
def overlap(app):
    app.load(sample_scene("overlap", size=60).with_params(kernel="linear", C=0.5))
    data = app.store.scene.data
    return app.open_view("inspect"), SVC(kernel="linear", C=0.5, tol=1e-8).fit(data.X, data.y)


def test_the_textbook_problem_in_both_notations(app, view):
    same = {"w": "(0.5, 0.5)", "b": "−2", "Margin 2/‖w‖": "2.83", "Duality gap": "0"}
    halved = {"α": "(0.25, 0, 0.25)", "Primal ½‖w‖²": "0.25", "Dual": "0.25"}
    assert view.pages["solution"].note.text() == "y = +1 is class 1, and y = −1 is class -1."
    assert figures(view) == same | halved
    fit = app.store.fit
    app.press(view.notations.buttons["margins"])
    app.settle()
    whole = {"λ": "(0.5, 0, 0.5)", "Primal ‖w‖²": "0.5", "Dual": "0.5"}
    assert figures(view) == same | whole
    assert app.store.fit is fit
    assert cells(turn_to(app, view, "points")) == [
        ["1", "+1", "0.5", "1", "0", "free, on margin"],
        ["2", "+1", "0", "1.5", "0", "λ = 0, outside"],
        ["3", "−1", "0.5", "1", "0", "free, on margin"],
    ]


def test_the_programs_carry_the_textbook_numbers(app, view):
    page = turn_to(app, view, "qp")
    primal = typeset(app, page, "primal")
    for piece in (r"3w_1 + 3w_2 + b \ge 1", r"4w_1 + 3w_2 + b \ge 1", r"{-}w_1 - w_2 - b \ge 1", "b = {-}2"):
        assert piece in primal
    dual = typeset(app, page, "dual")
    assert r"\alpha_{1} + \alpha_{2} - \alpha_{3} = 0" in dual
    assert r"18 & 21 & {-}6 \\ 21 & 25 & {-}7 \\ {-}6 & {-}7 & 2" in page.matrix.wanted.replace(r"\,", "")
    app.press(view.notations.buttons["margins"])
    dual = typeset(app, page, "dual")
    assert r"\lambda^\top Q\,\lambda - (" in dual
    assert r"4.5 & 5.25 & {-}1.5" in page.matrix.wanted.replace(r"\,", "")  # the ¼ is inside
    assert r"\lambda = (0.5, 0, 0.5)" in dual
    built = typeset(app, page, "w")
    for piece in (r"\tfrac{1}{2}\cdot 0.5 \cdot ({+}1) \cdot (3, 3)", r"({-}1) \cdot (1, 1)", "(0.5, 0.5)"):
        assert piece in built
    assert "½λ · y · x" in page.note.text()


def test_a_large_problem_offers_a_small_one(app, overlap):
    page = turn_to(app, overlap[0], "qp")
    assert "this has 60" in page.offer.reason.text()
    app.press(page.offer.way_out)
    app.settle()
    assert "w = (0.5, 0.5)" in typeset(app, page, "primal")


def test_the_shortest_segment_is_painted_between_the_hulls(app, view):
    def colour():
        return app.canvas.grab().toImage().pixelColor(app.pixel((2.5, 2.5)))

    assert colour() == QColor(app.store.display.theme.warning)
    app.press(view.marks["hulls"])
    app.settle()
    assert colour() != QColor(app.store.display.theme.warning)


def test_soft_margin_figures_rows_and_slack_match_libsvm(app, overlap):
    view, peer = overlap
    data = app.store.scene.data
    agreement = (2 * data.y - 1) * peer.decision_function(data.X)
    slack, alpha = np.maximum(0, 1 - agreement), np.zeros(60)
    alpha[peer.support_] = np.abs(peer.dual_coef_[0])
    half = np.sum(peer.coef_**2) / 2
    shown = [parse_number(figures(view)[name]) for name in ("½‖w‖²", "C Σξᵢ", "Primal, their sum", "Dual")]
    assert shown == pytest.approx(
        [half, slack.sum() / 2, half + slack.sum() / 2, alpha.sum() - half], rel=1e-3
    )

    segments = slack_segments(app.canvas.picture)
    assert segments.ids.tolist() == np.flatnonzero(slack > 1e-4).tolist()
    assert peer.decision_function(segments.ends[:, 1]) == pytest.approx(
        2 * data.y[segments.ids] - 1, abs=1e-3
    )
    assert np.diff(segments.ends, axis=1)[:, 0] @ peer.coef_[0, ::-1].dot(np.diag([1, -1])) == pytest.approx(
        0, abs=1e-3
    )

    for name, _, *numbers, case in cells(turn_to(app, view, "points")):
        i = int(name) - 1
        assert list(map(parse_number, numbers)) == pytest.approx([alpha[i], agreement[i], slack[i]], abs=2e-3)
        assert ("wrong side" in case, "outside" in case) == (agreement[i] < 0, alpha[i] == 0)

    page = turn_to(app, view, "kkt")
    counts = [np.sum(alpha == 0), np.sum((alpha > 0) & (alpha < 0.5)), np.sum(alpha == 0.5)]
    assert [int(text.split()[0]) for _, text in page.cases.rows] == counts
    residuals = [each.text() for each in page.residuals.values() if each.isVisible()]
    assert len(residuals) == 6
    assert all(text in ("0", "< 10⁻⁹") for text in residuals)


def test_points_sit_on_the_hinge_and_a_click_selects_one(app, overlap):
    view, peer = overlap
    data, page = app.store.scene.data, turn_to(app, view, "loss")
    agreement = (2 * data.y - 1) * peer.decision_function(data.X)
    x, y = np.hstack([side[:2] for side in page.chart.figure.dots[-2:]])
    assert np.sort(x) == pytest.approx(np.sort(agreement), abs=1e-3)
    assert y == pytest.approx(np.maximum(0, 1 - x))
    click_chart(page.chart, x.min(), y.max())
    app.settle()
    assert app.store.selection.tolist() == [agreement.argmin()]
    assert view.state()["selected_case"] == "wrong_side"


def test_each_loss_has_its_total_and_convexity_ends_below_a_power_of_one(app, overlap):
    view, peer = overlap
    data, page = app.store.scene.data, turn_to(app, view, "loss")
    agreement = (2 * data.y - 1) * peer.decision_function(data.X)
    slack = np.maximum(0, 1 - agreement)
    for sigma, verdict in ((1.5, "Convex"), (0.95, "Not convex")):
        app.type_into(page.power.entry, sigma)
        app.settle()
        assert page.verdict.text().startswith(verdict)
        assert any(curve.fill for curve in page.chart.figure.curves) == (sigma < 1)
    totals = [float(curve.name.split(": ")[1]) for curve in page.chart.figure.curves if curve.name]
    paid = agreement < 0, slack, slack**2, np.log1p(np.exp(-agreement)), slack**0.95
    assert totals == pytest.approx(np.sum(paid, axis=1), rel=6e-3)
    app.store.choose_notation("margins")
    app.settle()
    assert "‖w‖² + C̃(Σξ)²" in page.note.text()
    assert float(page.note.text().split()[-1][:-1]) == pytest.approx(peer.C / slack.sum(), rel=6e-3)


def test_selection_is_shared_both_ways_and_follows_sorting(app, overlap):
    page = turn_to(app, overlap[0], "points")
    table, header = page.table, page.table.horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT, PLAIN, QPoint(header.sectionViewportPosition(3) + 15, 8))
    app.settle()
    rows = cells(page)
    ids, agreement = [int(r[0]) - 1 for r in rows], [parse_number(r[3]) for r in rows]
    assert agreement == sorted(agreement)
    click_row(app, table, 1)
    click_row(app, table, 3, SHIFT)
    assert app.store.selection.tolist() == ids[1:4]
    click_row(app, table, 2, Qt.KeyboardModifier.ControlModifier)
    assert app.store.selection.tolist() == [ids[1], ids[3]]
    QTest.keyClick(table, Qt.Key.Key_Down)
    assert app.store.selection.tolist() == [ids[3]]

    app.click(app.store.scene.data.X[ids[-1]])
    app.settle()
    assert [r for r in range(60) if page.points.index(r, 0).data(Qt.ItemDataRole.BackgroundRole)] == [59]
    assert table.viewport().rect().contains(table.visualRect(page.points.index(59, 0)).center())


def test_one_machine_of_five_classes_leaves_out_other_classes_and_test_points(app):
    scene = sample_scene("five-classes", size=100).with_params(gamma=0.125)
    app.load(scene.with_data(hold_out(scene.data, np.arange(100) % 4 == 0)))
    view = app.open_view("inspect")
    app.press(app.window.drawer.way_out)
    app.settle()
    rows = np.flatnonzero((scene.data.y < 2) & (np.arange(100) % 4 > 0))
    peer = SVC(gamma=0.125, tol=1e-8).fit(scene.data.X[rows], scene.data.y[rows])
    assert parse_number(figures(view)["b"]) == pytest.approx(peer.intercept_[0], abs=2e-3)
    assert figures(view)["γ"] == "0.125"
    app.press(view.widths.buttons[True])
    app.settle()
    assert figures(view)["σ"] == "2"
    assert r"\sigma" in view.pages["solution"].formula.latex
    assert sorted(int(r[0]) - 1 for r in cells(turn_to(app, view, "points"))) == rows.tolist()


def test_a_mark_that_does_not_apply_offers_its_steps_and_sizes_end_with_the_view(app):
    app.load(sample_scene("blobs", size=40))
    view = app.open_view("inspect")
    app.press(view.marks["sizes"])
    app.press(view.marks["hulls"])
    for step in ("Use the linear kernel", "Make it hard"):
        app.settle()
        assert (view.offer.way_out.text(), view.state()["hulls"]) == (step, False)
        app.press(view.offer.way_out)
    app.settle()
    assert view.state()["hulls"]
    assert app.store.display.size_by_alpha
    app.open_view(None)
    assert not app.store.display.size_by_alpha


def test_an_indefinite_kernel_gets_no_norm_margin_or_gap(app):
    app.load(sample_scene("moons", size=60).with_params(kernel="sigmoid", gamma=1.0))
    view = app.open_view("inspect")
    assert list(figures(view)) == ["b", "Support vectors", "C Σξᵢ", "Dual"]
    assert "no meaning" in view.pages["solution"].note.text()


def test_rounding_dust_shows_as_zero(app):
    app.load(scene_of([(0.1, 0.7), (0.1, -0.7), (0.3, 0.7), (0.3, -0.7)], "baba", kernel="linear", C=1e6))
    shown = figures(app.open_view("inspect"))
    assert [shown[name] for name in ("w", "b", "C Σξᵢ", "Duality gap")] == ["(0, 1.43)", "0", "0", "0"]


def test_class_weights_and_test_points_are_spelled_out(app):
    scene = scene_of([(0, 9), (3, 3), (4, 3), (1, 1)], "abba", kernel="linear", C=2, class_weight="balanced")
    app.load(scene.with_held_out(hold_out(scene.data, np.arange(4) == 0)))
    view = app.open_view("inspect")
    assert figures(view)["α of points 2, 3, 4"] == "(0.25, 0, 0.25)"
    # C · n / (2 · the class's count)
    assert view.pages["solution"].note.text() == "y = +1 is class b (C = 1.5), and y = −1 is class a (C = 3)."
