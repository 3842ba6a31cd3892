import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from sklearn.datasets import load_breast_cancer, load_iris, make_moons

from svmplayground import fit, load_model


def markers(ax):
    points = next(artist for artist in ax.collections if isinstance(artist, PathCollection))
    return np.array(points.get_offsets()), points.get_facecolors()


def boundary(ax):
    lines = next(artist for artist in ax.collections if isinstance(artist, ContourSet) and not artist.filled)
    return lines.get_paths()[0].vertices


def test_with_thirty_features_each_marker_is_on_its_predicted_side():
    X, y = load_breast_cancer(return_X_y=True)
    model = fit(X, y, threshold=0.4)
    ax = model.plot()
    (places, colours), f = markers(ax), model.decision_function(X)
    assert boundary(ax)[:, 0] == pytest.approx(0.4)
    order = np.argsort(places[:, 0])
    assert places[order, 0] == pytest.approx(np.sort(f))
    assert np.array_equal(places[order, 0] >= 0.4, model.predict(X)[np.argsort(f)])
    wrong = (places[:, 0] >= 0.4) != (colours == to_rgba("C1")).all(axis=1)
    assert wrong.sum() == (model.predict(X) != y).sum() > 0


def test_two_features_are_drawn_in_their_own_units_on_the_axes_given():
    X, y = make_moons(80, noise=0.2, random_state=0)
    X = X * [1, 500] + 1000
    model, ax = fit(X, y, C=10, threshold=-0.3), Figure().subplots()
    assert model.plot(ax) is ax
    assert np.array_equal(np.unique(markers(ax)[0], axis=0), np.unique(X, axis=0))
    assert model.decision_function(boundary(ax)) == pytest.approx(-0.3, abs=1e-3)


@pytest.mark.parametrize("swapped", [0, 1])
def test_a_place_takes_its_majoritys_colour_in_any_order(swapped):
    X = np.repeat([[0, 0], [0, 0], [1, 1], [1, 1], [2, 0], [2, 0]], [9, 1, 2, 7, 3, 3], axis=0)
    y = np.repeat([0, 1, 0, 1, 0, 1], [9, 1, 2, 7, 3, 3]) ^ swapped
    order = np.random.default_rng(swapped).permutation(len(y))
    places, colours = markers(fit(X[order], y[order]).plot())
    expected = [f"C{swapped}", f"C{1 - swapped}", "0.55"]
    assert colours[np.argsort(places[:, 0])].tolist() == [list(to_rgba(colour)) for colour in expected]


def test_a_level_f_has_no_lines():
    X = np.random.default_rng(0).integers(0, 3, (9, 2)).repeat(21, axis=0)
    ax = fit(X, np.arange(len(X)) % 21 == 0).plot()
    assert all(artist.filled for artist in ax.collections if isinstance(artist, ContourSet))


def test_no_class_is_painted_last():
    X, y = np.random.default_rng(0).normal(size=(600, 2)), np.arange(600) >= 540
    on_top = markers(fit(X, y).plot())[1][-100:]
    assert (on_top == to_rgba("C0")).all(axis=1).mean() == pytest.approx(0.9, abs=0.1)


@pytest.mark.parametrize("columns", [1, 2, 4])
@pytest.mark.parametrize("multiclass", ["ovo", "ovr", "joint"])
def test_a_loaded_model_draws_its_support_vectors_in_their_classes(tmp_path, columns, multiclass):
    X, y = load_iris(return_X_y=True)
    X = X[:, -columns:] + np.random.default_rng(0).normal(0, 0.01, (150, columns))
    model = fit(X, y, multiclass=multiclass)
    model.save(tmp_path / "iris.json")
    (places, colours), (vectors, own) = (
        markers(model.plot()),
        markers(load_model(tmp_path / "iris.json").plot()),
    )
    shared = 2 if columns == 2 else 1
    same = np.abs(vectors[:, None, :shared] - places[:, :shared]).sum(axis=2) < 1e-9
    assert (same & (own[:, None] == colours).all(axis=2)).any(axis=1).all()
    assert len(vectors) == model.report()["n_support"] or multiclass == "ovr"


def test_names_stay_text():
    frame = pd.DataFrame({r"$\nosuch$": [0, 1, 2, 3], "b": [1, 0, 1, 0]})
    ax = fit(frame, pd.Series(["_a", "_a", r"$\b$", r"$\b$"], name=r"$\y$")).plot()
    ax.figure.canvas.draw()
    assert [text.get_text() for text in ax.get_legend().get_texts()][:2] == [r"$\b$", "_a"]
