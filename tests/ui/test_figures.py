"""Every page of every view as a figure."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage

from svmplayground.errors import InputError
from svmplayground.scene.edits import hold_out
from svmplayground.scene.samples import sample_scene
from svmplayground.ui.figures.studio import page_options, view_sheet
from svmplayground.ui.theme import LIGHT
from svmplayground.ui.views import VIEWS, view_class
from tests.ui.sheets import view_svg


def pages_of(view):
    """Each page and each part once: a part stands for its page too."""
    names = list(view_class(view).named_pages())
    parts = {name.partition(":")[2]: name for name in reversed(names) if ":" in name}.values()
    whole = [name for name in names if ":" not in name and not any(p.startswith(f"{name}:") for p in parts)]
    return [f"{view}:{page}" for page in (*whole, *parts)] or [view]


PAGES = [page for view in VIEWS for page in pages_of(view)]
PROMPT = re.compile(r"(^|\. )(Click|Drag|Type|Press|Point at|Select|Edit|Hover|Waiting|Working)\b")
SHADED = {"compare": 4, "kernel": 2, "multiclass": 1, "inspect:solution": 1, "stepper:pair": 1}


def scene_for(name):
    several = name in ("multiclass", "compare:modes")
    scene = sample_scene("three-classes" if several else "curve" if "epsilon" in name else "overlap", size=24)
    scene = scene.with_held_out(hold_out(scene.data, np.arange(len(scene.data)) % 5 == 0))
    if name == "lift:own":
        return scene.with_params(kernel="map", map="x1, x2, x1*x2")
    curved = name.endswith(("gamma", "surface"))
    return scene.with_params(kernel="rbf" if curved else "linear", probability="probabilities" in name)


def texts(svg):
    return ["".join(each.itertext()).strip() for each in ElementTree.fromstring(svg).iterfind(".//{*}text")]


@pytest.fixture(autouse=True)
def quick(launch, monkeypatch):
    monkeypatch.setattr("svmplayground.svm.insight.growth.PATIENCE_SECONDS", 0.02)


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_a_vector_drawing_without_buttons_or_prompts(name):
    with view_sheet(scene_for(name), *page_options(name)) as sheet:
        svg, pdf = sheet.file_content(".svg"), sheet.file_content(".pdf")
    words = texts(svg)
    assert len(words) > 1
    assert [text for text in words if PROMPT.search(text)] == []
    assert not {"Cancel", "Reveal", "Play", "Search", "Measure", "Next ›", "Rise", "Use"} & set(words)
    most = next((count for start, count in SHADED.items() if name.startswith(start)), 0)
    assert svg.count(b"<image") <= most
    assert pdf.count(b"/Subtype /Image") <= 2 * most  # a mask is an image too
    assert b"/FontFile" in pdf


def test_a_figure_has_the_numbers_of_the_finished_work():
    from sklearn.svm import SVC

    scene = sample_scene("overlap", size=24).with_params(kernel="linear", C=1.0, scale="none")
    oracle = SVC(kernel="linear", C=1.0, tol=1e-8).fit(scene.data.X, scene.data.y)
    words = texts(view_svg(scene, "inspect", {"page": "points"}))
    assert sum("α = 0" in text for text in words) == len(scene.data) - len(oracle.support_)
    assert any("on new rows. Best: " in text for text in texts(view_svg(scene, "tune")))


def test_a_long_table_says_what_it_leaves_out():
    words = texts(view_svg(sample_scene("penguins"), "points"))
    assert re.fullmatch(r"Rows 1 to \d+ of 342\. \d of \d columns\.", words[-1])


def test_a_figure_for_a_scene_does_not_follow_the_window(app):
    figures = []
    for theme in ("light", "dark"):
        app.window.appearance.choose_theme(theme)
        figures.append(view_svg(scene_for("inspect"), "inspect", {"page": "kkt"}))
        app.key("F5")
    assert figures[0] == figures[1]


def test_a_png_has_the_size_asked_for_and_lift_has_clean_edges():
    with view_sheet(scene_for("lift"), "lift", {"enlarged": True}) as sheet:
        assert QImage.fromData(sheet.file_content(".png", (700, 500))).size().toTuple() == (700, 500)
        image = sheet.image()
    width, height = image.width(), image.height()
    edges = [(x, y) for x in range(width - 24, width) for y in range(100, height, 7)]
    edges += [(x, y) for y in range(height - 24, height) for x in range(0, width, 7)]
    rule = np.array(QColor(LIGHT.rule).getRgb())
    assert (np.array([image.pixelColor(*at).getRgb() for at in edges]) >= rule - 1).all()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("inspekt", "there is no view “inspekt”. Did you mean inspect?"),
        ("inspect:zzz", "there is no page “zzz”. There are: solution, points"),
        ("multiclass", "This needs three classes or more"),
        ("compare:modes", "has no figure here"),
        ("scores:test", "There are no test points"),
        ("margins:test", "There are no test points"),
        ("scores:weights", "Only the linear kernel"),
        ("lift:own", "has no page “own” for these points and settings"),
    ],
)
def test_what_cannot_be_drawn_is_refused_with_the_reason(name, message):
    with pytest.raises(InputError, match=re.escape(message)):
        view_svg(sample_scene("moons", size=20), *page_options(name))
