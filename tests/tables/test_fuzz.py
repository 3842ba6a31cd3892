"""Damaged files give a result or a clear message, and random tables come back as written."""

import csv
import io
import random
import zipfile

import numpy as np
import openpyxl
import pytest

from svmplayground.errors import InputError
from svmplayground.tables.columns.table import ReadOptions
from svmplayground.tables.readers.files import read_pasted, read_table
from tests.tables.loading import as_test_rows, to_dataset

pytestmark = pytest.mark.filterwarnings("error")

SEEDS = {
    "csv": b'Title\n\nid,x,"y, z",label\n1,1.5,2,a\n2,3,"4,000",b\n3,NA,6,a\n4,7,8,b\nTotal,11.5,4016,\n',
    "semicolons": b"1,5;2;1\r\n3;4,25;0\r\n5;6;1\r\n",
    "spaces": b'# x y c\n 1  2 "a b"\n 3  4 c\n',
    "libsvm": b"+1 1:0.5 3:2\n-1 2:1e3 # why\n1\n",
    "arff": b"@relation r\n@attribute 'a b' real\n@attribute c {x,'y z'}\n@data\n1,x\n{0 2,1 'y z'}\n?,x\n",
}
PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"#%',-.019:;?\\e{|}\xff\x81\x1c"),
    *(b"1e999", b"1e308", b"9" * 30, b"nan", b"\xff\xfe", b"sep=", b"Total", b"\n\n", "²٣\u2028".encode()),
]
CHOICES = {
    "separator": [",", " ", "  ", "\t", '"', "", "\0"],
    "decimal": [",", "."],
    "header": [True, False],
    "skip_lines": [0, 1, 50],
    "encoding": ["utf-16", "ascii", "hex", "none"],
    "index_base": [0, 1],
}


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 5)):
        at = rng.randint(0, len(data))
        data[at : at + rng.choice([0, 0, 1, 1, 3, 20])] = rng.choice(
            [*PIECES, b"", data[: rng.randrange(20)]]
        )
    return bytes(data)


def loads(path, data, rng):
    path.write_bytes(data)
    options = ReadOptions(
        **{key: rng.choice(values) for key, values in CHOICES.items() if rng.random() < 0.07}
    )
    try:
        table = read_table(path, options)
        assert all(len(row) == len(table.columns) for row in table.preview())
        loaded = to_dataset(table, task="classify")
        points = loaded.dataset
        assert np.isfinite(points.X).all()
        assert points.class_counts().all() or loaded.dropped_rows
        assert len(points) + loaded.dropped_rows + table.blank.sum() == table.n_rows
    except InputError as error:
        assert path.name in str(error)
        return False
    assert np.array_equal(as_test_rows(table, points).dataset.X, points.X), data
    return True


@pytest.mark.parametrize("name", SEEDS)
def test_damaged_text(tmp_path, name):
    rng = random.Random(name)
    assert {loads(tmp_path / "file", damaged(SEEDS[name], rng), rng) for _ in range(400)} == {True, False}


def test_damaged_workbook(tmp_path):
    book, saved, rng = openpyxl.Workbook(), io.BytesIO(), random.Random(0)
    for row in (["x", "y", "label"], [1, 2.5, "a"], [3, 4, "b"]):
        book.active.append(row)
    book.save(saved)
    with zipfile.ZipFile(saved) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    outcomes = set()
    for _ in range(100):
        rebuilt = io.BytesIO()
        with zipfile.ZipFile(rebuilt, "w") as archive:
            for name, content in parts.items():
                archive.writestr(name, damaged(content, rng) if "sheet1" in name else content)
        outcomes |= {
            loads(tmp_path / "file", data, rng)
            for data in (rebuilt.getvalue(), damaged(saved.getvalue(), rng))
        }
    assert outcomes == {True, False}


def test_random_tables_come_back_as_written():
    rng = random.Random(0)
    for _ in range(400):
        width, separator, mark = rng.randint(1, 5), rng.choice(",;\t| "), rng.choice(".,")
        X = [
            [round(rng.gauss(0, 50), rng.choice([1, 2, 4])) + 0.0 for _ in range(width)]
            for _ in range(rng.randint(3, 30))
        ]
        labels = [rng.choice(["red fox", "wolf, grey", "lynx"]) for _ in X]
        text = io.StringIO()
        writer = csv.writer(text, delimiter=separator, quoting=rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]))
        if rng.random() < 0.5:
            writer.writerow([*(f"size {i}" for i in range(width)), "kind"])
        writer.writerows(
            [*(str(x).replace(".", mark) for x in row), label] for row, label in zip(X, labels, strict=True)
        )
        data = to_dataset(read_pasted(text.getvalue())).dataset
        assert (data.X.tolist(), [data.class_names[k] for k in data.y]) == (X, labels), text.getvalue()
