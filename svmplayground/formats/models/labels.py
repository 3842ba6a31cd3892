"""The values that a model returns for its classes, which need not be their names."""

import contextlib
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from svmplayground.formats.schema import refuse, require_length
from svmplayground.svm.models.model import Model

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,18}")
_NUMPY_TYPE = re.compile(r"bool|u?int(8|16|32|64)|float(16|32|64)|str|object")


def as_integers(classes: Sequence[str], bits: int) -> list[int] | None:
    """The signed integers of this width that the names spell, if they all do."""
    if not all(_INTEGER.fullmatch(name) for name in classes):
        return None
    numbers = [int(name) for name in classes]
    return numbers if all(-(2 ** (bits - 1)) <= number < 2 ** (bits - 1) for number in numbers) else None


def labels_from_names(classes: Sequence[str]) -> np.ndarray:
    integers = as_integers(classes, 64)
    return np.array(classes) if integers is None else np.array(integers, dtype=np.int64)


def label_type(labels: np.ndarray) -> str:
    return "str" if labels.dtype.kind == "U" else labels.dtype.name


def label_values(labels: np.ndarray) -> list[Any]:
    return [value.item() if isinstance(value, np.generic) else value for value in labels.tolist()]


def are_portable(labels: np.ndarray) -> bool:
    """Whether they are texts, finite numbers or truth values."""
    return bool(_NUMPY_TYPE.fullmatch(label_type(labels))) and all(map(_is_plain, label_values(labels)))


def read_labels(values: list[Any], kind: str, count: int) -> np.ndarray:
    if not _NUMPY_TYPE.fullmatch(kind):
        refuse("class_type", "a numpy type such as int64, float64, bool, str or object", kind)
    require_length(values, count, "class_values")
    for at, value in enumerate(values):
        if not _fits(value, kind):
            refuse(f"class_values[{at}]", f"a label of type {kind}", value)
    return np.array(values, dtype=kind)


def _is_plain(value: Any) -> bool:
    return type(value) in (str, int, bool) or (type(value) is float and bool(np.isfinite(value)))


def _fits(value: Any, kind: str) -> bool:
    with contextlib.suppress(ValueError, OverflowError), np.errstate(over="ignore"):
        return _is_plain(value) and np.array([value], dtype=kind).tolist() == [value]
    return False


def about_columns(model: Model) -> list[str]:
    """Return a sentence on each column that an export takes as another number than it looks."""
    meanings = {"date": "a date, as days since 1970-01-01", "time": "a time, as a share of a day"}
    sentences = []
    for name, reading in zip(model.feature_names, model.readings, strict=False):
        if reading.is_moment or reading.unit:
            unit = "a share: 12% is 0.12" if reading.unit == "%" else f"in {reading.unit}"
            sentences.append(f"{name!r} is {meanings.get(reading.kind, unit)}.")
    return sentences
