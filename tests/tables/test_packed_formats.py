"""Archives, workbooks, MATLAB and Parquet, each written by another library."""

import gzip
import zipfile

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
import xlwt

from svmplayground.errors import InputError
from svmplayground.tables import refusals as limits
from svmplayground.tables.columns.table import ReadOptions
from svmplayground.tables.matching.by_position import Signature
from svmplayground.tables.matching.columns import options_for
from svmplayground.tables.readers.files import read_table
from tests.tables.loading import said, to_dataset

FRAME = pd.DataFrame(
    {
        "größe": [1.234, -2.5, 1e-7, 1200.0, np.nan, 3.0],
        "wet": [True, False, False, True, True, False],
        "class": ["007", "1.10", "1.1", "007", "1.1", "1.10"],
    }
)
X = np.arange(12.0).reshape(4, 3) ** 2 / 8


def to_xls(frame, path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for row, cells in enumerate([list(frame), *frame.to_numpy().tolist()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, None if pd.isna(cell) else cell)
    book.save(path)


WRITERS = {
    "a.csv.gz": lambda frame, path: frame.to_csv(path, index=False),
    "a.csv.zip": lambda frame, path: frame.to_csv(path, sep=";", decimal=",", encoding="utf-8-sig"),
    "a.txt": lambda frame, path: frame.to_csv(path, sep="\t", encoding="utf-16", index=False),
    "a.xlsx": lambda frame, path: frame.to_excel(path, startrow=2, startcol=1, index=False),
    "a.ods": lambda frame, path: frame.to_excel(path, startrow=2, startcol=1, index=False),
    "a.xls": to_xls,
    "a.parquet": lambda frame, path: frame.astype({"class": "category"}).to_parquet(path, index=True),
}


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def labels_of(data):
    return [data.class_names[k] for k in data.y]


@pytest.mark.parametrize("name", WRITERS)
def test_the_same_table_in_each_format(tmp_path, name):
    path = tmp_path / name
    WRITERS[name](FRAME, path)
    complete = FRAME.dropna()
    for file in (path, zipped(tmp_path / "outer", {name: path.read_bytes()})):
        data = to_dataset(read_table(file)).dataset
        assert data.feature_names == ("größe", "wet")
        assert data.X.tolist() == complete[["größe", "wet"]].to_numpy(float).tolist()
        assert labels_of(data) == complete["class"].tolist()


@pytest.mark.parametrize("name", [*(name for name in WRITERS if name != "a.txt"), "a.mat"])
def test_a_file_cut_short_is_refused(tmp_path, name):
    path = tmp_path / name
    WRITERS.get(name, lambda _, path: scipy.io.savemat(path, {"X": X}))(FRAME, path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4 if name == "a.mat" else 60])
    with pytest.raises(InputError, match="damaged"):
        read_table(path)


@pytest.mark.parametrize("name", ["a.xlsx", "a.ods", "a.xls"])
def test_merged_cells_cover_their_rows(tmp_path, name):
    labels, path = ["ash"] * 3 + ["elm"] * 3, tmp_path / name
    if name == "a.xls":
        book = xlwt.Workbook()
        sheet = book.add_sheet("Data")
        sheet.write_merge(0, 2, 1, 1, "ash")
        sheet.write_merge(3, 5, 1, 1, "elm")
        for row in range(6):
            sheet.write(row, 2, row / 4)
        book.save(path)
    else:
        index = pd.MultiIndex.from_arrays([labels, [*"uvwxyz"]], names=["class", "tree"])
        pd.DataFrame({"x": np.arange(6) / 4}, index).to_excel(path, startrow=1, startcol=2)
    assert labels_of(to_dataset(read_table(path)).dataset) == labels


def test_an_archive_of_several_tables(tmp_path):
    FRAME.to_excel(tmp_path / "book.xlsx", sheet_name="Trees", index=False)
    files = {
        "set/test.csv": "x,label\n1,a\n2,b\n3,b\n",
        "set/train.csv": "x,label\n1,a\n2,b\n",
        "book.xlsx": (tmp_path / "book.xlsx").read_bytes(),
        "README.md": "About",
        "__MACOSX/set/._train.csv": "\0",
    }
    path = zipped(tmp_path / "set.zip", files)
    table = read_table(path)
    assert (table.n_rows, table.sheets) == (2, ("set/train.csv", "book.xlsx", "set/test.csv"))
    assert all(part in said(table.notes)[0] for part in ('file "set/train.csv"', "--sheet", '"set/test.csv"'))
    assert (
        read_table(path, options_for(Signature(["x"], True, None, None, None, (), ()))).options.sheet
        == "set/test.csv"
    )
    for sheet, rows in {"test.csv": 3, "set/test.csv": 3, "book.xlsx": 6, "book.xlsx/Trees": 6}.items():
        assert read_table(path, ReadOptions(sheet=sheet)).n_rows == rows
    with pytest.raises(InputError, match='no file "other"'):
        read_table(path, ReadOptions(sheet="other"))
    with pytest.raises(InputError, match="no table"):
        read_table(zipped(path, {"README.md": "About"}))


def test_limits_apply_to_the_unpacked_size(tmp_path, monkeypatch):
    text = b"1,a\n" * 5000
    (tmp_path / "a.gz").write_bytes(gzip.compress(text))
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    for path in (tmp_path / "a.gz", zipped(tmp_path / "a.zip", {"a.csv": text})):
        with pytest.raises(InputError, match="larger than the limit"):
            read_table(path)


def test_repeated_cells_count_towards_the_limit(tmp_path):
    content = (
        '<table:table table:name="a"><table:table-row table:number-rows-repeated="1000000">'
        '<table:table-cell table:number-columns-repeated="90" office:value-type="float" office:value="1"/>'
        "</table:table-row></table:table>"
    )
    with pytest.raises(InputError, match="90,000,000 cells"):
        read_table(zipped(tmp_path / "a.ods", {"mimetype": "", "content.xml": content}))


@pytest.mark.parametrize(
    ("variables", "labels"),
    [
        ({"X": X, "y": np.array([[1], [0], [1], [0]], np.uint8)}, "1010"),
        ({"X": scipy.sparse.csc_matrix(X), "Y": [1, 0, 1, 0], "C": 2}, "1010"),
        ({"data": X.T, "labels": [1, 0, 1, 0]}, "1010"),
        ({"meas": X, "species": np.array([*"abab"], object)}, "abab"),
        ({"table": np.column_stack([X, [1, 0, 1, 0]])}, "1010"),
    ],
)
def test_matlab(tmp_path, variables, labels):
    scipy.io.savemat(tmp_path / "a.mat", variables, do_compression=True)
    data = to_dataset(read_table(tmp_path / "a.mat")).dataset
    assert (data.X.tolist(), labels_of(data)) == (X.tolist(), [*labels])


def test_matlab_with_several_sets(tmp_path):
    path = tmp_path / "a.mat"
    scipy.io.savemat(path, {"Xval": -X, "yval": [0, 0, 1, 1], "X": X, "y": [1, 0, 1, 0]})
    loaded = to_dataset(read_table(path))
    assert labels_of(loaded.dataset) == [*"1010"]
    assert all(part in loaded.notes[0] for part in ('matrix "X"', "--sheet", '"Xval"'))
    other = to_dataset(read_table(path, ReadOptions(sheet="Xval"))).dataset
    assert (other.X.tolist(), labels_of(other)) == ((-X).tolist(), [*"0011"])


def test_matlab_with_an_unknown_type_of_number(tmp_path):
    path = tmp_path / "a.mat"
    scipy.io.savemat(path, {"X": X, "y": [1, 0, 1, 0]})
    doubles = np.array([9, X.nbytes], np.uint32).tobytes()
    path.write_bytes(path.read_bytes().replace(doubles, np.array([8, X.nbytes], np.uint32).tobytes()))
    with pytest.raises(InputError, match="damaged"):
        read_table(path)
