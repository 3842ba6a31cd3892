from itertools import pairwise

import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialogButtonBox, QFileDialog, QLineEdit

from svmplayground.ui.films.dialog import FilmDialog


def different_frames(path):
    """Below any caption, and above the line of progress."""
    with Image.open(path) as film:
        frames = [np.asarray(own.convert("L"), dtype=int) for own in ImageSequence.Iterator(film)]
    pictures = [own[len(own) // 10 : -4] for own in frames]
    return 1 + sum((np.abs(one - other) > 24).any() for one, other in pairwise(pictures))


@pytest.mark.parametrize(
    "words",
    [
        "sample:overlap --kernel linear --sweep C=0.001:1",
        "sample:blobs --kernel linear --view stepper",
        "sample:circles --view lift",
        "lesson:regression --step 1",
        "lesson:hard-margin --step 1",
    ],
)
def test_a_film_moves_smoothly(command, qapp, tmp_path, words):
    assert command("render", words, "--size 480x360 -o a.gif").status == 0
    assert different_frames(tmp_path / "a.gif") >= 30
    assert Image.open(tmp_path / "a.gif").size == (480, 360)


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("sample:moons -o a.gif", "A film needs one of"),
        ("sample:moons --sweep C=1:2 -o a.png", "written as .gif"),
        ("sample:moons --sweep C=0:2 -o a.gif", "C"),
        ("sample:moons --sweep C=2 -o a.gif", "two ends"),
        ("sample:moons --sweep degree=1:4 -o a.gif", "degree has no effect"),
        ("sample:moons --view scores -o a.gif", "has no film"),
        ("sample:moons --step 1 -o a.gif", "go together"),
        ("lesson:kkt --step 9 -o a.gif", "has no step 9"),
        ("lesson:smo --step 1 -o a.gif", "changes nothing"),
    ],
)
def test_a_film_that_cannot_be_made_is_refused_with_the_reason(command, qapp, tmp_path, words, reason):
    outcome = command("render", words)
    assert (outcome.status, reason in outcome.err, [*tmp_path.iterdir()]) == (2, True, [])


def test_the_window_films_a_sweep(app, tmp_path):
    app.window.named_actions["export-film"].trigger()
    dialog = app.dialog(FilmDialog)
    save = dialog.findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Save)
    dialog.ends[0].setText("x")
    app.press(save)
    assert dialog.problem.isVisible()
    dialog.ends[0].setText("0.05")
    app.press(save)
    name = app.dialog(QFileDialog).findChild(QLineEdit, "fileNameEdit")
    name.setText(str(tmp_path / "film.gif"))
    QTest.keyClick(name, Qt.Key.Key_Return)
    app.settle()
    assert different_frames(tmp_path / "film.gif") >= 30
