"""Writes a model in the format that its suffix names."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.errors import InputError
from svmplayground.formats.atomic import write_atomically
from svmplayground.formats.models.catalogue import model_format, onnx_objection
from svmplayground.formats.models.json_model import json_bytes
from svmplayground.formats.models.labels import are_portable, labels_from_names
from svmplayground.formats.models.libsvm_caveats import libsvm_caveats
from svmplayground.formats.models.libsvm_model import libsvm_objection, save_libsvm
from svmplayground.formats.models.numpy_module import module_bytes
from svmplayground.notes import Note
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.models.model import Model


def save_model(
    model: Model,
    path: Path | str,
    warnings: Sequence[str] = (),
    labels: np.ndarray | None = None,
    probes: Floats | None = None,
    pause: Pause = lambda: None,
) -> list[Note]:
    """Write the file, and return its caveats.

    `warnings` are kept for the report of the reloaded model. `labels` are what to return for each class.
    `probes` are training rows in their own units, on which a format's precision is judged.
    If `pause` interrupts, no file is touched.
    """
    path = Path(path)
    suffix = model_format(path).suffix
    if not model.kernel.can_be_saved:
        raise InputError(f"Cannot write {path}: the kernel is a Python function, which no file can hold.")
    if model.status != "converged":
        raise InputError(
            f"Cannot write {path}: only a converged model is exported, and this is {model.status}."
        )
    if suffix == ".onnx" and (objection := onnx_objection(model)):
        raise InputError(f"Cannot write {path}: {objection}")
    caveats = [] if suffix == ".json" else _tied_regions(model)
    if suffix == ".model":
        caveats += [] if libsvm_objection(model) else libsvm_caveats(model, probes, pause)
        return [*(Note("export", sentence) for sentence in caveats), *save_libsvm(model, path, pause)]
    if labels is None:
        labels = labels_from_names(model.classes)
    elif not are_portable(labels):
        labels = np.array(model.classes)
        caveats.append(
            f"{path.name} returns the classes as text: a file holds only text and numbers as labels."
        )
    if suffix == ".json":
        content = json_bytes(model, labels, warnings or model.stored_warnings or (), pause)
    elif suffix == ".py":
        content = module_bytes(model, labels, pause)
    else:
        from svmplayground.formats.models.onnx_graph import onnx_bytes  # onnx is slow to import

        content = onnx_bytes(model, labels)
    pause()
    write_atomically(path, content)
    return [Note("export", sentence) for sentence in caveats]


def _tied_regions(model: Model) -> list[str]:
    """Two scores that are constant and equal leave the choice to rounding, which differs between programs."""
    if model.scheme.by_duels:
        return []
    flat = [machine for machine in model.machines if len(machine.support) and model.is_flat(machine)]
    for first, second in combinations(flat, 2):
        f = model.decision(model.encoder.undo(model.vectors_of(first)[:1]))[0]
        if abs(f[first.positive] - f[second.positive]) < 1e-6:
            return [
                f"The machines of {model.classes[first.positive]} and {model.classes[second.positive]} have "
                "w = 0 and tie everywhere, so where they lead another program may pick either class. "
                "Train one-vs-one, or with the RBF kernel."
            ]
    return []
