"""The `.json` model, the one format that is read back. docs/file-formats.md describes it."""

import math
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.errors import InputError
from svmplayground.formats.json_document import (
    LARGEST_WHOLE,
    Field,
    document_bytes,
    file_bytes,
    parse_document,
)
from svmplayground.formats.models.labels import label_type, label_values, read_labels
from svmplayground.formats.shared_fields import (
    column_fields,
    read_columns,
    read_params,
    read_scaling,
    scaling_field,
)
from svmplayground.svm.labels import MAX_CLASSES
from svmplayground.svm.outcome import Solution, Stop

if TYPE_CHECKING:
    from svmplayground.svm.model import Machine, Model

VERSION = 1

_KIND = "model"


def json_bytes(model: "Model", labels: np.ndarray, warnings: Sequence[str]) -> bytes:
    content = {
        **column_fields(model),
        "classes": model.classes,
        "class_values": label_values(labels),
        "class_type": label_type(labels),
        "params": model.params.in_use(),
        "scaling": scaling_field(model.scaling),
        "indefinite": bool(model.indefinite),
        "warnings": tuple(warnings),
        "machines": [_machine_fields(model, machine) for machine in model.machines],
        "support": model.support,
        "vectors": support_vectors(model),
    }
    return document_bytes(_KIND, VERSION, content)


def support_vectors(model: "Model") -> Floats:
    """Each once, in the order of `model.support`."""
    vectors = np.empty((len(model.support), len(model.feature_names)))
    for machine in model.machines:
        vectors[vector_places(model, machine)] = machine.vectors
    return vectors


def vector_places(model: "Model", machine: "Machine") -> Ints:
    """Where the machine's vectors are among `support_vectors`."""
    return np.searchsorted(model.support, machine.support)


def _machine_fields(model: "Model", machine: "Machine") -> dict[str, Any]:
    solution = machine.solution
    # Flatness is judged from f at the training points, which the file does not hold.
    norm_squared = 0.0 if model.is_flat(machine) else solution.norm_squared
    figures = {"norm_squared": norm_squared, "primal": solution.primal, "dual": solution.dual}
    return {
        "positive": machine.positive,
        "negative": machine.negative,
        "vectors": vector_places(model, machine),
        "coef": machine.coef,
        "b": machine.bias,
        "w": machine.w,
        **{name: x if x is not None and math.isfinite(x) else None for name, x in figures.items()},
        "iterations": int(solution.iterations),
    }


def read_model(path: Path | str) -> tuple["Model", np.ndarray]:
    """The model, and what to return for each of its classes."""
    if Path(path).suffix.lower() in (".onnx", ".py", ".model"):
        raise InputError(f"Cannot read {path}: only a model saved as .json can be opened again.")
    return parse_document(file_bytes(path), str(path), _KIND, VERSION, _model)


def _model(root: Field) -> tuple["Model", np.ndarray]:
    from svmplayground.svm.model import Model

    columns, classes = read_columns(root), root["classes"].names(2, MAX_CLASSES)
    count, features = len(classes), len(columns["feature_names"])
    params = read_params(root["params"], read_params(root["params"], ("kernel", "scale")).in_use())
    support = root["support"].distinct_indices(LARGEST_WHOLE)
    vectors = root["vectors"].matrix(len(support), features)
    pairs: list[tuple[int, int | None]] = [(own, None) for own in range(count)]
    if count == 2 or params.multiclass == "ovo":
        pairs = [(later, earlier) for earlier, later in combinations(range(count), 2)]
    machines = tuple(
        _machine(field, pair, support, vectors, params.kernel == "linear")
        for field, pair in zip(root["machines"].items(len(pairs)), pairs, strict=True)
    )
    model = Model(
        params,
        read_scaling(root["scaling"], params.scale, features),
        classes,
        machines,
        indefinite=root["indefinite"].flag(),
        stored_warnings=root["warnings"].texts(),
        **columns,
    )
    return model, read_labels(root["class_values"], root["class_type"], count)


def _machine(
    field: Field, pair: tuple[int, int | None], support: Ints, vectors: Floats, linear: bool
) -> "Machine":
    from svmplayground.svm.model import Machine

    for side, expected in zip(("positive", "negative"), pair, strict=True):
        if field[side].or_none(Field.whole) != expected:
            field[side].refuse("null" if expected is None else str(expected))
    places = field["vectors"].distinct_indices(len(vectors))
    if (np.diff(support[places]) < 0).any():
        raise InputError(f"{field.place}.vectors and support must both be in increasing order.")
    solution = Solution(
        Stop.CONVERGED,
        support[places],
        field["coef"].numbers(len(places)),
        field["b"].number(),
        field["iterations"].whole(),
        w=field["w"].numbers(vectors.shape[1]) if linear else None,
        norm_squared=field["norm_squared"].or_none(Field.number),
        primal=field["primal"].or_none(Field.number),
        dual=field["dual"].or_none(Field.number),
    )
    return Machine(*pair, support[places], vectors[places], solution)
