"""One small table, saved in many ways."""

import pytest

from svmplayground.errors import InputError
from svmplayground.tables import refusals as limits
from svmplayground.tables.columns.table import ReadOptions
from svmplayground.tables.readers.files import read_pasted, read_table
from tests.tables.loading import to_dataset

PLAIN = "x,y,label\n1.5,-2,é\n1200.25,3,b\n4,0.5,é\n7,8,b\n"
POINTS = [[1.5, -2], [1200.25, 3], [4, 0.5], [7, 8]]
BODY = PLAIN.partition("\n")[2]
SEMICOLONS = PLAIN.replace(",", ";").replace(".", ",")

SAME = {
    **{f"separator {s!r}": PLAIN.replace(",", s) for s in ("\t", ";", "|", "   ", ", ", " ; ", " ")},
    **{
        f"line end {end!r}": PLAIN.replace("\n", end)
        for end in ("\r\n", "\r", "\r\r\n", ",\n", "\n\n", " \n")
    },
    "decimal commas": SEMICOLONS,
    "decimal commas and tabs": SEMICOLONS.replace(";", "\t"),
    "decimal commas and spaces": SEMICOLONS.replace(";", " "),
    "quoted decimal commas": '"' + SEMICOLONS.replace(";", '","').replace("\n", '"\n"')[:-1],
    "single quotes": PLAIN.replace("é", "'é'").replace(",b", ",'b'"),
    "thousands commas": PLAIN.replace("1200.25", '"1,200.25"'),
    "thousands points": SEMICOLONS.replace("1200", "1.200"),
    "thousands spaces": SEMICOLONS.replace("1200", "1\u202f200"),
    "true minus": PLAIN.replace("-", "−"),
    "brackets": PLAIN.replace("-2", "(2)"),
    "currency": 'x,y,label\n$1.5,-2,é\n"$1,200.25",3,b\n$4,0.5,é\n$7,8,b\n',
    "title": "Survey, spring\n\n" + PLAIN,
    "padded title": "Survey,,\nRows,4,\n,,\n" + PLAIN,
    "comments": '# a "remark\n' + PLAIN.replace("4,0.5", "# 9,9,b\n4,0.5"),
    "commented header": "# " + PLAIN,
    "units row": "x,y,label\ncm,kg,\n" + BODY,
    "group row": "size,size,class\n" + PLAIN,
    "separator line": "sep=;\n" + SEMICOLONS,
    "bare separators": PLAIN + ",,\n,,\n",
    "total": PLAIN + "1212.75,9.5,Total\n",
    "footer": PLAIN + "Source: a survey\n",
    "repeated header": PLAIN.replace("4,0.5", "x,y,label\n4,0.5"),
    "row names": "x y label\n"
    + "".join(f'"{i}" {row}\n' for i, row in enumerate(BODY.replace(",", " ").splitlines())),
    "index": ",x,y,label\n" + "".join(f"{i},{row}\n" for i, row in enumerate(BODY.splitlines())),
    "markdown": "|x|y|label|\n|---|---|---|\n"
    + "".join(f"|{row}|\n" for row in BODY.replace(",", "|").split()),
    "decomposed accent": PLAIN.replace("é", "e\u0301", 1),
}


def assert_is_the_table(table):
    loaded = to_dataset(table)
    data = loaded.dataset
    assert (data.X.tolist(), data.y.tolist(), loaded.dropped_rows) == (POINTS, [1, 0, 1, 0], 0)
    assert (data.feature_names, data.label_name, data.class_names) == (("x", "y"), "label", ("b", "é"))


@pytest.mark.parametrize("name", SAME)
def test_other_spelling_gives_the_same_points(name):
    assert_is_the_table(read_pasted(SAME[name]))


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encoding(tmp_path, encoding):
    (tmp_path / "wrong.xlsx").write_bytes(PLAIN.encode(encoding))
    assert_is_the_table(read_table(tmp_path / "wrong.xlsx"))


@pytest.mark.parametrize("name", SAME)
def test_reported_guesses_reproduce_the_reading(name):
    assert_is_the_table(read_pasted(SAME[name], read_pasted(SAME[name]).options))


def test_options_override_guesses():
    text = "junk\n10;20\n1,234;5\n"
    table = read_pasted(text, ReadOptions(separator=";", decimal=".", header=True, skip_lines=1))
    assert [(column.name, *column.values) for column in table.columns] == [("10", 1234), ("20", 5)]
    assert table.preview(5) == [["1,234", "5"]]
    assert read_pasted(PLAIN, ReadOptions(header=False, skip_lines=0)).n_rows == 5


@pytest.mark.parametrize(("separator", "value"), [(";", 1.234), ("\t", 1234)])
def test_doubtful_comma_is_reported(separator, value):
    loaded = to_dataset(read_pasted("x;y;label\n5;1;a\n1,234;2;b\n".replace(";", separator)))
    assert loaded.dataset.X[1, 0] == value
    assert '"1,234" on line 3' in loaded.notes[0]
    assert not loaded.clean


def test_one_slip_does_not_quietly_change_the_decimal_mark():
    assert "thousands" in read_pasted("x\tlabel\n" + "1.234\ta\n" * 30 + "1,5\tb\n").notes[0].sentence


def test_decimal_mark_is_settled_by_a_late_row():
    table = read_pasted("x\tlabel\n" + "1,234\ta\n" * 3000 + "0,5\tb\n")
    assert (table.columns[0].values[0], table.notes) == (1.234, ())


@pytest.mark.parametrize("header", ["0,1,2", "0,1,label", "400,410,class"])
def test_numbers_as_column_names(header):
    assert [
        column.name
        for column in read_pasted(f"{header}\n{BODY}".replace("é", "1").replace(",b", ",0")).columns
    ] == header.split(",")


def test_aligned_names_may_hold_spaces():
    table = read_pasted("petal length   petal width   label\n1.5   2   a\n3   4   b\n")
    assert [column.name for column in table.columns] == ["petal length", "petal width", "label"]


def test_repeated_names_are_told_apart():
    assert [column.name for column in read_pasted("x,x,x (2)\n1,2,3\n").columns] == ["x", "x (3)", "x (2)"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        ("x,y,label\n", "no rows"),
        (PLAIN + "1,5,2,b\n", "Line 6 has 4 cells"),
        ("x,y,label\n1,5,2,5,a\n3,5,4,5,b\n", "Line 1 has 3 column names"),
        (PLAIN.replace("3,b", '3,"b'), "quote opened on line 3"),
        ('[{"x": 1}]', "JSON"),
        ("<!DOCTYPE html>", "web page"),
        ("\x01\x02\x03" * 50, "binary"),
        ("1," * 60_000, "limit is 50,000"),
    ],
    ids=range(9),
)
def test_refusal_names_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_pasted(text)


def test_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv"):
        read_table(tmp_path / "absent.csv")


def test_too_many_rows_are_refused_before_reading(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 5000)
    seen = []
    with pytest.raises(InputError, match="limit is 5,000"):
        read_pasted(PLAIN + BODY * 5000, progress=seen.append)
    assert max(seen) == 0


def test_progress_rises_and_can_cancel():
    text, seen = PLAIN + BODY * 5000, []
    read_pasted(text, progress=seen.append)
    assert seen == sorted(seen)
    assert len(set(seen)) > 4
    assert seen[-1] == 1

    def cancel(fraction):
        if fraction > 0.3:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        read_pasted(text, progress=cancel)
