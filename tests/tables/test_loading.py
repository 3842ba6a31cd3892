"""The choice of label, features and rows."""

import random

import pytest

from svmplayground.errors import InputError
from svmplayground.tables.matching.by_position import Signature
from svmplayground.tables.matching.columns import options_for
from svmplayground.tables.readers.files import read_pasted
from svmplayground.tables.roles.features import default_features
from svmplayground.tables.roles.label import guess_label
from tests.tables.loading import match_features, to_dataset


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
    assert (guess_label(table), default_features(table, label, "drop")) == (label, features)


@pytest.mark.parametrize(
    ("header", "kinds"),
    [("sex,a,b,bought", "tff2"), ("a,b,c", "fff"), ("city,a,b", "wff"), ("y,a,b,sex", "9fft")],
)
def test_unclear_label_is_asked_for(header, kinds):
    with pytest.raises(InputError, match=f'"{header.split(",")[0]}".*--label'):
        to_dataset(made(header, kinds))


@pytest.mark.parametrize(
    ("header", "kinds", "noted", "clean"),
    [("a,b,port", "ffw", True, True), ("a,port,b", "fwf", True, False), ("a,class,b", "fwf", False, True)],
)
def test_a_label_that_its_name_does_not_announce_is_called_a_guess(header, kinds, noted, clean):
    table = made(header, kinds)
    loaded = to_dataset(table)
    assert (
        loaded.notes
        == ('Took column "port" as the label, which is a guess. You can choose another (--label).',) * noted
    )
    assert loaded.clean == clean
    assert not to_dataset(table, kinds.index("w")).notes


@pytest.mark.parametrize(
    ("header", "kinds"), [("party,2019,2021", "tff"), ("400,410,420,fruit", "fffw"), ("9,6,3,y", "iii2")]
)
def test_years_and_wavelengths_are_column_names(header, kinds):
    table = made(header, kinds)
    assert ([column.name for column in table.columns], table.n_rows) == (header.split(","), 300)


def test_a_header_of_numbers_is_known_by_the_names_of_the_model():
    names = ["2019", "2021"]
    table = read_pasted(
        "2021,2019\n1,2\n3,4\n", options_for(Signature(names, True, None, None, None, (), ()))
    )
    assert match_features(table, names, True, None).tolist() == [[2, 1], [4, 3]]


def test_an_empty_name_leaves_numbered_columns_their_own():
    table = made(",0,1,2,3", "cfff2")
    assert ([column.name for column in table.columns[1:]], table.notes) == (["0", "1", "2", "3"], ())


def test_numbering_columns_are_not_features():
    assert default_features(made("Sample Number,customer_no,a,room_number,label", "ikf5t"), 4) == [2, 3]


def test_shuffled_row_numbers_are_pointed_out():
    text = "\n".join(f"{row * 7 % 30},0.5,{'ab'[row % 2]}" for row in range(30))
    assert "looks like row ids" in to_dataset(read_pasted(text)).notes[0]


def test_a_column_lost_to_its_text_cells_says_where_they_are():
    cells = ["low", "mid", "top", *"4567"]
    text = "\n".join(["a,b,label", *(f"{cell},0.5,{'ab'[row % 2]}" for row, cell in enumerate(cells))])
    assert 'text in 3 cells, such as "low" on line 2' in to_dataset(read_pasted(text)).notes[1]


@pytest.mark.parametrize(("cell", "noted"), [("850", True), ("8.500", False)])
def test_points_that_may_group_thousands_are_pointed_out(cell, noted):
    notes = read_pasted(f"price\tlabel\n1.250\ta\n{cell}\tb\n").notes
    assert any("could be a thousands separator" in note.sentence for note in notes) == noted


def test_unnamed_ids_are_pointed_out():
    assert "looks like row ids" in to_dataset(made("", "ktff")).notes[-1]


@pytest.mark.parametrize("cell", ["", "NA", "?", "nan", "-", "#N/A", "inf", "1e999", "1_0", "about 5", "5k"])
def test_bad_cell_costs_its_row_and_is_reported(cell):
    loaded = to_dataset(read_pasted(f"x,y,note,label\n1,2,,a\n{cell},3,p,a\n4,5,NA,b\n6,7,q,b\n"))
    assert (loaded.dataset.X.tolist(), loaded.dropped_rows) == ([[1, 2], [4, 5], [6, 7]], 1)
    assert '1 in "x" (line 3)' in loaded.notes[-1]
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
    ],
)
def test_bad_choice(label, features, message):
    with pytest.raises(InputError, match=message):
        to_dataset(made("a,b,t,label", "ffw2"), label, features, task="classify")
