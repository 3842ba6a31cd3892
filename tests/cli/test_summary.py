import pytest

from svmplayground.cli.summary import _percent


@pytest.mark.parametrize(("accuracy", "shown"), [(1.0, "100%"), (0.999996, "99.999%"), (0.96875, "96.875%")])
def test_only_a_faultless_score_is_100_percent(accuracy, shown):
    assert _percent(accuracy) == shown


def test_a_manager_reads_rows_money_and_gaps_before_any_technical_word(command, tmp_path):
    lines = [
        f"{at % 17},{'' if at % 4 else at % 7},{100_000 + 9000 * (at % 17) + 200_000 * bool(at % 4)}"
        for at in range(120)
    ]
    (tmp_path / "homes.csv").write_text("\n".join(["rooms,garden,price", *lines]))
    plain, technical = command("train homes.csv --label price").out.split("Technical details")
    assert "tol" in technical and "tol" not in plain and "e+0" not in plain + technical
    assert "90 in garden" in plain and "Being blank is what matters about garden" in plain
