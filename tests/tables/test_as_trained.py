"""A table means what its owner means, and new rows are read as the training rows were."""

import datetime
import gzip
import json
import runpy
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from svmplayground import fit, load_model
from svmplayground.errors import InputError
from svmplayground.tables.cells.dates import parse_moment
from svmplayground.tables.cells.numbers import parse_dressed
from svmplayground.tables.readers import batches
from svmplayground.tables.readers.files import read_pasted, read_table
from tests.formats.consumers import run_onnx
from tests.paths import CASES

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
HERE = CASES / "reading"


def answers(command, model, file):
    outcome = command("predict", Path(model), Path(file))
    assert outcome.status == 0, outcome.err
    return outcome.out.split()


@pytest.mark.parametrize(
    ("first", "new", "read", "expected"),
    [
        ("percent.csv", "percent_new.xlsx", pd.read_excel, "high low"),
        ("rent.csv", "rent_new.csv", lambda path: pd.read_csv(path, sep=";", dtype=str), "hoch hoch"),
        ("codes_model.json", "codes_new.csv", pd.read_csv, "yes no no"),
    ],
)
def test_new_rows_by_command_in_python_and_in_the_module(command, first, new, read, expected):
    if first.endswith(".json"):
        load_model(HERE / first).save("m.json")
    else:
        command("train", HERE / first, "-o m.json")
    (model := load_model("m.json")).save("m.py")
    assert answers(command, "m.json", HERE / new) == expected.split()
    for predict in (model.predict, runpy.run_path("m.py")["predict"]):
        assert [*map(str, predict(read(HERE / new)))] == expected.split()


def test_a_cell_can_prove_another_decimal_mark(command):
    command("train", HERE / "rent.csv", "-o m.json")
    Path("new.csv").write_text("Miete;Flaeche\n2.45;60\n2.400;55\n")
    outcome = command("predict m.json new.csv")
    assert outcome.out.split() == ["tief", "tief"] and '"Miete" lies far outside' in outcome.err


@pytest.mark.parametrize("cells", ["1200 g,0\n1500 g,0", "1200 g,0", "2 kg,0\n1200 g,0\n3 kg,1"])
def test_another_unit_is_refused(command, cells):
    command("train", HERE / "kilograms.csv", "-o m.json -o m.py")
    Path("new.csv").write_text(f"mass,h\n{cells}\n")
    Path("test.csv").write_text("mass,h,label\n" + cells.replace("\n", ",light\n") + ",light\n")
    for outcome in (
        command("predict m.json new.csv"),
        command("train", HERE / "kilograms.csv", "--test test.csv"),
    ):
        assert outcome.status == 2 and "is in g, and the model was trained on kg" in outcome.err
    for predict in (load_model("m.json").predict, runpy.run_path("m.py")["predict"]):
        with pytest.raises(ValueError, match="is in g, and the model was trained on kg"):
            predict(pd.read_csv("new.csv"))


@pytest.mark.parametrize("name", ["short_codes_new.csv", "total_new.csv"])
def test_no_row_is_taken_for_units_or_a_total(command, name):
    assert len(answers(command, HERE / "short_codes_model.json", HERE / name)) == 4


@pytest.mark.parametrize(("last", "rows"), [("Total,6,60", 3), ("Average,2,20", 3), ("Total,5,7", 4)])
def test_a_total_must_add_up(last, rows):
    assert read_pasted(f"name,a,b\np,1,10\nq,2,20\nr,3,30\n{last}\n").n_rows == rows


@pytest.mark.parametrize(
    ("name", "options", "key", "least"),
    [
        ("money_accounting.csv", "", "cv_accuracy", 0.8),
        ("money_usd.csv", "", "cv_accuracy", 0.8),
        ("money_zero_dash.csv", "--kernel linear -C 100", "train_accuracy", 0.9),
        ("dated.csv", "", "r2", 0.9),
        ("months.xlsx", "", "r2", 0.9),
        ("minus_200.csv", "--gaps -200", "r2", 0.8),
    ],
)
def test_scores(command, name, options, key, least):
    report = command("train", HERE / name, options, "--cv 5 --json").report
    assert (report | report.get("train_scores", {}))[key] > least


@pytest.mark.parametrize(
    ("name", "options", "classes"),
    [
        ("money_zero_dash.csv", "--missing drop", 3),
        ("three_plus_label.csv", "", 4),
        ("mixed_case.csv", "", 2),
        ("letter_codes.csv", "", 3),
        ("../tables/na_class.csv", "--label region", 3),
        ("version4.mat", "", 2),
        ("nanoseconds.parquet", "", 3),
        ("text_na.parquet", "", 3),
    ],
)
def test_classes(command, name, options, classes):
    report = command("train", HERE / name, options, "--json").report
    assert (len(report["classes"]), report["dropped_rows"]) == (classes, 0)


def test_na_beside_yes_and_no_is_a_gap(command):
    for words in (["yes", "no"], ["YES", "NO"]):
        Path("t.csv").write_text(
            "x,label\n" + "".join(f"{k / 7},{[*words, 'NA'][k % 3]}\n" for k in range(30))
        )
        assert command("train t.csv --json").report["classes"] == sorted(words)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("three_plus_feature.csv", {"0", "1", "2", "3+"}),
        ("declared_na.arff", {"NA", "EU", "null", ""}),
        ("mixed_case.csv", {"yes", "no"}),
    ],
)
def test_the_values_of_a_text_feature(command, name, values):
    command("train", HERE / name, "-o m.json")
    [found] = (
        own["values"] for own in json.loads(Path("m.json").read_text())["preparation"] if "values" in own
    )
    assert sorted(map(str.lower, found)) == sorted(map(str.lower, values))
    assert "unseen" not in command("predict m.json", HERE / name).err


def test_a_mark_for_a_gap_is_pointed_out_and_travels_with_the_model(command):
    assert "-200 as a gap (--gaps -200)" in command("train", HERE / "minus_200.csv").err
    command("train", HERE / "minus_200.csv", "--gaps -200 -o m.json -o m.py -o m.onnx")
    marked, expected = np.array([[-200.0, 60]]), load_model("m.json").predict([[np.nan, 60]])
    from_frame = fit(pd.read_csv(HERE / "minus_200.csv"), "target", gaps=[-200])
    for f in (load_model("m.json").predict, from_frame.predict, runpy.run_path("m.py")["predict"]):
        assert f(marked) == pytest.approx(expected)
    assert run_onnx("m.onnx", marked)[0] == pytest.approx(expected)


def test_formulas_that_were_never_calculated(command):
    assert "never calculated" in command("train", HERE / "unsaved_formulas.xlsx").err


def test_parquet_needs_no_pandas():
    code = "import sys; sys.modules['pandas'] = None; from svmplayground.tables.readers.files import read_table as r"
    subprocess.run([sys.executable, "-c", f"{code}; r({str(HERE / 'nanoseconds.parquet')!r})"], check=True)


def test_a_stray_quote_between_tabs_is_a_letter():
    table = read_pasted('good\t1\n"So bad\t0\n"Fine" I say\t1\n"a ""b"""\t0\n')
    assert table.columns[0].spelt()[-3:] == ['"So bad', '"Fine" I say', 'a "b"']


@pytest.mark.parametrize(
    ("cell", "read"),
    [
        ("$(1,234.00)", (-1234, "$")),
        ("($5)", (-5, "$")),
        ("-$5", (-5, "$")),
        ("USD -5.00", (-5, "USD")),
        ("CHF 1'200.50", (1200.5, "CHF")),
        (" $-   ", (0, "$")),
        ("- €", (0, "€")),
        ("<0.5", (0.5, "")),
        ("ABC 12", None),
        ("(5", None),
    ],
)
def test_money(cell, read):
    assert parse_dressed(cell, ".") == read


@pytest.mark.parametrize(
    "spelling",
    [
        *(
            "%Y-%m-%d",
            "%Y/%m/%d",
            "%Y%m%d",
            "%d/%m/%Y",
            "%m/%d/%Y",
            "%d.%m.%Y",
            "%d-%m-%y",
            "%d %b %Y",
            "%d-%b-%y",
        ),
        *(
            "%B %d, %Y",
            "%a, %d %b %Y %H:%M:%S GMT",
            "%Y-%m-%dT%H:%M:%SZ",
            "%Y-%m-%d %H:%M",
            "%m/%d/%Y %I:%M %p",
        ),
        *("%Y-%m-%dT%H:%M:%S-0330", "%Y-%m", "%b %Y", "%A, %B %d, %Y"),
    ],
)
def test_dates_are_days_as_python_reads_them(spelling):
    cells = [
        (datetime.datetime(2019, 12, 25) + k * datetime.timedelta(days=17, hours=5)).strftime(spelling)
        for k in range(40)
    ]
    zoned = (spelling.replace("-0330", "%z"), datetime.UTC)
    moments = [datetime.datetime.strptime(cell, zoned[0]) for cell in cells]
    expected = [(own if own.tzinfo else own.replace(tzinfo=zoned[1])).timestamp() / 86_400 for own in moments]
    column = read_pasted("date\tx\n" + "".join(f"{cell}\t1\n" for cell in cells)).columns[0]
    assert column.kind == "date" and column.values == pytest.approx(expected, abs=1e-9, rel=0)


def test_a_time_of_day_is_a_share_of_it():
    assert (parse_moment("6:00 pm"), parse_moment("2021-02-30")) == ((0.75, "time"), None)


def test_day_and_month_are_never_swapped_silently(command):
    Path("t.csv").write_text("when,label\n" + "".join(f"0{k}/01/2021,{'ab'[k > 4]}\n" for k in range(1, 10)))
    outcome = command("train t.csv")
    assert outcome.status == 2 and "--date-order dmy" in outcome.err
    with pytest.raises(ValueError, match='date_order="dmy"'):
        fit(pd.read_csv("t.csv"), "label")
    for order, expected in (("dmy", ["b", "b"]), ("mdy", ["a", "b"])):
        command("train t.csv -C 100 -o m.json --date-order", order)
        Path("new.csv").write_text("when\n01/08/2021\n08/01/2021\n")
        assert answers(command, "m.json", "new.csv") == expected


@pytest.mark.parametrize("kernel", ["rbf", "poly"])
def test_an_idle_date_does_not_spoil_later_rows(kernel, tmp_path):
    x = np.random.default_rng(0).normal(size=400)
    frame = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=400), "x": x, "label": x > 0})
    model, later = fit(frame, "label", kernel=kernel), frame.assign(day=frame.day + pd.Timedelta(days=4000))
    assert np.mean(model.predict(later) == later.label) > 0.95
    for suffix in ("py", "onnx"):
        model.save(tmp_path / f"m.{suffix}")
    X, f = np.c_[(later.day - pd.Timestamp(0)).dt.days, x], model.decision_function(later)
    module = runpy.run_path(tmp_path / "m.py")
    assert "days since 1970-01-01" in module["__doc__"]
    for own in (
        *map(module["decision_function"], (X, later, later.astype({"day": str}))),
        run_onnx(tmp_path / "m.onnx", X)[1],
    ):
        assert own.ravel() == pytest.approx(f)


def test_a_model_from_before_version_3_reads_12_percent_as_12(tmp_path):
    model = load_model(CASES.parent / "released" / "model-2.json")
    model.save(tmp_path / "m.json")
    model.save(tmp_path / "m.py")
    for decide in (model.decision_function, load_model(tmp_path / "m.json").decision_function):
        assert decide([["4%", "4%"]]) == pytest.approx(model.decision_function([[4, 4]]))


def sales(rows, seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "sold": pd.Timestamp("2021-01-01") + pd.to_timedelta(random.integers(0, 700, rows), unit="D"),
            "discount": random.integers(0, 400, rows) / 1000,
            "price": random.integers(-5000, 900_000, rows) / 100,
            "town": random.choice(["Köln", "Ayr", "St Ives"], rows),
        }
    )
    return frame.assign(
        label=np.where(frame.discount * 20_000 + 2000 * (frame.town == "Ayr") > frame.price, "yes", "no")
    )


LOCALES = {
    "us": (",", "%m/%d/%Y", ",.", "${}", "utf-8"),
    "de": (";", "%d.%m.%Y", ".,", "{} $", "cp1252"),
    "fr": (";", "%d/%m/%Y", "\u202f,", "{} USD", "utf-8-sig"),
}


def saved(frame, form, folder):
    path = folder / (f"{form}.csv" if form in LOCALES else f"t.{form}")
    if form in LOCALES:
        separator, date, marks, money, encoding = LOCALES[form]
        local = str.maketrans(",.", marks)
        frame.assign(
            sold=frame.sold.dt.strftime(date),
            discount=[f"{own:.1%}".translate(local) for own in frame.discount],
            price=[money.format(f"{own:,.2f}".translate(local)) for own in frame.price],
        ).to_csv(path, sep=separator, index=False, encoding=encoding)
    else:
        (frame.to_parquet if form == "parquet" else frame.to_excel)(path, index=False)
    return path


@pytest.mark.parametrize("form", [*LOCALES, "xlsx", "ods", "parquet"])
def test_one_table_gives_one_model_however_it_is_saved(command, form, tmp_path):
    first, new = sales(120, 0), sales(40, 1)
    expected = fit(first, "label").decision_function(new)
    assert command("train", saved(first, form, tmp_path), "-o m.json").status == 0
    assert load_model("m.json").decision_function(new) == pytest.approx(expected, abs=1e-9)
    for other in (*LOCALES, "xlsx", "ods", "parquet"):
        lines = command("predict m.json --decision", saved(new, other, tmp_path)).out.split()
        assert [float(line.split(",")[1]) for line in lines] == pytest.approx(expected, abs=1e-9), other


ODD_LINES = [
    "",
    "# a remark",
    "id,x,word,y",
    '7,1.5,"two\nlines",2',
    "8,NA,w,?",
    "9,,,",
    '1,"1,234.5",é,1e3',
    "2,nan,a,inf",
]
ODD_LINES += ["3,1.5", ' 4, 2.5, "a,b", 007', '5,1_0,5" nail,+3', "Note: all in mm,,,", "6,1e999,w,0x10"]


@pytest.mark.parametrize("seed", range(30))
def test_the_quick_way_reads_what_the_slow_way_does(seed, monkeypatch):
    random = np.random.default_rng(seed)
    lines = [f"{k},{random.normal():.3f},w{k % 7},{k % 3}" for k in range(900)]
    for line in random.choice(ODD_LINES, seed % 6):
        lines.insert(random.integers(50, 900), str(line))
    text = "\n".join(["id,x,word,y", *lines]) + "\n" * (seed % 2)
    text = text.replace("\n", "\r\n") if seed % 3 else text
    text = text.translate(str.maketrans(",.", ";,")) if seed % 5 == 0 else text
    slow = read_pasted(text)
    monkeypatch.setattr(batches, "SMALLEST_BULK", 0)
    monkeypatch.setattr(batches, "BLOCK", 2000)
    monkeypatch.setattr(batches, "_BYTES_A_COLUMN", 1)
    quick = read_pasted(text)
    assert (quick.lines.tolist(), quick.notes) == (slow.lines.tolist(), slow.notes)
    assert any(callable(batch) for batch in quick.columns[0].spelling._batches)
    for ours, theirs in zip(quick.columns, slow.columns, strict=True):
        np.testing.assert_array_equal(ours.values, theirs.values)
        assert (ours.kind, ours.spelt(), ours.missing) == (theirs.kind, theirs.spelt(), theirs.missing)


def test_a_decimal_mark_that_first_shows_far_down():
    assert read_pasted("a;b\n" + "1;2\n" * 120_000 + "2.5;2\n").columns[0].values[-1] == 2.5
    assert read_pasted("a\tb\n" + "1\t2\n" * 120_000 + "2,5\t2\n").columns[0].values[-1] == 2.5


@pytest.mark.parametrize(
    ("line", "cause"),
    [(b"7" * 1000, "longer than"), (b"1,2\n" * 250, "rows or more"), (b"0," * 499 + b"1\n", "cells")],
)
def test_an_archive_is_refused_before_it_is_all_unpacked(tmp_path, line, cause):
    packed = gzip.compress(line * 20_000, 1) * 6
    (tmp_path / "t.gz").write_bytes(packed + b"what follows is damaged, and is never reached")
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "t.gz")


@pytest.mark.parametrize(
    ("piece", "cause"), [(b"a" * 6, "longer than"), (b"<row></row>" * 2, "rows or more")]
)
def test_a_workbook_is_refused_before_it_is_read(tmp_path, piece, cause):
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", "")
        archive.writestr("xl/worksheets/sheet1.xml", piece * 1_000_000)
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "t.xlsx")
