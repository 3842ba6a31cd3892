"""A table with a numeric target, or with no label, on its way into the window."""

import numpy as np
import pytest

from svmplayground.ui.files.import_dialog import ImportDialog
from tests.file_dialogs import enter

SIZE, AGE = np.random.default_rng(0).uniform(1, 9, (2, 40)).round(2)
PRICE = (30 * SIZE - AGE).round(2)


@pytest.fixture
def houses(tmp_path):
    path = tmp_path / "houses.csv"
    lines = [f"{size},{age},{price}\n" for size, age, price in zip(SIZE, AGE, PRICE, strict=True)]
    path.write_text("".join(["size,age,price\n", *lines, "1.5,2.5,\n"]))
    return path


def test_the_dialog_offers_regression_and_columns_moves_the_target(app, houses):
    app.window.opener.open_path(houses)
    dialog = app.dialog(ImportDialog)
    assert dialog.task.currentText() == "Regression: predict a number"
    assert dialog.summary.text() == f"40 rows, with price from {PRICE.min():g} to {PRICE.max():g}"
    assert "which is a guess" in dialog.notes.text()
    enter(app, dialog)
    assert [note.sentence[:14] for note in app.store.scene.notes] == ["Left out 1 row"]
    model = app.store.fit.model
    assert (model.label_name, model.feature_names) == ("price", ("size", "age"))
    assert pytest.approx(PRICE.std()) == model.params.C
    app.give_role(app.open_view("columns").list, "size", "Target")
    app.settle()
    assert app.store.fit.model.label_name == "size"
    assert pytest.approx(np.std([*SIZE, 1.5])) == app.store.scene.params.C  # the row without a price is back


@pytest.mark.parametrize(
    ("choice", "features"), [("Regression: predict a number", 2), ("Outliers: find the odd rows", 3)]
)
def test_the_next_launch_comes_back_to_the_task(launch, houses, choice, features):
    first = launch()
    first.window.opener.open_path(houses)
    dialog = first.dialog(ImportDialog)
    first.choose(dialog.task, choice)
    first.settle()
    enter(first, dialog)
    first.key("Ctrl+Q")
    before, after = first.store.scene, launch().store.scene
    assert (after.params, after.target, after.view) == (before.params, before.target, before.view)
    assert len(after.columns) == features and np.array_equal(after.data.X, before.data.X, equal_nan=True)


def test_a_series_whose_x_counts_up_opens_once_its_label_is_chosen(app, tmp_path):
    (path := tmp_path / "series.csv").write_text("x,y\n" + "".join(f"{x},{y}\n" for x, y in enumerate(AGE)))
    app.window.opener.open_path(path)
    dialog = app.dialog(ImportDialog)
    assert "Choose the label" in dialog.problem.text()
    app.give_role(dialog.columns, "y", "Label")
    app.settle()
    enter(app, dialog)
    assert (app.store.fit.model.label_name, app.store.fit.model.feature_names) == ("y", ("x",))
