import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtTest import QTest
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC, LinearSVC

from svmplayground.scene.samples import sample_scene
from svmplayground.ui.files.snapshots import Look, Snapshot
from tests.driver import LEFT, scene_of


def opened(app, mode):
    app.load(
        sample_scene("five-classes").with_params(kernel="linear", scale="none", multiclass=mode, tol=1e-6)
    )
    return app.open_view("multiclass"), app.store.scene.data


def shown_at(app, view, place):
    app.hover(place)
    app.settle()
    return [float(cell.text.replace("−", "-")) for cell in view.board.cells()]


def is_hatched(app, view, place):
    """Whether the check box changes the pixels around a place."""
    at, patches = app.pixel(place), []
    for _ in range(2):
        app.press(view.hatch)
        app.settle()
        patches.append(app.canvas.grab().toImage().copy(at.x() - 5, at.y() - 5, 11, 11))
    return patches[0] != patches[1]


def test_the_duels_and_a_tie_are_libsvms(app):
    view, data = opened(app, "ovo")
    oracle = SVC(kernel="linear", tol=1e-8, decision_function_shape="ovo").fit(data.X, data.y)
    for place, region in (((0.2, 0.1), "tie"), ((-3.0, 2.0), "clear")):
        shown = shown_at(app, view, place)
        duels = oracle.decision_function([app.store.cursor])[0]
        assert shown[1::2] == pytest.approx(duels, abs=0.006)
        votes = np.bincount(
            [pair[int(f < 0)] for pair, f in zip(combinations(range(5), 2), duels, strict=True)]
        )
        assert view.tally.scores[: len(votes)].tolist() == votes.tolist()
        assert ((votes == votes.max()).sum() > 1) == (region == "tie")
        assert view.state()["region"] == region
        assert view.state()["winner"] == "ABCDE"[oracle.predict([app.store.cursor])[0]]
        assert is_hatched(app, view, place) == (region == "tie")
    assert view.verdict.text() == "B wins, with 4 votes."


def test_the_claims_are_libsvms(app):
    view, data = opened(app, "ovr")
    oracle = OneVsRestClassifier(SVC(kernel="linear", tol=1e-8)).fit(data.X, data.y)
    for place, claims, words in (
        ((0, 0), 0, "No machine"),
        ((-4.5, 1.2), 1, "Only B"),
        ((-5, -2), 2, "B and C"),
    ):
        shown = shown_at(app, view, place)
        expected = oracle.decision_function([app.store.cursor])[0]
        assert shown == pytest.approx(expected, abs=0.006, rel=0.05 * (abs(expected).max() >= 10))
        assert (expected >= 0).sum() == claims
        assert view.verdict.text().startswith(words)
        assert is_hatched(app, view, place) == (claims != 1)
    app.choose(app.window.model_panel.machine, "A vs the rest")
    app.settle()
    assert view.about.text().startswith("A vs the rest: 40 points against 160")


def test_the_joint_scores_are_liblinears(app):
    view, data = opened(app, "joint")
    centre = data.X.mean(axis=0)
    oracle = LinearSVC(multi_class="crammer_singer", tol=1e-8, random_state=0).fit(data.X - centre, data.y)
    shown = shown_at(app, view, (1.0, 1.0))
    assert shown == pytest.approx(oracle.decision_function([app.store.cursor - centre])[0], abs=0.01)
    assert not view.hatch.isEnabled()


def test_a_click_on_a_duel_shows_its_machine_alone(app):
    view, data = opened(app, "ovo")
    QTest.mouseClick(view.board, LEFT, pos=view.board.cells()[2].rect.center().toPoint())
    app.settle()
    own = np.isin(data.y, (0, 2))
    count = len(SVC(kernel="linear", tol=1e-8).fit(data.X[own], data.y[own]).support_)
    assert view.about.text().startswith(f"A vs C: 40 points against 40; {count} support vectors.")
    assert app.canvas.picture.machine == view.state()["machine"] == 1
    assert view.hatching.regions(app.canvas.picture) == {}
    QTest.mouseClick(view.board, LEFT, pos=view.board.cells()[2].rect.center().toPoint())
    assert view.state()["machine"] == -1


def test_two_classes_lead_to_three(app):
    view = app.open_view("multiclass")
    app.press(app.window.drawer.way_out)
    app.settle()
    assert len(view.board.cells()) == 6


@pytest.mark.parametrize("features", [1, 3])
@pytest.mark.parametrize("mode", ["ovo", "ovr"])
def test_a_line_or_a_slice_with_twelve_classes(app, features, mode):
    y = np.arange(48) % 12
    app.load(scene_of(np.random.default_rng(0).normal(y[:, None], 0.2, (48, features)), y, multiclass=mode))
    view = app.open_view("multiclass")
    if features > 2:  # it opens in the model's view, where a place is no point
        app.press(app.window.drawer.way_out)
        app.settle()
    assert "10 leading classes" in view.note.text()
    assert len(view.board.cells()) == (90 if mode == "ovo" else 10)
    assert view.hatching.regions(app.canvas.picture)


def test_the_key_of_an_svg_is_not_clipped_away_with_the_hatching(app):
    app.load(sample_scene("five-classes").with_params(kernel="linear", multiclass="ovr"))
    app.open_view("multiclass")
    snapshot = Snapshot.of(app.store, app.store.fit, app.canvas.overlays, Look((900, 600)))
    svg = ElementTree.fromstring(snapshot.file_content(".svg", lambda: None))
    (group,) = (
        g for g in svg.iterfind(".//*[@clip-path]") if "no machine claims it" in "".join(g.itertext())
    )
    clip = svg.find(f".//*[@id='{group.get('clip-path')[5:-1]}']/*")
    corners = np.array(re.findall(r"([\d.]+),([\d.]+)", clip.get("d")), dtype=float)
    assert (np.ptp(corners, axis=0) > (800, 500)).all()
