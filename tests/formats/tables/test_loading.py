"""The choice of label, features and rows."""

import random

import pytest

from svmplayground.errors import InputError
from svmplayground.formats.tables import (
    AmbiguousLabel,
    default_features,
    guess_label,
    read_pasted,
    to_dataset,
)


def made(header, kinds, rows=300):
    """A letter per column: c counts, k is a key, f and i are numbers, t and w text; a digit gives levels."""
    rng = random.Random(0)

    def cell(kind, row):
        if kind.isdigit():
            return rng.randrange(int(kind) or 10)
        choices = {"c": row + 1, "f": rng.random(), "i": rng.randrange(60), "t": rng.choice("MB")}
        return {**choices, "w": rng.choice("SCQ"), "k": rng.randrange(10**6, 10**8)}[kind]

    lines = [",".join(str(cell(kind, row)) for kind in kinds) for row in range(rows)]
    return read_pasted("\n".join([header, *lines]))


@pytest.mark.parametrize(
    ("header", "kinds", "label", "features"),
    [
        ("PassengerId,Survived,Pclass,Sex,Age,Embarked", "k23tfw", 1, [2, 4]),
        ("id,diagnosis,radius,area,", "ktff", 1, [2, 3]),
        ("", "ctfff", 1, [2, 3, 4]),
        ("", "iiffi2", 5, [0, 1, 2, 3, 4]),
        ("", "21fft", 4, [0, 1, 2, 3]),
        ("", "3ffi", 0, [1, 2, 3]),
        ("", "011" + "i2" * 20 + "1", 0, list(range(1, 44))),
        ("a,class_id,b", "f3f", 1, [0, 2]),
        ("NO,index,humid,y", "fff2", 3, [0, 1, 2]),
    ],
)
def test_label_and_features_are_found(header, kinds, label, features):
    table = made(header, kinds)
    assert (guess_label(table), default_features(table, label)) == (label, features)


@pytest.mark.parametrize(
    ("header", "kinds"), [("sex,a,b,bought", "tff2"), ("a,b,c", "fff"), ("sex,a,target", "tff")]
)
def test_unclear_label_is_asked_for(header, kinds):
    with pytest.raises(AmbiguousLabel, match=f'--label.*"{header.split(",")[0]}"'):
        to_dataset(made(header, kinds))


def test_unnamed_ids_are_pointed_out():
    assert "looks like row ids" in to_dataset(made("", "ktff")).notes[0]


@pytest.mark.parametrize("cell", ["", "NA", "?", "nan", "-", "#N/A", "inf", "1e999", "1_0", "about 5", "5k"])
def test_bad_cell_costs_its_row_and_is_reported(cell):
    loaded = to_dataset(read_pasted(f"x,y,note,label\n1,2,,a\n{cell},3,p,a\n4,5,NA,b\n6,7,q,b\n"))
    assert (loaded.dataset.X.tolist(), loaded.dropped_rows) == ([[1, 2], [4, 5], [6, 7]], 1)
    assert '1 in "x" (line 3)' in loaded.notes[1]
    assert '"note"' in loaded.notes[0]


@pytest.mark.parametrize(
    ("cells", "classes", "dropped", "noted"),
    [
        ("1 1.0 +1 10 2 2e0", ("1", "2", "10"), 0, False),
        ("Yes yes Yes No No NO.", ("No", "Yes"), 0, True),
        ("a A a A", ("A", "a"), 0, True),
        ("1- 1 1- 1", ("-1", "1"), 0, False),
        ("typo " + "a b " * 15, ("a", "b", "typo"), 0, True),
        ("+ - + -", ("+", "-"), 0, False),
        ("none soft NA none", ("none", "soft"), 1, True),
        ("0 1 " * 15 + "oops", ("0", "1"), 1, True),
        ("1 2 3+ 1 2 3+", ("1", "2", "3+"), 0, False),
    ],
)
def test_classes(cells, classes, dropped, noted):
    rows = [f"{i * i},0.5,{cell}" for i, cell in enumerate(cells.split())]
    loaded = to_dataset(read_pasted("\n".join(["x,y,label", *rows])))
    assert (loaded.dataset.class_names, loaded.dropped_rows, not loaded.clean) == (classes, dropped, noted)


def test_columns_by_name_number_or_index():
    table = made('a,"b, c",Long Name,t,label', "fffw2")
    for label, features in ((4, [2, 1]), ("5", "3,2"), ("LABEL", "long_name, b, c")):
        assert to_dataset(table, label, features).dataset.feature_names == ("Long Name", "b, c")


@pytest.mark.parametrize(
    ("label", "features", "message"),
    [
        ("z", None, 'no column "z"'),
        ("0", None, 'no column "0"'),
        ("a", None, "limit is 100 classes"),
        (None, "a,label", "is the label"),
        (None, "a,1", "twice"),
        (None, "t", "holds text.*line 2"),
    ],
)
def test_bad_choice(label, features, message):
    with pytest.raises(InputError, match=message):
        to_dataset(made("a,b,t,label", "ffw2"), label, features)
