"""Cells keep their spelling."""

import numpy as np

from svmplayground.tables.columns.table import ReadOptions
from svmplayground.tables.readers.files import read_pasted
from tests.tables.loading import to_dataset

CELLS = ["007", "1.10", "12345678901234567890", "+1", "1e3", "NA", "", "(4)", "−2", "a b"]


def test_cells_come_back_in_any_order_across_batches():
    cells = CELLS[:5] * 150 + CELLS * 70
    column = read_pasted("x,key\n" + "".join(f"0.5, {cell}\n" for cell in cells)).columns[1]
    rows = np.random.default_rng(0).integers(0, len(cells), 300)
    assert column.spelt() == cells
    assert column.spelt(rows) == [cells[row] for row in rows]
    assert (column.spelt([]), column.spelt(range(2)), column.spelt((-1, 0))) == (
        [],
        CELLS[:2],
        ["a b", "007"],
    )


def test_a_row_of_totals_is_no_cell():
    assert read_pasted("name,x\na,01\nb,02\nTotal,3\n").columns[1].spelt() == ["01", "02"]


def test_na_is_a_class_on_request():
    text = "x,region\n1,Asia\n2,NA\n3,\n4,Asia\n"
    assert to_dataset(read_pasted(text), "region").dataset.class_names == ("Asia",)
    assert "--na-is-class" in " ".join(to_dataset(read_pasted(text), "region").notes)
    table = read_pasted(text, ReadOptions(na_is_class=True))
    assert table.options.na_is_class
    assert to_dataset(table, "region").dataset.class_names == ("Asia", "NA")
