import numpy as np
import pytest
from sklearn.svm import SVC

from svmplayground.scene.samples import sample_scene
from svmplayground.scene.view import Bounds
from svmplayground.svm.models.outputs import Largest
from svmplayground.svm.training.trainer import Trainer
from svmplayground.work.assessment import finished_fit
from svmplayground.work.drawing.frame import Lens
from svmplayground.work.drawing.tracing import trace
from tests.driver import case_scene, scene_of

PURE = ((255, 0, 0), (0, 255, 0), (0, 0, 255))


def frame_of(scene, bounds=None, fine=True, machine=None, size=(400, 300)):
    fit = finished_fit(scene, scene.problem.solve(Trainer()))
    view = scene.view
    lens = Lens(bounds or scene.fitted_bounds(), size, view.axes, view.slice_id, machine, (0, 0, 0), PURE)
    return trace(fit, lens, fine)


def painted_slots(frame):
    return np.argmax([frame.image >> shift & 255 for shift in (16, 8, 0)], axis=0)


def grid_points(frame):
    return np.stack(np.meshgrid(frame.xs, frame.ys), axis=-1).reshape(-1, 2)


@pytest.mark.parametrize("mode", ["ovo", "ovr", "joint"])
def test_regions_are_painted_as_predicted_and_outlined_exactly_where_they_change(mode):
    frame = frame_of(sample_scene("three-classes").with_params(multiclass=mode, gamma=0.5), size=(120, 90))
    model = frame.fit.model
    predicted = model.predict(grid_points(frame)).reshape(frame.image.shape)
    assert np.array_equal(painted_slots(frame), predicted)
    vertices, cell = np.vstack(frame.boundary), np.hypot(frame.xs[1] - frame.xs[0], frame.ys[1] - frame.ys[0])
    rows, columns = np.nonzero(predicted[:, 1:] != predicted[:, :-1])
    changes = np.column_stack([frame.xs[columns], frame.ys[rows]])
    assert np.linalg.norm(changes[:, None] - vertices, axis=2).min(axis=1).max() < 1.5 * cell
    # Smooth, not a staircase: a twentieth of a cell to either side of a vertex the classes differ.
    around = [
        model.predict(vertices + 0.05 * cell * np.array(way)) for way in [(1, 0), (-1, 0), (0, 1), (0, -1)]
    ]
    assert np.mean(np.ptp(around, axis=0) > 0) > 0.95


@pytest.mark.parametrize("mode", ["ovo", "ovr", "joint"])
def test_moving_boundaries_meet_at_their_junctions(mode):
    scene = sample_scene("three-classes").with_params(multiclass=mode, kernel="linear")
    frame = frame_of(scene, fine=False)
    cell = frame.xs[1] - frame.xs[0], frame.ys[1] - frame.ys[0]
    lines = [(line - (frame.xs[0], frame.ys[0])) / cell for line in frame.boundary]
    traced = [np.linspace(line[:-1], line[1:], 30).reshape(-1, 2) for line in lines]
    gaps = [
        min(np.linalg.norm(other - tip, axis=1).min() for other in traced if other is not own)
        for line, own in zip(lines, traced, strict=True)
        for tip in line[[0, -1]]
        if (tip > 0.01).all() and (tip[::-1] < np.array(frame.image.shape) - 1.01).all()
    ]
    assert len(gaps) >= 3
    assert max(gaps) < 0.4


@pytest.mark.parametrize("mode", ["ovo", "ovr"])
def test_the_tint_follows_the_narrowest_duel_or_the_lead(mode):
    X = np.random.default_rng(0).normal(size=(100, 2))
    frame = frame_of(scene_of(X, np.digitize(X[:, 0], [-1, 0, 1]), multiclass=mode), size=(60, 45))
    model = frame.fit.model
    f, winner = model.decision(grid_points(frame)), model.predict(grid_points(frame))[:, None]
    if mode == "ovo":
        positive, negative = np.array([(m.positive, m.negative) for m in model.machines]).T
        sure = np.where(winner == positive, f, np.where(winner == negative, -f, np.inf)).min(axis=1)
    else:
        sure = np.diff(np.sort(f))[:, -1]
    strength = 0.75 * (0.11 + 0.23 * np.sin(np.clip(sure / 2.5, 0, 1) * np.pi / 2))
    brightest = np.max([frame.image.ravel() >> shift & 255 for shift in (16, 8, 0)], axis=0)
    assert brightest == pytest.approx(255 * strength, abs=1.1)


@pytest.mark.parametrize("seed", range(3))
def test_a_tied_vote_is_painted_as_the_earliest_class(seed):
    data = case_scene("vote_tie.csv").data
    order = np.random.default_rng(seed).permutation(6)
    scene = scene_of(data.X[order], np.array(data.class_names)[data.y[order]], kernel="linear", C=100)
    frame = frame_of(scene, Bounds(4.312, 4.314, 4.136, 4.138))
    assert not painted_slots(frame).any()


def test_a_tie_of_scores_on_a_grid_goes_to_the_earliest_class():
    scores = np.random.default_rng(0).integers(3, size=(5, 60, 60)).astype(float)
    assert np.array_equal(Largest(5).winners(np.moveaxis(scores, 0, -1)), scores.argmax(axis=0))


def test_the_boundary_is_exact_at_any_zoom():
    scene = sample_scene("moons").with_params(gamma=1.0, tol=1e-9)
    x, y = max(frame_of(scene).boundary, key=len)[50]
    for reach in (1e-1, 1e-3, 1e-5):
        x, y = frame_of(scene, Bounds(x - reach, x + reach, y - reach, y + reach)).boundary[0][50]
    assert abs(SVC(gamma=1.0, tol=1e-9).fit(scene.data.X, scene.data.y).decision_function([[x, y]])[0]) < 1e-6


def test_a_narrow_kernel_keeps_its_islands_at_rest():
    scene = sample_scene("unbalanced").with_params(gamma=1500.0, C=100.0)
    frame = frame_of(scene, size=(900, 600))
    centres = np.array([line.mean(axis=0) for line in frame.boundary])
    minority = scene.data.X[scene.data.y == 1]
    assert np.linalg.norm(minority[:, None] - centres, axis=2).min(axis=1).max() < 0.08


def test_a_flat_machine_draws_no_lines():
    frame = frame_of(case_scene("ovr_middle_class.csv", kernel="linear", multiclass="ovr"), machine=1)
    assert frame.boundary == frame.margins == ()


def test_a_slice_goes_through_the_chosen_point():
    scene = sample_scene("penguins").with_view(slice_id=200, axes=(3, 1))
    frame = frame_of(scene, size=(30, 20))
    points = np.tile(scene.data.X[200], (frame.image.size, 1))
    points[:, [3, 1]] = grid_points(frame)
    assert pytest.approx(frame.fit.model.decision(points), abs=1e-10) == frame.values.reshape(3, -1).T


def test_one_feature_gives_the_graph_of_f():
    scene = scene_of([[1], [2], [4], [5], [6]], [1, 1, -1, -1, 1], kernel="poly", degree=2, gamma=1, C=100)
    x, f = frame_of(scene).curves[0][1].T
    assert f == pytest.approx(2 / 3 * x**2 - 16 / 3 * x + 9, abs=1e-6)
