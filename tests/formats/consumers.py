"""Runs exported models in the programs that they are meant for."""

import csv
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

AWKWARD_NAMES = ("=1+1", "<b>x</b>", 'a "b"', "'''\"\"\"", "two\nlines", "back\\", "$bias {0} %s", "ü,;#")

_RUN_MODULES = """
import runpy, sys
sys.path.append(sys.argv[1])
sys.modules.update(dict.fromkeys(["svmplayground", "numba", "scipy", "sklearn"]))  # None cannot be imported
import numpy as np
for path in sys.argv[2:]:
    module, X = runpy.run_path(path), np.load(path + ".npy")
    np.savez(path + ".npz", labels=module["predict"](X), f=module["decision_function"](X))
"""


def require(*consumers):
    """Programs (which have a hyphen) or modules. CI must have them all."""
    for name in consumers:
        if not (shutil.which(name) if "-" in name else importlib.util.find_spec(name)):
            (pytest.fail if "CI" in os.environ else pytest.skip)(f"{name} is not installed")


def run_modules(jobs):
    """Labels and f for each (path, X), from one Python process that cannot import this package."""
    for path, X in jobs:
        np.save(f"{path}.npy", X)
    packages = Path(np.__file__).parent.parent
    command = [sys.executable, "-I", "-S", "-W", "error", "-c", _RUN_MODULES, packages]
    subprocess.run([*command, *(path for path, _ in jobs)], check=True)
    results = []
    for path, _ in jobs:
        with np.load(f"{path}.npz") as result:
            results.append((result["labels"], result["f"]))
    return results


def run_onnx(path, X):
    require("onnxruntime")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(str(path), options).run(["label", "scores"], {"X": X})


def libsvm_text(X, first_index=1, zeros=False):
    rows = ([f"{i}:{x!r}" for i, x in enumerate(row, first_index) if x or zeros] for row in X.tolist())
    return "".join(" ".join(["0", *row]) + "\n" for row in rows)


def run_libsvm_tools(path, text):
    """Class names from svm-scale and svm-predict, using whichever files lie beside the model."""
    require("svm-scale", "svm-predict")
    data, out = path.with_name("data.txt"), path.with_name("predictions.txt")
    data.write_text(text)
    if (ranges := Path(f"{path}.range")).exists():
        data.write_bytes(
            subprocess.run(["svm-scale", "-r", ranges, data], capture_output=True, check=True).stdout
        )
    subprocess.run(["svm-predict", "-q", data, path, out], check=True)
    return class_names(path, out.read_text().split())


def class_names(path, numbers):
    if not (labels := Path(f"{path}.labels")).exists():
        return numbers
    with labels.open(encoding="utf-8", newline="") as file:
        names = dict(csv.reader(file))
    return [names[number] for number in numbers]


def run_shell_lines(lines, folder):
    """Commands with at most an output redirection, run without a shell so that any system will do."""
    require("svm-scale", "svm-predict")
    for words in filter(None, (shlex.split(line, comments=True) for line in lines.splitlines())):
        command, target = (words[:-2], words[-1]) if words[-2] == ">" else (words, None)
        printed = subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout
        if target:
            (folder / target).write_bytes(printed)


def read_case(path):
    rows = [line.split(",") for line in path.read_text().splitlines()[1:]]
    return np.array([row[:-1] for row in rows], dtype=float), np.array([row[-1] for row in rows])
