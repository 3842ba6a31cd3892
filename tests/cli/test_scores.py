"""Metrics, thresholds, probabilities and ranked rows."""

import csv
from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics

from tests.paths import CASES

RARE, RARE_TEST = (CASES / "tables" / f"imbalanced{part}.csv" for part in ("", "_test"))


def rows_in(text):
    return list(csv.reader(text.splitlines()))


@pytest.fixture
def customers(command):
    random = np.random.default_rng(0)
    x = random.normal(size=300)
    lost = np.where(x + random.normal(size=300) > 1, "yes", "no")
    lines = [f"c{at},{value:.3f},{label}" for at, (value, label) in enumerate(zip(x, lost, strict=True))]
    Path("c.csv").write_text("\n".join(["id,x,lost", *lines, "late,,no"]))
    return x, lost


@pytest.mark.parametrize("options", ["--class-weight balanced", "--threshold 0.9"])
def test_scores_are_scikit_learns_on_the_same_predictions(command, options):
    report = command("train", RARE, "--test", RARE_TEST, options, "--json -o m.json").report
    said = rows_in(command("predict m.json", RARE_TEST, ["--keep", report["label"]], "--decision").out)[1:]
    truth, predicted, f = zip(*said, strict=True)
    scores, classes = report["test_scores"], report["classes"]
    assert list(scores.pop("recall").values()) == pytest.approx(
        metrics.recall_score(truth, predicted, average=None)
    )
    assert list(scores.pop("precision").values()) == pytest.approx(
        metrics.precision_score(truth, predicted, average=None)
    )
    assert scores == pytest.approx(
        {
            "rows": len(truth),
            "accuracy": metrics.accuracy_score(truth, predicted),
            "balanced": metrics.balanced_accuracy_score(truth, predicted),
            "f1": metrics.f1_score(truth, predicted, pos_label="fault"),
            "auc": metrics.roc_auc_score(truth, np.array(f, dtype=float)),
            "baseline": max(map(truth.count, classes)) / len(truth),
        }
    )
    threshold = report["params"].get("threshold", 0)
    assert list(predicted) == [classes[float(value) >= threshold] for value in f]


def test_tuning_under_balanced_weights_finds_the_rare_class(command):
    report = command("tune", RARE, "--test", RARE_TEST, "--class-weight balanced --json").report
    assert report["metric"] == "balanced" and report["test_scores"]["recall"]["fault"] >= 0.6
    assert report["cv_accuracy"] == report["cv_scores"]["accuracy"] != report["cv_scores"]["balanced"]


def test_plain_accuracy_can_still_be_asked_for_under_weights(command):
    plain, balanced = (
        command("tune", RARE, "-C 1 --class-weight balanced --json --metric", metric).report["cv_scores"]
        for metric in ("accuracy", "balanced")
    )
    assert plain["accuracy"] > balanced["accuracy"] and plain["balanced"] < balanced["balanced"]


@pytest.mark.parametrize(("words", "subject"), [("train --cv 3", "held-out rows"), ("tune", "best setting")])
def test_a_model_no_better_than_the_baseline_is_warned_of(command, words, subject):
    name, *options = words.split()
    status, out, err = command(name, RARE, "-C 0.01 --gamma 0.1", options)
    (warning,) = (line for line in err.splitlines() if "no better than always" in line)
    assert status == 0 and subject in warning and warning.endswith("(--class-weight balanced).")
    assert out.startswith("Expected" if name == "tune" else "CV") and "baseline" in out


def test_rows_are_ranked_by_risk_with_their_ids(command, customers):
    assert (
        "P = ½ lies at f = "
        in command("train c.csv --kernel linear --probability --missing drop -o m.json").out
    )
    header, *ranked = rows_in(command("predict m.json c.csv --keep id --probability --rank yes").out)
    assert header == ["id", "lost", "P(no)", "P(yes)"] and ranked[-1] == ["late", "", "", ""]
    x = [round(customers[0][int(row[0][1:])], 3) for row in ranked[:-1]]
    shares = np.array([row[2:] for row in ranked[:-1]], dtype=float)
    assert x == sorted(x, reverse=True) and (np.diff(shares[:, 1]) <= 0).all()
    assert shares.sum(axis=1) == pytest.approx(1)
    assert shares[:, 1].mean() == pytest.approx((customers[1] == "yes").mean(), abs=0.03)
    assert sorted(ranked) == sorted(rows_in(command("predict m.json c.csv --keep id --probability").out)[1:])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("train sample:iris --threshold 0.5", "needs two classes"),
        ("render sample:iris --threshold 0.5 -o p.png", "needs two classes"),
        ("tune sample:iris --metric r2", "one of accuracy, balanced, f1, auc"),
        ("predict m.json c.csv --probability", "has no probabilities"),
        ("predict m.json c.csv --keep id --rank maybe", 'no class "maybe"'),
    ],
)
def test_refusals(command, customers, words, cause):
    command("train c.csv -o m.json")
    status, out, err = command(words)
    assert (status, out) == (2, "") and cause in err


@pytest.mark.parametrize("classes", ["ab", "abc"])
def test_probabilities_that_say_nothing_are_warned_of(command, tmp_path, classes):
    rows = [
        f"{at},0,{classes[at % len(classes)]}" for at in range(60)
    ]  # each row's neighbours differ from it
    (tmp_path / "turns.csv").write_text("\n".join(["u,v,label", *rows]))
    done = command("train turns.csv --features u,v --gamma 1 --scale none --probability --json")
    assert "f says nothing about held-out rows" in done.err
    assert any("f says nothing" in warning for warning in done.report["warnings"])
    assert "f says nothing" not in command("train sample:iris --probability").err
