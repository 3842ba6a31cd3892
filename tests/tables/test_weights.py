"""A column of row weights, in the training file and in the files that follow it."""

import pytest

from svmplayground.errors import InputError
from svmplayground.formats.csv_out import points_csv
from svmplayground.scene.dataset import Dataset
from svmplayground.tables.readers.files import read_pasted
from tests.tables.loading import as_test_rows, match_features, to_dataset

CELLS = {
    "x": ["0.5", "2.5", "4.5", "6.5"],
    "z": ["1.5", "3.5", "5.5", "7.5"],
    "w": ["2", "3", "2", "3"],
    "n": ["0", "1", "1", "0"],
    "t": ["no", "yes", "yes", "no"],
    "b": ["1", "1", "0", "0"],
}
POINTS = [[0.5, 1.5], [2.5, 3.5], [4.5, 5.5], [6.5, 7.5]]


def table(layout, header=False):
    rows = [layout] * header + list(zip(*map(CELLS.get, layout), strict=True))
    return read_pasted("".join(",".join(row) + "\n" for row in rows))


def trained(layout, header=False):
    return to_dataset(table(layout, header), weights=str(layout.index("w") + 1)).dataset


def matched(data, rows):
    names = (data.feature_names, data.named_features, data.index_base, data.label_name, data.weight_name)
    return match_features(rows, *names, data.class_names).tolist()


@pytest.mark.parametrize("header", [False, True])
@pytest.mark.parametrize("layout", ["xznw", "wxzn", "xwzt", "nxzw", "wtxz"])
def test_the_weights_are_neither_a_feature_nor_the_label(layout, header):
    data = trained(layout, header)
    assert (data.X.tolist(), data.y.tolist(), data.weights.tolist()) == (POINTS, [0, 1, 1, 0], [2, 3, 2, 3])
    assert data.weight_name == ("w" if header else str(layout.index("w") + 1))


def test_weights_named_like_a_label_or_an_id_leave_no_trace():
    for name in ("target", "id"):
        loaded = to_dataset(read_pasted(f"x,y,class,{name}\n1,2,a,1\n3,4,b,2\n"), weights=name)
        assert (loaded.dataset.label_name, loaded.notes) == ("class", ())


def test_a_missing_weight_drops_its_row_and_zero_does_not():
    loaded = to_dataset(read_pasted("x,w,label\n1,0,a\n2,,b\n,,\n3,NA,b\n4,0.5,b\n"), weights="w")
    assert (loaded.dataset.X.tolist(), loaded.dataset.weights.tolist()) == ([[1], [4]], [0, 0.5])
    assert loaded.dropped_rows == 2
    assert loaded.notes == (
        'Left out 2 rows with a missing value: 2 in "w" (lines 3, 5). By class: 2 of 3 "b".',
    )


@pytest.mark.parametrize(
    ("cell", "choices", "message"),
    [
        ("-2", {}, '"w" has "-2" on line 3'),
        ("heavy", {}, '"w" has "heavy" on line 3'),
        ("inf", {}, '"w" has "inf" on line 3'),
        ("1e999", {}, '"w" has "1e999" on line 3'),
        ("0", {}, 'Every row has the weight 0 in column "w"'),
        ("", {}, "Every complete row has the weight 0"),
        ("1", {"label": "2"}, '"w" is the label'),
        ("1", {"features": "x,w"}, '"w" holds the weights'),
        ("1", {"weights": "4"}, 'no column "4"'),
    ],
)
def test_bad_weights_are_refused_with_their_place(cell, choices, message):
    with pytest.raises(InputError, match=message):
        to_dataset(read_pasted(f"x,w,label\n1,0,a\n2,{cell},b\n3,0,b\n"), **{"weights": "w"} | choices)


def test_a_libsvm_feature_can_be_the_weights():
    rows = read_pasted("1 1:5 2:2 3:7\n-1 1:6 3:8\n")
    data = to_dataset(rows, weights="2").dataset
    assert (data.weights.tolist(), matched(data, rows)) == ([2, 0], [[5, 7], [6, 8]])
    assert not any("weight" in note for note in as_test_rows(rows, data).notes)


@pytest.mark.parametrize("header", [False, True])
@pytest.mark.parametrize("layout", ["xznw", "xzwn", "wxzt", "xwzt", "txzw", "wtxz", "twxz", "nwxz"])
def test_later_files_may_lack_the_weights_or_the_label(layout, header):
    data = trained(layout, header)
    for absent in ("", "w", "nt", "wnt"):
        rows = table([name for name in layout if name not in absent], header)
        assert matched(data, rows) == POINTS
        if "n" in absent:
            with pytest.raises(InputError, match="needs the label"):
                as_test_rows(rows, data)
        else:
            test = as_test_rows(rows, data).dataset
            assert (test.X.tolist(), test.y.tolist(), test.weights) == (POINTS, [0, 1, 1, 0], None)


@pytest.mark.parametrize("layout", ["xz", "xzn", "txz"])
def test_a_named_model_reads_a_nameless_file_without_weights(layout):
    assert matched(trained("wxzn", header=True), table(layout)) == POINTS


@pytest.mark.parametrize(
    ("training", "header", "layout"), [("wxzn", True, "wxzn"), ("wxzn", True, "xzw"), ("wxbn", False, "wxb")]
)
def test_a_column_that_may_be_the_weights_or_not_is_an_error(training, header, layout):
    with pytest.raises(InputError, match="Cannot tell"):
        matched(trained(training, header), table(layout))


@pytest.mark.parametrize("layout", ["nxzw", "wxzn"])
def test_a_test_file_with_one_spare_column_has_the_label(layout):
    test = as_test_rows(table(layout.replace("w", "")), trained(layout)).dataset
    assert (test.X.tolist(), test.y.tolist()) == (POINTS, [0, 1, 1, 0])


def test_a_dummy_label_does_not_hide_the_features():
    assert matched(trained("wxzn"), read_pasted("1,0.5,1.5,9\n1,2.5,3.5,9\n")) == POINTS[:2]


def test_weights_that_spell_the_classes_are_not_a_test_files_label():
    data = to_dataset(table("xzbn", header=True), weights="b").dataset
    with pytest.raises(InputError, match="needs the label"):
        as_test_rows(table("xzb", header=True), data)


@pytest.mark.parametrize(
    ("name", "written"), [("w", "w"), (None, "weight"), ("x1", "x1_"), ("label", "label_")]
)
def test_exported_points_read_back_with_their_weights(name, written):
    text = points_csv(Dataset.of(POINTS[:2], [0, 1], "ab", weights=[0.1, 0], weight_name=name)).decode()
    assert text == f"x1,x2,{written},label\n0.5,1.5,0.1,a\n2.5,3.5,0.0,b\n"
    data = to_dataset(read_pasted(text), weights=written).dataset
    assert (data.X.tolist(), data.weights.tolist()) == (POINTS[:2], [0.1, 0])
