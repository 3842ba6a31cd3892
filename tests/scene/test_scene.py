import numpy as np
import pytest

from svmplayground.errors import InputError
from svmplayground.scene import edits
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.history import History
from svmplayground.scene.samples import GENERATED, generate, sample_scene
from svmplayground.scene.scene import Scene
from svmplayground.scene.view import Bounds


@pytest.mark.parametrize("name", GENERATED)
@pytest.mark.parametrize("size", [6, 201])
def test_a_sample_is_seeded_and_has_every_class(name, size):
    data = generate(name, 1, size)
    assert len(data) == size
    assert data.class_counts().all() == data.has_classes
    assert np.array_equal(data.X, generate(name, 1, size).X)
    assert not np.array_equal(data.X, generate(name, 2, size).X)


def test_noise_is_the_spread_added_to_a_shape():
    assert np.std(generate("moons", 0, 4000, 0.3).X - generate("moons", 0, 4000, 0).X) == pytest.approx(
        0.3, 0.03
    )


def test_the_classic_tables_have_their_published_counts_and_credit():
    iris, penguins = sample_scene("iris"), sample_scene("penguins")
    assert iris.data.class_counts().tolist() == [50, 50, 50]
    assert penguins.data.class_counts().tolist() == [151, 68, 123]
    assert "Fisher" in iris.notes[0].sentence
    assert "Gorman" in penguins.notes[0].sentence


def test_gamma_and_scaling_are_held_through_edits_until_asked_for():
    scene = sample_scene("moons").with_params(scale="standard")
    assert scene.params.gamma == pytest.approx(0.5)
    edited = scene.with_data(edits.add_points(scene.data, np.array([[40.0, 40.0]]), 0)).with_params(C=3.0)
    assert edited.params.gamma == scene.params.gamma
    assert edited.encoder is scene.encoder
    assert edited.with_params(scale="standard").encoder.shift == pytest.approx(edited.data.X.mean(axis=0))


def test_test_points_do_not_leak_into_the_scaling():
    scene = sample_scene("penguins")
    test = np.arange(342) % 2 == 0
    split = scene.with_held_out(edits.hold_out(scene.data, test))
    assert split.encoder.spread == pytest.approx(scene.data.X[~test].std(axis=0))
    assert np.array_equal(split.problem.X, scene.data.X[~test])


def test_the_first_axes_are_the_pair_that_separates():
    random, y = np.random.default_rng(0), np.arange(300) % 3
    X = random.normal(size=(300, 30))
    X[:, 7] += 4 * (y == 1)
    X[:, 8] = 2 * X[:, 7]  # as good alone, but it adds nothing
    X[:, 21] += 3 * (y == 2)
    assert Scene.of(Dataset.of(X, y, "abc", [str(k) for k in range(30)])).view.axes in [(7, 21), (8, 21)]


def test_classes_are_trained_in_sorted_order_and_empty_ones_left_out():
    problem = Scene.of(Dataset.of(np.eye(3, 2), [0, 2, 3], ["10", "x", "9", "-1"])).problem
    assert problem.classes == ("-1", "9", "10")
    assert problem.y.tolist() == [2, 1, 0]
    assert problem.slots.tolist() == [3, 2, 0]


def test_the_id_of_a_deleted_point_is_not_used_again():
    data = edits.add_points(Scene.empty().data, np.zeros((1, 2)), 0)
    again = edits.add_points(edits.delete_points(data, data.ids), np.zeros((1, 2)), 0)
    assert again.rows_of(data.ids).tolist() == [-1]


@pytest.mark.parametrize(("names", "added"), [(("A", "B"), "C"), (("-1", "1"), "2"), (("C", "D"), "E")])
def test_a_new_class_carries_on_the_naming(names, added):
    assert edits.with_class(Dataset.of(np.empty((0, 2)), [], names), 2).class_names == (*names, added)


@pytest.mark.parametrize("name", ["B", " "])
def test_a_class_name_is_unique_and_not_blank(name):
    with pytest.raises(InputError):
        edits.rename_class(Scene.empty().data, 0, name)


def test_undoing_an_edit_keeps_the_zoom_and_undoing_a_load_restores_it():
    first, zoomed = Scene.empty(), Bounds(0, 1, 0, 1)
    history = History(first)
    history.record(first.with_params(C=2.0), "C")
    history.current = history.current.with_view(bounds=zoomed)
    history.record(sample_scene("xor"), "Open")
    history.undo()
    history.undo()
    assert (history.current.params, history.current.view.bounds) == (first.params, zoomed)
