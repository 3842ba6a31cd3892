"""A tube that holds every point leaves b open, and earlier fits must have no say in it."""

from itertools import permutations

import pytest

from svmplayground.scene.samples import sample_scene
from svmplayground.svm.training.trainer import Trainer


@pytest.mark.parametrize("sample", ["curve", "surface"])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_it_is_centred_on_the_targets_with_no_support_vector(sample, kernel):
    scene = sample_scene(sample).with_params(kernel=kernel, gamma=0.3, C=3.0, scale="none")
    target = scene.data.X[:, scene.target]
    for earlier in permutations([0.1, 0.3, 1.0, 2.0, 3.0], 2):
        trainer = Trainer()
        for epsilon in (*earlier, 10.0):
            (machine,) = scene.with_params(epsilon=epsilon).problem.solve(trainer).machines
        assert len(machine.support) == 0
        assert machine.bias == pytest.approx((target.min() + target.max()) / 2)
