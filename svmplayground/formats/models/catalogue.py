"""The model formats: what each is for, and the lines that use it."""

import keyword
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from svmplayground.errors import InputError
from svmplayground.formats.models.labels import about_columns
from svmplayground.formats.models.libsvm_model import LABELS, feature_indices, has_labels, predicting_commands
from svmplayground.formats.source_code import as_cells
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.encoding.sparse_columns import SparseColumn
from svmplayground.svm.encoding.sparse_levels import Pairs, Sentences
from svmplayground.svm.models.model import Model

_MOST_SHOWN = 8


@dataclass(frozen=True)
class ModelFormat:
    suffix: str
    title: str
    purpose: str  # one sentence
    usage: Callable[[str, Model], str]  # from the file's name and the model to the lines that use it


def _listed(items: list[str]) -> str:
    return ", ".join(items if len(items) <= _MOST_SHOWN else [*items[: _MOST_SHOWN - 1], "…", items[-1]])


def _example_rows(model: Model, variable: str = "X", columns: Sequence[int] | None = None) -> str:
    encoder = model.encoder
    columns = range(len(model.feature_names)) if columns is None else columns
    names, has_text = [repr(model.feature_names[at]) for at in columns], any(map(encoder.is_text, columns))
    row = f"np.zeros((1, {len(names)}))"
    if len(names) <= _MOST_SHOWN or has_text:
        vector = model.vectors_of(model.machines[0])[:1]
        point = encoder.filled(encoder.undo(vector if len(vector) else np.zeros((1, encoder.width))))
        cells = as_cells(point, encoder.levels or (None,) * point.shape[1])[0]
        for at, own in enumerate(encoder.levels):
            cells[at] = (
                "Type a text here"
                if isinstance(own, Sentences)
                else "3:0.5 7:1"
                if isinstance(own, Pairs)
                else cells[at]
            )
        row = f"np.array([{[_rounded(cells[at]) for at in columns]}]{', dtype=object' * has_text})"
    about = "".join(f"# {sentence}\n" for sentence in about_columns(model)[:_MOST_SHOWN] if variable == "X")
    return f"# Columns, in the data's own units: {_listed(names)}\n{about}{variable} = {row}\n"


def _rounded(cell: float | str) -> float | str:
    if isinstance(cell, str):
        return cell
    return float(f"{cell:.4g}") if abs(cell) < 1000 else float(round(cell))


def _json_usage(name: str, model: Model) -> str:
    return (
        "import numpy as np\nfrom svmplayground import load_model\n\n"
        f"{_example_rows(model)}print(load_model({name!r}).predict(X))\n"
    ) + f"print(load_model({name!r}).predict_proba(X))\n" * (model.sigmoids is not None)


def _python_usage(name: str, model: Model) -> str:
    module = name.removesuffix(".py")
    taken = keyword.iskeyword(module) or module in {*sys.stdlib_module_names, "numpy"}
    functions = ["predict", *["predict_proba"] * (model.sigmoids is not None)]
    if module.isascii() and module.isidentifier() and not taken:
        loading = f"import numpy as np\nfrom {module} import {', '.join(functions)}\n"
    else:
        loading = "import runpy\nimport numpy as np\n\n"
        loading += "".join(f'{own} = runpy.run_path({name!r})["{own}"]\n' for own in functions)
    return f"{loading}\n{_example_rows(model)}" + "".join(f"print({own}(X))\n" for own in functions)


def onnx_objection(model: Model) -> str:
    """Return why the format cannot carry this model, if it cannot."""
    reasons = (own.why_not_onnx for own in model.encoder.columns if isinstance(own, SparseColumn))
    return next((f"{reason} Export as .json or .py." for reason in reasons), "")


def onnx_inputs(encoder: Encoder) -> dict[str, list[int]]:
    """The table's columns in each input. One with no column is no input."""
    inputs: dict[str, list[int]] = {"X": [], "T": []}
    for at in range(len(encoder.shift)):
        inputs["T" if encoder.is_text(at) else "X"].append(at)
    return {name: columns for name, columns in inputs.items() if columns}


def _onnx_usage(name: str, model: Model) -> str:
    inputs = onnx_inputs(model.encoder)
    rows = "".join(_example_rows(model, key, columns) for key, columns in inputs.items())
    feed = ", ".join(f'"{key}": {key}' for key in inputs)
    return (
        f"import numpy as np\nimport onnxruntime\n\n{rows}"
        f"session = onnxruntime.InferenceSession({name!r})\n"
        f'label, scores = session.run(["label", "scores"], {{{feed}}})\nprint(label)\n'
    ) + f'print(session.run(["probabilities"], {{{feed}}})[0])\n' * (model.sigmoids is not None)


def _libsvm_usage(name: str, model: Model) -> str:
    columns = _listed(
        [
            f"{index}:{name!r}"
            for index, name in zip(feature_indices(model), model.feature_names, strict=False)
        ]
    )
    lines = ["# data.txt is LIBSVM data" + f" with these features: {columns}" * (not model.encoder.is_sparse)]
    lines += predicting_commands(model, name)
    if has_labels(model):
        lines.append(f"# {name + LABELS!r} gives the class of each number in predictions.txt")
    return "\n".join([*lines, ""])


FORMATS = {
    entry.suffix: entry
    for entry in (
        ModelFormat(
            ".json",
            "SVM Playground model",
            "Opens again in SVM Playground, for predictions from the window, the command line or Python.",
            _json_usage,
        ),
        ModelFormat(
            ".py",
            "Python module",
            "One readable file that predicts wherever numpy is installed.",
            _python_usage,
        ),
        ModelFormat(
            ".onnx",
            "ONNX",
            "Runs in any language that has an ONNX runtime, such as C++, C#, Java or JavaScript.",
            _onnx_usage,
        ),
        ModelFormat(
            ".model", "LIBSVM model", "For svm-predict and the programs built on LIBSVM.", _libsvm_usage
        ),
    )
}


def model_format(path: Path | str) -> ModelFormat:
    """The format that the suffix names."""
    if (suffix := Path(path).suffix.lower()) not in FORMATS:
        raise InputError(f"Cannot write {path}: a model's file name must end in one of {', '.join(FORMATS)}.")
    return FORMATS[suffix]
