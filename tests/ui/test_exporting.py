import csv
import runpy
import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from svmplayground import load_model
from svmplayground.svm.training.problem import Problem
from svmplayground.ui.canvas.overlay import Overlay
from svmplayground.ui.files import exporting
from svmplayground.ui.files.applying import ApplyDialog
from svmplayground.ui.files.export_dialog import ExportDialog
from svmplayground.ui.files.predictions_dialog import PredictionsDialog
from svmplayground.ui.files.waiting import WaitDialog
from tests.driver import case_scene, scene_of
from tests.file_dialogs import answer, dismiss, enter, name_file

PROBES = [[7, 5], [1, 0]]
F_AT_PROBES = [4, -1.5]  # (x1 + x2) / 2 − 2


@pytest.fixture
def three(app):
    app.load(case_scene("textbook_three_points_hard.csv", kernel="linear", C=np.inf, missing="drop"))
    return app


@pytest.fixture
def solver_gate(monkeypatch):
    gate, solve = threading.Event(), Problem.solve
    monkeypatch.setattr(Problem, "solve", lambda *arguments: gate.wait(60) and solve(*arguments))
    yield gate
    gate.set()


def export_dialog(app, suffix=".json", settle=True):
    app.key("Ctrl+E")
    dialog = app.dialog(ExportDialog)
    if dialog.suffix != suffix:
        QTest.keyClick(dialog.formats, Qt.Key.Key_Home)
    for _ in range(dialog.formats.count()):
        if dialog.suffix != suffix:
            QTest.keyClick(dialog.formats, Qt.Key.Key_Down)
    if settle:
        app.settle()
    return dialog


def export(app, path, suffix=".json"):
    enter(app, export_dialog(app, suffix))
    name_file(app, path)


def test_the_next_export_starts_at_the_last_format(three, tmp_path):
    export(three, tmp_path / "question", ".pdf")
    three.key("Ctrl+E")
    assert three.dialog(ExportDialog).suffix == ".pdf"


def test_enter_a_name_and_enter_export_json(three, tmp_path):
    export(three, tmp_path / "m")
    assert load_model(tmp_path / "m.json").decision_function(PROBES) == pytest.approx(F_AT_PROBES)
    assert three.banner == "Wrote m.json."
    enter(three, export_dialog(three))
    assert three.dialog(QFileDialog).directory().absolutePath() == tmp_path.as_posix()


def test_the_open_view_is_exported_as_a_figure(three, tmp_path):
    three.open_view("inspect")
    dialog = export_dialog(three, ".svg")
    three.choose(dialog.subject, "Inspect the solution")
    enter(three, dialog)
    name_file(three, tmp_path / "v")
    svg = (tmp_path / "v.svg").read_text("utf-8")
    assert "(0.5, 0.5)" in svg
    assert "Notation" not in svg


def test_a_typed_suffix_wins_and_a_stray_dot_is_no_suffix(three, tmp_path):
    export(three, tmp_path / "m.py")
    f = runpy.run_path(str(tmp_path / "m.py"))["decision_function"]
    assert f(np.array(PROBES)) == pytest.approx(F_AT_PROBES)
    export(three, tmp_path / "m.PNG")
    assert QImage(str(tmp_path / "m.PNG")).size().toTuple() == (1800, 1200)
    (tmp_path / "c0.5.json").write_text("mine")
    export(three, tmp_path / "c0.5")
    assert "exists already" in answer(three, QMessageBox)
    assert (tmp_path / "c0.5.json").read_text() == "mine"


@pytest.mark.parametrize("suffix", [".json", ".py", ".onnx"])
def test_the_lines_shown_run_on_the_file_written(three, tmp_path, monkeypatch, capsys, suffix):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    dialog = export_dialog(three, suffix)
    lines = dialog.usage.toPlainText()
    enter(three, dialog)
    enter(three, three.dialog(QFileDialog))
    exec(lines, names := {})
    assert capsys.readouterr().out.strip() == ("[1]" if names["X"].sum() > 4 else "[-1]")


def test_without_a_solution_it_says_why_and_offers_only_points_and_pictures(app, tmp_path):
    app.load(case_scene("hard_not_separable.csv", kernel="linear", C=np.inf))
    dialog = export_dialog(app)
    assert "No hard margin exists" in dialog.remark.text()
    assert not dialog.confirm.isEnabled()
    dismiss(app, dialog)
    export(app, tmp_path / "m.json", ".png")
    assert "No hard margin exists" in answer(app, QMessageBox)
    export(app, tmp_path / "why", ".svg")
    assert "No hard margin exists" in (tmp_path / "why.svg").read_text()
    assert not (tmp_path / "m.json").exists()


@pytest.mark.parametrize("cancelled", [False, True])
def test_an_edit_behind_the_file_dialog_is_waited_for(three, tmp_path, solver_gate, cancelled):
    enter(three, export_dialog(three))
    three.store.set_params(C=0.01)
    name_file(three, tmp_path / "m", settle=False)
    waiting = three.dialog(WaitDialog)
    assert not (tmp_path / "m.json").exists()
    if cancelled:
        three.press(waiting.cancel)
    solver_gate.set()
    three.settle()
    written = [load_model(path).report()["params"]["C"] for path in tmp_path.glob("*.json")]
    assert written == ([] if cancelled else [0.01])


def test_a_solve_that_fails_ends_the_wait(three, tmp_path, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    enter(three, export_dialog(three))
    monkeypatch.setattr(Problem, "solve", exhausted)
    three.store.set_params(C=0.01)
    name_file(three, tmp_path / "m")
    assert "not enough memory" in answer(three, QMessageBox)
    assert not (tmp_path / "m.json").exists()


def test_queued_writes_all_happen_and_a_failed_one_says_so(three, tmp_path, monkeypatch):
    gate, write = threading.Event(), exporting.write_atomically
    monkeypatch.setattr(exporting, "write_atomically", lambda *given: gate.wait(60) and write(*given))
    (gone := tmp_path / "gone").mkdir()
    for path in (tmp_path / "a.csv", gone / "b.csv", tmp_path / "c.csv", tmp_path / "d.csv"):
        three.key("Ctrl+Shift+E")
        name_file(three, path, settle=False)
    gone.rmdir()
    gate.set()
    assert "b.csv: its folder does not exist" in answer(three, QMessageBox)
    assert sorted(path.stem for path in tmp_path.glob("*.csv")) == ["a", "c", "d"]


def test_a_format_that_loses_precision_says_so_before_and_after(app, tmp_path):
    app.load(
        scene_of(
            [[0, 0], [1, 1], [1e7, 0], [1e7 + 2, 0]],
            "aaab",
            kernel="poly",
            degree=1,
            C=np.inf,
            scale="standard",
        )
    )
    dialog = export_dialog(app, ".model")
    assert "six digits" in dialog.remark.text()
    enter(app, dialog)
    name_file(app, tmp_path / "m")
    assert "six digits" in answer(app, QMessageBox)


def test_a_picture_has_the_size_asked_for_and_the_overlay_and_is_light(app, tmp_path):
    class Patch(Overlay):
        def paint(self, painter, picture):
            painter.fillRect(picture.viewport.rect, QColor("#ff00ff"))

    app.window.appearance.choose_theme("dark")
    app.canvas.overlays = [Patch()]
    dialog = export_dialog(app, ".png")
    assert not dialog.thumbnail.pixmap().isNull()
    app.type_into(dialog.sides[0], 777)
    name_file(app, tmp_path / "p")
    app.key("Ctrl+Shift+C")
    app.settle()
    for image in (QImage(str(tmp_path / "p.png")), QApplication.clipboard().image()):
        assert image.size().toTuple() == (777, 1200)
        assert [image.pixelColor(*at).name() for at in ((1, 1), (400, 600))] == ["#ffffff", "#ff00ff"]


def test_the_copied_script_rebuilds_the_model(three):
    three.key("Ctrl+Shift+K")
    three.settle()
    exec(QApplication.clipboard().text(), names := {})
    assert names["decision_function"](np.array(PROBES)) == pytest.approx(F_AT_PROBES, abs=0.01)


@pytest.mark.parametrize("saved", [False, True])
def test_a_model_is_applied_to_an_unlabelled_file(three, tmp_path, saved):
    (tmp_path / "new.csv").write_text("note,x2,x1\nfar,5,7\ngap,,1\nnear,0,1\n")
    if saved:
        export(three, tmp_path / "m")
        three.key("Ctrl+N", "Ctrl+O")
        name_file(three, tmp_path / "m.json")
    else:
        three.key("Ctrl+Shift+A")
    dialog = three.dialog(ApplyDialog)
    assert '"x1", "x2"' in dialog.text.text()
    enter(three, dialog)
    name_file(three, tmp_path / "new.csv")
    choosing = three.dialog(PredictionsDialog)
    three.press(choosing.with_decision)
    enter(three, choosing)
    enter(three, three.dialog(QFileDialog))
    assert "missing feature (line 3)" in answer(three, QMessageBox)
    header, *rows = csv.reader((tmp_path / "new_predictions.csv").read_text().splitlines())
    assert (header[0], len(header), [row[0] for row in rows]) == ("label", 2, ["1", "", "-1"])
    assert [float(row[1]) for row in rows if row[0]] == pytest.approx(F_AT_PROBES)


def test_a_file_without_the_features_is_refused(three, tmp_path):
    (tmp_path / "other.csv").write_text("x1,height\n1,2\n")
    three.key("Ctrl+Shift+A")
    enter(three, three.dialog(ApplyDialog))
    name_file(three, tmp_path / "other.csv")
    assert 'no column "x2"' in answer(three, QMessageBox)
