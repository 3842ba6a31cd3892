import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression

from svmplayground.scene.dataset import Dataset
from svmplayground.scene.scene import Scene
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.fields.field import scaled_grid
from svmplayground.svm.fields.plane import ScaledPlane
from svmplayground.svm.fields.projection import discriminant_plane, model_view, principal_plane
from svmplayground.svm.models.params import Params
from svmplayground.svm.training.trainer import Trainer


def trained(name, **settings):
    table = {"iris": load_iris, "wine": load_wine, "cancer": load_breast_cancer}[name]()
    data = Dataset.of(table.data, table.target, table.target_names.tolist(), list(table.feature_names))
    problem = Scene.of(data, Params(**settings)).problem
    return problem.solve(Trainer()), problem.X, problem.y


def agreement(one, other):
    return abs(np.corrcoef(one, other)[0, 1])


def explained(places, points):
    rest = points - LinearRegression().fit(places, points).predict(places)
    return 1 - rest.var(axis=0).sum() / points.var(axis=0).sum()


@pytest.mark.parametrize("shape", [(300, 8), (40, 900), (400, 300)])
def test_principal_components_are_scikit_learns(shape):
    X = np.random.default_rng(0).normal(size=shape) * np.r_[30, 20, np.ones(shape[1] - 2)] + 5
    encoder, theirs = Encoder.none(shape[1]), PCA(2, svd_solver="full").fit(X)
    plane = principal_plane(encoder, X)
    assert plane.shares == pytest.approx(theirs.explained_variance_ratio_)
    assert np.abs(plane.places(encoder, X)) == pytest.approx(np.abs(theirs.transform(X)), abs=1e-6)


@pytest.mark.parametrize("name", ["wine", "cancer"])
def test_discriminant_axes_span_scikit_learns(name):
    model, X, y = trained(name)
    plane, theirs = discriminant_plane(model.encoder, X, y), LinearDiscriminantAnalysis().fit_transform(X, y)
    places = plane.places(model.encoder, X)
    assert agreement(places[:, 0], theirs[:, 0]) == pytest.approx(1)
    assert explained(places, theirs) == pytest.approx(1)
    assert plane.shown == pytest.approx(explained(places, model.encoder.apply(X)))
    assert plane.basis @ plane.basis.T == pytest.approx(np.eye(2))
    assert (plane.points(places) - plane.origin) @ plane.readers.T == pytest.approx(places)
    assert places[y == y.max(), 0].mean() > places[y == 0, 0].mean()


def test_the_models_view_has_f_across_and_no_direction_shows_more_of_the_rest():
    model, X, _ = trained("cancer", kernel="linear", threshold=0.4)
    view, points = model_view(model, X), model.encoder.apply(X)
    assert np.array_equal(view.places[:, 0] >= view.boundary, model.predict(X))
    assert (view.boundary, view.margins) == (0.4, (-1, 1))
    assert view.up @ model.machines[0].w == pytest.approx(0, abs=1e-9)
    assert view.shown == pytest.approx(explained(view.places, points))
    for other in PCA(5).fit_transform(points).T:
        assert explained(np.column_stack([view.places[:, 0], other]), points) <= view.shown


def test_a_refit_does_not_flip_the_picture():
    ups = [model_view(*trained("cancer", C=C)).places[:, 1] for C in (0.03, 0.3, 3, 30)]
    assert np.corrcoef(ups).min() > 0.5


@pytest.mark.parametrize("multiclass", ["ovo", "ovr", "joint"])
def test_each_points_worst_margin(multiclass):
    model, X, y = trained("iris", multiclass=multiclass)
    expected = []
    for f, own in zip(model.decision(X), y, strict=True):
        sides = [
            (v, m.positive == own, m.negative in (own, None)) for v, m in zip(f, model.machines, strict=True)
        ]
        margins = [
            v if is_positive else -v for v, is_positive, is_negative in sides if is_positive or is_negative
        ]
        expected.append(f[own] - np.delete(f, own).max() if multiclass == "joint" else min(margins))
    assert model_view(model, X, y).places[:, 0] == pytest.approx(expected)
    assert model_view(model, X, machine=2).places[:, 0] == pytest.approx(model.decision(X)[:, 2])


@pytest.mark.parametrize(
    "settings",
    [{"kernel": k} for k in ("linear", "poly", "rbf", "sigmoid")]
    + [{"kernel": "formula", "formula": "exp(-gamma*l1)"}],
)
def test_the_field_on_an_oblique_plane_is_f_at_its_points(settings):
    model, X, y = trained("wine", **settings)
    plane, xs, ys = discriminant_plane(model.encoder, X, y), np.linspace(-4, 4, 7), np.linspace(-3, 3, 5)
    points = plane.points(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2))
    grid = scaled_grid(model, ScaledPlane(plane.origin, *plane.basis, xs, ys, True))
    assert pytest.approx(model.decision(model.encoder.undo(points)), abs=1e-4) == grid.reshape(3, -1).T


@pytest.mark.parametrize(
    "X", [np.ones((6, 3)), np.outer(np.arange(6.0), [1, 2, 3]), np.eye(6)[:, :3] * 1e200]
)
def test_data_without_two_directions_still_gets_finite_places(X):
    encoder = Encoder.none(3)
    for plane in (principal_plane(encoder, X), discriminant_plane(encoder, X, np.arange(6) % 2)):
        assert np.isfinite(plane.places(encoder, X)).all()
        assert 0 <= plane.shown <= 1 + 1e-9
