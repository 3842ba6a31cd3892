import numpy as np
import pytest
from PySide6.QtWidgets import QLabel

from svmplayground.scene.edits import hold_out
from svmplayground.scene.samples import sample_scene
from svmplayground.ui.views import TOPICS, VIEWS
from svmplayground.ui.views.inspect.page import Pager
from svmplayground.ui.widgets.basics import Choice
from svmplayground.ui.widgets.segments import Segments
from tests.ui.test_layout import present, visible


def page_rows(view):
    """Every row of buttons, and any drop-down of pages. The notation is a setting of the whole window."""
    notation = [getattr(view, name, None) for name in ("halves", "widths")]
    pages = [value for options in view.named_pages().values() for value in options.values()]
    drop_downs = [each for each in visible(view, Choice) if each.value in pages]
    return [
        each for each in (*visible(view, Segments), *visible(view, Pager)) if each not in notation
    ] + drop_downs


def turns(row):
    if isinstance(row, Segments):
        return [each for each in row.buttons.values() if each.isVisible()]
    return [row.next] * 6


@pytest.mark.parametrize("key", VIEWS)
def test_every_page_lies_under_the_contents_and_one_row_at_most(app, key):
    scene = sample_scene("three-classes" if key in ("multiclass", "compare") else "overlap", size=20)
    scene = scene.with_held_out(hold_out(scene.data, np.arange(20) % 5 == 0))
    app.load(scene.with_params(kernel="linear"))
    drawer, reached = app.window.drawer, []
    for topic in (each for each in TOPICS if each.view == key):
        view = app.pick_view(key, topic.page)
        app.settle()
        assert drawer.obstacle is None
        for button in [None, *(each for row in page_rows(view) for each in turns(row))]:
            if button:
                app.press(button)
                drawer.refresh()
            assert len(page_rows(view)) <= 1, (topic.title, view.state())
            assert drawer.picker.text().startswith(topic.title)
            reached.append(view.state().items())
    pages = view.named_pages()
    missed = [name for name in pages if not any(pages[name].items() <= state for state in reached)]
    assert missed == {"lift": ["own"], "compare": ["epsilon"]}.get(
        key, []
    )  # for a typed map, and a regression


def test_the_contents_work_by_the_keys_and_change_nothing_when_left(app):
    drawer, scene = app.window.drawer, app.store.scene
    app.key("Ctrl+J", "Esc")
    assert (drawer.key, drawer.contents.isVisible(), drawer.picker.isChecked()) == (None, False, False)
    app.refocus()
    app.key("Ctrl+J", "Down", "Right", "Return")
    assert drawer.key == "lift"
    app.refocus()
    app.press(drawer.data_tab)
    assert (drawer.key, app.store.scene) == (None, scene)


def test_the_released_shortcuts_open_and_close_their_views(app):
    keys = [
        "line",
        "inspect",
        "compare",
        "stepper",
        "lift",
        "kernel",
        "multiclass",
        "scores",
        "tune",
        "points",
        "margins",
    ]
    for key, letter in zip(keys, "123456789TD", strict=True):
        app.key(f"Ctrl+{letter}")
        assert app.window.drawer.topic.title == VIEWS[key].title
        app.key(f"Ctrl+{letter}")
        assert app.window.drawer.key is None


def test_a_shortcut_leads_to_what_it_is_listed_beside(app):
    app.pick_view("scores", "weights")
    assert "linear" in app.window.drawer.obstacle.sentence
    app.key("Ctrl+8", "Ctrl+8")
    assert (app.window.drawer.view.state()["chart"], app.window.drawer.obstacle) == ("matrix", None)


def test_homework_is_not_entered_among_the_scores():
    assert VIEWS["scores"].question not in (VIEWS["points"].question, VIEWS["check"].question)


def test_no_title_runs_into_its_shortcut_when_presenting(app):
    present(app, (1920, 1080))
    app.settle()
    app.press(app.window.drawer.picker)
    contents = app.window.drawer.contents
    shortcuts = visible(contents, QLabel)
    gaps = [
        keys.x() - keys.parent().fontMetrics().horizontalAdvance(keys.parent().text())
        for keys in shortcuts
        if keys.parent() is not contents
    ]
    contents.close()
    assert min(gaps) >= 16
