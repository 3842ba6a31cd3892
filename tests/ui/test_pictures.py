import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QFontDatabase, QImage, QPainter

from svmplayground.svm.training.trainer import Trainer
from svmplayground.ui.canvas.strokes import paint_curve, pen, polygon
from svmplayground.ui.render import render_picture
from svmplayground.ui.theme import LIGHT
from svmplayground.work.assessment import finished_fit
from tests.driver import scene_of
from tests.paths import CASES

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def drawn(qapp, tmp_path):
    def draw(names, suffix, size=(900, 600)):
        scene = scene_of([[k, k % 3] for k in range(len(names))], names)
        render_picture(
            finished_fit(scene, scene.problem.solve(Trainer())), tmp_path / f"picture{suffix}", size
        )
        return tmp_path / f"picture{suffix}"

    return draw


def texts(path):
    return list(ElementTree.parse(path).iter(f"{SVG}text"))


def test_names_stay_text_in_svg_in_a_font_that_exists(drawn):
    found = texts(drawn(["<b>x</b>", 'a&b "c"', "=1+1", "bell\x07"], ".svg"))
    assert {"<b>x</b>", 'a&b "c"', "=1+1", "bell\ufffd"} <= {text.text for text in found}
    (families,) = {text.get("font-family") for text in found}
    assert families.split("'")[1] in set(QFontDatabase.families()) - {"Sans Serif"}
    assert families.endswith("sans-serif")


def test_the_legend_names_every_class_and_still_explains_the_marks(drawn):
    names = [f"a long class name {k}" for k in range(10)]
    shown = [text.text for text in texts(drawn(names, ".svg"))]
    assert set(names) | {"boundary"} <= set(shown)


def test_only_the_shading_is_a_bitmap(drawn):
    assert len(list(ElementTree.parse(drawn("ab", ".svg")).iter(f"{SVG}image"))) == 1
    assert len(re.findall(rb"/Subtype /Image", drawn("ab", ".pdf").read_bytes())) == 1


@pytest.mark.parametrize("size", [(320, 200), (641, 479), (3000, 400), (1201, 1803)])
def test_a_png_is_filled_to_its_edges_and_shows_both_classes(drawn, size):
    image = QImage(str(drawn("ab", ".png", size))).convertToFormat(QImage.Format.Format_RGB32)
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(size[::-1]) & 0xFFFFFF
    assert pixels[[0, 0, -1, -1], [0, -1, 0, -1]].tolist() == [0xFFFFFF] * 4
    assert all((pixels == int(colour[1:], 16)).any() for colour in LIGHT.classes[:2])


def test_render_gives_the_same_bytes_each_time(tmp_path):
    suffixes = ("png", "svg", "pdf")
    for run in "ab":
        outputs = [part for suffix in suffixes for part in ("-o", tmp_path / f"{run}.{suffix}")]
        command = [sys.executable, "-m", "svmplayground", "render", CASES / "vote_tie.csv", *outputs]
        subprocess.run(command, check=True)
    for suffix in suffixes:
        assert (tmp_path / f"a.{suffix}").read_bytes() == (tmp_path / f"b.{suffix}").read_bytes(), suffix


def test_a_line_that_lies_wholly_out_of_sight_is_an_empty_polygon():
    assert polygon(np.empty((0, 2))).isEmpty()


@pytest.mark.parametrize(("swing", "is_thick"), [(1, True), (300, False), (-1e6, True)])
def test_only_a_line_that_is_tangled_within_sight_becomes_a_hairline(qapp, swing, is_thick):
    zigzag = np.column_stack([np.linspace(50, 400, 400), 20 + swing * (np.arange(400) % 2)])
    image = QImage(400, 400, QImage.Format.Format_RGB32)
    image.fill(0xFFFFFF)
    with QPainter(image) as painter:
        painter.setPen(pen("black", 9))
        paint_curve(painter, np.vstack([(0, 20), zigzag]))
        assert painter.pen().width() == 9
    assert image.pixelColor(10, 20).name() == "#000000"
    assert (image.pixelColor(10, 23).name() == "#000000") == is_thick
