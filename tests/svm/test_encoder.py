"""Gaps and text columns, against scikit-learn's imputer and one-hot encoder."""

import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from svmplayground.errors import InputError
from svmplayground.formats.models import read_model, save_model
from svmplayground.formats.scene_file import parse_scene, scene_bytes
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.scene import Scene
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.evaluation.folds import stratified_folds
from svmplayground.svm.fields.field import decision_grid
from svmplayground.svm.fields.plane import GridPlane
from svmplayground.svm.models.params import Params
from svmplayground.svm.training.problem import resolve
from svmplayground.svm.training.trainer import Trainer
from tests.svm.evaluation.on_arrays import cross_validate

LEVELS = (None, ("", "blue", "red", "rare"), None, ("no", "yes"))
NAMES = ("age", "colour", "fare", "member")


def table(count=120, seed=0):
    random = np.random.default_rng(seed)
    X = np.column_stack(
        [
            random.normal(40, 9, count),
            random.integers(3, size=count),
            random.normal(size=count),
            random.integers(2, size=count),
        ]
    )
    y = ((X[:, 0] - 40) / 9 + (X[:, 1] == 2) - X[:, 3] + random.normal(0, 0.5, count) > 0).astype(np.int64)
    X[random.random(count) < 0.2, 0] = np.nan
    return X, y


def peer(X, y):
    prepare = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), [0, 2]),
        (MissingIndicator(error_on_new=False), [0, 2]),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), [1, 3]),
    ).fit(X)
    encoded = prepare.transform(X)
    return make_pipeline(prepare, SVC(gamma=1 / encoded.var(axis=0).sum(), tol=1e-9).fit(encoded, y))


def scene_of(X, y, **settings):
    return Scene.of(Dataset.of(X, y, ("a", "b"), NAMES, levels=LEVELS), Params(tol=1e-8, **settings))


def test_the_model_is_that_of_scikit_learns_pipeline_on_gaps_and_unseen_values():
    (X, y), probes = table(), table(40, 1)[0]
    probes[:5, 1], probes[3:9, 2] = 3, np.nan  # a value never seen, and gaps where training had none
    model = scene_of(X, y).problem.solve(Trainer())
    np.testing.assert_allclose(model.decision(probes)[:, 0], peer(X, y).decision_function(probes), atol=1e-4)
    assert np.argwhere(model.encoder.unseen(probes)).tolist() == [[row, 1] for row in range(5)]
    assert model.encoder.names(NAMES)[:4] == ["age", "age is missing", "colour is missing", "colour = blue"]
    np.testing.assert_allclose(model.encoder.undo(model.vectors), X[model.support])


def test_each_fold_fits_its_own_encoder():
    X, y = table()
    X[0, 1], X[1, 2] = 3, np.nan
    folds, expected = stratified_folds(y, "ab").of_row, np.empty(len(y))
    for fold in range(5):
        expected[folds == fold] = peer(X[folds != fold], y[folds != fold]).predict(X[folds == fold])
    found = cross_validate(X, y, ("a", "b"), Params(missing="fill", tol=1e-8), levels=LEVELS)
    assert found.answers.predicted.tolist() == expected.tolist()


def test_only_the_fifty_commonest_values_get_indicators_and_an_empty_column_none():
    codes = np.repeat(np.arange(60), np.arange(1, 61))
    X = np.column_stack([codes, np.full(len(codes), np.nan)])
    encoder = Encoder.fitted("auto", X, (tuple(f"{k:02}" for k in range(60)), None), fills=True)
    assert encoder.apply(X).sum(axis=0).tolist() == list(range(11, 61))


@pytest.mark.parametrize("scale", ["auto", "standard", "minmax"])
@pytest.mark.parametrize("value", [0.3, 3e20])
def test_a_column_whose_spread_is_only_rounding_is_constant(scale, value):
    X = np.column_stack(
        [
            np.arange(10) * 100.0,
            np.arange(10) % 3,
            np.where(np.arange(10) % 2, value, np.nextafter(value, 1e99)),
        ]
    )
    params, encoder = resolve(Params(scale=scale), X)
    assert np.abs(encoder.apply(X)[:, 2]).max() < 1e-11
    assert params.gamma == pytest.approx(resolve(Params(scale=scale), X[:, :2])[0].gamma)


@pytest.mark.parametrize("axes", [(0, 2), (1, 0), (2, 3), (1, 3)])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_field_is_f_along_text_axes_and_through_a_point_with_a_gap(axes, kernel):
    X, y = table()
    model, anchor = scene_of(X, y, kernel=kernel).problem.solve(Trainer()), X[np.isnan(X[:, 0])][0]
    xs, ys = np.linspace(-0.4, 3.4, 11), np.linspace(-0.4, 1.4, 6)
    places = np.tile(anchor, (6, 11, 1))
    places[..., axes[0]], places[..., axes[1]] = np.meshgrid(xs, ys)
    expected = model.decision(places.reshape(-1, 4)).reshape(1, 6, 11)
    np.testing.assert_allclose(decision_grid(model, GridPlane(anchor, *axes, xs, ys)), expected, atol=1e-9)


def test_scenes_and_models_keep_the_preparation(tmp_path):
    X, y = table()
    scene = scene_of(X, y)
    again = parse_scene(scene_bytes(scene), "scene")
    assert (again.encoder.columns, again.data.levels, again.params) == (
        scene.encoder.columns,
        LEVELS,
        scene.params,
    )
    assert np.array_equal(again.data.X, X, equal_nan=True) and np.isfinite(again.shown()).all()
    model = again.problem.solve(Trainer())
    save_model(model, tmp_path / "m.json")
    assert np.array_equal(read_model(tmp_path / "m.json")[0].decision(X), model.decision(X))
    with pytest.raises(InputError, match="LIBSVM cannot make the indicators"):
        save_model(model, tmp_path / "m.model")
