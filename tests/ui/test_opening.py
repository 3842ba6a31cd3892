import json
import threading
from collections import Counter

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QDialog, QFileDialog, QMessageBox

from svmplayground.tables.columns.table import ReadOptions
from svmplayground.tables.readers.files import read_table
from svmplayground.ui.files import sources
from svmplayground.ui.files.import_dialog import ImportDialog
from svmplayground.ui.files.waiting import WorkDialog
from tests.driver import LEFT, PLAIN
from tests.file_dialogs import answer, dismiss, enter, name_file
from tests.paths import CASES, PUBLIC_DATA, needs_public_data

CLEAN = CASES / "textbook_four_points_hard.csv"
MESSY = "id,kind,note,a,b,c\n" + "".join(
    f"{k + 1},{'xy'[k % 2]},n{k},{k % 2 * 9 + k / 50},{k * 7 % 5 + 0.5},"
    f"{'NA' if k == 4 else k % 2 * 500 + k * k % 97}\n"
    for k in range(30)
)


@pytest.fixture
def importing(app, tmp_path):
    def open_one(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        app.window.opener.open_path(path)
        dialog = app.dialog(ImportDialog)
        app.settle()
        return dialog

    return open_one


@pytest.fixture
def gate(monkeypatch):
    """Holds each read at 40% until it is set, and records the options that the reader was given."""
    held = threading.Event()
    held.options = []

    def read(path, options, progress):
        held.options.append(options)
        progress(0.4)
        assert held.wait(60)
        return read_table(path, options, progress)

    monkeypatch.setattr(sources, "read_table", read)
    yield held
    held.set()


def choose(app, choice, text):
    app.choose(choice, text)
    app.settle()


def counts(data):
    return dict(zip(data.class_names, data.class_counts().tolist(), strict=True))


def test_a_clean_file_just_opens_and_one_undo_brings_the_work_back(app):
    before = app.store.scene
    app.key("Ctrl+O")
    name_file(app, CLEAN)
    assert app.store.scene.data.X.tolist() == np.loadtxt(CLEAN, delimiter=",", skiprows=1)[:, :2].tolist()
    assert not any(dialog.isVisible() for dialog in app.window.findChildren(QDialog))
    assert app.window.recent.paths() == [CLEAN]
    app.key("Ctrl+Z")
    assert app.store.scene.data is before.data
    app.key("Ctrl+O")
    assert app.dialog(QFileDialog).directory().absolutePath() == CASES.as_posix()


def test_a_dropped_file_opens(app):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(CLEAN))])
    details = Qt.DropAction.CopyAction, content, LEFT, PLAIN
    QApplication.sendEvent(app.window, QDragEnterEvent(QPoint(300, 300), *details))
    QApplication.sendEvent(app.window, QDropEvent(QPointF(300, 300), *details))
    app.settle()
    assert app.store.scene.title == CLEAN.name


def test_pasted_cells_open_and_an_empty_clipboard_says_so(app):
    QApplication.clipboard().setText(" ")
    app.key("Ctrl+V")
    assert "nothing to paste" in app.banner
    QApplication.clipboard().setText("u\tv\tclass\n1.5\t2\ta\n3\t4.5\tb\n")
    app.key("Ctrl+V")
    app.settle()
    assert app.store.scene.data.X.tolist() == [[1.5, 2], [3, 4.5]]


def test_a_file_argument_asks_for_no_clicks_and_leaves_nothing_to_undo(launch, gate):
    app = launch(str(CLEAN))
    assert app.banner == f"Opening {CLEAN.name}…"
    gate.set()
    app.settle()
    assert (len(app.store.scene.data), app.store.history.undo_name) == (4, None)
    app.key("Ctrl+N")
    assert app.banner.startswith("Click to place")


def test_a_slow_read_shows_progress_and_can_be_cancelled(app, gate):
    before = app.store.scene
    app.window.opener.open_path(CLEAN)
    waiting = app.dialog(WorkDialog)
    app.wait_until(lambda: waiting.meter.value() == 40)
    app.press(waiting.cancel)
    gate.set()
    app.settle()
    assert app.store.scene is before
    assert not waiting.isVisible()


def test_the_dialog_accounts_for_what_is_left_out_and_enter_accepts(app, importing):
    before, dialog = app.store.scene, importing(MESSY)
    assert dialog.summary.text() == "30 rows in 2 classes: x (15), y (15)"
    choose(app, dialog.text, "Leave text columns out")
    choose(app, dialog.gaps, "Leave out rows with gaps")
    assert dialog.summary.text() == "29 rows in 2 classes: x (14), y (15)"
    assert 'By class: 1 of 15 "x". Fill the gaps to keep them.' in dialog.notes.text()
    assert all(part in dialog.notes.text() for part in ('"id": row ids', '"note": text', '"c" (line 6)'))
    assert dialog.scaling.currentText() == "Automatic: standardise"
    assert app.store.scene is before
    enter(app, dialog)
    data = app.store.scene.data
    assert (data.label_name, data.feature_names, len(data)) == ("kind", ("a", "b", "c"), 29)
    assert app.store.current_fit


def test_ignoring_a_column_brings_its_rows_back_even_with_enter_straight_after(app, importing):
    dialog = importing(MESSY)
    choose(app, dialog.gaps, "Leave out rows with gaps")
    app.give_role(dialog.columns, "note", "Carried")
    app.give_role(dialog.columns, "c", "Ignored")
    enter(app, dialog)
    scene = app.store.scene
    assert (scene.data.feature_names, len(scene.data)) == (("a", "b"), 30)
    assert '"c"' in scene.notes[0].sentence
    assert [own.name for own in scene.data.carried] == ["id", "note"]


def test_scaling_and_the_best_two_are_applied(app, importing):
    dialog = importing(MESSY)
    choose(app, dialog.text, "Leave text columns out")
    choose(app, dialog.scaling, "None")
    choose(app, dialog.train_on, "The best two: a, c")
    enter(app, dialog)
    assert (app.store.scene.params.scale, app.store.scene.columns) == ("none", (0, 2))


def test_where_no_label_is_clear_it_asks(app, importing):
    dialog = importing("u,p,q,v\n" + "".join(f"{k}.5,{k % 2},{k % 3},{k * k}.5\n" for k in range(30)))
    assert "Choose the label" in dialog.problem.text()
    enter(app, dialog)
    assert dialog.isVisible()
    choose(app, dialog.label, "q (3 values)")
    enter(app, dialog)
    assert counts(app.store.scene.data) == {"0": 10, "1": 10, "2": 10}


def test_the_reader_is_told_only_what_the_user_changed(app, importing, gate):
    gate.set()
    dialog = importing("вес;рост;z;class\n1,5;2;3;да\n2,5;1;4;нет\n".encode("cp1251"))
    assert dialog.reading.choices["separator"].currentText() == "semicolon (guessed)"
    choose(app, dialog.reading.choices["encoding"], "Cyrillic")
    enter(app, dialog)
    assert gate.options == [ReadOptions(), ReadOptions(encoding="cp1251")]
    data = app.store.scene.data
    assert (data.feature_names[0], data.class_names, data.X[0, 0]) == ("вес", ("да", "нет"), 1.5)


def test_a_file_that_the_guesses_cannot_read_is_shown_and_can_be_corrected(app, importing):
    dialog = importing('"an open quote\n' + "x,y,label\n" + "1,2,a\n3,4,b\n" * 3)
    assert dialog.draft.table is None
    assert dialog.preview.index(1, 0).data() == "x,y,label"
    assert not dialog.confirm.isEnabled()
    app.type_into(dialog.reading.skip, 1)
    app.settle()
    assert counts(app.store.scene.data) == {"a": 3, "b": 3}


def test_another_sheet_can_be_chosen(app, importing, tmp_path):
    book = openpyxl.Workbook()
    for sheet, first in ((book.active, 1.5), (book.create_sheet("Later"), 7.5)):
        for cells in (["x", "y", "label"], [first, 2, "a"], [3, 4.5, "b"], [5, 1, "b"]):
            sheet.append(cells)
    book.save(tmp_path / "book.xlsx")
    dialog = importing((tmp_path / "book.xlsx").read_bytes(), "book")
    assert not dialog.reading.choices["separator"].isVisible()
    choose(app, dialog.reading.choices["sheet"], "Later")
    enter(app, dialog)
    assert app.store.scene.data.X[0, 0] == 7.5


def test_features_are_found_among_thousands(app, importing):
    X = np.random.default_rng(0).normal(size=(12, 3000)).round(2)
    lines = [[*(f"g{k}" for k in range(3000)), "label"], *([*row, "ab"[k % 2]] for k, row in enumerate(X))]
    dialog = importing("\n".join(",".join(map(str, cells)) for cells in lines))
    app.press(dialog.none)
    app.settle()
    assert not dialog.confirm.isEnabled()
    QTest.keyClicks(dialog.columns.filter, "g299")
    app.press(dialog.all)
    enter(app, dialog)
    assert app.store.scene.data.X.tolist() == X[:, [299, *range(2990, 3000)]].tolist()


def test_names_stay_text_on_screen_and_through_a_round_trip(app, importing, tmp_path):
    dialog = importing('<b>x</b>,"two\nlines",=1+1,label\n1.5,2,3,<b>\n2.5,1,4,"say ""hi"""\n3,3.5,1,=1+1\n')
    assert dialog.preview.headerData(0, Qt.Orientation.Horizontal) == "<b>x</b>"
    assert "<b> (1)" in dialog.summary.text()
    assert dialog.summary.textFormat() == dialog.notes.textFormat() == Qt.TextFormat.PlainText
    enter(app, dialog)
    first = app.store.scene.data
    assert first.feature_names == ("<b>x</b>", "two\nlines", "=1+1")
    assert set(first.class_names) == {"<b>", 'say "hi"', "=1+1"}
    app.key("Ctrl+Shift+E")
    name_file(app, tmp_path / "out")
    written = (tmp_path / "out.csv").read_text()
    assert ",=1+1" not in written
    enter(app, importing(written))
    again = app.store.scene.data
    assert again is not first
    assert (again.feature_names, counts(again)) == (first.feature_names, counts(first))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x89PNG\r\n", "a picture"),
        (b"", "no rows"),
        (bytes(range(32)) * 9, "binary"),
        (b'{"format": "svmplayground scene", "version": 99}', "newer"),
        (b"version = 1\n[[step]]\n", "title"),
        (None, "No such file"),
    ],
)
def test_a_refused_file_leaves_the_work_untouched(app, tmp_path, content, cause):
    before, path = app.store.scene, tmp_path / "file"
    if content is not None:
        path.write_bytes(content)
    app.window.opener.open_path(path)
    assert cause in answer(app, QMessageBox)
    assert app.store.scene is before
    assert (app.store.history.undo_name, app.window.recent.paths()) == (None, [])


def test_cancelling_the_dialog_changes_nothing(app, importing):
    before = app.store.scene
    dismiss(app, importing(MESSY))
    assert app.store.scene is before


@needs_public_data
def test_every_public_file_opens_as_expected(app):
    for name, expected in json.loads((PUBLIC_DATA / "expected.json").read_text()).items():
        app.window.opener.open_path(PUBLIC_DATA / name)
        app.settle()
        for dialog in filter(QDialog.isVisible, app.window.findChildren(ImportDialog)):
            for choice in filter(QComboBox.isVisible, (dialog.text, dialog.gaps)):
                choose(app, choice, choice.itemText(1))  # the reference leaves out text and gaps
            if name == "penguins.csv":
                app.give_role(dialog.columns, "year", "Ignored")  # a number, but no measurement
            enter(app, dialog)
        scene, label = app.store.scene, expected["label"]
        assert (scene.title, len(scene.data)) == (name, expected["rows"])
        assert scene.data.label_name == (label and str(label)), name
        assert Counter(counts(scene.data)) == expected["class_counts"], name
        assert scene.data.n_features == expected["n_features"], name
        app.store.set_params(scale="standard", gamma=1 / scene.data.n_features)  # as in the reference
        app.settle()
        assert abs(app.store.current_fit.score(held_out=False)[0] - expected["train_correct"]) <= 2, name
