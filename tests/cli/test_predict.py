import csv
from pathlib import Path

import pytest

from tests.paths import CASES


def rows(text):
    return list(csv.reader(text.splitlines()))


def test_features_are_found_by_name_and_a_gap_gives_an_empty_class(command):
    command(
        "train", CASES / "textbook_three_points_hard.csv", "--kernel linear -C inf --missing drop -o m.json"
    )
    Path("new.csv").write_text("note,x2,x1\nfar,5,7\ngap,,1\nnear,0,1\n")
    status, out, err = command("predict m.json new.csv --decision")
    assert (status, [row[0] for row in rows(out)]) == (0, ["1", "", "-1"])
    assert [float(row[1]) for row in rows(out) if row[0]] == pytest.approx([4, -1.5])  # (x1 + x2) / 2 − 2
    assert "missing feature (line 3)" in err
    assert rows(command("predict m.json new.csv").out) == [["1"], [""], ["-1"]]
    Path("other.csv").write_text("x1,height\n1,2\n")
    assert command("predict m.json other.csv")[:2] == (2, "")


def test_a_tied_vote_goes_to_the_earliest_class_in_any_row_order(command):
    header, *lines = (CASES / "vote_tie.csv").read_text().splitlines()
    Path("tie.csv").write_text("4.313,4.137\n")
    for order in (lines, lines[::-1]):
        Path("data.csv").write_text("\n".join([header, *order]))
        command("train data.csv --kernel linear -C 100 -o m.json")
        assert command("predict m.json tie.csv").out == "a\n"


def test_a_long_file_keeps_its_order_and_an_overflow_gets_no_class(command):
    Path("data.csv").write_text("x,label\n-2,low\n-1,low\n1,high\n2,high\n")
    command("train data.csv --kernel poly -o m.json")
    values = [1.5 if row % 7 else -1.5 for row in range(9000)]
    Path("new.csv").write_text("\n".join(["x", *map(str, values), "1e200"]))
    _, out, err = command("predict m.json new.csv")
    assert rows(out) == [["high" if value > 0 else "low"] for value in values] + [[""]]
    assert "too large for float64 (line 9002)" in err


def test_a_scene_or_a_sample_can_be_predicted(command):
    Path("data.txt").write_text("0.5 0.1 a\n0.2 0.4 a\n5.5 5.1 b\n5.2 5.3 b\n")
    command("train data.txt -o m.json -o s.svmplay")
    assert command("predict m.json s.svmplay").out == "a\na\nb\nb\n"
    assert command("train s.svmplay --test s.svmplay --json").report["test_accuracy"] == 1
    command("train sample:blobs -o m.json")
    assert command("predict m.json sample:blobs").out == "A\n" * 100 + "B\n" * 100
