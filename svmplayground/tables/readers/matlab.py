"""MATLAB's .mat files: a matrix of features, and a vector of labels beside it."""

import io
import math
import pickle
import re
import struct
import subprocess
import sys
from dataclasses import replace
from typing import Any

import numpy as np

from svmplayground.errors import InputError
from svmplayground.notes import Note
from svmplayground.phrases import listed, quoted
from svmplayground.tables.cells.words import is_label_name
from svmplayground.tables.columns.stored import stored_table
from svmplayground.tables.columns.table import Progress, ReadOptions, Table
from svmplayground.tables.refusals import check_size, choice_note, damage_explained, no_such

_NUMBERS = re.compile(r"double|single|u?int\d+|logical|sparse")
_LABEL_WORD = re.compile(r"labels?|targets?|^y|y$", re.IGNORECASE)
_FEATURE_WORD = re.compile(r"data|features?|inputs?|^x|x$", re.IGNORECASE)
_LOAD = """
import io, pickle, sys, scipy.io
found = scipy.io.loadmat(io.BytesIO(sys.stdin.buffer.read()), variable_names=sys.argv[1:])
pickle.dump([found[name] for name in sys.argv[1:]], sys.stdout.buffer)
"""


def looks_like_matlab(data: bytes) -> bool:
    """Version 4 has no signature, but starts with a type, two sizes, a flag and the length of a name."""
    if data.startswith(b"MATLAB 5.0 MAT-file") or len(data) < 22:
        return len(data) >= 22
    for order in "<>":
        kind, rows, columns, is_complex, length = struct.unpack_from(f"{order}5I", data)
        if kind % 1000 < 60 and kind < 2000 and is_complex < 2 and 1 < length < 64 and rows * columns:
            return bool(re.fullmatch(rb"[A-Za-z]\w*\0", data[20 : 20 + length]))
    return False


def read_matlab(name: str, data: bytes, options: ReadOptions, progress: Progress) -> Table:
    from scipy.io import whosmat

    with damage_explained("MATLAB file"):
        variables = [
            found for found in whosmat(io.BytesIO(data)) if found[0].isidentifier() and found[0][0] != "_"
        ]
    numeric = {key: shape for key, shape, kind in variables if _NUMBERS.fullmatch(kind) and len(shape) == 2}
    vectors = {
        key: max(shape)
        for key, shape, kind in variables
        if shape and max(shape) == math.prod(shape) > 1 and (key in numeric or kind in ("cell", "char"))
    }
    matrices = [key for key, shape in numeric.items() if min(shape) > 1]
    matrices = matrices or [key for key in vectors if key in numeric and not _is_label(key)]
    if not matrices:
        held = listed([f"{quoted(key)} ({kind})" for key, _, kind in variables]) or "nothing"
        raise InputError(f"There is no matrix of numbers, only {held}. Save a matrix X and a vector y.")
    if options.sheet is not None and options.sheet not in matrices:
        raise no_such("matrix", options.sheet, matrices)
    # The data for this purpose comes first, then X itself, then the largest.
    chosen = options.sheet or min(
        matrices,
        key=lambda key: (options.purpose not in key.lower(), key.lower() != "x", -math.prod(numeric[key])),
    )
    fitting = [key for key, length in vectors.items() if length in numeric[chosen] and key != chosen]
    label = _label_for(chosen, fitting, alone=len(matrices) == 1)
    shape = numeric[chosen]
    turned = vectors[label] != shape[0] if label else shape[0] == 1
    rows, width = shape[::-1] if turned else shape
    check_size(rows, width)

    # A vector with no telling name may be the label as well as any column, so the usual guess decides.
    beside = [label] if label else [key for key in fitting if vectors[key] == rows]
    matrix, *others = _loaded(data, [chosen, *beside])
    arrays = [*(matrix if turned else matrix.T), *(vector.ravel() for vector in others)]
    header = [*(f"x{position}" for position in range(1, width + 1)), *(["y"] if label else beside)]
    table = stored_table(name, "matlab", header, arrays, progress)
    notes = choice_note("matrix", chosen, [key for key in matrices if key != chosen and not options.sheet])
    if turned and label:
        notes += (
            Note("turned", f"Each column of {quoted(chosen)} was read as a row, to match {quoted(label)}."),
        )
    columns = table.columns
    if label:
        columns = (*columns[:-1], replace(columns[-1], suggested_role="label"))
    used = ReadOptions(sheet=chosen)
    return replace(table, options=used, columns=columns, sheets=tuple(matrices), notes=notes + table.notes)


def _is_label(name: str) -> bool:
    return is_label_name(name) or bool(_LABEL_WORD.search(name))


def _label_for(matrix: str, vectors: list[str], alone: bool) -> str | None:
    """y goes with X, and y_val with X_val."""
    labels = [*filter(_is_label, vectors)]
    stem = _FEATURE_WORD.sub("", matrix, count=1).strip("_").lower()
    paired = [key for key in labels if _LABEL_WORD.sub("", key, count=1).strip("_").lower() == stem]
    found = paired or (labels if alone else [])
    return found[0] if len(found) == 1 else None


def _loaded(data: bytes, names: list[str]) -> list[np.ndarray]:
    """In a process of its own, since some damaged files crash the library."""
    done = subprocess.run(
        [sys.executable, "-P", "-c", _LOAD, *names], input=data, capture_output=True, check=False
    )
    if done.returncode:
        reason = done.stderr.decode("ascii", "replace").strip().rpartition("\n")[2]
        raise InputError(f"The MATLAB file is damaged ({reason or 'its values cannot be read'}).")
    with damage_explained("MATLAB file"):
        return [*map(_dense, names, pickle.loads(done.stdout))]


def _dense(name: str, value: Any) -> np.ndarray:
    if hasattr(value, "toarray"):
        value.tocsc().check_format()
        value = value.toarray()
    if value.dtype.kind == "c":
        raise InputError(f"{quoted(name)} holds complex numbers, which cannot be read.")
    if value.dtype != object:
        return value
    if any(cell.size > 1 for cell in value.flat):
        raise InputError(f"Each cell of {quoted(name)} must hold one number or one text.")
    return np.fromiter((cell.item() if cell.size else None for cell in value.flat), object)
