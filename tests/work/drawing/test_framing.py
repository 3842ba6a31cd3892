from itertools import permutations

import pytest

from svmplayground.scene.samples import sample_scene
from svmplayground.scene.view import MODEL_VIEW, Bounds
from svmplayground.svm.training.trainer import Trainer
from svmplayground.work.assessment import finished_fit
from svmplayground.work.drawing.frame import Lens
from svmplayground.work.drawing.framing import Framing
from svmplayground.work.drawing.tracing import trace
from svmplayground.work.runner import Runner
from tests.ui.passengers import passenger_scene

ANY_AXES = [*permutations(range(5), 1), *permutations(range(5), 2)]


def lens_on(axes):
    return Lens(Bounds(0, 2, 0, 2), (40, 30), axes, None, None, (0, 0, 0), ((255, 0, 0),) * 3)


def axes_drawn(scene):
    """Of all the axes that the next scene could ask for while this one's fit is still on show."""
    fit = finished_fit(scene, scene.problem.solve(Trainer()))
    errors, drawn = [], set()
    runner = Runner("drawing", errors.append)

    def receive(_, frame):
        drawn.add(frame.lens.axes)
        runner.cancel()  # no need to wait for the fine frame

    framing = Framing(runner, receive)
    framing.show(fit)
    for axes in ANY_AXES:
        framing.look(lens_on(axes))
        assert runner.wait(60)
    runner.close()
    assert errors == []
    return drawn


@pytest.mark.parametrize("axes", [(0, 3), (1, 2), (0, 1)])
def test_a_fit_of_two_columns_is_drawn_on_those_two_alone(axes):
    assert axes_drawn(passenger_scene().with_view(axes=axes, train_on_all=False)) == {axes, axes[::-1]}


def test_a_fit_of_all_columns_is_drawn_on_any_that_it_has():
    assert axes_drawn(passenger_scene()) == {axes for axes in ANY_AXES if max(axes) < 4}


def test_a_fit_of_the_shown_columns_serves_every_view_where_there_are_no_others():
    scene = sample_scene("surface").with_view(axes=(0, 1), train_on_all=False)
    assert axes_drawn(scene) >= set(permutations(range(3), 2))
    fit = finished_fit(scene, scene.problem.solve(Trainer()))
    assert trace(fit, lens_on((0, 1))._replace(projection=MODEL_VIEW), False).projection.name == MODEL_VIEW
    assert trace(fit, lens_on((0, 2)), False).projection.scene.columns == (0, 1)


def test_a_regression_is_not_drawn_on_its_target_alone():
    scene = sample_scene("curve")
    assert axes_drawn(scene) == {(0, 1), (1, 0), (1 - scene.target,)}


def test_a_fit_of_words_is_not_drawn_on_the_columns_of_the_next_scene():
    assert axes_drawn(sample_scene("reviews")) == set()
