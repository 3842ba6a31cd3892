"""The editor reads every fact of whatever scene is on the canvas."""

import numpy as np

from svmplayground.lessons.facts import FACTS, Situation, Start
from svmplayground.scene.edits import delete_points
from tests.driver import scene_of

LINE = scene_of([[-1], [1], [2], [4], [5]], "aaabb", kernel="linear")


def test_a_step_that_starts_with_a_refused_kernel_has_no_first_model():
    refused = LINE.with_params(kernel="map", map="x1, x2")
    assert Situation(Start(refused), refused, None, (), None, True).read(FACTS)["support_changed"] is None
    assert Situation.solved(refused, LINE).read(FACTS)["boundary_change"] is None


def test_a_boundary_that_is_undefined_at_a_first_point_has_no_change():
    now = LINE.with_data(delete_points(LINE.data, [0])).with_params(kernel="map", map="sqrt(x1)")
    assert Situation.solved(LINE, now).read(FACTS)["boundary_change"] is None


def test_a_row_with_a_gap_has_not_moved():
    scene = scene_of([[0, 1], [1, np.nan], [4, 2], [5, 3]], "aabb")
    assert Situation.solved(scene, scene).changes() == (0, 0, 0)
