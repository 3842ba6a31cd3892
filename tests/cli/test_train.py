import json
import signal
from pathlib import Path

import numpy as np
import pytest
from sklearn.svm import SVC

from svmplayground import fit
from svmplayground.formats.scene_file import read_scene, scene_bytes
from svmplayground.pipeline import steps
from svmplayground.scene.edits import hold_out, move_points
from svmplayground.scene.samples import sample_scene
from svmplayground.svm.evaluation.tuning import Searcher
from svmplayground.svm.training.problem import Problem
from tests.paths import CASES

EXACT = json.loads((CASES / "expected.json").read_text())
THREE_POINTS = CASES / "textbook_three_points_hard.csv"


def test_the_report_of_a_textbook_problem(command):
    status, _, err = outcome = command("train", THREE_POINTS, "--kernel linear -C inf --json")
    report = outcome.report
    (machine,) = report.pop("machines")
    assert (status, err) == (0, "")
    assert report.pop("params").items() >= {"kernel": "linear", "C": "inf", "scale": "none"}.items()
    assert report == {
        "status": "converged",
        "rows": 3,
        "dropped_rows": 0,
        "label": "label",
        "features": ["x1", "x2"],
        "classes": ["-1", "1"],
        "class_counts": [1, 2],
        "n_support": 2,
        "train_accuracy": 1.0,
        "warnings": [],
    }
    assert (machine["positive"], machine["negative"], machine["support"]) == ("1", "-1", [0, 2])
    numbers = [*machine["alpha"], *machine["w"], machine["b"], machine["margin"], machine["primal"]]
    assert numbers == pytest.approx([0.25, 0.25, 0.5, 0.5, -2, 8**0.5, 0.25])


def test_the_readable_report(command):
    lines = [
        " ".join(line.split()) for line in command("train", THREE_POINTS, "--kernel linear").out.split("\n")
    ]
    assert {"Status converged", "Classes -1 (1), 1 (2)", "w 0.5, 0.5", "Training accuracy 100%"} <= set(lines)


@pytest.mark.parametrize("name", EXACT)
def test_exact_answers_through_train_and_predict(command, name):
    expected = EXACT[name]
    options = [f"{'-C' if key == 'C' else f'--{key}'} {value}" for key, value in expected["params"].items()]
    outcome = command("train", CASES / name, *options, "--json -o m.json")
    assert outcome.report["status"] == expected["status"]
    solved = expected["status"] == "converged"
    assert (outcome.status, Path("m.json").exists()) == (0 if solved else 3, solved)
    tolerance = expected.get("tolerance", 0.01)
    for key in expected.keys() & {"dual", "w"}:
        assert outcome.report["machines"][0][key] == pytest.approx(expected[key], rel=tolerance, abs=1e-9)
    if "decision" in expected:
        f = [
            float(line.split(",")[1])
            for line in command("predict m.json", CASES / name, "--decision").out.split()
        ]
        assert f == pytest.approx(expected["decision"], rel=tolerance, abs=tolerance)


def test_one_inseparable_pair_among_three_classes(command):
    outcome = command("train sample:iris --kernel linear -C inf --json --cv 3 --test sample:iris -o m.json")
    report = outcome.report
    assert (outcome.status, report["status"], Path("m.json").exists()) == (3, "not_separable", False)
    assert [report[f"{kind}_accuracy"] for kind in ("train", "test", "cv")] == [None] * 3
    assert [(m["negative"], m["positive"], m["margin"] is None) for m in report["machines"]] == [
        ("setosa", "versicolor", False),
        ("setosa", "virginica", False),
        ("versicolor", "virginica", True),
    ]
    assert "versicolor vs virginica" in report["warnings"][0]
    assert report["warnings"][0] in outcome.err


@pytest.mark.parametrize("multiclass", ["ovo", "ovr", "joint"])
def test_the_command_and_fit_give_one_answer(command, multiclass):
    data = sample_scene("penguins").data
    expected = fit(data.X, np.array(data.class_names)[data.y], multiclass=multiclass).report()
    report = command(f"train sample:penguins --json --multiclass {multiclass}").report
    assert {key: report[key] for key in expected} == expected


def test_an_indefinite_kernel_and_a_flat_machine(command):
    report = command(
        "train", CASES / "sigmoid.csv", "--kernel sigmoid --gamma .05 --scale none --json"
    ).report
    assert (report["machines"][0]["margin"], report["machines"][0]["primal"]) == (None, None)
    assert "sigmoid" in report["warnings"][0]
    report = command(
        "train", CASES / "ovr_middle_class.csv", "--kernel linear --multiclass ovr --json"
    ).report
    assert [machine["margin"] is None for machine in report["machines"]] == [False, True, False]


def test_awkward_small_files(command):
    def report(name, *options):
        return command("train", CASES / name, *options, "--json").report

    assert report("timestamps.csv", "--gamma 0.5 -C 10 --scale standard")["train_accuracy"] == 1
    assert report("fractional_labels.csv")["classes"] == ["1.2", "1.7"]
    assert report("zero_based.libsvm", "--test", CASES / "zero_based_test.libsvm")["test_accuracy"] == 1
    assert report("unsorted.libsvm")["label"] is None


def test_a_test_file_is_matched_by_name_and_unknown_classes_count_as_wrong(command):
    Path("test.csv").write_text("label,x2,x1\n1,9,8\n-1,0,0\n7,0,0\n-1,9,9\n1,,9\n")
    report = command("train", THREE_POINTS, "--kernel linear --test test.csv --missing drop --json").report
    assert report["test_accuracy"] == 0.5
    baseline, *notes = report["warnings"]
    assert "no better than always" in baseline
    assert [note.startswith("In the test file") for note in notes] == [True, True]


def test_a_scene_keeps_what_it_holds_until_an_option_says_otherwise(command):
    loaded = sample_scene("penguins").with_view(axes=(0, 2), train_on_all=False).with_params(C=3)
    scene = loaded.with_data(hold_out(move_points(loaded.data, [1], (0,), [900]), loaded.data.ids % 3 == 0))
    Path("s.svmplay").write_bytes(scene_bytes(scene))
    report = command("train s.svmplay --json").report
    assert (report["rows"], report["features"]) == (228, ["bill length (mm)", "flipper length (mm)"])
    assert (report["params"]["C"], report["params"]["gamma"]) == (3, pytest.approx(0.5))

    original, test = loaded.data.X[:, [0, 2]], scene.data.held_out
    X = (scene.data.X[:, [0, 2]] - original.mean(axis=0)) / original.std(axis=0)
    peer = SVC(C=3, gamma=0.5).fit(X[~test], scene.data.y[~test])
    assert report["test_accuracy"] == peer.score(X[test], scene.data.y[test])
    assert [m["b"] for m in report["machines"]] == pytest.approx(-peer.intercept_, abs=5e-3)

    changed = command("train s.svmplay --json -C 7 -o t.svmplay --features", ["4,bill depth (mm)"]).report
    assert (changed["features"], changed["params"]["C"]) == (["body mass (g)", "bill depth (mm)"], 7)
    assert read_scene("t.svmplay").data.held_out.sum() == 114


@pytest.mark.parametrize("words", ["train sample:overlap --cv 4", "tune sample:overlap"])
def test_the_same_input_gives_the_same_bytes(command, words):
    files = ["m.json", "m.model", "m.onnx", "m.py", "m.svmplay"]

    def run(seed):
        outcome = command(words, f"--json --seed {seed}", *(f"-o {name}" for name in files))
        return outcome, [Path(name).read_bytes() for name in files]

    assert run(1) == run(1) != run(2)


def test_tune_trains_with_what_it_found_and_train_confirms_its_score(command):
    tuned = command("tune sample:spirals --gamma variance --json").report
    assert tuned["params"]["gamma"] == pytest.approx(1 / sample_scene("spirals").data.X.var(axis=0).sum())
    assert command("tune sample:spirals -C 7 --json").report["params"]["C"] == 7
    tuned = command("tune sample:spirals --json").report
    assert tuned["cv_accuracy"] > 0.97
    found = "-C {C} --gamma {gamma}".format(**tuned["params"])
    assert tuned.pop("expected_score") <= tuned["cv_accuracy"]
    assert command("train sample:spirals --cv 5 --json", found).report | {"metric": "accuracy"} == tuned


def test_tuning_random_labels_stays_near_chance(command):
    random = np.random.default_rng(0)
    np.savetxt("noise.csv", np.column_stack([random.random((400, 5)), np.arange(400) % 2]), delimiter=",")
    # The best of 99 noisy scores: chance, plus three standard errors at most.
    assert 0.45 < command("tune noise.csv --json").report["cv_accuracy"] < 0.575


def test_a_time_limit_ends_the_solve(command):
    outcome = command("train sample:five-classes --max-seconds 1e-9 --json -o m.json")
    assert (outcome.status, outcome.report["status"], Path("m.json").exists()) == (3, "not_converged", False)
    assert "time limit" in outcome.err
    assert "ended the search" in command("tune sample:moons --max-seconds 1e-9").err


@pytest.mark.parametrize(
    ("module", "stage", "words"),
    [
        (Problem, "solve", "train sample:five-classes"),
        (steps, "cross_validate", "train sample:blobs --cv 5"),
        (Searcher, "run", "tune sample:blobs"),
    ],
)
def test_ctrl_c_at_any_stage_gives_a_report_and_no_model(command, monkeypatch, module, stage, words):
    real, handler = getattr(module, stage), signal.getsignal(signal.SIGINT)

    def interrupted(*args, **keywords):
        signal.raise_signal(signal.SIGINT)
        return real(*args, **keywords)

    monkeypatch.setattr(module, stage, interrupted)
    outcome = command(words, "--json -o m.json")
    assert (outcome.status, outcome.report["status"], Path("m.json").exists()) == (3, "not_converged", False)
    assert "stopped" in outcome.report["warnings"][0]
    assert signal.getsignal(signal.SIGINT) is handler
