from dataclasses import replace

import numpy as np

from svmplayground.scene.dataset import Dataset
from svmplayground.scene.edits import add_points, delete_points, with_test_points
from svmplayground.scene.scene import Scene
from svmplayground.svm.models.params import Params
from svmplayground.svm.training.trainer import Trainer


def test_weights_follow_their_rows_and_new_points_weigh_one():
    data = Dataset.of([[0, 0], [1, 1], [2, 2]], [0, 1, 0], "AB", weights=[2, 3, 0], weight_name="w")
    data = delete_points(add_points(data, np.array([[5.0, 5.0]]), 1), [1])
    data = with_test_points(data, Dataset.of([[7, 7]], [0], "AB", weights=[9]))
    assert dict(zip(data.X[:, 0], data.weights, strict=True)) == {0: 2, 2: 0, 5: 1, 7: 1}
    assert data.weight_name == "w"


def test_edits_give_no_weights_to_data_without_any():
    data = add_points(Dataset.of([[0, 0]], [0], "AB"), np.ones((1, 2)), 1)
    assert delete_points(data, [0]).weights is None


def test_the_default_tube_is_the_one_solved_for_though_a_row_has_no_weight():
    data = Dataset.of([[0, -1], [1, 1], [2, 900]], [0, 0, 0], "A", weights=[1, 1, 0])
    params = Params(task="regress", kernel="linear", C=100, tol=1e-9)
    problem = Scene.of(replace(data, target=1), params).problem
    f = problem.solve(Trainer()).decision(problem.X[:2])[:, 0]
    np.testing.assert_allclose([problem.epsilon, *abs(f - (-1, 1))], 0.1, atol=1e-6)
