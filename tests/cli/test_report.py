import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.pages import Page

MARKUP = "<script>'{{ 1 }}'</script>"
FILE = "it's $HOME & <b>.csv" if os.name == "posix" else "a b.csv"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    X = np.random.default_rng(0).normal(size=(240, 3)).round(3)
    labels = np.where(X[:, 1] + X[:, 2] / 2 > 0.6, "<i>yes", "no")
    with (folder / FILE).open("w", newline="") as file:
        rows = [[*row, label] for row, label in zip(X.tolist(), labels, strict=True)]
        csv.writer(file).writerows([["noise", MARKUP, "weak", "label"], *rows, [1, "", 1, "no"]])
    words = [
        "train",
        FILE,
        "--kernel",
        "linear",
        "--probability",
        "--missing",
        "drop",
        "--json",
        "-o",
        "my report.html",
    ]
    done = subprocess.run([sys.executable, "-m", "svmplayground", *words], cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stderr
    return folder / "my report.html", json.loads(done.stdout)


def test_it_cross_validates_and_gives_the_commands_figures(made):
    page, scores = Page(made[0]), made[1]["cv_scores"]
    assert page.after("The share of rows that are right.", 2) == [
        f"{scores[key]:.1%}" for key in ("accuracy", "baseline")
    ]
    assert {"ROC", "Precision and recall", "Calibration", "constant (b)"} <= set(page.texts)
    assert page.after("Fall in AUC", 6)[::2] == [MARKUP, "weak", "noise"]
    assert "1 row" in page.after("Notes, and what was left out", 1)[0]


def test_it_needs_no_other_file_and_users_text_stays_text(made):
    page = Page(made[0])
    assert [link[:11] for link in page.links] == ["data:image/"]
    assert not page.tags & {"script", "i", "b", "link"}
    assert f"It relies most on “{MARKUP}” and “weak”." in page.texts and "<i>yes" in page.texts


def test_its_command_repeats_it(made):
    path, command = made[0], Page(made[0]).command
    first = path.read_bytes()
    path.unlink()
    program = f'"{Path(sys.executable)}" -m '
    subprocess.run(program + command, shell=True, cwd=path.parent, check=True, capture_output=True)
    assert path.read_bytes() == first
