"""Lines that are split in bulk give the table that they give one by one."""

import csv
import io
import random

import pytest

from svmplayground.errors import InputError
from svmplayground.tables.columns.table import ReadOptions
from svmplayground.tables.readers import batches
from svmplayground.tables.readers.files import read_pasted

ODD_LINES = [
    *("", ",,", "x,y,label", '"x","y","label"', "# 1,2,a", '"# 1",2,a', "1,2", "1,2,", "1,2,a,b", " 1,2,a"),
    *('1,2,"a,b"', '1,"2,a"', '1,2,"a\n3,4,b"', '1,2,"a""b"', '1,2,a"b', '1, "2",a', '1,2,""', "---,---,---"),
    *('1,2,"a', "NA,2,a", "1,2,a\r", '1,2,"', "Source: a survey,,"),
]


def outcome(text):
    try:
        table = read_pasted(text, ReadOptions(separator=","))
    except InputError as error:
        return str(error)
    return [own.spelt() for own in table.columns], table.lines.tolist(), table.notes


@pytest.mark.parametrize("label", ["a", '"a"'])
@pytest.mark.parametrize("odd", ODD_LINES)
def test_an_odd_line_anywhere_in_a_batch(monkeypatch, odd, label):
    lines = ["x,y,label", *(f"{row},{row * row},{label}" for row in range(30))]
    texts = ["\n".join([*lines[:at], odd, *lines[at:]]) for at in (12, 13, 14, 31)]
    one_by_one = [*map(outcome, texts)]
    for name, value in {"SMALLEST_BULK": 0, "BLOCK": 32, "_BYTES_A_COLUMN": 1, "PREVIEW_ROWS": 1}.items():
        monkeypatch.setattr(batches, name, value)
    assert one_by_one == [*map(outcome, texts)]


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC, csv.QUOTE_ALL])
def test_a_long_file_reads_back_as_written(quoting):
    rng, text = random.Random(0), io.StringIO()
    rows = [[rng.random(), rng.choice("ab")] for _ in range(2000)]
    rows[998][1] = "across\ntwo batches"
    csv.writer(text, quoting=quoting).writerows([["x", "label"], *rows])
    x, label = read_pasted(text.getvalue()).columns
    assert [[value, label.text(row)] for row, value in enumerate(x.values)] == rows
