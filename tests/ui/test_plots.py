"""Charts in the views: zoom, pan and values under the pointer."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QPen, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from svmplayground.ui.theme import LIGHT
from svmplayground.ui.widgets.chart import Axis, Chart, Curve, Dots
from svmplayground.ui.widgets.plot import Plot
from tests.driver import LEFT, PLAIN
from tests.ui.lettering import runs


@pytest.fixture
def plot(qtbot):
    own = Plot("A chart", "")
    qtbot.addWidget(own)
    own.resize(400, 300)
    curve = Curve([1, 10, 100], [1e9, 1e9 + 3, 1e9 + 4], QPen(), "<b>one</b>")
    own.present(
        Chart(
            LIGHT,
            Axis("C", 1, 100, True),
            Axis("<i>y", 1e9, 1e9 + 4),
            [curve],
            [Dots(10, 1e9 + 1, QColor(), 3)],
        )
    )
    qtbot.waitExposed(own)
    return own


def at(plot, x, y):
    return QPointF(*plot.pixels(x, y)[0])


def test_the_wheel_zooms_about_the_pointer_a_drag_pans_and_a_double_click_shows_all(plot, qtbot):
    clicks, home, place = [], plot.whole, at(plot, 10, 1e9 + 3)
    plot.clicked.connect(clicks.append)
    wheel = QWheelEvent(
        place,
        place,
        QPoint(),
        QPoint(0, 480),
        Qt.MouseButton.NoButton,
        PLAIN,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(plot.viewport(), wheel)
    assert plot.whole.width() > 2 * home.width()
    assert (at(plot, 10, 1e9 + 3) - place).manhattanLength() < 25  # longer labels move the axes a little
    assert "100" not in [run.text for run in runs(plot)]
    plot.grab()  # pyqtgraph takes up a new range as it paints
    before = plot.whole.left()
    QTest.mousePress(plot.viewport(), LEFT, pos=place.toPoint())
    QTest.mouseMove(plot.viewport(), place.toPoint() + QPoint(40, 0))
    QTest.mouseRelease(plot.viewport(), LEFT, pos=place.toPoint() + QPoint(40, 0))
    assert (plot.whole.left() - before, clicks) == (pytest.approx(40, abs=2), [])
    QTest.mouseClick(plot.viewport(), LEFT, pos=place.toPoint())
    QTest.mouseDClick(plot.viewport(), LEFT, pos=place.toPoint())
    QTest.mouseRelease(plot.viewport(), LEFT, pos=place.toPoint())
    assert (plot.whole, clicks, plot._click_soon.isActive()) == (home, [], False)


def test_the_pointer_reads_the_nearest_value(plot):
    QTest.mouseMove(plot.viewport(), at(plot, 11, 1e9 + 1).toPoint())
    assert plot.readout.startswith("C: 10  ·  <i>y: 1")
    QTest.mouseMove(plot.viewport(), at(plot, 11, 1e9 + 3).toPoint())
    assert plot.readout.startswith("C: 10  ·  <b>one</b>: 1")


def test_labels_differ_far_from_zero_and_text_stays_text(plot):
    texts = [run.text for run in runs(plot)]
    assert {"1", "10", "100", "<b>one</b>", "<i>y"} <= set(texts)
    assert len(set(texts)) == len(texts) > 7
