import os
import shutil
from pathlib import Path

import pytest

from svmplayground.svm.training.trainer import Trainer
from tests.paths import CASES


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("trian data.csv", "Did you mean train?"),
        ("fit data.csv", "The commands are train, tune"),
        ("--json train data.csv", "A command must come first"),
        ("absent.csv", "absent.csv: No such file"),
        ("train", "FILE"),
        ("train absent.csv", "absent.csv: No such file"),
        ("train folder.json", "folder.json"),
        ("train one.csv", "two classes"),
        ("render one.csv -o a.png", "two classes"),
        ("train sample:mons", "The samples are blobs"),
        ("train lesson:soft-margin", "only in the window"),
        ("train sample:iris --label 1", "--task regress"),
        ("train sample:iris --features 9", "no column “9”"),
        ("train sample:iris --features 1,1", "twice"),
        ("train data.csv --label colour", "no column"),
        ("train data.csv --test absent.csv", "absent.csv"),
        ("train data.csv --kernel gauss", "linear, poly, rbf, sigmoid"),
        ("train data.csv -C -1e3", "C must be a positive"),
        ("train data.csv -C nan", "C must be a positive"),
        ("train data.csv --gamma 0", "gamma must be"),
        ("train data.csv --degree 2.5", "whole number"),
        ("train data.csv --coef0 -inf", "finite"),
        ("train data.csv --cv 1", "from 2 up"),
        ("train data.csv --max-seconds nan", "positive number"),
        ("train data.csv --seed 0.5", "--seed"),
        ("train data.csv --gam 1", "unrecognized"),
        ("train data.csv -o good.json -o m.pkl", ".json, .py, .onnx, .model, .svmplay"),
        ("tune data.csv -o absent/m.json", "folder does not exist"),
        ("train data.csv -o folder.json", "is a folder"),
        (f"train data.csv -o {'m' * 300}.json", "Cannot write"),
        (f"train data.csv -o {'m' * 300}/m.json", "too long"),
        (f"train data.csv -o {'m' * 249}.model", "too long"),  # only the files beside it are
        ("train data.csv -o data.csv/m.json", "folder does not exist"),
        ("train data.py -o ./data.py", "overwrite the input"),
        ("train data.csv --test data.py -o data.py", "overwrite the input"),
        ("render data.csv", "-o"),
        ("render data.csv -o a.bmp", ".png, .svg, .pdf"),
        ("render data.csv -o a.png --size 99999x500", "1200x900"),
        ("predict absent.json data.csv", "absent.json"),
        ("predict data.csv data.csv", "data.csv"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_input_is_refused_before_any_training(command, monkeypatch, words, message):
    for name in ("data.csv", "data.py"):
        shutil.copy(CASES / "vote_tie.csv", name)
    shutil.copy(CASES / "one_class.csv", "one.csv")
    Path("folder.json").mkdir()
    before = set(Path().iterdir())
    monkeypatch.setattr(Trainer, "train", lambda *args, **keywords: pytest.fail("it trained"))
    status, out, err = command(words)
    assert (status, out) == (2, "")
    assert message in err
    assert set(Path().iterdir()) == before


@pytest.mark.skipif(os.name != "posix", reason="needs links and named pipes")
@pytest.mark.parametrize(
    ("name", "message"), [("loop.json", "symbolic links"), ("pipe.json", "not an ordinary")]
)
def test_an_output_that_is_no_file_is_refused_before_any_training(command, monkeypatch, name, message):
    Path("loop.json").symlink_to("loop.json")
    os.mkfifo("pipe.json")
    monkeypatch.setattr(Trainer, "train", lambda *args, **keywords: pytest.fail("it trained"))
    status, _, err = command(f"train sample:blobs -o {name}")
    assert status == 2
    assert message in err


@pytest.mark.parametrize("number", ["-1e-3", "-.5", "-2", "-1E+1"])
def test_a_negative_number_is_a_value(command, number):
    report = command(f"train sample:blobs --kernel poly --coef0 {number} --json").report
    assert report["params"]["coef0"] == float(number)
