"""Totals, subtotals and footers, as spreadsheets have them. The data around them must be read as without them."""

import numpy as np
import pytest

from svmplayground.tables.readers.files import read_pasted

HEADER = "store,region,staff,revenue,code"
REGIONS = ("North", "South", "West")
STORES = [(f"S{k}", REGIONS[k // 6], 3 + k * 7 % 11, 1000 + k * 373 % 900, f"00{k % 3}") for k in range(18)]
ROWS = [",".join(map(str, store)) for store in STORES]


def total(caption, stores=STORES, by=sum):
    return f"{caption},,{by([own[2] for own in stores]):.2f},{by([own[3] for own in stores]):.2f},"


def in_regions(block):
    return [line for k, name in enumerate(REGIONS) for line in block(name, slice(6 * k, 6 * k + 6))]


def read(lines):
    return read_pasted("\n".join([HEADER, *lines]))


LAYOUTS = {
    "a total": [*ROWS, total("Total")],
    "and a source": [*ROWS, total("Total"), ",,,,", "Source: finance system,,,,"],
    "and a mean": [*ROWS, ",,,,", total("Total"), total("Average", by=np.mean)],
    "a longer caption": [*ROWS, total("Total (18 stores)")],
    "another caption": [*ROWS, total("All stores")],
    "no caption": [*ROWS, total("")],
    "at the top": [total("Total"), *ROWS],
    "subtotals below": [
        *in_regions(lambda name, own: [*ROWS[own], total(f"{name} Total", STORES[own])]),
        total("Grand Total"),
    ],
    "subtotals above": in_regions(lambda _, own: [total("Subtotal", STORES[own]), *ROWS[own]]),
    "only a source": [*ROWS, ",,,,", "Source: finance system,,,,"],
}


@pytest.mark.parametrize("lines", LAYOUTS.values(), ids=LAYOUTS)
def test_the_data_is_read_as_without_them(lines):
    table, clean = read(lines), read(ROWS)
    assert table.lines.tolist() == [lines.index(row) + 2 for row in ROWS]
    assert table.preview() == clean.preview()
    for own, expected in zip(table.columns, clean.columns, strict=True):
        assert (own.kind, own.words, own.spelt()) == (expected.kind, expected.words, expected.spelt())
        np.testing.assert_array_equal(own.values, expected.values)
    assert any(note.kind == "skipped_lines" for note in table.notes)


@pytest.mark.parametrize("at", [0, 9, 18])
@pytest.mark.parametrize(
    "row",
    [
        "Total Wine,North,5,1200,001",
        "Total,South,4,1100,002",
        "S99,Average,8,1400,001",
        "S99,West,900,90000,001",
    ],
)
def test_a_row_that_does_not_add_up_is_data(row, at):
    assert read([*ROWS[:at], row, *ROWS[at:]]).n_rows == 19


def test_random_small_counts_lose_no_row():
    random = np.random.default_rng(0)
    for _ in range(300):
        counts = random.geometric(0.6, (random.integers(3, 12), random.integers(1, 4))) - 1
        rows = [
            ",".join([*map(str, own), random.choice(["Average", "Good", "total loss"])]) for own in counts
        ]
        assert read_pasted("\n".join([",".join("abcd"[: counts.shape[1] + 1]), *rows])).n_rows == len(rows), (
            rows
        )
