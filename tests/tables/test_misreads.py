"""Files that other tools misread without a word."""

import pandas as pd
import pytest

from svmplayground import fit
from svmplayground.errors import InputError
from svmplayground.tables.columns.table import Kind, ReadOptions
from svmplayground.tables.matching.by_position import Signature
from svmplayground.tables.matching.columns import options_for
from svmplayground.tables.readers.files import read_pasted, read_table
from svmplayground.tables.roles.classes import read_classes
from tests.paths import CASES
from tests.tables.loading import as_test_rows, match_features, said, to_dataset

TABLES = CASES / "tables"


def load(name, label=None, **options):
    return to_dataset(read_table(TABLES / name, ReadOptions(**options)), label)


def labels_of(data):
    return [data.class_names[k] for k in data.y]


def last_cells(name, skip=1):
    return [line.split(",")[-1] for line in (TABLES / name).read_text().splitlines()[skip:]]


def classes_of(cells, known=()):
    column = read_pasted("x;label\n" + "".join(f"0;{cell}\n" for cell in cells)).columns[1]
    found = read_classes(column, known)
    return [found.names[k] if k >= 0 else None for k in found.y]


def test_a_column_constant_up_to_rounding():
    data = load("noise_constant.csv").dataset
    new = match_features(read_table(TABLES / "noise_constant_new.csv"), data.feature_names, True, None)
    assert list(fit(data.X, labels_of(data)).predict(new)) == labels_of(data)


def test_codes_stay_apart_with_a_note():
    loaded = load("code_labels.csv")
    assert labels_of(loaded.dataset) == last_cells("code_labels.csv")
    assert loaded.dataset.class_names == ("1.1", "1.10", "1.2")
    assert '"1.1", "1.10"' in loaded.notes[0]


def test_leading_zeros_stay():
    assert labels_of(load("zero_labels.csv").dataset) == last_cells("zero_labels.csv")


@pytest.mark.parametrize(
    ("cells", "known", "classes"),
    [
        (["1", "1.0", "+1", "-1.00"], (), ["1", "1", "1", "-1"]),
        (["1,1", "1,10", "2,0"], (), ["1.1", "1.10", "2"]),
        (["007", "007", "7", "A1", "A1"], (), ["007", "007", "007", "A1", "A1"]),
        # Version 1 models have merged and respelt classes.
        (["1.1", "1.10", "1.20", "007"], ("1.1", "1.2", "7"), ["1.1", "1.1", "1.2", "7"]),
        (["1.10", "1.1", "7"], ("1.1", "1.10", "007"), ["1.10", "1.1", "007"]),
        (["NA", "EU", "eu"], ("EU",), [None, "EU", "EU"]),
        (["NA", "EU", "na"], ("EU", "NA"), ["NA", "EU", None]),
    ],
)
def test_which_spellings_are_one_class(cells, known, classes):
    assert classes_of(cells, known) == classes


def test_arff_classes_are_as_declared():
    data = load("declared.arff").dataset
    assert labels_of(data) == last_cells("declared.arff", skip=5)
    assert set(data.class_names) == {"NA", "na", "1.1", "1.10"}
    assert labels_of(as_test_rows(read_table(TABLES / "declared.arff"), data).dataset) == labels_of(data)


def test_only_a_bare_question_mark_is_missing_in_arff():
    header = "@relation r\n@attribute a real\n@attribute class {'?',1,1.0,null}\n@data\n"
    loaded = to_dataset(read_pasted(header + "1,'?'\n2,?\n3,1\n4,1.0\n5,null\n"))
    assert (labels_of(loaded.dataset), loaded.dropped_rows) == (["?", "1", "1.0", "null"], 1)


def test_a_class_named_na():
    assert labels_of(load("na_class.csv", "region").dataset) == last_cells("na_class.csv")


@pytest.mark.parametrize("name", ["bool_feature.csv", "bool_feature.xlsx"])
def test_true_and_false_are_features(name):
    data = load(name).dataset
    path = TABLES / name
    frame = (pd.read_csv(path) if path.suffix == ".csv" else pd.read_excel(path, engine="openpyxl")).iloc[
        :, :-1
    ]
    assert "bool" in map(str, frame.dtypes)
    assert (data.feature_names, data.X.tolist()) == (tuple(frame), frame.to_numpy(float).tolist())


def test_true_and_false_still_name_classes():
    data = to_dataset(read_pasted("ill,a,b\n" + "TRUE,1,2\nFALSE,2,3.5\nTRUE,4,3\nFALSE,5,4\n")).dataset
    assert (data.label_name, data.class_names) == ("ill", ("FALSE", "TRUE"))


@pytest.mark.parametrize(("name", "header_lines"), [("orange_three.tab", 3), ("orange_flags.csv", 1)])
def test_orange_headers(name, header_lines):
    loaded = load(name)
    data = loaded.dataset
    assert (data.label_name, data.feature_names, loaded.dropped_rows) == ("tree", ("girth", "height"), 0)
    assert len(data) == len((TABLES / name).read_text().splitlines()) - header_lines


@pytest.mark.parametrize(
    "header",
    ["a\tb\tw\ti\tm\tk\nc\t0 1\tc\tc\ts\td\n\t\tweight\ti\tmeta\tclass", "a\tD#b\tw#w\ti#i\tmS#m\tcD#k"],
)
def test_orange_roles_and_types(header):
    text = header + "\n1.5\t0\t2\t3\tx\t7\n2.5\t1\t1\t4\ty\t8\n"
    columns = read_pasted(text).columns
    assert [c.suggested_role for c in columns] == [None, None, "weight", "ignored", "carried", "label"]
    assert [(c.name, c.kind) for c in columns[:2]] == [("a", Kind.NUMBER), ("b", Kind.TEXT)]


@pytest.mark.parametrize("text", ["p,q\nc,d\nc,m\ns,t\n", "C#4,D#4\n1,2\n3,4\n5,6\n"])
def test_letters_and_notes_are_not_orange(text):
    table = read_pasted(text)
    assert (table.n_rows, table.columns[0].name) == (3, text.partition(",")[0])


@pytest.mark.parametrize(
    ("name", "features", "first"),
    [("orange_flags.csv", ("C#girth", "mC#plot"), [1, 1]), ("hash_header.csv", ("of rooms",), [1])],
)
def test_a_version_1_model_finds_its_columns(name, features, first):
    table = read_table(TABLES / name, options_for(Signature(features, True, None, None, None, (), ())))
    assert match_features(table, features, True, None)[0].tolist() == first


def test_merged_cells():
    data = load("merged_label.xlsx").dataset
    assert data.class_counts().tolist() == [12, 12, 12]


def test_a_hidden_sheet_is_passed_over():
    assert load("hidden_sheet.xlsx").dataset.class_names == ("ash", "elm")


def test_a_hash_in_a_name():
    assert load("hash_header.csv").dataset.feature_names == ("# of rooms", "plot #2")
    assert read_pasted("% fat,% salt,class\n1,2,a\n3,4,b\n").columns[0].name == "% fat"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("# rooms,area,class\n1,2.5,a\n3,4,b\n", "# rooms"),
        ("% fat,area,class\n1.5,2.5,a\n30,4,b\n", "% fat"),
        ("# rooms,area,class\n1,2.5,0\n3,4,1\n", "rooms"),  # as numpy writes it
        ("# width,area,class\n1.5,2.5,a\n3.5,4,b\n", "width"),
        ("% width,area,class\n150,2.5,a\n300,4,b\n", "width"),
    ],
)
def test_a_leading_mark_is_part_of_a_name_that_counts(text, name):
    assert read_pasted(text).columns[0].name == name


@pytest.mark.parametrize(("trained", "given"), [("# rooms", "3,4"), ("rooms", "3,4,a")])
def test_a_model_finds_its_column_with_or_without_the_mark(trained, given):
    header = ",".join(["# rooms", "area", "class"][: given.count(",") + 1])
    table = read_pasted(
        f"{header}\n{given}\n{given}\n",
        options_for(Signature(["area", trained], True, None, None, None, (), ())),
    )
    assert match_features(table, ["area", trained], True, None).tolist() == [[4, 3], [4, 3]]


def test_cyrillic():
    note = said(read_table(TABLES / "cyrillic_cp1251.csv").notes)[0]
    assert "cp1252" in note
    assert "--encoding" in note
    loaded = load("cyrillic_cp1251.csv", encoding="cp1251")
    assert loaded.dataset.class_names == ("кошка", "собака")
    assert "--encoding" not in " ".join(loaded.notes)


@pytest.mark.parametrize(("word", "encoding"), [("猫", "utf-8"), ("é", "cp1252"), ("猫", "utf-16-be")])
def test_short_tables_keep_their_letters(tmp_path, word, encoding):
    for rows in (1, 2, 5, 40):
        for y in (2, 12):
            text = "x,y,label\n" + "".join(f"{i}.5,{y},{'b' if i % 2 else word}\n" for i in range(rows))
            (tmp_path / "file").write_bytes(text.encode(encoding))
            assert read_table(tmp_path / "file").columns[2].text(0) == word


def test_a_precomputed_kernel_is_refused():
    with pytest.raises(InputError, match="precomputed kernel"):
        load("precomputed.libsvm")


def test_the_largest_index():
    data = load("index50000.svm").dataset
    assert data.levels[0].matrix[data.X[:, 0].astype(int)][:, [0, 49_999]].toarray().tolist() == [
        [1, 2],
        [2, 0],
    ]
    with pytest.raises(InputError, match="5,000,001"):
        read_pasted("1 5000001:1\n")
