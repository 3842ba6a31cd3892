import json

import pytest

from tests.paths import PUBLIC_DATA, needs_public_data

pytestmark = needs_public_data
EXPECTED = json.loads((PUBLIC_DATA / "expected.json").read_text()) if PUBLIC_DATA.is_dir() else {}
GUIDE = PUBLIC_DATA / "svmguide1", "--test", PUBLIC_DATA / "svmguide1.t"


@pytest.mark.parametrize("name", EXPECTED)
def test_every_file_trains_as_in_scikit_learn(command, name):
    expected = EXPECTED[name]
    options = ["--json --scale standard --text drop --missing drop", f"--gamma {1 / expected['n_features']}"]
    if expected["label"] is not None:
        options.append(["--label", str(expected["label"])])
    if expected["features"]:
        options.append(["--features", ",".join(map(str, expected["features"]))])
    report = command("train", PUBLIC_DATA / name, *options).report
    assert (report["rows"], report["dropped_rows"]) == (expected["rows"], expected["dropped_rows"])
    assert len(report["features"]) == expected["n_features"]
    assert dict(zip(report["classes"], report["class_counts"], strict=True)) == expected["class_counts"]
    assert round(report["train_accuracy"] * report["rows"]) == expected["train_correct"]


@pytest.mark.parametrize(
    ("options", "published"),
    [("--gamma 0.25 --scale none", 0.66925), ("--gamma 2 -C 2 --scale minmax", 0.96875)],
)
def test_the_results_of_the_libsvm_guide(command, options, published):
    assert command("train", *GUIDE, options, "--json").report["test_accuracy"] == published


def test_the_guides_result_that_hangs_on_one_row(command):
    """The guide's 96.15% is LIBSVM at tol 1e-3, where one test row has f = −0.0002. At the optimum that f is
    +0.0002, and LIBSVM too gives 96.125% from tol 3e-4 down."""

    def accuracy(*options):
        return command("train", *GUIDE, "--gamma 0.25 --scale minmax --json", *options).report[
            "test_accuracy"
        ]

    assert accuracy() in (0.9615, 0.96125)
    assert accuracy("--tol 1e-6") == 0.96125


def test_ripleys_data_through_a_saved_model(command):
    test = PUBLIC_DATA / "synth.te"
    report = command("train", PUBLIC_DATA / "synth.tr", "--gamma 4 -o m.json --json --test", test).report
    assert report["test_accuracy"] == 0.904
    truth = [line.split()[-1] for line in test.read_text().strip().splitlines()[1:]]
    predicted = command("predict m.json", test).out.split()
    assert sum(a == b for a, b in zip(predicted, truth, strict=True)) == 904


def test_tune_finds_a_good_model_unaided(command):
    assert command("tune", *GUIDE, "--json").report["test_accuracy"] >= 0.965
