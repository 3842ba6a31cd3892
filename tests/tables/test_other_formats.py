"""LIBSVM data, ARFF and workbooks."""

import numpy as np
import openpyxl
import pytest
from sklearn.datasets import dump_svmlight_file

from svmplayground.errors import InputError
from svmplayground.tables.columns.table import ReadOptions
from svmplayground.tables.readers.files import read_pasted, read_table
from tests.paths import CASES
from tests.tables.loading import to_dataset

ARFF = """% remark
@RELATION r
@attribute 'a b' REAL
@attribute c numeric
@attribute code {0,1}
@attribute kind {no, 'it\\'s, so'}
@data
"""


@pytest.mark.parametrize("zero_based", [False, True])
def test_libsvm_as_scikit_learn_writes_it(tmp_path, zero_based):
    rng = np.random.default_rng(0)
    X, y = rng.integers(-1, 2, (500, 3)) / 4, rng.integers(0, 3, 500)
    dump_svmlight_file(X, y, str(tmp_path / "data"), zero_based=zero_based, comment="made", query_id=y)
    data = to_dataset(read_table(tmp_path / "data")).dataset
    assert (data.X.tolist(), data.y.tolist()) == (X.tolist(), y.tolist())
    assert (data.index_base, data.label_name) == (1 - zero_based, None)


def test_unsorted_libsvm():
    assert to_dataset(read_table(CASES / "unsorted.libsvm")).dataset.X.tolist() == [[2, 3], [-1, -2]]


@pytest.mark.parametrize("row", ["2024-01-01 10:30,1.5,a", "1.5,a,2024-01-01 10:30"])
def test_times_of_day_are_not_libsvm(row):
    assert read_pasted(f"{row}\n{row}\n").format == "text"


def test_dense_and_sparse_arff():
    loaded = to_dataset(
        read_pasted(ARFF + "1, 2,0,no % why\n?,1,1,no\n{1 5, 3 'it\\'s, so'}\n{0 7}\n"), "kind"
    )
    data = loaded.dataset
    assert (data.X.tolist(), data.y.tolist(), loaded.dropped_rows) == ([[1, 2], [0, 5], [7, 0]], [1, 0, 1], 1)
    assert (data.feature_names, data.class_names) == (("a b", "c"), ("it's, so", "no"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 1:1\n-1 2000000000:1\n", "Line 2 has the feature index 2,000,000,000"),
        ("1 1:1\n" + "1 40000:nan\n" * 2000, "Line 2 has a missing value"),
        ("1 1:1\n-1 1:1 1:2\n", "Line 2 gives feature 1 twice"),
        ("1 1:1\n1 1:2\n-1 1:1 2\n", 'Line 3 has "2"'),
        ("1 1:1\n-1 1:1_0\n", 'Line 2 has the value "1_0"'),
        ("1,2 1:1\n", "several labels"),
        (ARFF + "1,2,no\n", "Line 8 has 3 values for 4"),
        (ARFF + "{9 1}\n", 'index "9"'),
        (ARFF + "1,2,0,no,{3}\n", "row weight"),
        ("@relation r\n@attribute a real\n", "@data"),
    ],
    ids=range(10),
)
def test_refusal_names_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_pasted(text)


def test_workbook_with_notes_and_an_offset_table(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Version", 2])
    sheet = book.create_sheet("Data")
    for row in ([], ["x", "y", "label"], [1.234, "2,5", 1], [3, "#DIV/0!", 1], [0.125, 4, 2.0], [5, 6, 2]):
        sheet.append([None, *row])
    book.create_sheet("Empty")
    book.save(tmp_path / "book.csv")
    table = read_table(tmp_path / "book.csv")
    loaded = to_dataset(table)
    assert (table.options.sheet, table.sheets) == ("Data", ("Sheet", "Data", "Empty"))
    assert loaded.dataset.X.tolist() == [[1.234, 2.5], [0.125, 4], [5, 6]]
    assert loaded.dataset.class_names == ("1", "2")
    assert '1 in "y" (line 4)' in loaded.notes[0]
    assert read_table(tmp_path / "book.csv", ReadOptions(sheet="Sheet")).preview() == [["Version", "2"]]


def test_far_flung_cell_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ100000"] = 1
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(InputError, match="70,200,000 cells"):
        read_table(tmp_path / "book.xlsx")
