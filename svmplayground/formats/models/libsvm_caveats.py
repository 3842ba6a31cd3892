"""Where LIBSVM's tools would predict otherwise than the model does."""

from dataclasses import replace

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.formats.models.labels import about_columns
from svmplayground.formats.models.libsvm_model import feature_indices, has_range, range_ends
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.models.model import Model

_MOST_CELLS = 200_000
_MOST_ROWS = 1000
_HARMLESS = 0.01  # a change in f, as a share of the way from the boundary to the margin, or of f beyond it
_HARMLESS_IN_REGRESSION = 1e-4  # as a share of f's range


def libsvm_caveats(model: Model, probes: Floats | None, pause: Pause = lambda: None) -> list[str]:
    indices, caveats = feature_indices(model), about_columns(model)
    if model.sigmoids is not None:
        caveats.append(
            "The LIBSVM file leaves the probabilities out. Export as .json, .py or .onnx to keep them."
        )
    if not has_range(model):
        if model.kernel.is_radial and model.index_base is not None:
            caveats.append(
                f"LIBSVM's RBF kernel counts every feature in a row: if your data has indices above "
                f"{max(indices)}, remove them before running svm-predict."
            )
        return caveats
    if 0 in indices and model.encoder.shift[indices.index(0)] != 0:
        caveats.append(
            "svm-scale does not scale feature 0 in a row that leaves it out: write 0:0 in such rows, "
            "or export as .onnx, .py or .json."
        )
    if probes is None:
        probes = model.encoder.undo(model.vectors)
    if not len(probes):  # no support vector, so f is level
        return caveats
    rows = max(1, min(_MOST_ROWS, _MOST_CELLS // len(indices)))
    probes = probes[:: len(probes) // rows + 1]
    exact = model.decision(probes, pause)
    rounded = replace(model, encoder=Encoder.none(len(indices))).decision(
        _through_svm_scale(model, probes), pause
    )
    error = np.abs(rounded - exact)
    allowed = (
        _HARMLESS * np.maximum(np.abs(exact), 1) if model.classes else _HARMLESS_IN_REGRESSION * np.ptp(exact)
    )
    if not (error <= allowed).all():
        caveats.append(
            f"svm-scale keeps six digits, which moves f by up to {error.max():.2g} on the training rows, "
            f"so svm-predict may give other {'classes' if model.classes else 'numbers'}. "
            "Export as .onnx, .py or .json, which keep every digit."
        )
    elif not model.params.task.has_truth and ((exact >= 0) != (rounded >= 0)).any():
        caveats.append(
            "svm-scale keeps six digits, so svm-predict calls some training rows on the boundary outliers. "
            "Export as .onnx, .py or .json, which keep every digit."
        )
    return caveats


def _through_svm_scale(model: Model, X: Floats) -> Floats:
    low, high = range_ends(model)
    with np.errstate(all="ignore"):
        scaled = np.where(low == high, 0.0, -1 + 2 * (X - low) / (high - low))
    return np.array([float(f"{value:g}") for value in scaled.ravel().tolist()]).reshape(X.shape)
