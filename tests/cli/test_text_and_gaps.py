import csv
from pathlib import Path

import numpy as np
import pytest
from sklearn.svm import SVC

from svmplayground.formats.scene_file import read_scene
from tests.paths import PUBLIC_DATA, needs_public_data

PEOPLE = """id,age,town,label
001,20,Ayr,no
002,,Ayr,no
003,30,Hull,no
004,60,Hull,yes
005,70,,yes
006,,Wick,yes
007,50,Wick,yes
"""
KEEP_ALL = "--text encode --missing fill"
DROP = "--text drop --missing drop"


@pytest.fixture(autouse=True)
def people(command):
    Path("people.csv").write_text(PEOPLE)


def rows(text):
    return list(csv.reader(text.splitlines()))


def test_each_warning_names_the_option_that_keeps_what_was_dropped(command):
    outcome = command("train people.csv --json", DROP)
    assert (outcome.report["features"], outcome.report["dropped_rows"]) == (["age"], 2)
    assert '"town": text is a feature only if it is encoded. You can encode it (--text encode)' in outcome.err
    assert 'By class: 1 of 3 "no", 1 of 4 "yes". Fill the gaps to keep them (--missing fill).' in outcome.err


def test_decisions_on_gaps_and_unseen_values_equal_those_on_columns_prepared_by_hand(command):
    report = command("train people.csv --gamma 0.3 --tol 1e-8 --json -o m.json", KEEP_ALL).report
    assert (report["features"], report["rows"]) == (["age", "town"], 7)
    Path("new.csv").write_text("town,age\nWick,\nBath,25\nNA,65\nAyr,old\nHull,41\n")
    _, out, err = command("predict m.json new.csv --decision")
    ages = np.array([20, 50, 30, 60, 70, 50, 50])

    def prepared(age, town):
        scaled = ((age or 50) - ages.mean()) / ages.std()
        return [scaled, age is None, *(town == known for known in ("Ayr", "Hull", "Wick", ""))]

    known = [(20, "Ayr"), (None, "Ayr"), (30, "Hull"), (60, "Hull"), (70, ""), (None, "Wick"), (50, "Wick")]
    peer = SVC(gamma=0.3, tol=1e-8).fit([prepared(*row) for row in known], [0, 0, 0, 1, 1, 1, 1])
    new = [(None, "Wick"), (25, "Bath"), (65, ""), (None, "Ayr"), (41, "Hull")]
    expected = peer.decision_function([prepared(*row) for row in new])
    assert [float(row[1]) for row in rows(out)] == pytest.approx(expected, abs=1e-5)
    assert "1 row has a value unseen in training" in err
    assert '1 in "town" ("Bath")' in err
    assert '"old" on line 5' in err


def test_a_test_file_is_prepared_like_the_training_rows(command):
    Path("test.csv").write_text("age,town,label\n,Wick,yes\n18,Bath,no\n")
    filled = command("train people.csv --test test.csv -C 100 --json", KEEP_ALL)
    assert filled.report["test_accuracy"] == 1
    assert "In the test file: 1 row has a value unseen" in filled.err
    assert "Left out 1 row" not in filled.err
    assert 'No row is left of the class "yes"' in command("train people.csv --test test.csv", DROP).err


def test_a_class_that_always_lacks_a_feature_is_named(command):
    Path("data.csv").write_text("x,z,label\n1,1,a\n2,1,a\n3,2,b\n4,,b\n5,,c\n6,,c\n7,1,\n")
    err = command("train data.csv", DROP).err
    assert 'By class: 2 of 2 "c", 1 of 2 "b". No row is left of the class "c".' in err
    assert command("train data.csv --json").report["class_counts"] == [2, 2, 2]


def test_text_is_encoded_where_it_is_named_or_there_is_nothing_else(command):
    report = command("train people.csv --features town --text drop --json").report
    assert (report["features"], report["rows"]) == (["town"], 7)
    Path("words.csv").write_text("colour,label\nred,a\nred,a\nblue,b\nblue,b\n")
    assert command("train words.csv --json").report["train_accuracy"] == 1


@pytest.mark.parametrize(("values", "features"), [(50, ["x", "word"]), (51, ["x"])])
def test_text_of_over_fifty_values_must_be_chosen(command, values, features):
    lines = [f"{row % 7},w{row % values},{'ab'[row % 2]}" for row in range(120)]
    Path("data.csv").write_text("\n".join(["x,word,label", *lines]))
    outcome = command("train data.csv --text encode --json")
    assert outcome.report["features"] == features
    assert ("over 50 values" in outcome.err) == (values > 50)
    chosen = command("train data.csv --features word --kernel linear --json")
    assert len(chosen.report["machines"][0]["w"]) == 50
    assert ("50 commonest" in chosen.err) == (values > 50)


def test_kept_columns_are_spelt_as_in_the_file(command):
    command("train people.csv -o m.json", DROP)
    Path("new.csv").write_text(
        'key;age;note\n007;20;"a;b"\n12345678901234567891;70;=1+1\n1.10;;-x7\n', encoding="utf-8"
    )
    _, out, err = command("predict m.json new.csv --keep note,key")
    assert rows(out) == [
        ["note", "key", "label"],
        ["a;b", "007", "no"],
        ["'=1+1", "12345678901234567891", "yes"],
        ["-x7", "1.10", ""],
    ]
    assert "apostrophe before 1 kept cell" in err
    assert rows(command("predict m.json people.csv --header").out)[:2] == [["label"], ["no"]]
    header = rows(command("predict m.json people.csv --keep label --decision").out)[0]
    assert (header[:2], len(header)) == (["label", "predicted label"], 3)
    assert command("predict m.json new.csv --keep absent")[:2] == (2, "")


def test_nameless_files_with_text_are_matched_by_position(command):
    Path("data.csv").write_text("1,red,a\n2,red,a\n1,blue,b\n2,blue,b\n")
    command("train data.csv --label 3 --text encode -o m.json")
    for text in ("1,blue\n2,red\n", "1,blue,b\n2,red,a\n"):
        Path("new.csv").write_text(text)
        assert command("predict m.json new.csv").out == "b\na\n"


def test_options_bring_back_what_a_scene_left_out(command):
    command("train people.csv -o plain.svmplay")
    direct = command("train people.csv --json -o full.svmplay", KEEP_ALL).report
    for again in (command("train plain.svmplay --json", KEEP_ALL), command("train full.svmplay --json")):
        assert {**again.report, "warnings": []} == {**direct, "warnings": []}
    assert command("train full.svmplay --missing drop --json").report["dropped_rows"] == 2
    command("train full.svmplay -o m.json")
    kept = command("predict m.json full.svmplay --keep id").out
    assert kept == command("predict m.json people.csv --keep id").out


def test_the_reading_options_overrule_the_guesses(command):
    Path("data.txt").write_bytes("x~label\n1,500~кот\n2,500~кот\n7,250~NA\n8,250~NA\n".encode("cp1251"))
    how = "--encoding cp1251 --separator ~ --decimal comma --na-is-class"
    report = command("train data.txt --test data.txt --json -o m.json", how).report
    assert (report["classes"], report["test_accuracy"]) == (["NA", "кот"], 1)
    Path("new.csv").write_text("x\n2\n8\n")
    assert command("predict m.json new.csv").out == "кот\nNA\n"
    assert rows(command("predict m.json data.txt --keep x", how).out)[1] == ["1,500", "кот"]


@pytest.mark.parametrize("option", ["--separator ab", "--decimal x", "--encoding nonsense", "--text keep"])
def test_a_bad_value_is_refused(command, option):
    assert command("train people.csv", option)[:2] == (2, "")


@needs_public_data
def test_titanic_gives_a_file_to_hand_in(command):
    command("train", PUBLIC_DATA / "titanic_train.csv", KEEP_ALL, "-o m.json")
    header, *lines = rows(
        command("predict m.json", PUBLIC_DATA / "titanic_test.csv", "--keep PassengerId").out
    )
    assert header == ["PassengerId", "Survived"]
    assert [line[0] for line in lines] == [str(number) for number in range(892, 1310)]
    assert {line[1] for line in lines} == {"0", "1"}


@needs_public_data
@pytest.mark.parametrize(
    ("name", "label", "count", "score"),
    [
        ("titanic_train.csv", "Survived", 891, 0.821),
        ("telco_churn.csv", "Churn", 7043, 0.800),
        ("mushrooms.csv", "type", 8124, 1.0),
        ("heart_disease.tab", "diameter narrowing", 303, 0.836),
        ("OJ.csv", "Purchase", 1070, 0.829),
    ],
)
def test_public_tables_cross_validate_as_in_scikit_learn(command, name, label, count, score):
    report = command("train", PUBLIC_DATA / name, ["--label", label], KEEP_ALL, "--cv 5 --json").report
    assert report["rows"] == count
    assert report["cv_accuracy"] == pytest.approx(score, abs=0.015)


@pytest.mark.parametrize(
    ("choice", "features", "weights"),
    [
        ("--features town", ["town"], None),
        ("--features town,age", ["town", "age"], None),
        ("--features town --weights age", ["town"], "age"),
    ],
)
def test_choosing_a_scenes_columns_keeps_its_rows_identity(command, choice, features, weights):
    command("train people.csv -o all.svmplay --missing drop")
    assert command(f"train all.svmplay --json -o part.svmplay {choice}").report["features"] == features
    data = read_scene(Path("part.svmplay")).data
    lines = [2, 4, 5, 6, 8] if "age" in choice else [*range(2, 9)]  # only age has gaps
    assert (data.file_rows.tolist(), data.weight_name) == (lines, weights)
    assert [column.name for column in data.table] == ["id", *["age"] * ("age" in choice), "town", "label"]
    assert [data.carried[0].text(row) for row in range(len(data))] == [f"00{line - 1}" for line in lines]


def test_a_column_lost_to_a_wrong_encoding_names_the_option(command):
    rows = "".join(f"{160 + k},{'да' if k % 2 else 'нет'}\n" for k in range(20))
    Path("people.csv").write_text(f"рост,класс\n{rows}", encoding="cp1251")
    refused = command("train people.csv --label класс")
    assert refused.status == 2 and "There is no column" in refused.err and "(--encoding)" in refused.err
    assert command("train people.csv --label класс --encoding cp1251").status == 0
