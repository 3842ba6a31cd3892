import numpy as np
import pytest
from PySide6.QtTest import QTest
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

from svmplayground.scene.samples import sample_scene
from tests.driver import LEFT, case_scene, scene_of


def pointing(app, scene, place):
    app.load(scene)
    view = app.open_view("kernel")
    app.hover(place)
    app.settle()
    return view.at_cursor


def gram_page(app, scene):
    app.load(scene)
    view = app.open_view("kernel")
    app.press(view.pages.buttons["gram"])
    app.settle()
    return view.gram


def test_the_textbook_shares_add_up_in_both_notations(app):
    scene = case_scene("textbook_three_points_hard.csv", kernel="linear", C=np.inf)
    page = pointing(app, scene, (2.5, 2))
    x, (*vectors, bias, total) = np.array(app.store.cursor), page.ledger.lines()
    assert sorted(line.name for line in vectors) == ["1", "3"]
    for line in vectors:
        row = int(line.name) - 1
        assert line.coef == pytest.approx(0.25 if scene.data.y[row] else -0.25)
        assert line.share == pytest.approx(line.coef * scene.data.X[row] @ x)
    assert (bias.share, total.share) == pytest.approx((-2, x.sum() / 2 - 2))
    app.store.choose_notation("margins")
    app.settle()
    assert page.ledger.headings[0] == "½λᵢyᵢ"
    assert r"\lambda" in page.formula.latex


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid"])
def test_the_shading_is_the_kernel_around_the_cursor_after_scaling(app, kernel):
    scene = sample_scene("moons").with_params(kernel=kernel, scale="standard", gamma=0.3, coef0=0.5)
    seen, X = pointing(app, scene, (1, 0.5)).influence, scene.data.X
    rows, columns = seen.field.shape
    grid = np.meshgrid(np.linspace(*seen.bounds[:2], columns), np.linspace(*seen.bounds[2:], rows))
    x, places = ((np.reshape(p, (-1, 2)) - X.mean(0)) / X.std(0) for p in (app.store.cursor, np.dstack(grid)))
    expected = pairwise_kernels(x, places, kernel, filter_params=True, gamma=0.3, coef0=0.5, degree=3)
    np.testing.assert_allclose(seen.field.ravel(), expected[0], atol=1e-9)


def test_the_shares_are_libsvms_and_follow_the_pointer(app):
    scene = sample_scene("moons").with_params(tol=1e-8)
    page = pointing(app, scene, (1, 0.5))
    oracle = SVC(gamma=scene.params.gamma, tol=1e-9).fit(scene.data.X, scene.data.y)
    before = app.canvas.grab().toImage().pixelColor(app.pixel((-4, -3.3)))
    app.hover((-4, -3))
    app.settle()
    x = np.array([app.store.cursor])
    shares = oracle.dual_coef_[0] * pairwise_kernels(x, oracle.support_vectors_, "rbf", gamma=oracle.gamma)[0]
    *parts, total = page.ledger.lines()
    assert int(parts[0].name) - 1 == oracle.support_[np.abs(shares).argmax()]
    assert parts[0].share == pytest.approx(shares[np.abs(shares).argmax()], abs=1e-3)
    assert total.share == pytest.approx(oracle.decision_function(x)[0], abs=1e-4)
    assert sum(line.share for line in parts) == pytest.approx(total.share)
    assert app.canvas.grab().toImage().pixelColor(app.pixel((-4, -3.3))).green() < before.green()


@pytest.mark.parametrize("mode", ["ovo", "ovr", "joint"])
def test_on_a_slice_of_three_classes_the_winners_machine_adds_up(app, mode):
    scene = sample_scene("iris").with_view(projection="columns").with_params(kernel="linear", multiclass=mode)
    page = pointing(app, scene, scene.shown()[120])
    *parts, total = page.ledger.lines()
    assert sum(line.share for line in parts) == pytest.approx(total.share)
    assert app.canvas.readout().split()[-1] in page.where.text()
    assert "slice" in page.note.text()


def test_a_cell_selects_its_two_points_and_keys_move_on(app):
    page = gram_page(app, scene_of([(3, 4), (1, 2), (0, 1), (5, 0)], "BAAB", kernel="linear"))
    assert page.gram.matrix.tolist() == [[1, 2, 4, 0], [2, 5, 11, 5], [4, 11, 25, 15], [0, 5, 15, 25]]
    assert page.gram.eigenvalues[:2] == pytest.approx([28 + 245**0.5, 28 - 245**0.5])
    assert page.chart.figure.curves[0].y[1::4] == pytest.approx([28 + 245**0.5, 28 - 245**0.5])
    QTest.mouseClick(page.matrix, LEFT, pos=page.matrix.cell_rect(1, 2).center().toPoint())
    app.settle()
    assert app.store.selection.tolist() == [1, 0]
    assert page.entry.text() == "K(point 2, point 1) = 11"
    app.key("Right")
    app.settle()
    assert page.entry.text() == "K(point 2, point 4) = 5"
    assert page.verdict.text().startswith("No negative eigenvalue here. That alone proves nothing")
    assert page.sample.text().startswith("All 4 training points")


def test_a_negative_eigenvalue_disproves_mercer_even_without_a_fit(app):
    scene = sample_scene("moons", size=40).with_params(kernel="sigmoid", gamma=1.0, coef0=-1.0, C=np.inf)
    page = gram_page(app, scene)
    lowest = np.linalg.eigvalsh(np.tanh(scene.data.X @ scene.data.X.T - 1))[0]
    assert not app.store.fit.converged
    assert f"down to −{-lowest:.3g}. Mercer's condition fails" in page.verdict.text()
    assert app.window.drawer.view.state()["mercer"] == "indefinite"


def test_a_sigmoid_that_passes_is_not_acquitted(app):
    page = gram_page(app, scene_of([(1, 0), (0, 1)], "AB", kernel="sigmoid", gamma=1.0))
    assert page.verdict.text().endswith("That proves nothing: other points may give this K one.")


def test_a_large_set_states_its_sample(app):
    page = gram_page(app, sample_scene("five-classes", size=1000))
    assert page.sample.text().startswith("An even sample: 200 of 1,000 training points")
    assert app.window.drawer.view.overlay.influence is None
