import numpy as np
import pytest

from svmplayground.formats.csv_out import points_csv
from svmplayground.formats.scene_file import parse_scene, scene_bytes
from svmplayground.scene.edits import relabel_points
from svmplayground.scene.samples import sample_scene
from svmplayground.scene.scene import Scene
from svmplayground.scene.task import with_task
from svmplayground.svm.models.tasks import CLASSIFY, OUTLIERS, REGRESS
from svmplayground.svm.training.trainer import Trainer


@pytest.mark.parametrize("sample", ["moons", "penguins"])
@pytest.mark.parametrize("task", [REGRESS, OUTLIERS])
def test_a_task_is_solved_saved_and_left_without_loss(sample, task):
    start = sample_scene(sample)
    scene = with_task(start, task)
    read = parse_scene(scene_bytes(scene), "scene")
    first, second = (own.problem.solve(Trainer()) for own in (scene, read))
    assert first.status == "converged"
    assert (first.decision(scene.problem.X) == second.decision(scene.problem.X)).all()
    back = with_task(read, CLASSIFY)
    assert back.params.in_use() == pytest.approx(start.params.in_use())
    assert np.array_equal(back.problem.X, start.problem.X)
    assert np.array_equal(back.problem.y, start.problem.y)


def test_in_a_plane_regression_predicts_what_runs_up():
    scene = with_task(sample_scene("moons"), REGRESS)
    assert (scene.columns, scene.target, scene.is_slice) == ((0,), 1, False)
    assert scene.params.epsilon == pytest.approx(scene.data.X[:, 1].std() / 10)
    assert not with_task(Scene.empty(), REGRESS).problem.is_solvable


@pytest.mark.parametrize(("sample", "header"), [("curve", "x,y"), ("surface", "x1,x2,y"), ("cloud", "x1,x2")])
def test_a_sample_without_classes_has_no_class_column_until_one_is_made(sample, header):
    scene = parse_scene(scene_bytes(sample_scene(sample)), "scene")
    assert scene.problem.solve(Trainer()).status == "converged"
    assert ",".join(own.name for own in scene.data.table) == header
    assert points_csv(scene.data).decode().splitlines()[0] == header
    assert points_csv(relabel_points(scene.data, [0], 1)).decode().splitlines()[0] == f"{header},label"
