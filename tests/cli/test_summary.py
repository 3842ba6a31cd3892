import pytest

from svmplayground.cli.summary import summary

REPORT = {
    "status": "not_converged",
    "rows": 1_000_000,
    "dropped_rows": 0,
    "label": "label",
    "features": ["x"],
    "classes": ["a", "b"],
    "class_counts": [500_000, 500_000],
    "params": {},
}


@pytest.mark.parametrize(("accuracy", "shown"), [(1.0, "100%"), (0.999996, "99.999%"), (0.96875, "96.875%")])
def test_only_a_faultless_score_is_100_percent(accuracy, shown):
    assert summary(REPORT | {"train_accuracy": accuracy}).split()[-1] == shown
