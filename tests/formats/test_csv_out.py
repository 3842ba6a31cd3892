import csv
import io
import random

import numpy as np

from svmplayground.formats.csv_out import points_csv, prediction_csv
from svmplayground.scene.dataset import Dataset
from svmplayground.tables.readers.files import read_table
from tests.tables.loading import to_dataset

AWKWARD = [
    *(
        "<b>x</b>",
        'say "hi"',
        "two\nlines",
        "cr\rlf\r\n",
        "=1+1",
        "+x",
        "@SUM(A1)",
        "-2+3",
        "\tx",
        "NA",
        "?",
        "-",
    ),
    *(
        "-1",
        "1",
        "1.0",
        "007",
        "1,5",
        "1.234",
        "a",
        "A",
        "a.",
        " a",
        "a ",
        "'a",
        "'a'",
        "''",
        "a,b",
        "a;b;c;d",
    ),
    *(
        "# x",
        "Total",
        "é",
        "e\u0301",
        "猫",
        "None",
        "9007199254740993",
        "sep=;",
        "1 1:2",
        "5 kg",
        "(1)",
        "a|b",
        "---",
    ),
    *('{"a": 1}', "[[x", "<html>", "svm_type x", "a\n1,2,b"),
]


def rows_of(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def test_points_and_awkward_names_come_back_exactly(tmp_path):
    rng = random.Random(0)
    for _ in range(600):
        *features, label = rng.sample(AWKWARD, rng.randint(2, 4))
        classes = rng.sample(AWKWARD, rng.randint(1, 5))
        y = [rng.randrange(len(classes)) for _ in range(rng.choice([1, 2, 5, 30]))]
        X = [[rng.gauss(0, 1) * 10.0 ** rng.randint(-200, 200) for _ in features] for _ in y]
        written = points_csv(Dataset.of(X, y, classes, features, label))
        (tmp_path / "points.csv").write_bytes(written)
        back = to_dataset(read_table(tmp_path / "points.csv"), label=len(features)).dataset
        assert (back.feature_names, back.label_name) == (tuple(features), label), written
        assert [back.class_names[k] for k in back.y] == [classes[k] for k in y], written
        assert back.X.tolist() == X


def test_formulas_are_neutralised_but_numbers_are_not():
    data = Dataset.of([[-0.5], [1], [2]], [0, 1, 2], ["-1", "=1+1", "@a"], ["=cmd"], "+y*2")
    assert rows_of(points_csv(data).decode()) == [
        ["'=cmd", "'+y*2"],
        ["-0.5", "-1"],
        ["1.0", "'=1+1"],
        ["2.0", "'@a"],
    ]


def test_predictions_keep_one_row_each():
    names = ["-1", None, "=1+1", 'a,"b"\nc', "NA"]
    assert rows_of(prediction_csv(names, None)) == [["-1"], [""], ["'=1+1"], ['a,"b"\nc'], ["NA"]]
    assert prediction_csv([], None) == ""


def test_decision_values_have_full_precision():
    decision = np.array([[0.1 + 0.2, -1.0], [np.nan, np.nan]])
    assert prediction_csv(["a", None], decision) == "a,0.30000000000000004,-1.0\n,,\n"
    assert prediction_csv(["a", None], decision[:, 0]) == "a,0.30000000000000004\n,\n"


def test_only_names_that_some_reader_would_split_are_quoted():
    names = ["plain one", "7", "a;=b", "a\tb", "a\rb", "", None]
    assert prediction_csv(names, None) == 'plain one\n7\n"a;=b"\n"a\tb"\n"a\rb"\n""\n""\n'
    assert prediction_csv(["a|b"], np.array([0.5])) == '"a|b",0.5\n'
