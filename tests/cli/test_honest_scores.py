"""Scores that hold on new rows."""

import json
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmplayground import fit, tune
from svmplayground.pipeline.preparing import prepare
from svmplayground.pipeline.recipe import Recipe
from svmplayground.svm.evaluation.folds import folds_for, held_out_rows
from svmplayground.tables.readers.files import read_table
from tests.paths import CASES

SCORES = CASES / "scores"
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def problem_of(path, **options):
    return prepare(read_table(path), Recipe.of(options)).problem


def patients(random, count):
    """Each patient's rows are alike, and one column tells a little about the class."""
    y, own = random.integers(2, size=count), random.normal(size=(count, 4))
    own[:, 0] += 1.2 * y
    frame = pd.DataFrame(
        np.repeat(own, 4, axis=0) + 0.1 * random.normal(size=(4 * count, 4)), columns=list("abcd")
    )
    return frame.assign(patient_id=np.repeat(np.arange(count), 4), label=np.repeat(y, 4))


def drifting(random, first, count):
    """The boundary turns slowly."""
    X, days = random.normal(size=(count, 2)), np.arange(first, first + count)
    label = (
        X[:, 0] * np.cos(days / 500) + X[:, 1] * np.sin(days / 500) + 0.5 * random.normal(size=count) > 0
    ) * 1
    return pd.DataFrame({"date": pd.to_datetime(days, unit="D"), "a": X[:, 0], "b": X[:, 1], "label": label})


def noise(random, count):
    return pd.DataFrame(random.normal(size=(count, 8)), columns=list("abcdefgh")).assign(
        label=np.arange(count) % 2
    )


@pytest.mark.parametrize(
    "made",
    [
        lambda random: (patients(random, 50), patients(random, 500)),
        lambda random: (drifting(random, 0, 240), pd.concat(drifting(random, 240, 32) for _ in range(30))),
        lambda random: (noise(random, 80), noise(random, 1000)),
    ],
    ids=["groups", "drift", "noise"],
)
def test_the_leading_score_is_within_three_points_of_that_on_fresh_rows(made):
    errors = []
    for seed in range(24):
        known, fresh = made(np.random.default_rng(seed))
        model = tune(known, "label")
        errors.append(model.report()["expected_score"] - (model.predict(fresh) == fresh.label).mean())
    assert abs(np.mean(errors)) < 0.03


def test_a_patient_is_in_one_fold_and_the_score_is_that_of_libsvm(command):
    frame, split = pd.read_csv(SCORES / "patients.csv"), folds_for(problem_of(SCORES / "patients.csv"))
    assert frame.assign(fold=split.of_row).groupby("patient_id").fold.nunique().max() == 1
    report = json.loads(
        command("train", SCORES / "patients.csv", "--cv 5 --json --scale none --gamma 0.2").out
    )
    said = cross_val_predict(
        SVC(gamma=0.2), frame[list("abcde")], frame["class"], cv=PredefinedSplit(split.of_row)
    )
    assert report["folds"] == {"kind": "groups", "column": "patient_id", "count": 5}
    assert report["cv_accuracy"] == pytest.approx((said == frame["class"]).mean(), abs=0.01)


def test_the_guess_at_groups_can_be_turned_off_and_a_scene_keeps_it(command):
    shuffled = json.loads(command("tune", SCORES / "patients.csv", "--groups none --json").out)
    assert shuffled["folds"]["kind"] == "shuffled" and shuffled["cv_accuracy"] > 0.95
    tuned = json.loads(command("tune", SCORES / "patients.csv", "--json -o kept.svmplay").out)
    again = json.loads(command("train kept.svmplay --cv 5 --json").out)
    assert again["folds"] == tuned["folds"] and tuned["cv_accuracy"] < 0.7
    assert again["expected_score"] == tuned["expected_score"] < tuned["cv_accuracy"]
    assert "expected_score" not in json.loads(command("train kept.svmplay -C 3.3 --cv 5 --json").out)


def test_copies_stay_together_in_folds_and_in_a_held_out_share():
    frame, problem = pd.read_csv(SCORES / "oversampled.csv"), problem_of(SCORES / "oversampled.csv")
    for part in (folds_for(problem).of_row, held_out_rows(problem, 0.3)):
        assert frame.assign(part=part).groupby(list(frame)).part.nunique().max() == 1


@pytest.mark.parametrize("step", [1, -1])
def test_a_table_sorted_by_date_is_scored_forward(tmp_path, step):
    frame = drifting(np.random.default_rng(0), 0, 90)[::step]
    frame.to_csv(tmp_path / "days.csv", index=False)
    split = folds_for(problem_of(tmp_path / "days.csv"))
    assert split.as_json() == {"kind": "time", "column": "date", "count": 5}
    for fold in range(5):
        assert frame.date.iloc[split.training_rows(fold)].max() < frame.date[split.of_row == fold].min()


def test_groups_and_time_may_be_values_for_plain_arrays():
    frame = patients(np.random.default_rng(1), 12)
    X, y = frame[list("abcd")].to_numpy(), frame.label.to_numpy()
    grouped, timed = tune(X, y, groups=frame.patient_id.to_numpy()), tune(X, y, time=np.arange(len(y)))
    assert [own.report()["folds"]["kind"] for own in (grouped, timed)] == ["groups", "time"]
    assert grouped.predict(X).shape == timed.predict(X).shape == y.shape


def test_the_summary_leads_with_a_held_out_score_unless_it_is_declined(command):
    assert command("train", SCORES / "patients.csv").out.startswith("CV accuracy")
    assert 'by "patient_id"' in command("train", SCORES / "patients.csv").out
    assert "CV" not in command("train", SCORES / "patients.csv", "--cv 0").out
    assert "cv_scores" not in command("train", SCORES / "patients.csv", "--json").out
    assert command("tune", SCORES / "noise.csv").out.startswith("Expected accuracy")


def test_a_column_that_gives_the_answer_is_named_with_the_score_without_it(command):
    without = json.loads(command("train", SCORES / "leak.csv", "--features a,b --cv 5 --json").out)[
        "cv_accuracy"
    ]
    said = command("train", SCORES / "leak.csv").err
    assert '"churn_flag" alone gives the answer' in said and f"{without:.1%}" in said
    with pytest.warns(UserWarning, match="churn_flag"):
        fit(pd.read_csv(SCORES / "leak.csv"), "class")


def test_an_easy_table_is_not_taken_for_a_leak():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        fit(pd.read_csv(CASES.parent.parent / "resources" / "samples" / "iris.csv"), "species")


def test_the_comparison_has_every_model_on_the_same_folds(command):
    frame = patients(np.random.default_rng(2), 40)
    frame.to_csv("visits.csv", index=False)
    report = json.loads(command("tune visits.csv --compare --json").out)
    scores = {own["model"]: own["score"] for own in report["comparison"]}
    assert set(scores) == {"linear", "rbf", "poly", "logistic", "baseline"}
    assert list(scores.values()) == sorted(scores.values(), reverse=True)
    assert report["params"]["kernel"] == next(name for name in scores if name not in ("logistic", "baseline"))
    peer, folds = (
        make_pipeline(StandardScaler(), LogisticRegression()),
        folds_for(problem_of("visits.csv")).of_row,
    )
    said = cross_val_predict(peer, frame[list("abcd")], frame.label, cv=PredefinedSplit(folds))
    assert scores["logistic"] == pytest.approx((said == frame.label).mean(), abs=0.01)
    assert tune(frame, "label", compare=True).report()["comparison"] == report["comparison"]


def test_a_search_that_scored_nothing_does_not_say_tuned(command):
    said = command("tune", SCORES / "noise.csv", "--max-seconds 1e-9")
    assert "Tuned" not in said.out and "not tuned" in said.err


def test_a_threshold_as_a_probability_flags_the_rows_that_are_that_likely(command):
    frame = patients(np.random.default_rng(3), 80)
    model = fit(frame, "label", threshold="17%")
    assert (model.predict(frame) == (model.predict_proba(frame)[:, 1] >= 0.17)).all()
    assert "is a value of f" in command("train", SCORES / "noise.csv", "--threshold 0.167 --probability").err


def test_costs_lower_the_cost_on_fresh_rows():
    random = np.random.default_rng(4)
    known, fresh = patients(random, 200), patients(random, 1000)

    def cost(**options):
        wrong = fit(known, "label", kernel="linear", **options).predict(fresh) != fresh.label
        return np.where(fresh.label, 5, 1)[wrong].sum()

    assert cost(costs={1: 5, 0: 1}) < 0.7 * cost()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--costs sick=5", "sick"),
        ("--costs ill=-1", "positive"),
        ("--costs ill=5 --threshold 1", "not both"),
        ("--threshold 120%", "under 100%"),
        ("--groups class", "is the label"),
        ("--groups patient_id --time a", "not both"),
    ],
)
def test_a_bad_option_names_its_cause(command, options, cause):
    said = command("train", SCORES / "patients.csv", options)
    assert said.status == 2 and cause in said.err
