"""Columns as people fill them in: the commands, `load_model` and the exported module must agree."""

import runpy

import numpy as np
import pandas as pd
import pytest

from svmplayground import load_model
from svmplayground.tables.cells.dates import parse_moment

COUNT = 120


def write(name, **columns):
    pd.DataFrame(columns).to_csv(name, index=False)


def f_of(name):
    return load_model(f"{name}.json").decision_function(pd.read_csv(f"{name}.csv", keep_default_na=False))


def assert_the_module_agrees(name):
    frame = pd.read_csv(f"{name}.csv", keep_default_na=False)
    assert runpy.run_path(f"{name}.py")["decision_function"](frame) == pytest.approx(f_of(name))


@pytest.fixture
def amounts():
    return np.random.default_rng(0).integers(2, 90, COUNT)


@pytest.mark.parametrize("form", ["{}%", "${}", "{} kg"])
def test_cells_without_the_unit_give_the_same_model(command, amounts, form):
    for name, is_bare in (("clean", np.zeros(COUNT, bool)), ("mixed", np.arange(COUNT) % 4 == 0)):
        cells = [str(own) if bare else form.format(own) for own, bare in zip(amounts, is_bare, strict=True)]
        write(f"{name}.csv", amount=cells, label=amounts > 40)
        assert command(f"train {name}.csv -o {name}.json -o {name}.py").status == 0
    assert f_of("mixed") == pytest.approx(f_of("clean"))
    assert_the_module_agrees("mixed")


def test_mixed_units_are_named_with_their_lines(command, amounts):
    cells = [f"{'€' if k == 30 else '$'}{own}.{k}" for k, own in enumerate(amounts)]
    write("money.csv", amount=cells, age=amounts, label=amounts > 40)
    said = command("train money.csv").err
    assert f'mixes units, as in "{cells[0]}" on line 2 and "{cells[30]}" on line 32' in said
    assert "--features" not in said


def test_the_module_takes_a_phrase_that_training_took_for_a_gap(command, amounts):
    write(
        "survey.csv",
        income=np.where(amounts % 7, amounts.astype(str), "Prefer not to say"),
        label=amounts > 40,
    )
    assert command("train survey.csv -o survey.json -o survey.py").status == 0
    assert_the_module_agrees("survey")


@pytest.mark.parametrize("name", ["CustNo", "Kundennummer", "E-mail address", "member"])
def test_repeated_people_stay_in_one_fold(command, amounts, name):
    write("visits.csv", **{name: 500 + 3 * (np.arange(COUNT) % 30)}, spent=amounts, label=amounts > 40)
    assert command("train visits.csv --cv 5 --json").report["folds"]["column"] == name


def test_a_last_column_of_measurements_is_offered_as_the_label(command, amounts):
    write(
        "stores.csv",
        region=np.array(["N", "S", "W"])[amounts % 3],
        staff=amounts % 25,
        revenue=amounts * 1.37,
    )
    assert 'Candidates: "revenue"' in command("train stores.csv").err


def test_a_zone_as_google_forms_writes_it():
    assert parse_moment("2024/03/01 12:10:26 AM GMT+1") == parse_moment("2024-02-29T23:10:26Z")
