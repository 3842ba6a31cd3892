"""Sentences and sparse rows in the window."""

import numpy as np
import pytest
from PySide6.QtTest import QTest
from scipy import sparse
from sklearn.datasets import dump_svmlight_file

from svmplayground import load_model
from svmplayground.formats.models import save_model
from svmplayground.formats.scene_file import parse_scene, scene_bytes
from svmplayground.pipeline.preparing import scene_of_table
from svmplayground.pipeline.recipe import Recipe
from svmplayground.scene.edits import delete_points
from svmplayground.scene.roles import with_kind
from svmplayground.scene.samples import sample_scene
from svmplayground.tables.readers.files import read_table
from svmplayground.ui.canvas.row_card import card_lines
from svmplayground.ui.panels.own_kernel import OwnKernel, choose_kernel
from svmplayground.ui.widgets.formula_entry import FormulaEntry
from tests.ui.sheets import PAGES


def test_a_typed_sentence_crosses_the_margin_and_the_export_agrees(app, tmp_path):
    app.load(sample_scene("reviews"))
    app.press(app.window.data_panel.words)
    app.settle()
    page = app.window.drawer.view.weights
    assert {"rude", "great"} <= {bar.name for bar in page.plot.figure.bars}
    save_model(app.store.fit.model, tmp_path / "m.json")
    places, exported = [], load_model(tmp_path / "m.json")
    for more in ("great", " but rude, dirty and slow"):
        app.qtbot.keyClicks(page.sentence, more)
        app.settle()
        places.append(page.point.place(app.window.canvas.picture)[1][0])
        assert places[-1] == pytest.approx(exported.decision_function([page.sentence.text()])[0])
        assert f"The model says: “{exported.predict([page.sentence.text()])[0]}”" in page.verdict.text()
    assert places[0] < -0.5 < 0.5 < places[1] and len(app.store.scene.data) == 120


def test_hovering_shows_the_text_and_its_words(app):
    app.load(scene := sample_scene("reviews"))
    row = scene.data.levels[0].index("Very bad coffee.")
    reasons = app.window.canvas.reasons.of(app.window.canvas.picture, row)
    assert reasons[0] == "word = bad"
    assert ("review", "Very bad coffee.") in card_lines(app.window.canvas.picture, row, reasons)


def test_a_sentence_is_edited_in_the_table_and_a_deleted_one_is_not_saved(app):
    app.load(scene := sample_scene("reviews"))
    view, old = app.open_view("points"), scene.data.levels[0][0]
    app.store.show(tool="points")
    view.table.typist.enter(0, 0, "Rude and dirty")
    app.settle()
    edited = app.store.scene
    assert edited.data.feature(0).text(0) == "Rude and dirty"
    assert app.store.fit.model.encoded(edited.data.X[:1]).matrix.nnz == 3
    saved = scene_bytes(edited.with_data(delete_points(edited.data, [5])))
    assert old.encode() not in saved and scene.data.levels[0][5].encode() not in saved
    assert parse_scene(saved, "s").data.feature(0).text(0) == "Rude and dirty"


def test_words_can_be_categories_and_words_again():
    categories = with_kind(sample_scene("reviews"), "review", "text")
    assert categories.encoder.width == 50
    assert with_kind(categories, "review", "words").encoder.width == sample_scene("reviews").encoder.width


def sparse_scene(folder, y):
    dump_svmlight_file(
        sparse.random_array((60, 400), density=0.05, rng=0, format="csr"), y, str(folder / "rows")
    )
    return scene_of_table(read_table(folder / "rows"), Recipe())


@pytest.mark.parametrize("kind", ["words", "three classes", "regression"])
def test_every_view_works_or_says_why_not(app, kind, tmp_path):
    y = np.arange(60) % 3 if kind == "three classes" else np.random.default_rng(0).random(60)
    app.load(sample_scene("reviews") if kind == "words" else sparse_scene(tmp_path, y))
    refused = set()
    for key, options in PAGES:
        app.window.drawer.open(key, options)
        app.settle()
        view = app.window.drawer.view
        app.window.grab()
        refused |= {key} if "cannot show words" in getattr(view.hindrance(), "sentence", "") else set()
    assert refused == {"line", "check", "inspect", "stepper", "multiclass", "kernel", "lift"}


@pytest.mark.parametrize(("kind", "text"), [("map", "x1, x2^2"), ("formula", "1/dist")])
def test_a_typed_kernel_that_words_cannot_have_gets_a_sentence(app, kind, text):
    app.load(sample_scene("reviews"))
    choose_kernel(app.store, kind)
    app.settle()
    entry = app.window.model_panel.findChild(FormulaEntry)
    entry.selectAll()
    QTest.keyClicks(entry, text)
    app.settle()
    assert "cannot serve words" in app.window.model_panel.findChild(OwnKernel).complaint.text()
