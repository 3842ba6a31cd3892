"""Dates, units, kinds and marks for a gap, in the window."""

import numpy as np
import pytest
from PySide6.QtWidgets import QMessageBox

from svmplayground.formats.scene_file import parse_scene, scene_bytes
from svmplayground.svm.fields.field import decision_grid
from svmplayground.svm.fields.plane import GridPlane
from svmplayground.ui.canvas.axes import ticks
from svmplayground.ui.canvas.row_card import card_lines
from svmplayground.ui.files.applying import ApplyDialog
from svmplayground.ui.files.import_dialog import ImportDialog
from svmplayground.ui.files.predictions_dialog import PredictionsDialog
from tests.file_dialogs import answer, enter, name_file
from tests.paths import CASES
from tests.ui.test_one_pipeline import opened

HERE = CASES / "reading"


def applied(app, path):
    app.key("Ctrl+Shift+A")
    enter(app, app.dialog(ApplyDialog))
    name_file(app, path)


@pytest.mark.parametrize(
    ("first", "new", "expected"),
    [("percent.csv", "percent_new.xlsx", ["high", "low"]), ("rent.csv", "rent_new.csv", ["hoch", "hoch"])],
)
def test_new_rows_are_read_as_in_training(app, tmp_path, first, new, expected):
    opened(app, HERE / first, "class")
    applied(app, HERE / new)
    enter(app, app.dialog(PredictionsDialog))
    name_file(app, tmp_path / "answers.csv")
    assert (tmp_path / "answers.csv").read_text().split()[1:] == expected


def test_another_unit_is_refused(app):
    opened(app, HERE / "kilograms.csv", "label")
    applied(app, HERE / "grams_new.csv")
    assert "is in g, and the model was trained on kg" in answer(app, QMessageBox)


def test_dates_are_shown_as_dates_and_saved_as_such(app):
    scene = opened(app, HERE / "dated.csv", "sales").scene
    assert ("date", "2021-01-02") in card_lines(app.canvas.picture, 1)
    reading = parse_scene(scene_bytes(scene), "scene").data.reading_of(0)
    assert [label for _, label in ticks(18_620.0, 18_750.0, 5, reading)] == [
        f"2021-0{k}" for k in range(1, 6)
    ]
    assert [label for _, label in ticks(18_628.0, 18_629.0, 2, reading)] == [
        "2021-01-01",
        "12:00",
        "2021-01-02",
    ]


def test_the_picture_holds_later_dates_as_the_model_does(app):
    model = opened(app, HERE / "dated.csv", "sales").model
    days, temperatures = np.linspace(18_500, 19_000, 21), np.linspace(-2, 2, 3)
    [grid] = decision_grid(model, GridPlane(np.zeros(2), 0, 1, days, temperatures))
    assert grid.ravel() == pytest.approx(
        model.predict(np.array([[x, y] for y in temperatures for x in days]))
    )


def test_the_dialog_asks_which_comes_first(app, tmp_path):
    (tmp_path / "t.csv").write_text(
        "when,label\n" + "".join(f"0{k}/01/2021,{'ab'[k > 4]}\n" for k in range(1, 10))
    )
    app.window.opener.open_path(tmp_path / "t.csv")
    dialog = app.dialog(ImportDialog)
    assert "day or the month first" in dialog.problem.text()
    app.choose(dialog.reading.choices["date_order"], "month first")
    app.settle()
    enter(app, dialog)
    assert app.store.scene.data.feature(0).text(1) == "2021-02-01"


def test_a_postcode_can_be_a_category_and_a_number_again(app, tmp_path):
    rows = "".join(f"{(1010, 2020, 3030)[k % 3]},{k * 7 % 11},{'aba'[k % 3]}\n" for k in range(30))
    (tmp_path / "t.csv").write_text(f"postcode,x,label\n{rows}")
    opened(app, tmp_path / "t.csv", "label")
    for key, levels in (("e", ("1010", "2020", "3030")), ("N", None)):
        app.give_role(app.open_view("columns").list, "postcode", key)
        app.settle()
        assert app.store.current_fit.scene.data.levels_of(0) == levels


def test_columns_offers_to_treat_a_mark_as_a_gap(app):
    opened(app, HERE / "minus_200.csv", "target")
    view = app.open_view("columns")
    assert view.mend.text() == "Treat -200 as a gap"
    app.press(view.mend)
    app.settle()
    fit = app.store.current_fit
    assert not view.mend.isVisible() and fit.model.reading_of(0).gaps == ("-200",)
    assert np.var(fit.f - fit.scene.problem.y) < 0.2 * np.var(fit.scene.problem.y)
