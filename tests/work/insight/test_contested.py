import numpy as np
import pytest
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from svmplayground.scene.samples import sample_scene
from svmplayground.scene.view import Bounds
from svmplayground.svm.training.trainer import Trainer
from svmplayground.work.assessment import finished_fit
from svmplayground.work.drawing.frame import Lens
from svmplayground.work.drawing.tracing import trace
from svmplayground.work.insight.contested import contested


def frame_of(mode, reach, machine=None):
    scene = sample_scene("five-classes").with_params(kernel="linear", multiclass=mode, scale="none", tol=1e-6)
    lens = Lens(
        Bounds(-reach, reach, -reach, reach), (300, 300), (0, 1), None, machine, (0, 0, 0), ((9, 9, 9),)
    )
    return trace(finished_fit(scene, scene.problem.solve(Trainer())), lens, False)


def inside(rings, places):
    """By counting the edges that a ray to the right crosses."""
    start, end = (np.concatenate([ring[part] for ring in rings]) for part in (slice(-1), slice(1, None)))
    x, y = places.T[:, :, None]
    spans = (start[:, 1] > y) != (end[:, 1] > y)
    with np.errstate(all="ignore"):
        crossing = start[:, 0] + (y - start[:, 1]) / (end[:, 1] - start[:, 1]) * (end[:, 0] - start[:, 0])
    return (spans & (crossing > x)).sum(axis=1) % 2 == 1


def test_ties_are_libsvms_and_their_edges_lie_on_the_machines_lines():
    frame = frame_of("ovo", 1.0)
    data, places = frame.fit.scene.data, np.random.default_rng(0).uniform(-1, 1, (3000, 2))
    oracle = SVC(kernel="linear", tol=1e-8).fit(data.X, data.y)
    votes = np.rint(oracle.decision_function(places))
    tied = (votes == votes.max(axis=1, keepdims=True)).sum(axis=1) > 1
    rings = contested(frame)["tie"]
    assert tied.sum() > 100
    assert (inside(rings, places) != tied).sum() <= 0.03 * tied.sum()
    distances = np.abs(np.concatenate(rings) @ oracle.coef_.T + oracle.intercept_) / np.hypot(*oracle.coef_.T)
    assert np.quantile(distances.min(axis=1), 0.9) < 0.01 * (frame.xs[1] - frame.xs[0])


@pytest.mark.parametrize("most_values", [np.inf, 15_000])
def test_claims_are_libsvms(most_values):
    frame = frame_of("ovr", 6.0)
    data, places = frame.fit.scene.data, np.random.default_rng(0).uniform(-6, 6, (1000, 2))
    oracle = OneVsRestClassifier(SVC(kernel="linear", tol=1e-8)).fit(data.X, data.y)
    claims, regions = (oracle.decision_function(places) >= 0).sum(axis=1), contested(frame, most_values)
    for kind, expected in (("none", claims == 0), ("several", claims > 1)):
        assert expected.sum() > 50
        assert (inside(regions[kind], places) != expected).sum() <= 2


def test_one_machine_and_the_joint_machine_contest_nothing():
    assert contested(frame_of("ovo", 1.0, machine=2)) == contested(frame_of("joint", 1.0)) == {}
