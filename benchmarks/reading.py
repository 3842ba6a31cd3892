"""Time and peak memory of reading a CSV file, and of predicting its rows, as ratios to pandas.

Each measurement is a process of its own, and starts once its libraries are imported and have read a small file.
Memory is the rise in the process's peak resident size, so it counts the libraries' own buffers. Linux only.
"""

import gzip
import json
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from svmplayground.errors import InputError

SHAPES = {"clean": (1_000_000, 10), "wide": (2000, 5000), "text and gaps": (1_000_000, 10)}
# What is packed, and how often.
OVERSIZED = {
    "one line of 1.2 GB": (b"7" * 1_000_000, 1200),
    "300 million short rows": (b"1,2\n" * 250_000, 1200),
    "700 columns of a million rows": ((b"0," * 699 + b"1\n") * 1000, 1000),
    "2 GB of long cells": ((b"a" * 9999 + b"\n") * 100, 2000),
}


def _write_table(path: Path, name: str, rows: int) -> None:
    import pandas as pd

    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, SHAPES[name][1])).round(6)).add_prefix("x")
    label = np.where(frame.x0 + frame.x1 > 0, "yes", "no")
    if name == "text and gaps":
        frame = frame.mask(random.random(frame.shape) < 0.05)
        for column in frame.columns[-3:]:
            frame[column] = random.choice(["north", "south", "east", "west, upper"], rows)
    frame.assign(label=label).to_csv(path, index=False, na_rep="NA")


def _ours(job: str, small: Path) -> Callable[[Path], object]:
    from svmplayground.cli import main
    from svmplayground.tables.readers.files import read_table

    def predict(path: Path) -> None:
        with path.with_suffix(".out").open("w") as sys.stdout:
            main(["predict", str(small.with_suffix(".json")), str(path)])
        sys.stdout = sys.__stdout__

    return read_table if job == "read" else predict


def _theirs(job: str, small: Path) -> Callable[[Path], object]:
    import pandas as pd
    from sklearn.compose import make_column_selector, make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder
    from sklearn.svm import LinearSVC

    frame, model = pd.read_csv(small), LinearSVC()
    if frame.isna().to_numpy().any():
        texts = OneHotEncoder(), make_column_selector(dtype_exclude="number")
        model = make_pipeline(
            make_column_transformer(texts, remainder=SimpleImputer(add_indicator=True)), model
        )
    model.fit(frame.drop(columns="label"), frame.label)

    def predict(path: Path) -> None:
        answers = model.predict(pd.read_csv(path).drop(columns="label"))
        pd.Series(answers).to_csv(path.with_suffix(".out"), index=False, header=False)

    return pd.read_csv if job == "read" else predict


def _megabytes(key: str) -> float:
    return int(re.findall(rf"{key}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1000


def _measure_here(who: str, job: str, small: Path, large: Path) -> None:
    work = (_ours if who == "ours" else _theirs)(job, small)
    work(small)
    Path("/proc/self/clear_refs").write_text("5")  # which resets the peak
    before, start, refusal = _megabytes("VmRSS"), time.perf_counter(), ""
    try:
        work(large)
    except InputError as error:
        refusal = error.sentence.rpartition(": ")[2]
    print(json.dumps([time.perf_counter() - start, _megabytes("VmHWM") - before, refusal]))


def _measured(*arguments: object) -> Any:
    """The quickest of five runs."""
    command = [sys.executable, "-m", "benchmarks.reading", *map(str, arguments)]
    return min(json.loads(subprocess.run(command, capture_output=True, check=True).stdout) for _ in range(5))


def run() -> None:
    print("| File | Work | Seconds | Time ÷ pandas | Peak MB | Memory ÷ pandas |\n|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.csv"), Path(folder, "large.csv")
        for name, (rows, columns) in SHAPES.items():
            _write_table(small, name, 50_000 // columns + 50)
            _write_table(large, name, rows)
            train = ["train", small, "--kernel", "linear", "-o", small.with_suffix(".json")]
            subprocess.run([sys.executable, "-m", "svmplayground", *train], capture_output=True, check=True)
            for job in ("read", "predict"):
                ours, theirs = (_measured(who, job, small, large) for who in ("ours", "theirs"))
                figures = (
                    f"{ours[0]:.2f} | {ours[0] / theirs[0]:.2f} | {ours[1]:.0f} | {ours[1] / theirs[1]:.2f}"
                )
                print(f"| {name}, {rows:,} × {columns:,} | {job} | {figures} |", flush=True)
        print("\n| Archive | Seconds | Peak MB | Message |\n|---|--:|--:|---|")
        for name, (piece, count) in OVERSIZED.items():
            with gzip.open(Path(folder, "t.gz"), "wb", 6) as packed:
                packed.writelines([piece] * count)
            with (
                zipfile.ZipFile(Path(folder, "t.zip"), "w", zipfile.ZIP_DEFLATED) as archive,
                archive.open("t.csv", "w", force_zip64=True) as member,
            ):
                member.writelines([piece] * count)
            for suffix in ("gz", "zip"):
                seconds, peak, refusal = _measured("ours", "read", small, Path(folder, f"t.{suffix}"))
                print(f"| {name}, {suffix} | {seconds:.2f} | {peak:.0f} | {refusal} |", flush=True)


if __name__ == "__main__":
    _measure_here(*sys.argv[1:3], *map(Path, sys.argv[3:])) if sys.argv[1:] else run()
