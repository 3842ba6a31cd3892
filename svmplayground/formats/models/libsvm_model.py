"""The LIBSVM `.model` file, with the range file for svm-scale and the class names beside it."""

import csv
import io
import os
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, combinations
from pathlib import Path
from typing import Any

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.errors import InputError
from svmplayground.formats.atomic import write_all
from svmplayground.formats.csv_out import prediction_csv
from svmplayground.formats.models.labels import as_integers
from svmplayground.notes import Note
from svmplayground.svm.base.outcome import Pause, pausing
from svmplayground.svm.base.sparse import is_sparse
from svmplayground.svm.encoding.sparse_levels import Sentences, spelt_pairs
from svmplayground.svm.evaluation.importance import own_weights
from svmplayground.svm.models.model import Machine, Model

RANGE, LABELS = ".range", ".labels"
_RANGE_START = "x\n-1.0 1.0\n"  # svm-scale itself writes -1 1

# The vectors listed under one class, by a key that tells them apart, each with its k − 1 coefficients.
Group = dict[int, tuple[Floats, Floats]]


def libsvm_objection(model: Model) -> str:
    """Why the format cannot carry this model, if it cannot."""
    encoder = model.encoder
    if model.kernel.libsvm_name is None:
        reason = f"LIBSVM has no {model.kernel.title} kernel."
    elif any(isinstance(own, Sentences) for own in encoder.levels):
        reason = "LIBSVM cannot split a text into words."
    elif encoder.is_sparse and encoder.scale != "none" and not model.kernel.has_weights:
        reason = "svm-scale cannot scale sparse rows as this model does."
    elif not (encoder.keeps_columns or (encoder.is_sparse and len(encoder.columns) == 1)):
        reason = "LIBSVM cannot make the indicators for text columns and gaps."
    elif model.limits:
        reason = "LIBSVM cannot hold a date to the training range."
    elif threshold := model.output.threshold:
        reason = (
            f"LIBSVM always divides the classes at f = 0, and this model has the threshold {threshold:g}."
        )
    else:
        return ""
    return f"{reason} Export as {'.json or .py' if encoder.is_sparse else '.json, .py or .onnx'}."


def save_libsvm(model: Model, path: Path, pause: Pause = lambda: None) -> list[Note]:
    """Write the model and the files beside it, and return what its user must know. Another program's files stay."""
    if objection := libsvm_objection(model):
        raise InputError(f"Cannot write {path}: {objection}")
    beside = {
        path.with_name(path.name + RANGE): _range_lines(model) if has_range(model) else None,
        path.with_name(path.name + LABELS): _label_lines(model) if has_labels(model) else None,
    }
    foreign = [side for side in beside if os.path.lexists(side) and not _is_ours(side, path)]
    for side in (side for side in foreign if beside[side]):
        raise InputError(
            f"Cannot write {path}: it needs {side.name}, and a file of that name is there which SVM Playground "
            "did not write. Move that file, or choose another name."
        )
    files = {path: pausing(_model_lines(model, pause), pause)} | {
        side: own for side, own in beside.items() if own
    }
    write_all({file: "".join(lines).encode("utf-8", "backslashreplace") for file, lines in files.items()})
    for stale in sorted(beside.keys() - files.keys() - {*foreign}):
        try:
            stale.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(
                f"Wrote {path}, but cannot remove {stale}, left by an earlier model: {error.strerror}."
            ) from error
    notes = [
        Note("export", f"{side.name} was left as it is. It does not belong to this model.")
        for side in foreign
    ]
    if has_range(model):
        commands = " && ".join(predicting_commands(model, path.name))
        notes.append(
            Note(
                "needs_range",
                f"svm-predict alone gives wrong answers, since the rows must be scaled first: {commands}",
            )
        )
    return notes


def predicting_commands(model: Model, name: str) -> list[str]:
    path = f"./{name}" if name.startswith("-") else name
    scaling = [f"svm-scale -r {shlex.quote(path + RANGE)} data.txt > scaled.txt"] if has_range(model) else []
    return [
        *scaling,
        f"svm-predict {'scaled' if scaling else 'data'}.txt {shlex.quote(path)} predictions.txt",
    ]


def _is_ours(side: Path, model_path: Path) -> bool:
    """Whether an export wrote this file. Our range file is known by its start, and our labels by their numbers."""
    try:
        text = side.read_text(encoding="utf-8") if side.is_file() else ""
        if side.suffix == RANGE:
            return text.startswith(_RANGE_START)
        numbers = [row[0] for row in csv.reader(io.StringIO(text)) if len(row) == 2]
    except (OSError, ValueError, csv.Error):
        return False
    return model_path.exists() and numbers in (["-1", "1"], [*map(str, range(max(len(numbers), 2)))])


def feature_indices(model: Model) -> list[int]:
    """A model trained on a LIBSVM file keeps that file's indices, so that it reads the same files."""
    names, first = model.feature_names, 0 if model.index_base == 0 else 1
    if model.encoder.is_sparse:
        return list(range(first, first + model.encoder.width))
    numbered = all(name.isdecimal() and len(name) < 7 and int(name) > 0 for name in names)
    if model.index_base is None or not numbered:
        return list(range(1, len(names) + 1))
    return [int(name) - 1 + model.index_base for name in names]


def has_range(model: Model) -> bool:
    """Whether svm-scale must come first. It also drops unused features, which LIBSVM's RBF distance would count."""
    if model.kernel.has_weights:  # its weights are written in the data's own units
        return False
    indices = feature_indices(model)
    first = 0 if model.index_base == 0 else 1
    skips_features = max(indices) - first >= len(indices)
    return model.encoder.scale != "none" or (model.kernel.is_radial and skips_features)


def has_labels(model: Model) -> bool:
    return as_integers(model.classes, 32) is None


def range_ends(model: Model) -> tuple[Floats, Floats]:
    """The values that svm-scale maps to −1 and 1."""
    encoder = model.encoder
    return encoder.shift - encoder.spread, encoder.shift + encoder.spread


def _range_lines(model: Model) -> Iterator[str]:
    low, high = range_ends(model)
    ends = dict(zip(feature_indices(model), zip(low.tolist(), high.tolist(), strict=True), strict=True))
    yield _RANGE_START
    for index in range(0 if model.index_base == 0 else 1, max(ends) + 1):
        yield f"{index} {_numbers(ends.get(index, (0, 0)))}\n"  # equal ends drop the feature


def _class_numbers(model: Model) -> list[int]:
    if model.params.task.verdicts:
        return [-1, 1]
    return as_integers(model.classes, 32) or list(range(len(model.classes)))


def _label_lines(model: Model) -> Iterator[str]:
    for number, name in zip(_class_numbers(model), model.classes, strict=True):
        yield f"{number},{prediction_csv([name], None)}"


def _model_lines(model: Model, pause: Pause) -> Iterator[str]:
    model = _in_own_units(model) if model.kernel.has_weights else model
    kernel, numbers = model.kernel, _class_numbers(model)
    kind = "c_svc"  # under ν too: it predicts the same, and the Python bindings crash on a nu_svc of many classes
    if not model.params.task.has_classes:
        kind, groups, rho = _by_value(model, pause)
    elif model.scheme.by_duels:
        groups, rho = _by_votes(model, pause)
    else:
        # LIBSVM gives a drawn pair to its second class, so with the classes reversed the earliest wins ties.
        groups, rho = _by_largest_score(model, model.machines[::-1], pause)
        numbers.reverse()
    yield f"svm_type {kind}\nkernel_type {kernel.libsvm_name}\n"
    yield from (f"{name} {value:.17g}\n" for name, value in kernel.parameters.items())
    yield f"nr_class {max(len(groups), 2)}\ntotal_sv {sum(map(len, groups))}\nrho {_numbers(rho)}\n"
    if model.params.task.has_classes:
        yield f"label {_numbers(numbers)}\nnr_sv {_numbers(map(len, groups))}\n"
    yield "SV\n"
    indices = feature_indices(model)
    if model.encoder.is_sparse:
        for _, (vector, coef) in chain.from_iterable(sorted(group.items()) for group in groups):
            columns, values = (
                vector if isinstance(vector, tuple) else (np.flatnonzero(vector), vector[vector != 0])
            )
            yield f"{_numbers(coef.tolist())} {spelt_pairs(columns.tolist(), values.tolist(), indices[0])}\n"
        return
    order = np.argsort(indices)
    features = " ".join(f"{index}:%.17g" for index in sorted(indices))
    for group in groups:
        for _, (vector, coef) in sorted(group.items()):
            yield f"{_numbers(coef.tolist())} {features % tuple(vector[order].tolist())}\n"


def _in_own_units(model: Model) -> Model:
    """Return a linear model whose w and b take unscaled rows."""
    machines = []
    for machine in model.machines:
        own = own_weights(model, machine)
        assert own is not None
        solution = machine.solution._replace(w=own.w, bias=own.b)
        machines.append(machine._replace(solution=solution))
    return replace(model, machines=tuple(machines))


def _terms(model: Model, machine: Machine, key_of_w: int = 0) -> Iterable[tuple[int, Floats, float]]:
    """The key, vector and coefficient of each term of f. A linear machine has the one term w."""
    if machine.w is not None:
        return [(key_of_w, machine.w, 1.0)]
    vectors = model.vectors_of(machine)
    rows: Iterable[Any] = map(vectors.row, range(len(vectors))) if is_sparse(vectors) else vectors
    return zip(machine.support.tolist(), rows, machine.coef.tolist(), strict=True)


def _by_value(model: Model, pause: Pause) -> tuple[str, list[Group], list[float]]:
    """Regression and outliers, where LIBSVM's value is f itself."""
    [machine] = model.machines
    group = {key: (vector, np.array([coef])) for key, vector, coef in pausing(_terms(model, machine), pause)}
    if not model.classes:
        return "epsilon_svr", [group], [-machine.bias]
    # To LIBSVM f = 0 is an outlier, so ρ is lowered by its last bit.
    return "one_class", [group], [float(np.nextafter(-machine.bias, -np.inf))]


def _by_votes(model: Model, pause: Pause) -> tuple[list[Group], list[float]]:
    """LIBSVM's value for a pair is −f: positive for the earlier class, and 0 for the later."""
    groups: list[Group] = [{} for _ in model.classes]
    for index, machine in enumerate(model.machines):
        earlier, later = machine.negative, machine.positive
        assert earlier is not None
        for key, vector, coef in pausing(_terms(model, machine, index), pause):
            own, column = (later, earlier) if coef > 0 else (earlier, later - 1)
            groups[own].setdefault(key, (vector, np.zeros(len(groups) - 1)))[1][column] = -coef
    return groups, [machine.bias for machine in model.machines]


def _by_largest_score(
    model: Model, machines: tuple[Machine, ...], pause: Pause
) -> tuple[list[Group], list[float]]:
    """The pair (i, j) is fᵢ − fⱼ, so the class with the largest f wins all of its pairs."""
    groups = []
    for own, machine in enumerate(machines):
        signs = np.where(np.arange(len(machines) - 1) < own, -1.0, 1.0)
        groups.append(
            {key: (vector, coef * signs) for key, vector, coef in pausing(_terms(model, machine), pause)}
        )
    return groups, [second.bias - first.bias for first, second in combinations(machines, 2)]


def _numbers(values: Iterable[float]) -> str:
    return " ".join(f"{value:.17g}" for value in values)
