import pytest

from svmplayground.phrases import number, vector
from svmplayground.ui.text import parse_number, percent
from svmplayground.ui.theme import LIGHT
from svmplayground.ui.widgets.figures import Figures


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.5, "0.5"),
        (-2.0, "−2"),
        (-0.0, "0"),
        (999.96, "1000"),
        (12345.6, "12346"),
        (2e8, "2×10⁸"),
        (-1.234e-7, "−1.23×10⁻⁷"),
        (None, "–"),
    ],
)
def test_numbers(value, text):
    assert number(value) == text


def test_rounding_dust_in_a_vector_shows_as_zero():
    assert vector([0.5, 1e-17]) == "(0.5, 0)"


def test_one_error_is_never_a_hundred_per_cent():
    assert (percent(19_999, 20_000), percent(3, 3)) == ("99.9%", "100%")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0,5", 0.5),
        ("0,001", 0.001),
        ("1,000", 1000),
        ("1,000.5", 1000.5),
        ("−1e-3", -0.001),
        ("∞", float("inf")),
        ("−1/4", -0.25),
        ("1/0", None),
        ("1/2/2024", None),
        ("nan", None),
        ("1_0", None),
        ("", None),
    ],
)
def test_typed_numbers(text, value):
    assert parse_number(text) == value


def test_one_wide_column_does_not_shrink_a_table_that_fits(qtbot):
    def names_drawn(rows):
        table = Figures("Table", "")
        qtbot.addWidget(table)
        table.set_rows(LIGHT, rows)
        table.resize(400, 23)
        return table.grab().toImage().copy(0, 0, 30, 20)

    assert names_drawn([("Point", "−0.0000003577", *"11111")]) == names_drawn([("Point", *"111111")])
