"""A short run. `benchmarks/soak.py` does the long one, and watches memory."""

import shutil

import pytest

from svmplayground.scene.samples import sample_scene
from svmplayground.ui.tasks import choose_task, offer_of
from svmplayground.ui.views import VIEWS
from tests.ui.monkey import Monkey
from tests.ui.passengers import passenger_scene


def test_random_use_raises_nothing_and_ends_at_the_cold_fit(app, tmp_path):
    monkey = Monkey(app, 0, tmp_path)
    for _ in range(20):
        for _ in range(30):
            monkey.act()
        monkey.check()
    assert monkey.compared >= 8


def test_random_use_of_a_table_with_text_and_gaps(app, tmp_path):
    monkey = Monkey(app, 1, tmp_path)
    for turn, key in enumerate(VIEWS):
        app.load(passenger_scene().with_view(axes=(turn % 4, 3 - turn % 4), train_on_all=turn % 3 > 0))
        app.store.show(tool=("points", "select")[turn % 2])
        app.window.drawer.open(key)
        for _ in range(20):
            monkey.act()
        monkey.check()
    assert monkey.compared >= 6


@pytest.mark.parametrize(
    ("task", "samples"),
    [
        ("regress", ("curve", "surface", "iris")),
        ("outliers", ("cloud", "penguins")),
        ("nu", ("moons", "iris")),
    ],
)
def test_random_use_of_each_task(app, tmp_path, task, samples):
    monkey, compared = Monkey(app, 2, tmp_path), 0
    for turn, key in enumerate([*VIEWS] * 3):  # a turn can end in another task, or without a solution
        if turn >= len(VIEWS) and compared >= 4:
            break
        app.store.apply(sample_scene(samples[turn % len(samples)]), "Open")
        choose_task(app.store, task)
        app.store.show(tool="points")
        app.window.drawer.open(key)
        for _ in range(6):
            monkey.act()
        before = monkey.compared
        monkey.check()
        compared += monkey.compared > before and offer_of(app.store.scene.params) == task
    assert compared >= 4


def test_random_use_of_the_lesson_editor(app, tmp_path):
    monkey, editor, edited = Monkey(app, 3, tmp_path), app.window.editor, 0
    for _ in range(6):
        if not editor.is_active:
            app.window.drafts.new()
        for _ in range(15):
            monkey.act()
        monkey.check()
        edited += editor.is_active and not app.window.drafts.is_saved
    assert edited >= 2


def test_the_check_takes_a_missing_fit_only_where_a_cold_solve_is_refused_too(app, tmp_path):
    monkey = Monkey(app, 0, tmp_path)
    app.store.set_fit(None, late=False)
    with pytest.raises(pytest.fail.Exception, match="DID NOT RAISE"):
        monkey.check()
    app.load(sample_scene("curve", size=20).with_params(kernel="map", map="x1, x2"))
    monkey.check()
    assert app.store.fit is None
    assert "no feature 2" in app.banner


def test_one_seed_gives_one_sequence_of_actions(launch, tmp_path):
    logs = []
    for run in ("first", "second"):
        (folder := tmp_path / run).mkdir()
        monkey = Monkey(app := launch("sample:moons"), 4, folder, waits=True)
        for _ in range(40):
            monkey.act()
        monkey.check()
        logs.append(monkey.log)
        app.window.close()
        shutil.rmtree(tmp_path / "home", ignore_errors=True)
    assert logs[0] == logs[1]
    assert len({name for name, *_ in logs[0]}) >= 4
