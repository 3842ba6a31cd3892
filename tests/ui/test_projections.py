"""The picture of many features agrees with the model, or says how far it does not."""

import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QSize
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.decomposition import PCA

from svmplayground.errors import InputError
from svmplayground.formats.scene_file import parse_scene, scene_bytes
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.scene import Scene
from svmplayground.scene.view import Bounds
from svmplayground.svm.models.probability import Sigmoids
from svmplayground.svm.training.trainer import Trainer
from svmplayground.ui.canvas.legend import caption, legend_entries
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.readout import readout
from svmplayground.ui.canvas.row_card import card_lines
from svmplayground.ui.panels.data import DataPanel
from svmplayground.ui.render import composed, render_picture
from svmplayground.ui.store import Display
from svmplayground.ui.theme import LIGHT
from svmplayground.work.assessment import finished_fit
from svmplayground.work.drawing import blends

SVG = "{http://www.w3.org/2000/svg}"


def table(load=load_breast_cancer, **settings):
    raw = load()
    data = Dataset.of(raw.data, raw.target, raw.target_names.tolist(), list(map(str, raw.feature_names)))
    return Scene.of(data).with_params(**settings)


def solved(scene):
    return finished_fit(scene, scene.problem.solve(Trainer()))


def pictured(fit, **display):
    return composed(Picture(fit.scene, QSize(), Display(**display), fit), (900, 600))


def vertices(text):
    return np.array(re.findall(r"(-?[\d.e-]+),(-?[\d.e-]+)", text), dtype=float)


@pytest.mark.parametrize(
    ("settings", "quick"), [({}, 1e9), ({"kernel": "linear", "threshold": 0.5}, 1e9), ({}, 0)]
)
def test_every_rendered_marker_is_on_the_side_that_predict_gives(
    qapp, tmp_path, monkeypatch, settings, quick
):
    monkeypatch.setattr(blends, "_QUICK_NANOSECONDS", quick)
    fit = solved(table(**settings))
    render_picture(fit, tmp_path / "cancer.svg", (900, 600))
    groups = list(ElementTree.parse(tmp_path / "cancer.svg").iter(SVG + "g"))
    lines = [
        vertices(line.get("points"))
        for g in groups
        if g.get("stroke-width") == "2.2"
        for line in g.findall(SVG + "polyline")
    ]
    [boundary] = [line[:, 0] for line in lines if np.ptp(line[:, 1]) > 400]
    assert np.ptp(boundary) == 0
    data = fit.scene.data
    predicted, f = fit.scene.problem.slots[fit.model.predict(data.X)], fit.model.decision(data.X)[:, 0]
    for slot in (0, 1):
        shapes = [
            vertices(p.get("d"))
            for g in groups
            if g.get("fill") == LIGHT.class_colour(slot).name()
            for p in g.findall(SVG + "path")
        ]
        centres = np.array([(shape.min(axis=0) + shape.max(axis=0)) / 2 for shape in shapes])
        across = np.sort(centres[centres[:, 1] > 30, 0])  # below the legend
        rows = np.flatnonzero(data.y == slot)[np.argsort(f[data.y == slot])]
        assert np.corrcoef(across, f[rows])[0, 1] > 1 - 1e-8  # so these markers are these rows
        assert np.array_equal(across >= boundary[0], predicted[rows] == fit.scene.problem.slots[1])


def test_planes_and_slices_count_the_points_that_they_misplace(qapp):
    scene = table()
    fit = solved(scene.with_view(projection="principal"))
    model, X = fit.model, scene.data.X
    pca = PCA(2).fit(model.encoder.apply(X))
    flattened = model.encoder.undo(pca.inverse_transform(pca.transform(model.encoder.apply(X))))
    count, share = (model.predict(flattened) != model.predict(X)).sum(), pca.explained_variance_ratio_.sum()
    assert (
        caption(pictured(fit))
        == f"This plane shows {share:.0%} of the variance and misplaces {count} of 569 points"
    )
    sliced = np.where(np.isin(np.arange(30), scene.view.axes), X, X.mean(axis=0))
    count = (model.predict(sliced) != model.predict(X)).sum()
    assert caption(pictured(solved(scene.with_view(projection="columns")))).endswith(
        f"it misplaces {count} of 569 points"
    )


@pytest.mark.parametrize("projection", ["model", "principal", "columns"])
def test_the_lines_and_the_shading_follow_the_threshold_and_the_probability(qapp, projection):
    fit = solved(table(kernel="linear", threshold=0.4).with_view(projection=projection))
    fit = replace(fit, model=replace(fit.model, sigmoids=Sigmoids(np.array([2.0]), np.array([1.0]))))
    for by_probability, turn in ((False, 0.4), (True, -0.5)):
        picture = pictured(fit, shade_by_probability=by_probability)
        frame = picture.frame
        for lines, levels in ((frame.boundary, [0.4]), (frame.even, [-0.5]), (frame.margins, [-1, 1])):
            f = [picture.projection.decision_at(fit.model, tuple(line[1])).item() for line in lines]
            assert f == pytest.approx(levels, abs=1e-6)
        is_blue = (frame.image & 255) > (frame.image >> 16 & 255)  # slot 0 is the later class by name
        assert np.array_equal(is_blue, frame.values[0] >= turn)
    assert {"f = 0.4", "P = ½"} <= {entry.label for entry in legend_entries(picture, {})}
    assert readout(picture, tuple(frame.margins[1][1])).endswith("P(malignant) = 95.3%")  # 1 / (1 + e⁻³)


def test_several_classes_show_each_points_worst_machine_or_one_machine(qapp):
    fit = solved(table(load_wine, C=0.05))
    whole, alone = pictured(fit), pictured(fit, machine=1)
    assert whole.projection.titles[0] == fit.model.scheme.margin_title
    wrong = fit.predicted != fit.scene.data.y
    assert wrong.any()
    assert (whole.projection.places(slice(None))[wrong, 0] < 0).all()
    assert alone.projection.places(slice(None))[:, 0] == pytest.approx(
        fit.model.decision(fit.scene.data.X)[:, 1]
    )


def test_a_scene_keeps_its_projection():
    scene = table(load_wine).with_view(projection="discriminant").with_view(blend_bounds=Bounds(0, 1, 2, 3))
    assert parse_scene(scene_bytes(scene), "saved").view == scene.view
    saved = json.loads(scene_bytes(scene))
    del saved["view"]["projection"]
    assert parse_scene(json.dumps(saved).encode(), "older").view.projection == "columns"
    saved["view"]["projection"] = "sideways"
    with pytest.raises(InputError, match=r"view\.projection"):
        parse_scene(json.dumps(saved).encode(), "damaged")


def test_using_each_projection_in_the_window(app):
    app.load(table())
    store, canvas, panel, notices = app.store, app.canvas, app.window.findChild(DataPanel), []
    store.notice.connect(notices.append)
    data, model = store.scene.data, store.fit.model
    assert canvas.picture.projection.name == "model"
    app.key("P")
    for title in ("Principal components", "Discriminant axes", "The model's view"):
        app.choose(panel.projection, title)
        app.settle()
        assert canvas.picture.projection.title == title
        places = canvas.picture.projection.places(slice(None))
        row = int(places[:, 1].argmax())
        app.hover(places[row])
        card = dict(card_lines(canvas.picture, canvas.row_pointed_at()))
        assert float(card["f(x)"].replace("−", "-")) == pytest.approx(
            model.decision(data.X[[row]]).item(), abs=0.006
        )
        app.click(places[row])
        assert store.selection.tolist() == [row]
        app.drag(places[row], places.mean(axis=0))
        assert store.scene.data is data
        assert "Two columns" in notices.pop()
        fitted = canvas.picture.viewport.bounds
        canvas.zoom(2)
        app.settle()
        assert canvas.picture.frame.lens.bounds == canvas.picture.viewport.bounds != fitted
        app.refocus()
        app.key("F")
        app.settle()
        assert canvas.picture.viewport.bounds == fitted
    assert store.fit.model is model  # looking trains nothing
    store.select([3])
    app.key("Delete")
    assert len(canvas.picture.pixels) == 568
    app.settle()
    app.choose(panel.projection, "Two columns")
    app.choose(panel.train_on, "The two shown")
    app.settle()
    app.choose(panel.projection, "The model's view")
    app.settle()
    assert (canvas.picture.projection.name, len(store.fit.model.feature_names)) == ("model", 30)


def test_a_zoomed_blend_is_traced_at_the_size_that_its_own_labels_leave(app):
    app.load(
        table(load_wine).with_view(projection="discriminant").with_view(blend_bounds=Bounds(0, 1, 0, 0.0001))
    )
    picture = app.canvas.picture
    assert picture.frame.lens == picture.lens()
