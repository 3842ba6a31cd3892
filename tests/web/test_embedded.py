"""The embedded playground, used with a real mouse, finger and keyboard."""

import base64
import json
import math
import zlib

import numpy as np
import pytest

from svmplayground.formats.scene_file import parse_scene, scene_bytes
from svmplayground.scene.samples import sample_scene
from tests.driver import scene_of
from tests.firefox import firefox
from tests.web.playing import CANVAS, PLAYGROUND, decision, embedded, opened, pixel, said

MARKUP = "</script><b id='ours'>"


@pytest.fixture
def two_points(tmp_path):
    """The margin of two points is their distance."""
    scene = scene_of([[0, 0], [3, 4]], ["A", MARKUP], kernel="linear", C=math.inf).with_style(solution=True)
    return embedded(scene, tmp_path / "page.html")


def drag_to_a_margin_of_three(browser, stroke):
    said(browser, "margin width 5")
    stroke(pixel(browser, 3, 4), pixel(browser, 3, 2), pixel(browser, 3, 0))
    first, second = (np.array(row[:2]) for row in browser.of(PLAYGROUND, "points"))
    assert (*first, *second) == pytest.approx((0, 0, 3, 0), abs=0.05)
    assert browser.of(PLAYGROUND, "facts()")["margin"] == pytest.approx(np.linalg.norm(second - first))


@pytest.mark.parametrize("way", ["stroke", "touch"])
def test_a_drag_retrains_and_is_undone_in_one_step(browser, two_points, way):
    opened(browser, two_points)
    drag_to_a_margin_of_three(browser, getattr(browser, way))
    browser.click(f"{PLAYGROUND} >> .history button")
    said(browser, "margin width 5")
    assert browser.of(PLAYGROUND, "shadowRoot.querySelector('#ours')") is None
    assert MARKUP in browser.of(f"{PLAYGROUND} >> .classes", "textContent")
    assert not browser.complaints()


def test_a_drag_retrains_in_firefox(two_points):
    with firefox() as browser:
        opened(browser, two_points)
        drag_to_a_margin_of_three(browser, browser.stroke)


def test_points_are_placed_relabelled_and_deleted_by_the_keys_and_spoken(browser, two_points):
    opened(browser, two_points)
    browser.of(CANVAS, "focus()")
    for key in ("ArrowLeft", "Enter", "p", "2"):
        browser.press(key)
    rows = browser.of(PLAYGROUND, "points")
    assert (len(rows), rows[2][2]) == (3, browser.of(PLAYGROUND, "store.scene.classes[1]"))
    said(browser, "Point 3 of 3", ".spoken")
    browser.press("Delete")
    assert browser.of(PLAYGROUND, "points") == rows[:2]
    said(browser, "margin width 5")
    assert "2 points. Converged" in browser.of(CANVAS, "ariaLabel")


def test_no_solution_gets_its_sentence_and_a_way_out(browser, two_points):
    opened(browser, two_points)
    browser.of(PLAYGROUND, "points = [[0, 0, 'a'], [2, 2, 'a'], [1, 1, 'b']]")
    said(browser, "No hard margin", ".banner")
    browser.click(f"{PLAYGROUND} >> .banner button")
    said(browser, "Converged")
    assert browser.of(PLAYGROUND, "settings")["C"] == 1


def test_the_address_carries_the_state_and_the_saved_scene_opens(browser, two_points, tmp_path):
    opened(browser, two_points)
    browser.stroke(pixel(browser, 1, 3))
    fragment, rows = browser.wait_for("location.hash"), browser.of(PLAYGROUND, "points")
    opened(browser, two_points, fragment=fragment)
    assert browser.of(PLAYGROUND, "points") == rows
    scene = parse_scene(browser.download(f"{PLAYGROUND} >> .sharing button", tmp_path).read_bytes(), "saved")
    assert scene.data.X.tolist() == [row[:2] for row in rows]
    assert len(rows) == 3


def test_a_scene_from_the_window_opens(browser, two_points):
    scene = sample_scene("three-classes", size=30)
    opened(browser, two_points)
    browser.of(PLAYGROUND, f"scene = {json.dumps(scene_bytes(scene).decode())}")
    assert np.shape(decision(browser, scene.data.X)) == (30, 3)


def link(content):
    return "#scene=" + base64.urlsafe_b64encode(zlib.compress(content)).decode().rstrip("=")


@pytest.mark.parametrize(
    ("fragment", "words"),
    [
        (link(scene_bytes(sample_scene("moons")))[:200], "link is damaged"),
        (link(b" " * 30_000_000), "too large"),
        (link(b"[1, 2]"), "not an SVM Playground scene"),
        (link(scene_bytes(sample_scene("moons", size=2001))), "up to 2,000 points"),
        (link(scene_bytes(sample_scene("iris"))), "two columns"),
    ],
    ids=["cut off", "endless", "foreign", "many points", "many columns"],
)
def test_a_bad_link_gets_a_message_and_the_first_scene_stays(browser, two_points, fragment, words):
    opened(browser, two_points, fragment=fragment)
    said(browser, words, ".banner")
    assert len(browser.of(PLAYGROUND, "points")) == 2
    assert not browser.complaints()


@pytest.mark.parametrize("size", [(390, 720), (900, 560), (1920, 1080)])
def test_the_commands_page_fills_its_frame(browser, command, tmp_path, size):
    assert command("handout sample:moons --embed -o page.html").status == 0
    opened(browser, tmp_path / "page.html", width=size[0], height=size[1])
    assert browser.value("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [
        *size
    ]
    assert browser.box(CANVAS)["height"] > 0.45 * size[1]
    assert (tmp_path / "page.html").stat().st_size < 300_000


def test_any_other_scene_keeps_its_picture_and_says_why(browser, command, qapp, tmp_path):
    assert "two columns" in command("handout sample:iris --embed -o page.html").err
    browser.open(tmp_path / "page.html")
    assert "not live: the page takes two columns" in browser.text()
    assert browser.of("img", "naturalWidth") == 900
