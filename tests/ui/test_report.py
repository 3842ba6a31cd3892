import shlex
import threading
from base64 import b64decode
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from svmplayground.cli import main
from svmplayground.formats.scene_file import scene_bytes
from svmplayground.pipeline import steps
from svmplayground.scene.samples import sample_scene
from svmplayground.scene.view import Bounds
from svmplayground.ui.files.waiting import WorkDialog
from tests.file_dialogs import enter, name_file
from tests.pages import Page
from tests.ui.test_exporting import export_dialog
from tests.ui.views.test_honest_scores import open_chart, table


@pytest.mark.parametrize("share", [0, 4])
def test_the_windows_report_is_repeated_by_its_command(app, tmp_path, monkeypatch, share):
    scene = sample_scene("iris", 0)
    if share:
        scene = scene.with_held_out(replace(scene.data, held_out=np.arange(150) % share == 0))
    app.load(scene)
    enter(app, export_dialog(app, ".html"))
    name_file(app, tmp_path / "r.html")
    app.settle()
    page = Page(tmp_path / "r.html")
    assert ("Test rows" if share else "Cross-validated") in page.texts
    words = shlex.split(page.command)[1:]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r.html").unlink()
    (tmp_path / words[1]).write_bytes(scene_bytes(app.store.scene))
    assert main(words) == 0
    figures = slice(page.texts.index("Model report"), page.texts.index("The picture"))
    assert Page(tmp_path / "r.html").texts[figures] == page.texts[figures]


def test_the_picture_is_the_models_view_whatever_the_window_shows(app, tmp_path):
    app.load(sample_scene("iris").with_view(axes=(0, 1), bounds=Bounds(5, 6, 3, 4)))
    app.key("M")
    enter(app, export_dialog(app, ".html"))
    name_file(app, tmp_path / "r.html")
    app.settle()
    assert main(["train", "sample:iris", "-o", str(tmp_path / "command.html")]) == 0
    for page in Page(tmp_path / "r.html"), Page(tmp_path / "command.html"):
        drawing = b64decode(page.links[0].partition(",")[2]).decode()
        assert "each point with its worst machine" in drawing and "Slice" not in drawing
        assert "Rows left of the solid line" in page.text and "The shading shows" not in page.text


@pytest.mark.parametrize("share", [0, 3])
def test_the_window_and_the_report_rank_the_columns_alike(app, tmp_path, share):
    scene = table(rare=30)
    if share:
        scene = scene.with_held_out(replace(scene.data, held_out=np.arange(120) % share == 0))
    app.load(scene)
    bars = open_chart(app, "importance").plot.figure.bars
    enter(app, export_dialog(app, ".html"))
    name_file(app, tmp_path / "r.html")
    app.settle()
    cells = Page(tmp_path / "r.html").after("Fall in AUC", 6)
    assert cells[::2] == [bar.name for bar in bars]
    assert [cell.split()[0] for cell in cells[1::2]] == [bar.text for bar in bars]


def test_cancel_writes_no_report(app, qtbot, tmp_path, monkeypatch):
    gate, ranked = threading.Event(), steps.with_importance
    monkeypatch.setattr(steps, "with_importance", lambda *given: gate.wait(60) and ranked(*given))
    app.load(sample_scene("iris", 0))
    enter(app, export_dialog(app, ".html"))
    name_file(app, tmp_path / "r.html", settle=False)
    qtbot.waitUntil(lambda: any(each.isVisible() for each in app.window.findChildren(WorkDialog)))
    QTest.keyClick(app.dialog(WorkDialog), Qt.Key.Key_Escape)
    gate.set()
    app.settle()
    assert not (tmp_path / "r.html").exists()


def test_a_tuned_model_of_many_classes_has_its_calibration(app, tmp_path):
    assert main(["tune", "sample:iris", "-C", "1", "--probability", "-o", str(tmp_path / "r.html")]) == 0
    page = Page(tmp_path / "r.html")
    assert "Calibration" in page.texts and "they run a little high" in page.text
