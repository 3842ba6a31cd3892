"""Regression, outliers and ν by command."""

import csv
from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import load_diabetes
from sklearn.svm import SVR, NuSVC, OneClassSVM

from tests.pages import Page

X = np.random.default_rng(0).uniform(0, 6, 40)
WAVE = np.sin(X)


def write(name, **columns):
    with Path(name).open("w", newline="") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])


def rows(outcome):
    assert outcome.status == 0, outcome.err
    return list(csv.reader(outcome.out.splitlines()))


def write_diabetes(name, factor=1):
    data = load_diabetes()
    write(name, **dict(zip(data.feature_names, data.data.T, strict=True)), target=data.target * factor)


def test_diabetes_cross_validates_with_only_the_task_in_any_unit(command):
    write_diabetes("plain.csv")
    write_diabetes("large.csv", 1000)
    plain, large = (
        command(f"train {name}.csv --task regress --cv 5 --json").report["cv_scores"]
        for name in ("plain", "large")
    )
    assert plain["r2"] >= 0.40
    assert large == pytest.approx(plain | {name: 1000 * plain[name] for name in ("rmse", "mae")}, rel=1e-3)


@pytest.mark.parametrize("options", ["", "--label target"])
def test_the_task_follows_a_numeric_target(command, options):
    write_diabetes("d.csv")
    assert (
        command(f"train d.csv --json {options}").report == command("train d.csv --json --task regress").report
    )
    outcome = command(f"train d.csv --task classify {options}")
    assert outcome.status == 2 and "--task regress" in outcome.err


def test_regression_predicts_and_scores_as_scikit_learn_does(command):
    weights, new = np.arange(40) % 3 + 1, np.linspace(0, 6, 9)
    write("a.csv", y=WAVE, x=X, w=weights)
    write("b.csv", x=new, y=np.sin(new))
    options = "--task regress --weights w --gamma 0.5 --tol 1e-8 --test b.csv --json -o m.json"
    report = command(f"train a.csv {options}").report
    peer = SVR(C=WAVE.std(), epsilon=WAVE.std() / 10, gamma=0.5, tol=1e-8).fit(X[:, None], WAVE, weights)
    expected = peer.predict(new[:, None])
    header, *lines = rows(command("predict m.json b.csv --header"))
    assert header == ["y"] and np.array(lines, float).ravel() == pytest.approx(expected, abs=1e-5)
    assert report["test_scores"] == pytest.approx(
        {
            "rows": 9,
            "r2": metrics.r2_score(np.sin(new), expected),
            "rmse": metrics.mean_squared_error(np.sin(new), expected) ** 0.5,
            "mae": metrics.mean_absolute_error(np.sin(new), expected),
        },
        abs=1e-5,
    )
    assert (report["label"], report["features"], report["classes"]) == ("y", ["x"], [])


def test_tune_searches_in_the_targets_scale(command):
    reports = []
    for factor in (1, 1e6):
        write("a.csv", x=X, y=WAVE * factor)
        reports.append(command("tune a.csv --task regress --gamma 0.5 --json").report)
    small, large = reports
    assert small["metric"] == "r2" and small["cv_scores"]["r2"] > 0.95
    assert large["cv_scores"]["r2"] == pytest.approx(small["cv_scores"]["r2"], abs=1e-3)
    assert large["params"]["C"] > 1e4


def test_outliers_need_no_label_and_are_ranked_by_f(command):
    points = np.r_[np.random.default_rng(1).normal(size=(59, 2)), [[9, 9]]]
    write("a.csv", id=[f"r{at}" for at in range(60)], a=points[:, 0], b=points[:, 1])
    report = command("train a.csv --task outliers --nu 0.2 --gamma 0.1 --tol 1e-8 --json -o m.json").report
    f = OneClassSVM(nu=0.2, gamma=0.1, tol=1e-8).fit(points).decision_function(points)
    header, *lines = rows(command("predict m.json a.csv --keep id --decision --rank outlier"))
    assert (header, lines[0][:2], lines[-1][1]) == (["id", "predicted", "f"], ["r59", "outlier"], "inlier")
    assert [float(line[2]) for line in lines] == pytest.approx(np.sort(f), abs=1e-5)
    outside, on_it = (f < -1e-5).sum(), (abs(f) < 1e-5).sum()
    assert (report["class_counts"], report["on_boundary"]) == ([outside, 60 - outside], on_it)
    assert outside <= 0.2 * 60 <= outside + on_it
    assert [line[1] for line in lines] == ["outlier"] * outside + ["inlier"] * (60 - outside)


def test_nu_gives_scikit_learns_machine_and_its_C(command):
    write("a.csv", x=X, z=WAVE, label=np.where(np.sin(3 * X) > 0, "a", "b"))
    options = "--gamma 2 --tol 1e-8 --json"
    (machine,) = command(f"train a.csv --nu 0.4 {options}").report["machines"]
    (same,) = command(f"train a.csv -C {machine['C']} {options}").report["machines"]
    peer = NuSVC(nu=0.4, gamma=2, tol=1e-8).fit(np.c_[X, WAVE], np.sin(3 * X) <= 0)
    assert [machine["b"], same["b"]] == pytest.approx([peer.intercept_[0]] * 2, abs=1e-4)


def test_a_scenes_nu_is_searched_among_the_feasible_values(command):
    write("a.csv", x=X, z=WAVE, label=np.where(np.quantile(X, 0.25) > X, "a", "b"))
    assert command("train a.csv --nu 0.49 -o s.svmplay").status == 0
    report = command("tune s.svmplay --gamma 1 --json").report
    assert report["params"]["nu"] < 0.49 and "C" not in report["params"] and report["cv_accuracy"] > 0.9
    assert not any("infeasible" in warning for warning in report["warnings"])


def test_a_scene_keeps_its_task_and_can_change_it(command):
    gappy = ["", *X[1:]]
    write("a.csv", x=gappy, kind=["a", "b"] * 20, z=X**2, price=WAVE)
    first = command("train a.csv --task regress --text encode --missing fill --json -o s.svmplay").report
    again = command("train s.svmplay --json").report
    assert again["machines"] == first["machines"] and again["features"] == ["x", "kind", "z"]
    assert command("train s.svmplay --features z --json").report["label"] == "price"
    assert command("train s.svmplay --label z --json").report["params"]["C"] == pytest.approx((X**2).std())
    assert command("train s.svmplay --task classify --label kind --json").report["classes"] == ["a", "b"]
    odd = command("train s.svmplay --task outliers --label price --json").report
    assert odd["features"] == ["x", "kind", "z"]
    assert "is the target" in command("train s.svmplay --features z,price").err


@pytest.mark.parametrize("target", [1e9 + WAVE, 1e9 * WAVE, 1e-9 * WAVE])
def test_a_huge_or_tiny_target_scores_as_any_other(command, target):
    scores = []
    for y in (WAVE, target):
        write("a.csv", x=X, y=y)
        scores.append(command("train a.csv --task regress --cv 4 --json").report["cv_scores"]["r2"])
    assert scores[1] == pytest.approx(scores[0], abs=1e-3) and scores[0] > 0.95


@pytest.mark.parametrize(
    ("x", "y", "options", "status", "words"),
    [
        (X, ["a", "b"] * 20, "--task regress", 2, '"y" holds text or categories, such as "a" on line 2'),
        (X, [5] * 40, "--task regress --cv 3", 0, "The target is 5 in every row"),
        (X, ["", *WAVE[1:]], "--task regress --missing fill", 0, '1 in "y" (line 2)'),
        (X, WAVE, "--task regress --epsilon 10", 0, "wide enough to hold every point"),
        ([1.5], [2.5], "--task regress", 0, "The target is 2.5"),
        ([1.5], [2.5], "--task outliers", 0, "outlier (0), inlier (1)"),
        ([1.5] * 40, WAVE, "--task regress --cv 3", 0, "no better than always answering the mean"),
        ([1.5] * 40, [2.5] * 40, "--task outliers", 0, "outlier (0), inlier (40)"),
        (X, WAVE, "--task outliers --nu 1", 0, "Support vectors    40"),
        (X, ["a", "b", "b", "b"] * 10, "--nu 1", 3, "The largest possible is 0.5,"),
        (X, ["a"] * 40, "--label y", 2, "--task outliers"),
        (X, WAVE, "--task outliers --cv 5", 2, "cannot be scored or tuned"),
        (X, WAVE, "--task regress --nu 0.5", 2, "nu has no use with the task regress"),
        (X, WAVE, "--task regress --probability", 2, "probability has no use"),
        (X, ["a", "b"] * 20, "--nu 0.5 -C 2", 2, "C has no use with nu"),
    ],
)
def test_bad_input_gets_a_message_or_a_right_answer(command, x, y, options, status, words):
    write("a.csv", x=x, y=y)
    outcome = command(f"train a.csv {options}")
    assert outcome.status == status and words in outcome.out + outcome.err


@pytest.fixture
def drawing(monkeypatch, request):
    """The command would start an application without widgets, in which no later test could open a window."""
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    request.getfixturevalue("qapp")


def test_a_regressions_page_has_the_commands_scores_and_a_dot_for_each_residual(command, drawing):
    write("a.csv", x=X, noise=X[::-1], y=100 * WAVE)
    scores = command("train a.csv --task regress --json -o r.html").report["cv_scores"]
    page = Page(Path("r.html"))
    assert page.after("R²", 3)[1:] == [f"{scores['r2']:.3f}", "0.000"]
    assert page.after("RMSE", 3)[1:] == [f"{scores['rmse']:.4g}", f"{100 * WAVE.std():.4g}"]
    assert page.after("Fall in R²", 1) == ["x"] and "Residuals" in page.texts
    assert Path("r.html").read_text(encoding="utf-8").count("<circle") == 2 * 40


def test_the_page_on_outliers_lists_the_furthest_first(command, drawing):
    write("a.csv", id=[f"<b>{at}" for at in range(41)], x=[*X, 30], z=[*WAVE, 0])
    assert command("train a.csv --task outliers --nu 0.2 -o r.html").status == 0
    page = Page(Path("r.html"))
    heading, first = np.reshape([*page.after("The strangest rows", 7), ""], (2, 4)).tolist()
    assert heading[:3] == ["Row", "id", "Oddest value"] and first[:3] == ["42", "<b>40", "x = 30"]
    assert "b" not in page.tags and "How well it predicts" not in page.texts


@pytest.mark.parametrize(
    ("columns", "features"),
    [
        ({"x": range(30), "y": WAVE[:30]}, ["x"]),
        ({"x": range(30), "y": range(5, 35)}, ["x"]),
        ({"dose": range(30), "y": WAVE[:30]}, ["dose"]),
        ({"year": range(1990, 2020), "rain": X[:30], "y": WAVE[:30]}, ["year", "rain"]),
        ({"case": range(30), "rain": X[:30], "y": WAVE[:30]}, ["rain"]),
        ({"id": range(30), "y": WAVE[:30]}, None),
    ],
)
def test_a_regression_may_run_along_a_count_but_not_along_ids(command, columns, features):
    write("a.csv", **{name: np.array(values) for name, values in columns.items()})
    result = command("train a.csv --task regress --json")
    if features:
        assert result.report["features"] == features
    else:
        assert "no column to use as a feature" in result.err


def test_a_libsvm_export_warns_where_scaling_moves_rows_off_the_boundary(command):
    write("a.csv", **dict(zip("abc", np.random.default_rng(3).normal(size=(3, 80)), strict=True)))
    assert "on the boundary" in command("train a.csv --task outliers --scale standard -o m.model").err
    assert "on the boundary" not in command("train a.csv --task outliers --scale none -o m.model").err
