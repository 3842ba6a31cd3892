"""Files as people download them, against counts and scores recorded independently."""

import json

import numpy as np
import pytest
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from svmplayground.tables.readers.files import read_pasted, read_table
from tests.paths import CASES, PUBLIC_DATA, needs_public_data
from tests.tables.loading import as_test_rows, match_features, to_dataset

EXPECTED = json.loads((PUBLIC_DATA / "expected.json").read_text("utf-8")) if PUBLIC_DATA.is_dir() else {}


@needs_public_data
@pytest.mark.parametrize("name", EXPECTED)
def test_public_file_opens_unaided(name):
    expected = EXPECTED[name]
    table = read_table(PUBLIC_DATA / name)
    loaded = to_dataset(table)
    data = loaded.dataset
    assert (len(data), loaded.dropped_rows) == (expected["rows"], expected["dropped_rows"])
    assert data.label_name == (expected["label"] and str(expected["label"]))
    assert dict(zip(data.class_names, data.class_counts(), strict=True)) == expected["class_counts"]
    assert data.n_features == expected["n_features"] + (name == "penguins.csv")  # its year is numeric

    data = to_dataset(
        table, features=expected["features"] and ",".join(map(str, expected["features"]))
    ).dataset
    X = scale(data.X)
    correct = (SVC(gamma="auto").fit(X, data.y).predict(X) == data.y).sum()
    assert abs(correct - expected["train_correct"]) <= 2


@needs_public_data
@pytest.mark.parametrize(
    ("train", "test", "gamma", "accuracy"),
    [("svmguide1", "svmguide1.t", 0.25, 0.66925), ("synth.tr", "synth.te", 4, 0.904)],
)
def test_published_test_accuracy(train, test, gamma, accuracy):
    training = to_dataset(read_table(PUBLIC_DATA / train)).dataset
    testing = as_test_rows(read_table(PUBLIC_DATA / test), training).dataset
    assert SVC(gamma=gamma).fit(training.X, training.y).score(testing.X, testing.y) == pytest.approx(accuracy)


@pytest.mark.parametrize("skip", [0, 1], ids=["header", "no header"])
@pytest.mark.parametrize("path", sorted(CASES.glob("*.csv")), ids=lambda path: path.stem)
def test_small_case_opens_unaided(path, skip):
    lines = path.read_text().splitlines()
    rows = [line.split(",") for line in lines[1:]]
    table = read_pasted("\n".join(lines[skip:]))
    loaded = to_dataset(table)
    data = loaded.dataset
    assert data.X.tolist() == [[float(cell) for cell in row[:-1]] for row in rows]
    assert [data.class_names[k] for k in data.y] == [row[-1] for row in rows]
    assert loaded.clean == (data.n_features == 2)
    again = match_features(table, data.feature_names, data.named_features, None, data.label_name)
    assert np.array_equal(again, data.X)
