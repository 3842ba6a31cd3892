"""A crowd shows its majority, whatever the order of its classes and rows."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.row_card import card_lines
from svmplayground.ui.render import composed, picture_bytes
from svmplayground.ui.store import Display
from tests.driver import scene_of

SIZE = (900, 600)
OVERPLOT = np.loadtxt(Path(__file__).parents[1] / "cases" / "overplot.csv", delimiter=",", skiprows=1)


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1).copy()


def exported(X, y, suffix):
    picture = composed(Picture(scene_of(X, y), QSize(), Display()), SIZE)
    content = picture_bytes(picture, SIZE, suffix)
    if suffix == ".pdf":
        if not shutil.which("pdftoppm"):
            pytest.skip("needs pdftoppm")
        content = subprocess.run(["pdftoppm", "-png", "-r", "96"], input=content, capture_output=True).stdout
    if suffix != ".svg":
        return picture, pixels(QImage.fromData(content))
    image = QImage(*SIZE, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(content).render(painter)
    return picture, pixels(image)


def share_of(slot, picture, drawn):
    """Of the ink, taking each pixel as paper with some of each class's colour on it."""
    rgb = drawn.view(np.uint8).reshape(-1, 4)[:, 2::-1].astype(float)
    paper = np.array(QColor(picture.theme.paper).getRgb()[:3])
    inks = np.array([picture.theme.class_colour(each).getRgb()[:3] for each in (0, 1)]) - paper
    amounts = (rgb - paper) @ np.linalg.pinv(inks)
    is_class_ink = np.abs(amounts @ inks + paper - rgb).max(axis=1) < 6  # not text or axes
    totals = amounts[is_class_ink & (amounts.sum(axis=1) > 0.5)].sum(axis=0)
    return totals[slot] / totals.sum()


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
@pytest.mark.parametrize("major", [0, 1])
def test_each_shared_place_shows_its_majority(qapp, major, suffix):
    X, y = OVERPLOT[:, :2], OVERPLOT[:, 2].astype(int) ^ major
    picture, drawn = exported(X, y, suffix)
    for x, down in picture.viewport.to_pixels(np.unique(X, axis=0)).astype(int):
        assert 0.85 < share_of(major, picture, drawn[down - 15 : down + 15, x - 15 : x + 15].copy()) < 1
    shuffled = np.random.default_rng(0).permutation(len(y))
    assert np.array_equal(exported(X[shuffled], y[shuffled], suffix)[1], drawn)


def test_shared_places_say_how_many_rows_they_have(app):
    X, y = OVERPLOT[:, :2], OVERPLOT[:, 2].astype(int)
    app.load(scene_of(X, y))
    picture = app.canvas.picture
    assert picture_bytes(composed(picture, SIZE), SIZE, ".svg").count(b">21</text>") == 9
    assert card_lines(picture, 0)[0][1] == "and 20 more in this place"
    x, down = picture.pixels[0].astype(int)
    assert (
        share_of(
            0, picture, pixels(app.canvas.grab().toImage())[down - 15 : down + 15, x - 15 : x + 15].copy()
        )
        > 0.85
    )


@pytest.mark.parametrize(("rows", "suffix"), [(1000, ".png"), (2000, ".svg"), (60_000, ".png")])
@pytest.mark.parametrize("share", [0.09, 0.5, 0.91])
def test_a_dense_crowd_has_the_colour_of_its_majority(qapp, rows, suffix, share):
    random = np.random.default_rng(1)
    X, y = random.uniform(size=(rows, 2)), (np.arange(rows) < share * rows).astype(int)
    X[:2] = [[-2, -2], [3, 3]]  # the rest are then packed tightly
    picture, drawn = exported(X, y, suffix)
    seen = share_of(1, picture, drawn[100:].copy())
    assert 0.35 < seen < 0.65 if share == 0.5 else abs(seen - round(share)) < 0.12, seen
    shuffled = random.permutation(rows)
    assert np.array_equal(exported(X[shuffled], y[shuffled], suffix)[1], drawn)


@pytest.mark.parametrize("repeats", [1, 10])
def test_neither_class_wins_the_ties(qapp, repeats):
    X = np.tile(np.mgrid[:30, :30].reshape(2, -1).T, (2 * repeats, 1)).astype(float)
    y = np.arange(len(X)) // 900 % 2
    crowd = Picture(scene_of(X, y), QSize(*SIZE), Display()).crowd
    assert crowd.sizes.tolist() == [2 * repeats] * 900
    assert y[crowd.rows].mean() == pytest.approx(0.5, abs=0.06)
