"""Nothing is clipped or overlaps, and the canvas keeps half the window. Sizes are in Qt's own pixels, so
1280 × 720 also stands for 2560 × 1440 at 200%, and 960 × 540 for 1920 × 1080 at 200%."""

from itertools import combinations

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollArea,
    QSlider,
    QWidget,
)

from svmplayground.lessons.loading import BUNDLED
from svmplayground.scene.samples import sample_scene
from svmplayground.ui.tasks import OFFERS, choose_task
from svmplayground.ui.widgets.basics import column, holding
from svmplayground.ui.widgets.segments import Segments
from tests.ui.lettering import lettering_faults
from tests.ui.sheets import PAGES

_ARROW = 26  # pixels of a drop-down that its text cannot use


def visible(parent, kind):
    return [each for each in parent.findChildren(kind) if each.isVisible()]


def faults(window):
    found = [
        f"{type(area.widget()).__name__} scrolls sideways"
        for area in visible(window, QScrollArea)
        if area.horizontalScrollBar().maximum()
    ]
    for label in visible(window, QLabel):
        wanted = label.heightForWidth(label.width()) if label.wordWrap() else 0
        too_wide = not label.wordWrap() and label.sizeHint().width() > label.width() + 1
        if label.text() and (too_wide or wanted > label.height() + 1):
            found.append(f"clipped: {label.text()}")
    for button in visible(window, QAbstractButton):
        if (
            button.fontMetrics().horizontalAdvance(button.text()) + 6 > button.width()
            and button.icon().isNull()
        ):
            found.append(f"clipped: {button.text()}")
    for choice in visible(window, QComboBox):
        if choice.fontMetrics().horizontalAdvance(choice.currentText()) + _ARROW > choice.width():
            found.append(f"clipped: {choice.currentText()}")
    for parent in (window, *visible(window, QWidget)):
        if parent.layout():
            children = parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
            for one, other in combinations([each for each in children if each.isVisible()], 2):
                if one.geometry().intersects(other.geometry()) and "Splitter" not in type(other).__name__:
                    found.append(f"{one} overlaps {other}")
    if window.store.display.presenting:
        found += lettering_faults(window, least=24 * window.height() // 1080)
    if 2 * window.stage.width() * window.stage.height() < window.width() * window.height():
        found.append(f"the canvas is only {window.stage.size().toTuple()} of {window.size().toTuple()}")
    return found


def pages(app):
    """Each view, on each of its pages, with data that it applies to."""
    yield "closed"
    for key, options in PAGES:
        part = next(iter(options.values()), None)
        title = f"{key} {part}"
        name = "three-classes" if key in ("multiclass", "scores", "margins", "compare") else "overlap"
        kernel = "linear" if key == "line" or part == "weights" else "poly"
        app.load(sample_scene(name, size=60).with_params(kernel=kernel))
        view = app.pick_view(key, part)
        app.settle()
        assert app.window.drawer.obstacle is None
        yield title
        for segments in visible(view, Segments)[: 1 if part is None else 0]:
            for page, button in segments.buttons.items():
                if button.isVisible() and button.isEnabled():
                    app.press(button)
                    app.settle()
                    yield f"{title}, {page}"


def test_a_settled_window_has_finished_its_layout(app):
    """Qt passes a new size up by one parent in each round of events, and parts overlap meanwhile."""
    inner = outer = QWidget()
    for _ in range(20):
        outer = holding(column(outer))
    outer.setParent(app.window, Qt.WindowType.Tool)
    outer.show()
    app.settle()
    inner.setMinimumHeight(wanted := outer.height() + 50)
    app.settle()
    assert outer.height() == wanted


def present(app, size):
    app.key("F5")
    app.window.showNormal()  # the test's screen is not of this size
    app.window.resize(*size)


@pytest.mark.parametrize(
    ("size", "presenting"),
    [((960, 540), False), ((1280, 720), False), ((1920, 1080), False), ((1920, 1080), True)],
)
def test_every_view_fits(launch, size, presenting):
    app = launch(size=size)
    if presenting:
        present(app, size)
    app.settle()
    assert {page: found for page in pages(app) if (found := faults(app.window))} == {}
    assert app.window.size().toTuple() == size


@pytest.mark.parametrize(
    ("size", "presenting"),
    [
        ((960, 540), False),
        ((960, 540), True),
        ((1280, 720), False),
        ((1280, 720), True),
        ((1920, 1080), True),
    ],
)
def test_every_lesson_step_fits(launch, size, presenting):
    app, found = launch(size=size), {}
    if presenting:
        present(app, size)
    for name in BUNDLED:
        app.window.open_lesson(f"lesson:{name}")
        for index in range(len(app.window.player.lesson.steps)):
            app.settle()
            found[name, index + 1] = faults(app.window)
            app.window.player.move(1)
    assert {step: each for step, each in found.items() if each} == {}
    assert app.window.size().toTuple() == size


@pytest.mark.parametrize(
    ("size", "presenting"), [((960, 540), False), ((1280, 720), True), ((1920, 1080), True)]
)
def test_every_task_fits_with_a_table(launch, size, presenting):
    app, found = launch(size=size), {}
    if presenting:
        present(app, size)
    app.load(sample_scene("iris"))
    app.open_view("columns")
    app.store.show(tool="points")
    for task in OFFERS:
        choose_task(app.store, task)
        app.store.look(projection="columns", axes=(0, 1))
        app.settle()
        found[task] = faults(app.window)
    assert {task: each for task, each in found.items() if each} == {}
    assert app.window.size().toTuple() == size


def test_the_classes_leave_room_for_the_button_that_adds_one(app):
    bar, add = app.window.toolbar.classes, app.window.toolbar.buttons["add-class"]
    for width in range(bar.minimumWidth(), 200):
        bar.resize(width, bar.height())
        assert add.geometry().right() < width


def test_a_narrow_status_line_drops_whole_figures_and_keeps_them_in_its_tip(launch):
    app = launch(size=(960, 540))
    app.load(sample_scene("iris"))
    line = app.window.status.text
    assert line.text().endswith("3 machines   ·   …")
    assert "training accuracy" in line.toolTip()
    app.window.resize(1920, 1080)
    app.settle()
    assert line.text().endswith("of 150)")


@pytest.mark.parametrize(("size", "pixels"), [((1280, 720), 16), ((1920, 1080), 24), ((2560, 1440), 32)])
def test_presented_text_scales_with_the_screen(app, size, pixels):
    present(app, size)
    app.settle()
    assert lettering_faults(app.window, pixels) == []
    too_small = {fault.partition(":")[0] for fault in lettering_faults(app.window, pixels + 1)}
    assert {"Canvas", "QLabel", "QPushButton"} <= too_small


def test_the_widest_matrix_is_presented_at_full_size(app):
    present(app, (1920, 1080))
    app.load(sample_scene("overlap", size=8).with_params(kernel="linear"))
    view = app.pick_view("inspect", "qp")
    view.configure({"program": "dual"})
    app.wait_until(lambda: view.programs.matrix.latex and not view.programs.matrix.outdated)
    app.settle()
    assert faults(app.window) == []


def test_every_control_is_named_explained_and_reached_by_the_keyboard(app):
    lacking = set()
    for _ in pages(app):
        for control in visible(app.window.centralWidget(), QWidget):
            is_control = isinstance(
                control, QAbstractButton | QComboBox | QLineEdit | QSlider | QAbstractItemView
            )
            part_of_another = isinstance(
                control.parent(), QAbstractItemView
            ) or control.objectName().startswith("qt_")
            reached = control.focusPolicy() & Qt.FocusPolicy.TabFocus
            if (
                is_control
                and not part_of_another
                and not (control.accessibleName() and control.toolTip() and reached)
            ):
                lacking.add(f"{type(control).__name__} {control.accessibleName()}")
    assert lacking == set()
