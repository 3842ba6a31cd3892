"""Every page of every view under every task: it shows something true, or says why not and offers a way."""

import re

import pytest
from PySide6.QtWidgets import QAbstractButton, QLabel, QWidget

from svmplayground.scene.samples import sample_scene
from svmplayground.ui.views import VIEWS, view_class
from svmplayground.ui.widgets.figures import Figures
from svmplayground.ui.widgets.formula import Formula

OF_CLASSES = r"class|accura|margin|y·f|y_i y_j|y_i f|wrong side|y = [+−]1"
TASKS = {
    "nu": (
        lambda: sample_scene("three-classes", size=24).with_params(nu=0.4, kernel="linear"),
        r"R²|tube|outlier",
    ),
    "curve": (lambda: sample_scene("curve", size=20), f"{OF_CLASSES}|boundary|outlier|ν"),
    "surface": (
        lambda: sample_scene("surface", size=6).with_params(kernel="linear"),
        f"{OF_CLASSES}|boundary|ν",
    ),
    "outliers": (lambda: sample_scene("cloud", size=40), rf"{OF_CLASSES}|R²|tube|(?-i:\bC\b)"),
}
# The pages that may step aside, by the start of their names.
ASIDE = {
    "nu": "line|check|compare:(losses|epsilon)|tune:(paths|.*gamma)",
    "curve": "line|check|multiclass|lift|compare:(losses|modes)|scores:.*(curves|probabilities|weights)",
    "surface": "line|check|multiclass|compare:(losses|modes)|scores:.*(curves|probabilities)|tune:.*gamma",
    "outliers": "line|check|multiclass|compare:(losses|modes|epsilon)|scores|tune",
}
# The same pages under a second name, or the same chart of other rows.
REPEATS = r"scores:(training|test|folds|(test|folds):(?!matrix).*)|inspect:(qp|lagrangian)|tune:overfitting"


def texts_in(page):
    for widget in page.findChildren(QWidget):
        if not widget.isVisible():
            continue
        if isinstance(widget, Formula):
            yield getattr(widget, "wanted", widget.latex)
        elif isinstance(widget, Figures):
            yield from (cell for row in widget.rows for cell in row)
        elif isinstance(widget, QLabel | QAbstractButton):
            yield widget.text()


@pytest.mark.parametrize("task", TASKS)
def test_every_page_of_every_view(app, task):
    make, wrong_words = TASKS[task]
    notices = []
    app.store.notice.connect(notices.append)
    app.load(make())
    app.store.show(machine=0 if task == "nu" else None)
    drawer = app.window.drawer
    for key in VIEWS:
        for name, options in (view_class(key).named_pages() or {"": {}}).items():
            if re.fullmatch(REPEATS, f"{key}:{name}"):
                continue
            drawer.built(key).configure(options)
            view, page = app.open_view(key), f"{key}:{name}"
            (app.window if view.overlay and key != "inspect" else drawer).grab()
            obstacle = drawer.obstacle or view.page_obstacle()
            if obstacle and ":test" not in page:
                assert re.match(ASIDE[task], page), (page, obstacle.sentence)
                assert obstacle.action, page
            elif key != "columns":
                found = [
                    text
                    for text in (*texts_in(view), drawer.picker.text())
                    if re.search(wrong_words, text, re.I)
                ]
                assert not found, page
    assert not notices


@pytest.mark.parametrize(("task", "count"), [("nu", 2), ("curve", 3), ("outliers", 4)])
def test_the_contents_fade_only_what_the_task_rules_out(app, task, count):
    app.load(TASKS[task][0]())
    drawer = app.window.drawer
    drawer.show_contents()
    faint = [key for key, entry in drawer.contents.entries.items() if entry.property("role") == "aside"]
    drawer.contents.hide()
    assert len(faint) == count
    for key in faint:
        drawer.open(key)
        assert drawer.obstacle or drawer.view.page_obstacle(), key
