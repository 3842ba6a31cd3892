"""A table with text and gaps in the window: it is safe, its rows are known, and its columns change roles."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit

from svmplayground.scene.samples import sample_scene
from svmplayground.scene.scene import Scene
from svmplayground.svm.insight.portraits import portrait
from svmplayground.tables.readers.files import read_pasted
from svmplayground.ui.canvas.row_card import card_lines
from svmplayground.ui.files.applying import ApplyDialog
from svmplayground.ui.files.export_dialog import OFFERS, ExportDialog
from svmplayground.ui.files.import_dialog import ImportDialog
from svmplayground.ui.files.predictions_dialog import PredictionsDialog
from svmplayground.ui.views import VIEWS
from svmplayground.ui.views.inspect.summary import _named_weights
from tests.driver import LEFT, RIGHT
from tests.file_dialogs import dismiss, enter, name_file
from tests.tables.loading import to_dataset
from tests.ui.passengers import passenger_scene, passengers

SEX, AGE, FARE, PORT = range(4)


@pytest.fixture
def table(app):
    app.load(passenger_scene(kernel="linear").with_view(axes=(AGE, FARE)))
    return app


def drawn_at(app, row):
    return app.canvas.picture.viewport.to_data(app.canvas.picture.pixels[row])


def give(app, title, role):
    app.give_role(app.window.drawer.view.list, title, role)
    app.settle()


def test_a_role_that_is_still_on_its_way_is_not_given_in_the_next_table(table):
    table.open_view("columns")
    view, gate = table.window.drawer.view, threading.Event()
    started = threading.Event()
    view.background.runner.submit(lambda _: (started.set(), gate.wait(60)))
    assert started.wait(60)
    table.give_role(view.list, "port", "ignored")
    table.store.apply(passenger_scene(), "Open")
    view.refresh()
    table.give_role(view.list, "fare", "ignored")
    gate.set()
    table.settle()
    assert table.store.scene.data.feature_names == ("sex", "age", "port")


def test_no_click_drag_key_or_cell_changes_a_table(table):
    data, point = table.store.scene.data, drawn_at(table, 5)
    table.click((70, 95))
    table.click(point, RIGHT)
    table.drag(point, (70, 95))
    table.click(point)
    assert table.store.selection.tolist() == [5]
    table.key("Left", "Del", "L", "3", "Space", "Space", "Ctrl+A", "Backspace")
    assert "take the Points tool" in table.banner
    cells = table.open_view("points").table
    cells.go_to(2, cells.sheet.fields.index(FARE))
    QTest.mouseDClick(cells.viewport(), LEFT, pos=cells.visualRect(cells.currentIndex()).center())
    table.key("7", "Return", "Del")
    assert not cells.findChildren(QLineEdit)
    assert cells.sheet.rowCount() == 60
    assert table.store.scene.data is data


def test_one_step_allows_edits_and_the_window_and_the_export_say_so(table):
    marker = table.window.status.difference
    assert not marker.isVisible()
    table.key("P")
    table.click((66, 92))
    table.settle()
    assert marker.isVisible()
    table.key("Ctrl+E")
    dialog = table.dialog(ExportDialog)
    assert dialog.difference.text() == "The data differs from the file: 1 point added."
    dialog.formats.setCurrentRow(list(OFFERS).index(".model"))
    assert "cannot make the indicators" in dialog.remark.text()
    assert not dialog.confirm.isEnabled()
    dismiss(table, dialog)
    table.key("Ctrl+Z")
    table.settle()
    assert not marker.isVisible()


def test_a_sample_in_the_plane_is_click_to_place_again(table):
    table.load(sample_scene("moons", size=20))
    table.click((0, 3))
    assert len(table.store.scene.data) == 21
    assert not table.window.toolbar.buttons["select"].isVisible()


def test_pointing_at_a_row_gives_its_number_and_cells(table):
    table.hover(drawn_at(table, 17))
    lines = card_lines(table.canvas.picture, table.canvas.row_pointed_at())
    assert lines == [
        ("Row 19", ""),
        ("fate", "lived, predicted lived"),
        ("f(x)", f"{table.store.fit.model.decision(table.store.scene.data.X[[17]]).item():.2f}"),
        ("id", "118"),
        ("name", "<b>17"),
        ("age", "(missing)"),
        ("fare", "47.5"),
        ("sex", "female"),
        ("port", "(missing)"),
    ]


def test_the_points_table_shows_sorts_and_takes_text_and_gaps(table):
    table.key("P")
    cells = table.open_view("points").table
    sheet = cells.sheet
    titles = [sheet.headerData(at, Qt.Orientation.Horizontal) for at in range(sheet.columnCount())]
    shown = {title: sheet.index(17, at).data() for at, title in enumerate(titles)}
    wanted = {"File row": "19", "id": "118", "name": "<b>17", "sex": "female", "age": "(missing)"}
    assert wanted.items() <= shown.items()
    cells.go_to(0, titles.index("port"))
    table.key("B")
    QTest.keyClicks(cells.findChild(QLineEdit), "rest\r")
    table.settle()
    assert table.store.scene.data.features[PORT].text(0) == "Brest"
    cells.horizontalHeader().sectionClicked.emit(titles.index("port"))
    assert [sheet.text(row, PORT) for row in (0, 13, 59)] == ["Brest", "Cork", ""]


def test_rows_on_text_axes_can_be_told_apart_and_edits_keep_to_the_bands(table):
    table.load(table.store.scene.with_view(axes=(SEX, PORT)))
    data, picture = table.store.scene.data, table.canvas.picture
    assert (abs(picture.viewport.to_data(picture.pixels) - data.X[:, [SEX, PORT]]) < 0.4).all()
    for row in range(0, 60, 7):
        QTest.mouseClick(table.canvas, LEFT, pos=QPoint(*map(round, picture.pixels[row])))
        assert table.store.selection.tolist() == [row]
    table.key("P")
    table.click((0.55, 1.45))
    assert [own.text(60) for own in table.store.scene.data.features[::3]] == ["male", "Cork"]
    assert (table.canvas.picture.pixels[:60] == picture.pixels).all()


def test_a_role_retrains_and_can_be_undone(table, tmp_path):
    before = table.store.scene
    table.window.saver.paths[before.document] = tmp_path / "kept.svmplay"
    table.press(table.window.data_panel.columns)
    table.settle()
    listing = table.window.drawer.view.list
    words = [listing.columns.describe(at).words for at in range(6)]
    assert words == ["row ids", "60 texts", "2 texts", "numbers, 9 gaps", "numbers", "3 texts, 12 gaps"]
    give(table, "fare", "Weight")
    assert table.store.current_fit.model.feature_names == ("sex", "age", "port")
    assert "rows weighted by “fare”" in table.status
    give(table, "sex", "Label")
    assert table.store.current_fit.model.classes == ("female", "male")
    assert table.window.saver.paths[table.store.scene.document] == tmp_path / "kept.svmplay"
    give(table, "name", "Weight")
    assert "holds text" in table.window.drawer.view.message.text()
    table.key("Ctrl+Z", "Ctrl+Z")
    assert table.store.scene.data is before.data


def test_a_role_and_its_undoing_keep_the_tool_and_the_selected_rows(table):
    def selected():
        data = table.store.scene.data
        return data.file_rows[data.rows_of(table.store.selection)].tolist()

    data = table.store.scene.data
    lacking = np.flatnonzero(np.isnan(data.X[:, AGE]))[0]
    whole = np.flatnonzero(~np.isnan(data.X[:, AGE]))[[-1, -9]]
    table.key("P")
    table.store.select(data.ids[[whole[0], lacking, whole[1]]])
    table.open_view("columns")
    give(table, "age", "Weight")  # the rows without an age leave, and the others move up
    assert len(table.store.scene.data) == 51
    assert (table.store.display.tool, selected()) == ("points", data.file_rows[whole].tolist())
    table.key("Ctrl+Z")
    assert (table.store.display.tool, selected()) == ("points", data.file_rows[whole].tolist())
    table.load(passenger_scene())
    assert (table.store.display.tool, selected()) == ("select", [])


def test_rows_with_gaps_can_be_left_out_and_brought_back(table):
    view = table.open_view("columns")
    for choice, rows in (("Leave out rows with gaps", 51), ("Fill the gaps", 60)):
        table.choose(view.gaps, choice)
        table.settle()
        assert len(table.store.current_fit.scene.data) == rows


def test_a_portrait_counts_each_class_in_each_bar():
    values = np.r_[np.arange(28.0), np.nan]
    bars, gaps = portrait(values, (np.arange(29) >= 27).astype(int), is_text=False)
    assert (bars.tolist(), gaps.tolist()) == ([[2, 0]] * 13 + [[1, 1]], [0, 1])
    bars, _ = portrait(np.r_[np.arange(20.0), 19, 19], np.zeros(22, dtype=int), is_text=True)
    assert bars[:, 0].tolist() == [3] + [1] * 13


@pytest.mark.parametrize("axes", [(AGE, FARE), (SEX, PORT)])
@pytest.mark.parametrize("everything", [True, False])
def test_every_view_works_or_says_why_not(table, axes, everything):
    table.load(table.store.scene.with_view(axes=axes, train_on_all=everything))
    refused = {}
    for key in VIEWS.keys() - {"tune"}:
        table.open_view(key)
        table.hover(drawn_at(table, 3))
        table.settle()
        table.window.grab()
        if obstacle := table.window.drawer.obstacle:
            refused[key] = obstacle.sentence
    assert refused.keys() == {"line", "lift", "multiclass"}
    assert "indicators" in refused["line"]


def test_w_has_the_names_of_the_indicators(table):
    model = table.store.current_fit.model
    named = dict(_named_weights(model, model.machines[0].solution.w))
    # Sex alone sets the classes 2 apart, and its two indicators share that.
    assert float(named["w: sex = female"]) == pytest.approx(1, abs=0.02)
    assert {"w: age is missing", "w: port = Cork"} <= named.keys()


def test_the_dialog_has_a_tick_for_na_as_a_class(app, tmp_path):
    path = tmp_path / "regions.csv"
    path.write_text(
        "x,y,class\n" + "".join(f"{k}.5,{k * k % 7}.5,{('Europe', 'NA', 'Asia')[k % 3]}\n" for k in range(30))
    )
    app.window.opener.open_path(path)
    dialog = app.dialog(ImportDialog)
    assert dialog.summary.text().startswith("20 rows")
    app.press(dialog.na_is_class)
    app.settle()
    enter(app, dialog)
    assert sorted(app.store.scene.data.class_names) == ["Asia", "Europe", "NA"]


def test_from_a_table_to_a_file_that_can_be_handed_in(app, tmp_path):
    (tmp_path / "train.csv").write_text(passengers(120).replace(",fate", ",class"))
    (tmp_path / "new.csv").write_text(passengers(5, first=901, labelled=False).replace("\n90", "\n0090"))
    app.window.opener.open_path(tmp_path / "train.csv")
    enter(app, app.dialog(ImportDialog))
    app.key("Ctrl+Shift+A")
    enter(app, app.dialog(ApplyDialog))
    name_file(app, tmp_path / "new.csv")
    dialog = app.dialog(PredictionsDialog)
    expected = "id,class\n00901,died\n00902,lived\n00903,died\n00904,lived\n00905,died"
    assert dialog.preview.toPlainText() == expected
    QTest.keyClick(dialog.order, Qt.Key.Key_End)
    app.settle()
    assert [line[6:] for line in dialog.preview.toPlainText().split()[1:]] == ["lived"] * 2 + ["died"] * 3
    QTest.keyClick(dialog.order, Qt.Key.Key_Home)
    enter(app, dialog)
    enter(app, app.dialog(QFileDialog))
    assert (tmp_path / "new_predictions.csv").read_text().splitlines() == expected.splitlines()


def test_only_the_columns_in_sight_are_described(app):
    X = np.random.default_rng(0).normal(size=(12, 2000)).round(2)
    lines = [[*(f"g{k}" for k in range(2000)), "label"], *([*row, "ab"[k % 2]] for k, row in enumerate(X))]
    app.load(
        Scene.of(to_dataset(read_pasted("\n".join(",".join(map(str, cells)) for cells in lines))).dataset)
    )
    listing = app.open_view("columns").list
    app.window.grab()
    assert 0 < listing.columns.describe.cache_info().currsize < 30
