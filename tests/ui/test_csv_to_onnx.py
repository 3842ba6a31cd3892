"""From a messy table to a tuned ONNX file, with the mouse alone."""

import csv
import json

import numpy as np
import onnxruntime
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialogButtonBox, QFileDialog, QMenu

from svmplayground.ui.files.export_dialog import OFFERS, ExportDialog
from svmplayground.ui.files.import_dialog import ImportDialog
from tests.driver import LEFT
from tests.paths import PUBLIC_DATA, needs_public_data


class Mouse:
    def __init__(self, app):
        self.app, self.clicks = app, 0

    def click(self, widget, rect=None):
        self.clicks += 1
        assert widget.isVisible()
        QTest.mouseClick(widget, LEFT, pos=(rect or widget.rect()).center())
        self.app.settle()

    def pick(self, *captions):
        """Down the menus."""
        menu = self.app.window.menuBar()
        for caption in captions:
            action = next(each for each in menu.actions() if each.text().replace("&", "").startswith(caption))
            self.click(menu, menu.actionGeometry(action))
            menu = next((each for each in self.app.window.findChildren(QMenu) if each.isVisible()), None)


def messy_table():
    rng = np.random.default_rng(0)
    rows = [f"{'AB'[k % 2]},east,{rng.normal(k % 2 * 6):.2f},{rng.normal(3000, 500):.0f}" for k in range(60)]
    return "\n".join(["species,island,length,mass", "A,west,NA,NA", *rows])


@pytest.mark.parametrize("public", [False, pytest.param(True, marks=needs_public_data)])
def test_it_takes_under_ten_clicks(launch, tmp_path, public):
    text = (PUBLIC_DATA / "penguins.csv").read_text() if public else messy_table()
    (tmp_path / "penguins.csv").write_text(text)
    app = launch()
    app.window.opener.open_path(tmp_path / "penguins.csv")
    mouse = Mouse(app)
    mouse.click(app.dialog(ImportDialog).confirm)
    mouse.pick("View", "Tune")
    tuning = app.window.drawer.view
    mouse.click(tuning.apply_best)
    assert tuning.state()["best_applied"]
    mouse.pick("File", "Export…")
    export = app.dialog(ExportDialog)
    formats = export.formats
    mouse.click(formats.viewport(), formats.visualItemRect(formats.item(list(OFFERS).index(".onnx"))))
    mouse.click(export.confirm)
    buttons = app.dialog(QFileDialog).findChild(QDialogButtonBox)
    mouse.click(buttons.button(QDialogButtonBox.StandardButton.Save))
    assert mouse.clicks < 10

    session = onnxruntime.InferenceSession(tmp_path / "penguins.onnx")
    about = {key: json.loads(value) for key, value in session.get_modelmeta().custom_metadata_map.items()}
    params = app.store.scene.params
    assert (about["params"]["C"], about["params"]["gamma"]) == (params.C, params.gamma)
    rows = [
        {name: cell.replace("NA", "") for name, cell in row.items()}
        for row in csv.DictReader(text.splitlines())
    ]
    texts = [name for name in about["features"] if name in ("island", "sex")]
    X = np.array(
        [[float(row[name] or "nan") for name in about["features"] if name not in texts] for row in rows]
    )
    T = np.array([[row[name] for name in texts] for row in rows], dtype=object)
    assert np.mean(session.run(["label"], {"X": X, "T": T})[0] == [row["species"] for row in rows]) > 0.98
