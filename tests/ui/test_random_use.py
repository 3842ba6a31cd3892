"""A short run. `benchmarks/soak.py` does the long one, and watches memory."""

from tests.ui.monkey import Monkey


def test_random_use_raises_nothing_and_ends_at_the_cold_fit(app, tmp_path):
    monkey = Monkey(app, 0, tmp_path)
    for _ in range(20):
        for _ in range(30):
            monkey.act()
        monkey.check()
    assert monkey.compared >= 8
