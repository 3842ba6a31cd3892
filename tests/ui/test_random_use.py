"""A short run. `benchmarks/soak.py` does the long one, and watches memory."""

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
