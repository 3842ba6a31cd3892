import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.svm import SVC

from svmplayground.scene.samples import sample_scene
from tests.driver import LEFT, PLAIN, SHIFT, scene_of

KEYS = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}


def type_keys(app, text):
    """Through the window, so that its shortcuts get their chance."""
    for letter in text:
        QTest.keyClick(app.window.windowHandle(), KEYS.get(letter, letter))
    app.settle()


def cells(view, column):
    sheet = view.table.model()
    return [sheet.index(row, column).data() for row in range(sheet.rowCount() - 1)]


def click_cell(view, row, column, modifier=PLAIN):
    table = view.table
    QTest.mouseClick(
        table.viewport(), LEFT, modifier, table.visualRect(table.model().index(row, column)).center()
    )


def click_heading(app, view, column):
    header = view.table.horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(column) + 20, 8))
    app.settle()


@pytest.fixture
def blank(app):
    app.key("Ctrl+N")
    app.store.set_params(kernel="linear", C=1000.0, tol=1e-8)
    return app.open_view("points")


@pytest.fixture
def filled(app):
    app.load(sample_scene("overlap", size=40).with_params(tol=1e-7))
    return app.open_view("points")


def test_a_homework_problem_is_typed_in_solved_and_brought_into_sight(app, blank):
    type_keys(app, "10\t10\t-1\n30\t30\t+1\n40\t3e1\n\n-10\n1,0\n-1.0\n")
    scene = app.store.scene
    assert scene.data.X.tolist() == [[10, 10], [30, 30], [40, 30], [-10, 1]]
    assert scene.data.class_names == ("-1", "+1")
    assert cells(blank, 2) == cells(blank, 3) == ["-1", "+1", "+1", "-1"]
    assert cells(blank, 4) == ["−1", "1", "1.5", "−2.45"]  # f = (x1 + x2) / 20 − 2
    assert all(app.canvas.picture.viewport.rect.contains(app.pixel(place)) for place in scene.data.X)
    for _ in range(4):
        app.key("Ctrl+Z")
    app.settle()
    assert app.store.scene.data.class_names == ("A", "B")
    assert cells(blank, 0) == []


def test_single_key_shortcuts_do_not_steal_typing(app, blank):
    params, tool = app.store.scene.params, app.store.display.tool
    names = [*"pkf+", "<b>sercgn"]
    type_keys(app, "".join(f"{k}\t-{k}\t{name}\n" for k, name in enumerate(names)))
    assert cells(blank, 2) == names
    assert app.store.scene.data.X.tolist() == [[k, -k] for k in range(len(names))]
    assert (app.store.scene.params, app.store.display.tool) == (params, tool)


def test_a_bad_entry_gets_a_message_and_loses_nothing(app, blank):
    type_keys(app, "1\tabc\t")
    assert blank.message.text() == "x2 needs a number, not “abc”."
    assert QApplication.focusWidget().text() == "abc"
    type_keys(app, "inf\t")
    assert "too large" in blank.message.text()
    type_keys(app, "2\tb\n\t5\tA\n")
    assert blank.message.text() == "x1 needs a number."
    type_keys(app, "4\n")
    assert app.store.scene.data.X.tolist() == [[1, 2], [4, 5]]
    assert cells(blank, 2) == ["B", "A"]


def test_it_sorts_by_the_values_of_libsvm_and_edits_the_right_point(app, filled):
    scene = app.store.scene
    X, y = scene.data.X, scene.data.y
    model = SVC(gamma=scene.params.gamma, tol=1e-9).fit(X, y)
    f = model.decision_function(X)
    assert [float(text.replace("−", "-")) for text in cells(filled, 4)] == pytest.approx(f, abs=0.006)
    assert cells(filled, 3) == ["AB"[k] for k in model.predict(X)]
    click_heading(app, filled, 0)
    click_heading(app, filled, 0)
    order = np.argsort(-X[:, 0])
    numbers = [filled.table.model().headerData(row, Qt.Orientation.Vertical) for row in range(40)]
    assert numbers == [str(row + 1) for row in order]
    click_cell(filled, 2, 0)
    type_keys(app, "-0.123456789012\t\tnew\n")
    data = app.store.scene.data
    assert data.X[order[2]].tolist() == [-0.123456789012, X[order[2], 1]]
    assert data.class_names[data.y[order[2]]] == "new"
    app.key("Ctrl+Z", "Ctrl+Z")
    assert app.store.scene.data is scene.data


def test_the_selection_is_shared_with_the_canvas_and_delete_removes_it(app, filled):
    data, table = app.store.scene.data, filled.table
    app.click(data.X[35])
    app.settle()
    assert table.currentIndex().row() == 35
    assert table.viewport().rect().intersects(table.visualRect(table.currentIndex()))
    assert table.model().index(35, 0).data(Qt.ItemDataRole.BackgroundRole) is not None
    click_cell(filled, 30, 0)
    click_cell(filled, 32, 0, SHIFT)
    app.key("Shift+Down")
    assert app.store.selection.tolist() == [30, 31, 32, 33]
    app.key("Del")
    assert app.store.scene.data.ids.tolist() == [*range(30), *range(34, 40)]
    app.key("Ctrl+Z")
    app.settle()
    assert len(cells(filled, 0)) == 40


def test_a_new_fit_leaves_half_typed_text_alone(app, filled):
    click_heading(app, filled, 4)
    click_cell(filled, 3, 1)
    point = app.store.selection[0]
    type_keys(app, "1.")
    app.store.set_params(C=100.0)
    app.settle()
    type_keys(app, "25\n")
    assert app.store.scene.data.X[point, 1] == 1.25


def test_with_many_columns_the_class_comes_first_and_any_can_be_typed(app):
    app.load(scene_of(np.random.default_rng(0).random((20, 2000)), [0, 1] * 10))
    app.key("P")
    view = app.open_view("points")
    assert cells(view, 0) == ["0", "1"] * 10
    click_cell(view, 1, 0)
    app.key("End")
    type_keys(app, "7\n")
    assert app.store.scene.data.X[1, 1999] == 7
