"""Row weights, class weights by name and the squared hinge, from the command line to the answer."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from svmplayground.formats.scene_file import read_scene
from svmplayground.svm.evaluation.folds import stratified_folds

EXACT = "-C 2 --gamma 0.5 --scale none --tol 1e-8"
random = np.random.default_rng(3)
X = random.normal(size=(60, 2))
Y = np.where(X[:, 0] + random.normal(size=60) > 0, "yes", "no")
W = random.choice([0, 0.2, 1, 6], size=60)


def write(name, header=True, **columns):
    rows = [columns] * header + list(zip(*columns.values(), strict=True))
    Path(name).write_text("".join(",".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")


@pytest.fixture(autouse=True)
def files(command):
    write("data.csv", w=W, a=X[:, 0], b=X[:, 1], label=Y)
    write("plain.csv", a=X[:, 0], b=X[:, 1], label=Y)


def f_of(command, rows="data.csv"):
    answer = command("predict m.json --decision", rows)
    assert answer.status == 0, answer.err
    return np.array([float(line.split(",")[1]) for line in answer.out.splitlines()])


def oracle(rows=slice(None), weights=W, C=2, **options):
    kept = np.arange(len(Y))[rows][weights[rows] > 0]
    return SVC(C=C, gamma=0.5, tol=1e-9, **options).fit(X[kept], Y[kept], sample_weight=weights[kept])


@pytest.mark.parametrize("header", [True, False])
def test_row_weights_agree_with_scikit_learn_in_files_with_and_without_them(command, header):
    write("data.csv", header, w=W, a=X[:, 0], b=X[:, 1], label=Y)
    write("plain.csv", header, a=X[:, 0], b=X[:, 1], label=Y)
    report = command("train data.csv --weights 1 --test plain.csv --json -o m.json", EXACT).report
    assert (report["params"]["weights"], len(report["features"])) == ("w" if header else "1", 2)
    assert report["test_accuracy"] == oracle().score(X, Y)
    for rows in ("data.csv", "plain.csv"):
        np.testing.assert_allclose(f_of(command, rows), oracle().decision_function(X), atol=1e-4)


def test_class_weights_multiply_row_weights(command):
    answer = command("train data.csv --weights w --class-weight yes=5,no=0.5 -o m.json", EXACT)
    assert "class_weight (" in answer.out and "yes=5" in answer.out and "weights w" in answer.out
    expected = oracle(class_weight={"yes": 5, "no": 0.5}).decision_function(X)
    np.testing.assert_allclose(f_of(command), expected, atol=1e-4)


def test_class_weights_may_come_one_an_option(command):
    report = command("train plain.csv --class-weight yes=5 --class-weight no=0.5 --json").report
    assert report["params"]["class_weight"] == {"yes": 5, "no": 0.5}


def test_the_squared_hinge_is_a_hard_margin_with_a_ridge(command):
    report = command("train data.csv --weights w --loss squared --json -o m.json", EXACT).report
    assert report["params"]["loss"] == "squared"
    K = rbf_kernel(X, X[W > 0], gamma=0.5)
    ridged = K[W > 0] + np.diag(1 / (2 * 2 * W[W > 0]))
    expected = SVC(kernel="precomputed", C=1e10, tol=1e-9).fit(ridged, Y[W > 0]).decision_function(K)
    np.testing.assert_allclose(f_of(command), expected, atol=1e-4)


@pytest.mark.parametrize("start", ["train data.csv --cv 5", "tune data.csv"])
def test_each_fold_trains_with_its_weights(command, start):
    folds = np.full(60, -1)  # a row of weight 0 is in none
    folds[W > 0] = stratified_folds((Y[W > 0] == "yes").astype(int), ("no", "yes")).of_row

    def accuracy(weights):
        right = [oracle(folds != k, weights).predict(X[folds == k]) == Y[folds == k] for k in range(5)]
        return np.concatenate(right).mean()

    assert accuracy(W) != accuracy(np.ones(60))
    assert command(start, "--weights w --json", EXACT).report["cv_accuracy"] == pytest.approx(accuracy(W))


def test_a_scene_keeps_its_weights(command):
    command("train data.csv --weights w -o s.svmplay", EXACT)
    for options in ("", "--weights w", "--features b,a"):
        assert command("train s.svmplay --json -o m.json", options).report["params"]["weights"] == "w"
        np.testing.assert_allclose(f_of(command, "s.svmplay"), oracle().decision_function(X), atol=1e-4)


def test_a_scenes_feature_becomes_the_weights(command):
    command("train data.csv -o s.svmplay", EXACT)
    assert command("train s.svmplay --weights 1 --json -o m.json").report["features"] == ["a", "b"]
    np.testing.assert_allclose(f_of(command, "s.svmplay"), oracle().decision_function(X), atol=1e-4)


def test_a_samples_feature_becomes_the_weights(command):
    command("train sample:iris -o all.svmplay")
    command("train sample:iris --weights 4 --features 1,3 -o s.svmplay")
    whole, data = (read_scene(Path(name)).data for name in ("all.svmplay", "s.svmplay"))
    assert (data.X.tolist(), data.weights.tolist()) == (whole.X[:, [0, 2]].tolist(), whole.X[:, 3].tolist())


def test_a_class_without_weight_is_left_out_with_a_warning(command):
    write("three.csv", w=[1] * 50 + [0] * 10, a=X[:, 0], label=[*Y[:50], *["maybe"] * 10])
    report = command("train three.csv --weights w --json").report
    assert (report["classes"], report["rows"]) == (["no", "yes"], 50)
    assert "Left out the class “maybe”: all its rows have the weight 0." in report["warnings"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train data.csv --weights a", "on line"),
        ("train sample:moons --weights 1", "negative numbers"),
        ("train sample:iris --weights 5", "is the label"),
        ("tune sample:iris --weights 2 --features 1,2", "holds the weights"),
        ("render sample:iris --weights mass -o p.png", "no column “mass”"),
        ("train plain.csv --class-weight maybe=2", "maybe"),
        ("render sample:moons --class-weight yes=2 -o p.png", "yes"),
        ("train plain.csv --class-weight yes=-1", "yes"),
        ("train plain.csv --loss cubic", "squared"),
        ("train lopsided.csv --weights w", "class “no”: all its rows have the weight 0"),
    ],
)
def test_refusals(command, line, message):
    write("lopsided.csv", w=(Y == "yes") * 2, a=X[:, 0], label=Y)
    answer = command(line)
    assert (answer.status, answer.out) == (2, "")
    assert message in answer.err
