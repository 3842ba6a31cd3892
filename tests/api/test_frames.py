"""`fit` and `predict` on data frames and mixed rows."""

import json
import runpy

import numpy as np
import pandas as pd
import pyarrow
import pytest

from svmplayground import fit
from tests.paths import PUBLIC_DATA, needs_public_data

PREPARE = {"text": "encode", "missing": "fill"}
FRAME = pd.DataFrame(
    {
        "age": [20, 31, np.nan, 45, 52, 60, 28, np.nan],
        "town": ["Ayr", "007", None, "TRUE", "Ayr", "2.5", "007", "TRUE"],
        "member": [True, False, True, True, False, False, True, False],
    }
)
Y = pd.Series(list("aabbabab"), name="kind")


def saved(model, folder):
    model.save(folder / "m.json")
    return json.loads((folder / "m.json").read_text())


def test_text_is_encoded_and_gaps_are_filled_unasked():
    expected = fit(FRAME, Y, **PREPARE).decision_function(FRAME).tolist()
    for X in (FRAME, FRAME.convert_dtypes()):
        assert fit(X, Y).decision_function(X).tolist() == expected
    with pytest.raises(ValueError, match="text must be one of"):
        fit(FRAME, Y, text=True)
    with pytest.raises(ValueError, match="old"):
        fit(FRAME, Y).predict([["old", "Ayr", True]])


def test_the_model_knows_the_frame_s_columns_and_the_label_s_name(tmp_path):
    document = saved(fit(FRAME, Y, **PREPARE), tmp_path)
    assert (document["features"], document["label"]) == (["age", "town", "member"], "kind")
    assert document["preparation"] == [
        {"kind": "number", "fill": 38, "marks_gaps": True},
        {"kind": "text", "values": ["", "007", "2.5", "Ayr", "TRUE"]},
        {"kind": "number", "fill": 0.5, "marks_gaps": False},
    ]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("row", "others"),
    [
        (
            [30, "Ayr", 1],
            [["30", " Ayr ", True], [np.float32(30), "Ayr\xa0", " TRUE"], [30, b"Ayr", np.True_]],
        ),
        ([np.nan, "", 0], [[None, None, "false"], [pd.NA, pd.NA, False], ["?", np.nan, 0], [" ", "NA", 0]]),
        ([30, "007", 0], [[30, 7, 0], [30, 7.0, 0]]),
        ([30, "2.5", 0], [[30, 2.5, 0]]),
        ([30, "TRUE", 0], [[30, True, 0]]),
    ],
)
def test_a_cell_means_the_same_however_it_is_handed_over(row, others, tmp_path):
    model = fit(FRAME, Y, **PREPARE)
    model.save(tmp_path / "m.py")
    for decide in (model.decision_function, runpy.run_path(tmp_path / "m.py")["decision_function"]):
        np.testing.assert_allclose(decide(others), model.decision_function([row])[0], atol=1e-12)


@pytest.mark.parametrize(
    "convert",
    [
        pd.DataFrame.convert_dtypes,
        pd.DataFrame.to_numpy,
        lambda frame: frame.to_numpy().tolist(),
        lambda frame: frame.astype({"town": "category"}),
        lambda frame: frame.set_axis(range(3), axis=1),
    ],
    ids=["nullable", "array", "lists", "category", "unnamed"],
)
def test_every_kind_of_table_gives_the_same_model(convert):
    expected, X = fit(FRAME, Y, **PREPARE).decision_function(FRAME), convert(FRAME)
    np.testing.assert_array_equal(fit(X, Y, **PREPARE).decision_function(X), expected)


def test_columns_match_by_name_and_by_position_only_without_names(tmp_path):
    model = fit(FRAME, Y)
    model.save(tmp_path / "m.py")
    expected = model.decision_function(FRAME)
    for decide in (model.decision_function, runpy.run_path(tmp_path / "m.py")["decision_function"]):
        for X in (
            FRAME.assign(kind=Y).iloc[:, ::-1],
            FRAME.rename(columns=str.upper),
            FRAME.set_axis(range(3), axis=1),
        ):
            assert decide(X) == pytest.approx(expected)
        for X in (FRAME[["town", "member"]], FRAME.rename(columns={"age": "years"})):
            with pytest.raises(ValueError, match=r"no column .age.*town"):
                decide(X)


def test_unseen_values_are_counted():
    with pytest.warns(UserWarning, match=r'2 in "town" \("Oban"\)'):
        fit(FRAME, Y, **PREPARE).predict(FRAME.replace("Ayr", "Oban"))


def test_a_column_of_over_fifty_values_is_left_out_unless_it_is_declared_categorical(tmp_path):
    frame, y = (
        pd.DataFrame({"x": np.arange(60.0) / 7, "name": [f"n{k % 51}" for k in range(60)]}),
        np.arange(60) // 30,
    )
    with pytest.warns(UserWarning, match='Left out column "name"'):
        model = fit(frame, y)
    assert model.decision_function(frame) == pytest.approx(fit(frame[["x"]], y).decision_function(frame))
    assert "name" in model.report()["warnings"][-1]
    chosen = saved(fit(frame.astype({"name": "category"}), y, text="encode"), tmp_path)
    assert len(chosen["preparation"][1]["values"]) == 50


def test_dropped_rows_are_counted_by_class_and_keep_their_numbers():
    X = FRAME[["age", "member"]]
    with pytest.warns(UserWarning, match=r'2 of 4 "b".*missing="fill"'):
        model = fit(X, Y, missing="drop")
    whole = X.dropna().index
    expected = fit(X.loc[whole], Y[whole]).report()["machines"][0]
    assert model.report()["machines"][0] == expected | {"support": whole[expected["support"]].tolist()}


@needs_public_data
@pytest.mark.filterwarnings("ignore:Left out column")
def test_titanic_gives_the_decision_values_of_a_scikit_learn_pipeline():
    from sklearn.compose import make_column_transformer
    from sklearn.impute import MissingIndicator, SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler
    from sklearn.svm import SVC

    train, test = (pd.read_csv(PUBLIC_DATA / f"titanic_{part}.csv") for part in ("train", "test"))
    y, numeric = train.pop("Survived"), ["Pclass", "Age", "SibSp", "Parch", "Fare"]
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), numeric),
        (MissingIndicator(error_on_new=False), numeric),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), ["Sex", "Embarked"]),
    )
    encoded = columns.fit_transform(train)
    oracle = SVC(gamma=1 / encoded.var(axis=0).sum(), tol=1e-8).fit(encoded, y)
    model = fit(train.drop(columns="PassengerId"), y, tol=1e-8, **PREPARE)
    np.testing.assert_allclose(
        model.decision_function(test), oracle.decision_function(columns.transform(test)), atol=1e-4
    )


def test_a_number_or_a_repeat_among_the_names_does_not_turn_matching_off(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 2)), columns=[2022, "rain"])
    model = fit(frame.assign(label=frame[2022] > 0), "label")
    model.save(tmp_path / "m.py")
    for predict in (model.predict, runpy.run_path(tmp_path / "m.py")["predict"]):
        for X in (frame.iloc[:, ::-1], pyarrow.table({"rain": frame.rain, "2022": frame[2022]})):
            assert predict(X).tolist() == model.predict(frame).tolist()
        with pytest.raises(ValueError, match="2022"):
            predict(frame[["rain", "rain"]])


def test_the_label_is_not_trained_on_where_it_is_given_beside_its_frame():
    frame = FRAME.assign(kind=Y)
    assert (
        fit(frame, frame.kind).decision_function(FRAME).tolist()
        == fit(frame, "kind").decision_function(FRAME).tolist()
    )
    assert fit(frame.set_axis(range(4), axis=1), 3).classes == ["a", "b"]


def test_a_gap_that_training_never_met_is_filled_with_a_warning():
    with pytest.warns(UserWarning, match='median: 2 in "x"'):
        fit(pd.DataFrame({"x": [1.5, 2.5, 3.5]}), [0, 0, 1]).predict(pd.DataFrame({"x": [np.nan, np.nan]}))
