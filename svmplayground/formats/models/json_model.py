"""The `.json` model, the one format that is read back. docs/file-formats.md describes it."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, cast

import numpy as np
from msgspec import Meta, Struct

from svmplayground.arrays import Floats, Ints
from svmplayground.errors import InputError
from svmplayground.formats.document_limits import file_bytes
from svmplayground.formats.json_document import document_bytes, parse_document
from svmplayground.formats.models.labels import label_type, label_values, read_labels
from svmplayground.formats.number_lists import NumberList, indices, matrix, numbers
from svmplayground.formats.schema import (
    LARGEST_WHOLE,
    Count,
    Finite,
    NotNegative,
    Positive,
    refuse,
    require_distinct,
    require_length,
)
from svmplayground.formats.shared_fields import (
    SharedFields,
    column_fields,
    encoder_fields,
    read_columns,
    read_encoder,
    read_params,
)
from svmplayground.svm.base.labels import MAX_CLASSES
from svmplayground.svm.base.outcome import Pause, Solution, Stop
from svmplayground.svm.base.sparse import SparseRows, csr, is_sparse
from svmplayground.svm.encoding.profile import Profile
from svmplayground.svm.kernels import Kernel
from svmplayground.svm.models.model import Machine, Model
from svmplayground.svm.models.probability import Sigmoids
from svmplayground.tables.columns.table import Progress

VERSION = 3

_KIND = "model"
_PROFILE = "typical", "low", "high"


class _SavedSparseRows(Struct):
    starts: NumberList
    columns: NumberList
    values: NumberList


class _SavedMachine(Struct, kw_only=True):
    positive: Count
    negative: Count | None
    vectors: NumberList
    coef: NumberList
    b: Finite
    w: NumberList | _SavedSparseRows | None = None
    norm_squared: Finite | None
    primal: Finite | None
    dual: Finite | None
    iterations: Count
    C: Positive = 1.0


class _SavedSigmoids(Struct):
    slope: NumberList
    offset: NumberList


class _SavedProfile(Struct):
    typical: NumberList
    low: NumberList
    high: NumberList


class _SavedModel(SharedFields, kw_only=True):
    classes: Annotated[tuple[str, ...], Meta(max_length=MAX_CLASSES)]
    class_values: list[Any]
    class_type: str
    indefinite: bool
    warnings: tuple[str, ...]
    machines: list[_SavedMachine]
    support: NumberList
    vectors: NumberList | _SavedSparseRows
    sigmoids: _SavedSigmoids | None = None
    profile: _SavedProfile | None = None


def json_bytes(
    model: Model, labels: np.ndarray, warnings: Sequence[str], pause: Pause = lambda: None
) -> bytes:
    content = {
        **column_fields(model),
        "classes": model.classes,
        "class_values": label_values(labels),
        "class_type": label_type(labels),
        "params": model.own_params.in_use(),
        **encoder_fields(model.encoder),
        **(
            {}
            if model.profile is None
            else {"profile": {name: getattr(model.profile, name) for name in _PROFILE}}
        ),
        "indefinite": bool(model.indefinite),
        "warnings": tuple(warnings),
        "machines": [_machine_fields(model, machine) for machine in model.machines],
        **({} if model.sigmoids is None else {"sigmoids": asdict(model.sigmoids)}),
        "support": model.support,
        "vectors": _sparse_fields(model.vectors.matrix) if is_sparse(model.vectors) else model.vectors,
    }
    return document_bytes(_KIND, VERSION, content, pause)


def _machine_fields(model: Model, machine: Machine) -> dict[str, Any]:
    solution = machine.solution
    # Flatness is judged from f at the training points, which the file does not hold.
    norm_squared = 0.0 if model.is_flat(machine) else solution.norm_squared
    figures = {"norm_squared": norm_squared, "primal": solution.primal, "dual": solution.dual}
    return {
        "positive": machine.positive,
        "negative": machine.negative,
        "vectors": model.places_of(machine),
        "coef": machine.coef,
        "b": machine.bias,
        "w": _sparse_fields(csr(machine.w[None]))
        if model.encoder.is_sparse and machine.w is not None
        else machine.w,
        **{name: x if x is not None and math.isfinite(x) else None for name, x in figures.items()},
        "iterations": int(solution.iterations),
        **({} if solution.price_factor == 1 else {"C": solution.price_factor}),
    }


def _sparse_fields(matrix: Any) -> dict[str, Any]:
    return {"starts": matrix.indptr, "columns": matrix.indices, "values": matrix.data}


def _sparse_rows(saved: _SavedSparseRows, place: str, rows: int, width: int) -> SparseRows:
    columns = indices(saved.columns, f"{place}.columns", width)
    starts = indices(saved.starts, f"{place}.starts", len(columns) + 1, rows + 1)
    if starts[0] or starts[-1] != len(columns) or (np.diff(starts) < 0).any():
        raise InputError(f"{place}.starts must rise from 0 to the number of values.")
    found = csr((numbers(saved.values, f"{place}.values", len(columns)), columns, starts), (rows, width))
    found.sum_duplicates()
    return SparseRows(found)


def read_model(path: Path | str, progress: Progress | None = None) -> tuple[Model, np.ndarray]:
    """The model, and what to return for each of its classes."""
    if Path(path).suffix.lower() in (".onnx", ".py", ".model"):
        raise InputError(f"Cannot read {path}: only a model saved as .json can be opened again.")
    return parse_document(
        file_bytes(path, _KIND, progress), str(path), _KIND, VERSION, _SavedModel, _model, progress
    )


def _model(saved: _SavedModel) -> tuple[Model, np.ndarray]:
    require_distinct(saved.classes, "classes")
    count, params = len(saved.classes), read_params(saved)
    if (count > 0) if params.task.has_target else (count < 2):
        refuse("classes", "empty in regression, and otherwise a list of at least 2", list(saved.classes))
    if params.task.verdicts and saved.classes != params.task.verdicts:
        refuse("classes", " and then ".join(params.task.verdicts), list(saved.classes))
    encoder = read_encoder(saved, params.scale)
    params.make_kernel().check_width(encoder.width)
    support = indices(saved.support, "support", LARGEST_WHOLE)
    require_distinct(saved.support, "support")
    if encoder.is_sparse == isinstance(saved.vectors, list):
        raise InputError("vectors must be sparse where a column holds words or sparse rows, and only then.")
    if isinstance(saved.vectors, list):
        vectors = matrix(saved.vectors, "vectors", len(support), encoder.width)
    else:
        params.make_kernel().check_sparse()
        vectors = cast(Floats, _sparse_rows(saved.vectors, "vectors", len(support), encoder.width))
    pairs = params.scheme(count).pairs(count)
    require_length(saved.machines, len(pairs), "machines")
    machines = tuple(
        _machine(machine, f"machines[{at}]", pairs[at], support, vectors, params.kernel_kind)
        for at, machine in enumerate(saved.machines)
    )
    used = np.unique(np.concatenate([machine.support for machine in machines]))
    order = np.argsort(support)
    model = Model(
        params,
        encoder,
        saved.classes,
        machines,
        used,
        vectors[order[np.searchsorted(support[order], used)]],
        indefinite=saved.indefinite,
        stored_warnings=saved.warnings,
        sigmoids=_sigmoids(saved, params.probability),
        profile=_profile(saved),
        **read_columns(saved),
    )
    return model, read_labels(saved.class_values, saved.class_type, count)


def _profile(saved: _SavedModel) -> Profile | None:
    if saved.profile is None:
        return None
    return Profile.known(
        *(numbers(getattr(saved.profile, name), f"profile.{name}", len(saved.features)) for name in _PROFILE)
    )


def _sigmoids(saved: _SavedModel, expected: bool) -> Sigmoids | None:
    if (saved.sigmoids is not None) != expected:
        raise InputError("sigmoids must be there if params.probability is true, and only then.")
    if saved.sigmoids is None:
        return None
    slope = numbers(saved.sigmoids.slope, "sigmoids.slope", len(saved.machines), NotNegative)
    return Sigmoids(slope, numbers(saved.sigmoids.offset, "sigmoids.offset", len(saved.machines)))


def _machine(
    saved: _SavedMachine,
    place: str,
    pair: tuple[int, int | None],
    support: Ints,
    vectors: Floats,
    kernel: type[Kernel],
) -> Machine:
    for side, found, expected in zip(
        ("positive", "negative"), (saved.positive, saved.negative), pair, strict=True
    ):
        if found != expected:
            refuse(f"{place}.{side}", "null" if expected is None else str(expected), found)
    places = indices(saved.vectors, f"{place}.vectors", len(vectors))
    if (np.diff(support[places]) <= 0).any():
        raise InputError(f"{place}.vectors and support must both be in increasing order.")
    has_w = kernel.has_weights or (kernel.map_terms and saved.w is not None)  # else α gives it
    w, width = None, len(kernel.map_terms) or vectors.shape[1]
    if has_w and isinstance(saved.w, _SavedSparseRows):
        w = _sparse_rows(saved.w, f"{place}.w", 1, width).dense()[0]
    elif has_w:
        w = numbers(saved.w if isinstance(saved.w, list) else [], f"{place}.w", width)
    solution = Solution(
        Stop.CONVERGED,
        support[places],
        numbers(saved.coef, f"{place}.coef", len(places)),
        saved.b,
        saved.iterations,
        w=w,
        norm_squared=saved.norm_squared,
        primal=saved.primal,
        dual=saved.dual,
        price_factor=saved.C,
    )
    return Machine(*pair, support[places], solution)
