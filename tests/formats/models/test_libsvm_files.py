import csv

import numpy as np
import pytest

from svmplayground import fit, load_model
from svmplayground.formats.models import save_model
from svmplayground.scene.scene import Scene
from svmplayground.svm.models.params import Params
from svmplayground.svm.training.trainer import Trainer
from svmplayground.tables.readers.files import read_table
from tests.formats.consumers import AWKWARD_NAMES, libsvm_text, run_libsvm_tools
from tests.tables.loading import to_dataset

LINE = np.arange(8.0)[:, None]


def trained_on_libsvm_file(folder, base, features, **settings):
    rng = np.random.default_rng(0)
    X = rng.normal(1, 1, (80, 9)) * (rng.random((80, 9)) < 0.7)
    y = (X[:, 0] + X[:, 2] > X[:, 6] + 0.7).tolist()
    lines = libsvm_text(X, base).splitlines()
    (folder / "train").write_text("".join(f"{k:d}{line[1:]}\n" for k, line in zip(y, lines, strict=True)))
    scene = Scene.of(to_dataset(read_table(folder / "train"), features=features).dataset, Params(**settings))
    model = scene.problem.solve(Trainer())
    return X, model, [model.classes[k] for k in model.predict(scene.problem.X)]


@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("features", [None, "3,7", "7,3"])
@pytest.mark.parametrize("base", [0, 1])
def test_the_model_reads_the_file_it_was_trained_on(tmp_path, base, features, kernel, scale):
    X, model, expected = trained_on_libsvm_file(tmp_path, base, features, kernel=kernel, scale=scale)
    caveats = save_model(model, tmp_path / "m.model")
    needs_zeros = any("write 0:0" in caveat.sentence for caveat in caveats)
    assert needs_zeros == (base == 0 and features is None and scale == "standard" and kernel != "linear")
    assert run_libsvm_tools(tmp_path / "m.model", libsvm_text(X, base, needs_zeros)) == expected
    assert len(set(expected)) == 2


def test_rbf_on_the_first_columns_warns_of_the_others(tmp_path):
    X, model, expected = trained_on_libsvm_file(tmp_path, 1, "1,2,3", scale="none")
    (caveat,) = save_model(model, tmp_path / "m.model")
    assert "indices above 3" in caveat.sentence
    assert run_libsvm_tools(tmp_path / "m.model", libsvm_text(X)) != expected
    assert run_libsvm_tools(tmp_path / "m.model", libsvm_text(X[:, :3])) == expected


def test_six_digits_that_are_too_few_bring_a_warning_with_the_remedy(tmp_path):
    X, y, path = np.array([[0], [7e6], [7e6 + 1], [9e6]]), [0, 0, 1, 1], tmp_path / "m.model"
    model = fit(X, y, kernel="poly", degree=1, gamma=1, coef0=0, C=np.inf, scale="minmax")
    model.save(tmp_path / "m.json")
    for either in (model, load_model(tmp_path / "m.json")):
        with pytest.warns(UserWarning, match=r"six digits.*\.onnx"):
            either.save(path)
    assert model.predict(X).tolist() == y
    assert run_libsvm_tools(path, libsvm_text(X)) != list("0011")


def test_an_earlier_exports_side_files_are_removed(tmp_path):
    fit(LINE, list("aaaabbbb"), scale="standard").save(tmp_path / "m.model")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["m.model", "m.model.labels", "m.model.range"]
    fit(LINE, [-1] * 4 + [1] * 4, scale="none").save(tmp_path / "m.model")
    assert [path.name for path in tmp_path.iterdir()] == ["m.model"]


def test_integers_beyond_32_bits_go_in_the_labels_file(tmp_path):
    y = [2**31 - 1] * 4 + [2**31] * 4
    fit(LINE, y).save(tmp_path / "m.model")
    assert run_libsvm_tools(tmp_path / "m.model", libsvm_text(LINE)) == list(map(str, y))


def test_names_stay_text_in_the_labels_file(tmp_path):
    fit(LINE, AWKWARD_NAMES).save(tmp_path / "m.model")
    with (tmp_path / "m.model.labels").open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))
    assert rows == [[str(k), name.replace("=1+1", "'=1+1")] for k, name in enumerate(sorted(AWKWARD_NAMES))]
