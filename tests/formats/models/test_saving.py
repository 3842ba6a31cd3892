import json
import runpy
import sys

import numpy as np
import onnx
import pandas as pd
import pytest

from svmplayground import fit, load_model
from svmplayground.errors import InputError
from svmplayground.formats.models import FORMATS, read_model, save_model
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.samples import sample_scene
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.outcome import Interrupted
from svmplayground.svm.training.trainer import Trainer
from tests.formats import consumers
from tests.formats.consumers import AWKWARD_NAMES
from tests.formats.damage import changed, damaged_copies

X = np.array([[0.0], [1.0], [4.0], [5.0]])


def solved(*arguments):
    return Scene.of(Dataset.of(*arguments)).problem.solve(Trainer())


@pytest.mark.parametrize(
    "labels",
    [
        np.array([False, True]),
        np.array([3, 200], dtype=np.uint8),
        np.array([-(2**63), 2**63 - 1]),
        np.array([1.0, 2.0]),
        np.array([1.2, 1.7], dtype=np.float32),
        np.array(["1", "2"]),
        np.array(["a", "b"], dtype=object),
        np.array([1, 2], dtype=object),
    ],
    ids=repr,
)
def test_labels_keep_their_type(tmp_path, labels):
    y = labels.repeat(2)
    for suffix in (".json", ".py", ".onnx"):
        fit(X, y).save(tmp_path / f"m{suffix}")
    np.testing.assert_array_equal(load_model(tmp_path / "m.json").predict(X), y, strict=True)
    np.testing.assert_array_equal(runpy.run_path(str(tmp_path / "m.py"))["predict"](X), y, strict=True)
    assert repr(consumers.run_onnx(tmp_path / "m.onnx", X)[0].tolist()) == repr(y.tolist())


def test_labels_that_no_file_can_hold_become_text(tmp_path):
    days = ["2020-01-01"] * 2 + ["2020-01-02"] * 2
    with pytest.warns(UserWarning, match="as text"):
        fit(X, np.array(days, dtype="datetime64[D]")).save(tmp_path / "m.json")
    assert load_model(tmp_path / "m.json").predict(X).tolist() == days


@pytest.mark.parametrize(("names", "labels"), [(["-1", "10"], [-1, 10]), (["07", "8"], ["07", "8"])])
def test_a_files_integer_class_names_come_back_as_integers(tmp_path, names, labels):
    save_model(solved(X, [0, 0, 1, 1], names, ["3"], "4", False, 0), tmp_path / "m.JSON", ["Take care."])
    model, found = read_model(tmp_path / "m.JSON")
    assert found.tolist() == labels
    about = (model.feature_names, model.named_features, model.label_name, model.index_base)
    assert (*about, model.stored_warnings) == (("3",), False, "4", 0, ("Take care.",))


def test_names_stay_text_and_find_their_columns(tmp_path):
    frame = pd.DataFrame(np.eye(len(AWKWARD_NAMES)), columns=AWKWARD_NAMES)
    for suffix in (".json", ".py", ".onnx"):
        fit(frame, AWKWARD_NAMES, C=10).save(tmp_path / f"m{suffix}")
    module, shuffled = runpy.run_path(str(tmp_path / "m.py")), frame.iloc[:, ::-1]
    assert tuple(module["predict"](shuffled)) == tuple(module["FEATURES"]) == AWKWARD_NAMES
    assert tuple(load_model(tmp_path / "m.json").predict(shuffled)) == AWKWARD_NAMES
    assert tuple(consumers.run_onnx(tmp_path / "m.onnx", frame.to_numpy())[0]) == AWKWARD_NAMES
    proto = onnx.load(tmp_path / "m.onnx")
    onnx.checker.check_model(proto, full_check=True)
    assert tuple(json.loads({p.key: p.value for p in proto.metadata_props}["features"])) == AWKWARD_NAMES


@pytest.mark.parametrize("rows", [[1.0], [[1.0, 2.0]], [[np.inf]]])
def test_the_module_refuses_bad_rows(tmp_path, rows):
    fit(X, [0, 0, 1, 1]).save(tmp_path / "m.py")
    with pytest.raises(ValueError, match="must"):
        runpy.run_path(str(tmp_path / "m.py"))["predict"](rows)


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_unfinished_model_is_not_written(tmp_path, suffix):
    def stop():
        raise Interrupted

    model = sample_scene("five-classes").problem.solve(Trainer(), stop)
    with pytest.raises(InputError, match="only a converged model"):
        save_model(model, tmp_path / f"m{suffix}")
    assert not list(tmp_path.iterdir())


def test_wrong_paths_are_explained(tmp_path):
    model = fit(X, [0, 0, 1, 1])
    with pytest.raises(InputError, match=r"\.json, \.py, \.onnx, \.model"):
        model.save(tmp_path / "m.pkl")
    with pytest.raises(InputError, match="folder does not exist"):
        model.save(tmp_path / "absent" / "m.model")
    with pytest.raises(InputError, match=r"only a model saved as \.json"):
        load_model(tmp_path / "m.onnx")


@pytest.mark.parametrize("stem", ["exported_svm", "-it's my model", "json"])
@pytest.mark.parametrize("suffix", FORMATS)
def test_the_usage_lines_run(tmp_path, monkeypatch, capsys, suffix, stem):
    model = solved([[0, 0], [1, 100], [4, 400], [5, 500]], [0, 0, 1, 1], ["low", "up"], AWKWARD_NAMES[3:5])
    save_model(model, tmp_path / (stem + suffix))
    lines = FORMATS[suffix].usage(stem + suffix, model)
    if suffix == ".model":
        (tmp_path / "data.txt").write_text("0 1:0.5 2:50\n0 1:4.5 2:450\n")
        consumers.run_shell_lines(lines, tmp_path)
        assert (tmp_path / "predictions.txt").read_text().split() == ["0", "1"]
        return
    consumers.require(*["onnxruntime"] * (suffix == ".onnx"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    exec(lines, {})
    sys.modules.pop("exported_svm", None)
    assert capsys.readouterr().out == "['low']\n"


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        (["version"], 7, "model format is version 7"),
        (["params", "gamma"], ..., "params.gamma is missing"),
        (["machines", 0, "coef"], [1], r"machines\[0\].coef must be a list of 4"),
        (["machines", 0, "positive"], 0, r"machines\[0\].positive must be 1"),
        (["class_values", 1], 1.5, r"class_values\[1\] must be a label of type int64"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, place, value, message):
    path = tmp_path / "m.json"
    fit(X, [0, 0, 1, 1]).save(path)
    path.write_bytes(changed(path.read_bytes(), place, value))
    with pytest.raises(InputError, match=message):
        load_model(path)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("kernel", ["linear", "poly"])
def test_damage_gives_a_message_or_a_model_that_works(tmp_path, kernel):
    path, outcomes = tmp_path / "m.json", set()
    fit(X, [0, 1, 2, 2], kernel=kernel, scale="standard").save(path)
    for data in damaged_copies(path.read_bytes(), 300):
        path.write_bytes(data)
        try:
            model = load_model(path)
        except InputError as error:
            assert str(error).startswith(str(path))
            outcomes.add("refused")
        else:
            assert json.dumps(model.report(), allow_nan=False)
            try:
                assert len(model.predict(X)) == 4
                outcomes.add("read")
            except InputError as error:
                assert "overflows" in str(error)
    assert outcomes == {"refused", "read"}
