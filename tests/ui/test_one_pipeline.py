"""The window, the commands and `fit` make one model of one table."""

import csv
import io
import json
import stat
import sys

import numpy as np
import pandas as pd
import pytest

from svmplayground import fit, load_model
from svmplayground.cli import main
from svmplayground.tables.readers.files import read_table
from svmplayground.ui.files.applying import ApplyDialog
from svmplayground.ui.files.import_dialog import ImportDialog
from svmplayground.ui.files.predictions_dialog import PredictionsDialog
from tests.file_dialogs import enter, name_file
from tests.paths import CASES, PUBLIC_DATA, needs_public_data

# Each file's label, and how pandas reads it. None is for a format that pandas cannot read.
PUBLIC = {
    "Heart.csv": ("AHD", {}),
    "Iris.csv": ("Species", {}),
    "OJ.csv": ("Purchase", {}),
    "Social_Network_Ads.csv": ("Purchased", {}),
    "house_train.csv": ("SalePrice", {}),
    "mushrooms.csv": ("type", {}),
    "penguins.csv": ("species", {}),
    "telco_churn.csv": ("Churn", {}),
    "titanic_train.csv": ("Survived", {}),
    "winequality-red.csv": ("quality", {"sep": None, "engine": "python"}),
    "synth.tr": ("yc", {"sep": r"\s+"}),
    "synth.te": ("yc", {"sep": r"\s+"}),
    "iris.data": ("5", {"header": None}),
    "wine.data": ("1", {"header": None}),
    "ex6data1.txt": ("3", {"header": None}),
    "heart_disease.tab": ("diameter narrowing", None),
    "glass.arff": ("Type", None),
    "ex6data1.mat": ("y", None),
    **dict.fromkeys(["heart_scale", "fourclass_scale", "svmguide1", "svmguide1.t"], (None, None)),
}
TABLES = [
    (CASES / "defaults" / "text_and_gaps.csv", "survived", {}),
    (CASES / "defaults" / "account_is_an_id.csv", "label", {}),
    *(
        pytest.param(PUBLIC_DATA / name, *own, marks=needs_public_data, id=name)
        for name, own in PUBLIC.items()
    ),
]


def opened(app, path, label):
    before = app.store.scene
    app.window.opener.open_path(path)
    app.settle()
    if app.store.scene is before:
        dialog = app.dialog(ImportDialog)
        if dialog.draft.label is None:
            app.give_role(dialog.columns, label, "Label")
            app.settle()
        enter(app, dialog)
    return app.store.current_fit


def as_frame(path, how):
    if how is not None:
        frame = pd.read_csv(path, keep_default_na=False, **how)
        return frame.rename(columns=lambda at: str(at + 1)) if "header" in how else frame
    table = read_table(path)
    cells = {
        own.name: own.values if own.numeric else pd.Categorical(map(own.text, range(table.n_rows)))
        for own in table.columns
    }
    return pd.DataFrame(cells)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("path", "label", "how"), TABLES)
def test_same_rows_features_and_f(app, capsys, tmp_path, path, label, how):
    assert (
        main(
            ["train", str(path), *(["--label", label] if label else []), "--json", "-o", f"{tmp_path}/c.json"]
        )
        == 0
    )
    report, frame = json.loads(capsys.readouterr().out), as_frame(path, how)
    (from_frame := fit(frame, label or frame.columns[-1])).save(tmp_path / "p.json")
    shown = opened(app, path, label)
    assert len(frame) == report["rows"] == len(shown.scene.problem.y)
    assert (
        json.loads((tmp_path / "p.json").read_text())["features"]
        == report["features"]
        == [*shown.model.feature_names]
    )
    f = from_frame.decision_function(frame)
    by_command = load_model(tmp_path / "c.json").decision_function(frame[report["features"]])
    unit = max(1.0, f.std())
    np.testing.assert_allclose(by_command, f, atol=1e-6 * unit)
    np.testing.assert_allclose(
        shown.model.decision(shown.scene.problem.X).reshape(f.shape), f, atol=5e-3 * unit
    )


@needs_public_data
def test_titanic_gets_an_answer_for_every_passenger(app, capsys, tmp_path):
    train, test = (PUBLIC_DATA / f"titanic_{part}.csv" for part in ("train", "test"))
    main(["train", str(train), "-o", f"{tmp_path}/t.json"])
    capsys.readouterr()
    main(["predict", f"{tmp_path}/t.json", str(test), "--keep", "PassengerId"])
    printed = capsys.readouterr().out
    header, *rows = csv.reader(io.StringIO(printed))
    assert (header, len(rows), {answer for _, answer in rows}) == (
        ["PassengerId", "Survived"],
        418,
        {"0", "1"},
    )
    opened(app, train, "Survived")
    app.key("Ctrl+Shift+A")
    enter(app, app.dialog(ApplyDialog))
    name_file(app, test)
    enter(app, app.dialog(PredictionsDialog))
    name_file(app, tmp_path / "answers.csv")
    assert (tmp_path / "answers.csv").read_text() == printed


@pytest.mark.skipif(sys.platform == "win32", reason="the profile folder is private there")
def test_only_its_owner_can_read_an_autosave(app, tmp_path):
    opened(app, CASES / "defaults" / "personal.csv", "label")
    app.key("Ctrl+Q")
    [saved] = (tmp_path / "home" / "autosave").glob("*personal*")
    assert (stat.S_IMODE(saved.stat().st_mode), stat.S_IMODE(saved.parent.stat().st_mode)) == (0o600, 0o700)
