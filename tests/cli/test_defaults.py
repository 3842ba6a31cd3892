"""Inputs on which a plain command must give the right answer, or a message that names the cause."""

import json
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from svmplayground import fit, load_model
from svmplayground.formats.csv_out import points_csv
from svmplayground.formats.scene_file import read_scene
from tests.formats.consumers import libsvm_text, run_libsvm_tools, run_onnx
from tests.paths import CASES, PUBLIC_DATA, needs_public_data

HERE = CASES / "defaults"


@pytest.mark.parametrize(
    ("name", "options", "least"),
    [
        ("text_and_gaps.csv", "", 0.9),
        ("scale_tiny.csv", "--kernel linear", 0.97),
        ("scale_offset.csv", "--kernel poly", 0.97),
        ("scale_offset.csv", "--kernel sigmoid", 0.97),
        ("scale_ratio.csv", "", 0.97),
        ("year_is_a_feature.csv", "", 0.92),
        ("zero_weights.csv", "--weights w", 0.96),
    ],
)
def test_cross_validated_accuracy(command, name, options, least):
    assert command("train", HERE / name, options, "--cv 5 --json").report["cv_accuracy"] > least


def test_every_row_with_text_or_a_gap_is_answered(command):
    command("train", HERE / "text_and_gaps.csv", "-o m.json")
    answers = command("predict m.json", HERE / "text_and_gaps.csv").out.split("\n")[:-1]
    assert (len(answers), set(answers)) == (len(pd.read_csv(HERE / "text_and_gaps.csv")), {"yes", "no"})


def test_rows_of_weight_zero_are_as_good_as_absent(command):
    frame = pd.read_csv(HERE / "zero_weights.csv", float_precision="round_trip")
    frame[frame.w > 0].to_csv("kept.csv", index=False)
    whole, kept = (
        command("train", file, "--weights w --cv 5 --json --tol 1e-8 --gamma 0.5 --scale none").report
        for file in (HERE / "zero_weights.csv", Path("kept.csv"))
    )
    for key in ("train_accuracy", "cv_scores", "n_support"):
        assert whole[key] == kept[key]
    assert whole["machines"][0]["b"] == pytest.approx(kept["machines"][0]["b"])


def test_a_map_on_years_separates_what_it_can(command):
    options = ["--label", "era", "--features", "year", "--map", "x1, x1^2", "-C", "inf", "--scale", "none"]
    report = command("train", HERE / "map_years_classes.csv", options, "--json -o m.json").report
    frame = pd.read_csv(HERE / "map_years_classes.csv")
    assert (report["status"], report["train_accuracy"]) == ("converged", 1)
    assert load_model("m.json").predict(frame).tolist() == frame.era.tolist()


def test_a_map_on_years_is_the_linear_kernel_on_its_terms_in_every_export(command):
    options = ["--task", "regress", "--label", "sales", "--map", "x1, x1^2", "-C", "1000", "--scale", "none"]
    assert command("train", HERE / "map_years_target.csv", options, "-o m.json -o m.py -o m.onnx").status == 0
    frame = pd.read_csv(HERE / "map_years_target.csv")
    X = frame[["year"]].to_numpy(float)
    for f in (
        load_model("m.json").predict(X),
        runpy.run_path("m.py")["predict"](X),
        run_onnx("m.onnx", X)[0],
    ):
        assert np.abs(f - frame.sales).max() < 3.2


@pytest.mark.parametrize("name", ["train_and_test.xlsx", "train_and_test.mat"])
def test_a_file_of_two_tables_is_tested_on_the_other(command, name):
    report = command("train", HERE / name, "--test", HERE / name, "-C 100 --json").report
    assert report["train_accuracy"] > 0.95 and report["test_accuracy"] == pytest.approx(0.5, abs=0.12)


def test_the_only_table_is_tested_on_only_with_a_warning(command):
    outcome = command("train", HERE / "signed_labels.csv", "--test", HERE / "signed_labels.csv")
    assert "rows that were trained on" in outcome.err


def test_a_symbol_in_a_name_matters(command):
    command("train", HERE / "change_dollars.csv", "-o m.json")
    status, out, err = command("predict m.json", HERE / "change_percent.csv")
    assert (status, out) == (2, "") and "change ($)" in err and "change (%)" in err


@pytest.mark.parametrize(
    ("path", "read"),
    [
        (HERE / "account_is_an_id.csv", pd.read_csv),
        (HERE / "pandas_index.parquet", pd.read_parquet),
        pytest.param(PUBLIC_DATA / "Iris.csv", pd.read_csv, marks=needs_public_data),
    ],
)
def test_ids_are_not_trained_on(command, path, read):
    frame = read(path)
    features = [name for name in frame.columns[:-1] if name not in ("account", "Id")]
    assert command("train", path, "--json").report["features"] == features
    fit(frame, frame.columns[-1]).save("m.json")
    assert json.loads(Path("m.json").read_text())["features"] == features


def test_a_signed_label_is_printed_as_it_is(command):
    command("train", HERE / "signed_labels.csv", "-o m.json")
    assert set(command("predict m.json", HERE / "signed_labels.csv").out.split()) == {"+ve", "-ve", "@home"}


@pytest.mark.parametrize("suffix", [".range", ".labels"])
@pytest.mark.parametrize("scale", ["none", "standard"])
def test_a_file_of_the_users_beside_a_libsvm_export_is_kept(command, suffix, scale):
    (theirs := Path(f"mine.model{suffix}")).write_text("x\n-1 1\n1 0 5\n")
    outcome = command("train", HERE / "signed_labels.csv", "-o mine.model --scale", scale)
    assert theirs.read_text() == "x\n-1 1\n1 0 5\n" and theirs.name in outcome.err


def test_a_scaled_libsvm_export_works_alone_or_prints_its_commands(command):
    outcome = command("train", HERE / "scale_offset.csv", "--kernel linear --scale standard -o m.model")
    X = pd.read_csv(HERE / "scale_offset.csv")
    answers = run_libsvm_tools(Path("m.model"), libsvm_text(X[["a", "b"]].to_numpy()))
    assert not Path("m.model.range").exists() and "svm-scale" not in outcome.err
    assert np.mean(np.array(answers, dtype=int) == X.label) > 0.97
    outcome = command("train", HERE / "scale_offset.csv", "--scale standard -o m.model")
    assert "svm-scale -r m.model.range" in outcome.err and "svm-predict scaled.txt m.model" in outcome.err


def test_what_is_handed_over_holds_no_names_addresses_or_paths(command):
    assert (
        command(
            "train", HERE / "personal.csv", "--task outliers -o r.html -o", Path("s.svmplay").resolve()
        ).status
        == 0
    )
    for text in (Path("r.html").read_text(), Path("s.svmplay").read_text()):
        assert not any(private in text for private in ("Name1", "example.org", str(HERE), str(Path.cwd())))


@pytest.mark.parametrize(
    ("path", "words"),
    [
        (CASES / "tables" / "precomputed.libsvm", "precomputed kernel"),
        (HERE / "bad_kind.svmplay", "is damaged"),
        (HERE / "classes_101.csv", "limit is 100 classes"),
        pytest.param(PUBLIC_DATA / "OJ.csv", "--label", marks=needs_public_data),
    ],
)
def test_refusals(command, path, words):
    status, out, err = command("train", path)
    assert (status, out) == (2, "") and words in err


@needs_public_data
def test_a_plainly_named_target_is_regressed_on(command):
    report = command("train", PUBLIC_DATA / "house_train.csv", "--json --cv 5").report
    assert (report["label"], report["params"]["task"]) == ("SalePrice", "regress")
    assert report["cv_scores"]["r2"] == pytest.approx(0.841, abs=0.03)


def test_y_beside_x_is_no_plain_target(command):
    Path("xy.csv").write_text("x,y\n" + "".join(f"{x / 7},{x * x / 11}\n" for x in range(40)))
    assert "--label" in command("train xy.csv").err
    assert command("train xy.csv --label y --json").report["params"]["task"] == "regress"


def test_names_are_not_trained_on_in_a_small_table_either(command):
    pd.read_csv(HERE / "personal.csv").head(30).to_csv("few.csv", index=False)
    assert command("train few.csv --json").report["features"] == ["u", "v"]


@pytest.mark.parametrize("name", ["YearBuilt", "fiscal_year", "Yr"])
def test_a_year_by_any_name_is_a_feature(command, name):
    pd.read_csv(HERE / "year_is_a_feature.csv").rename(columns={"year": name}).to_csv("t.csv", index=False)
    assert name in command("train t.csv --json").report["features"]


def test_scattered_whole_numbers_are_a_measurement(command):
    assert command("train sample:penguins -o p.svmplay").status == 0
    Path("p.csv").write_bytes(points_csv(read_scene("p.svmplay").data))
    assert command("train p.csv --label 4 --json").report["params"]["task"] == "regress"
