"""Why a row got its answer."""

import csv
import io
import math
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from svmplayground import fit
from tests.paths import CASES

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def mixed_table(classes=2):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(121, 4)) * [1, 10, 100, 1], columns=list("abcd"))
    frame["town"] = random.choice(["Ayr", "Bath", "Cork"], 121, p=[0.2, 0.6, 0.2])
    score = frame.a * frame.b / 10 + (frame.town == "Ayr") + frame.d
    frame.loc[::9, "c"] = np.nan
    return frame, pd.qcut(score, classes, labels=False) if classes else score


def typical_row(frame):
    return {name: own.mode()[0] if name == "town" else own.median() for name, own in frame.items()}


def by_every_subset(f, row, typical):
    names, count = list(typical), len(typical)
    subsets = [own for size in range(count + 1) for own in combinations(names, size)]
    rows = pd.DataFrame([typical | {name: row[name] for name in own} for own in subsets])
    value = dict(zip(map(frozenset, subsets), f(rows), strict=True))
    return [
        sum(
            (value[own | {name}] - value[own]) / count / math.comb(count - 1, len(own))
            for own in value
            if name not in own
        )
        for name in names
    ]


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("task", ["classify", "regress", "outliers"])
def test_shares_are_the_shapley_values(kernel, task):
    frame, y = mixed_table(0 if task == "regress" else 2)
    model = fit(frame, None if task == "outliers" else y, kernel=kernel, task=task)
    for at, shares in enumerate(model.explain(frame[:10])):
        wanted = by_every_subset(model.decision_function, frame.iloc[at], typical_row(frame))
        assert shares == pytest.approx(wanted, abs=1e-9)


@pytest.mark.parametrize(
    "options", [{"kernel": "poly"}, {"formula": "exp(-gamma*dist)"}, {"feature_map": "x1*x2, x4"}]
)
def test_shares_add_up_under_any_kernel(options):
    frame, y = mixed_table()
    model = fit(frame, y, **options)
    rise = model.decision_function(frame) - model.decision_function(pd.DataFrame([typical_row(frame)]))
    assert model.explain(frame).sum(axis=1) == pytest.approx(rise, abs=1e-9)


def test_of_many_classes_the_winner_is_explained_against_the_runner_up():
    frame, y = mixed_table(3)
    model = fit(frame, y, multiclass="ovr")
    for at, shares in enumerate(model.explain(frame[:6])):
        second, first = model.decision_function(frame[at : at + 1])[0].argsort()[-2:]
        lead = np.eye(3)[first] - np.eye(3)[second]
        wanted = by_every_subset(
            lambda X, lead=lead: model.decision_function(X) @ lead, frame.iloc[at], typical_row(frame)
        )
        assert shares == pytest.approx(wanted, abs=1e-9)


@pytest.mark.parametrize("nu", [0.01, 0.05, 0.3])
def test_gross_outliers_rank_first_with_their_odd_cells(command, nu):
    typos = CASES / "scores" / "typos.csv"
    command("train", typos, f"--task outliers --nu {nu} -o model.json")
    rows = list(csv.DictReader(io.StringIO(command("predict model.json", typos, "--rank outlier --why").out)))
    assert {own["row"]: own["why 1"] for own in rows[:3]} == {
        "12": "m10 = 98.8",
        "202": "m8 = 108.8",
        "302": "m9 = 104.4",
    }


def test_why_names_the_cells_that_pushed_towards_the_answer_as_text(command):
    towns = np.tile(["=Ayr, north", "Bath", "Bath"], 20)
    frame = pd.DataFrame(
        {"town": towns, "age": np.arange(60) % 7, "label": np.where(towns == "Bath", "no", "yes")}
    )
    frame.to_csv("towns.csv", index=False)
    command("train towns.csv --kernel linear -o model.json")
    rows = list(csv.reader(io.StringIO(command("predict model.json towns.csv --why").out)))
    assert rows[0] == ["label", "why 1", "why 2", "why 3"]
    assert rows[1][:2] == ["yes", "town = =Ayr, north"]
