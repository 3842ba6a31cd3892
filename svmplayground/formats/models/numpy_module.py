"""A model as a Python module that needs only numpy."""

import numpy as np

from svmplayground.formats.kernel_source import kernel_source
from svmplayground.formats.models.distances import may_expand_squares
from svmplayground.formats.models.labels import label_type, label_values
from svmplayground.formats.source_code import from_template, table_source
from svmplayground.svm.model import Model
from svmplayground.svm.outcome import Pause

_FEW_FEATURES = 4  # up to here, exact differences cost little more than a matrix product


def module_bytes(model: Model, labels: np.ndarray, pause: Pause = lambda: None) -> bytes:
    source = from_template(
        "module.py.txt",
        settings=_settings(model),
        features=repr(list(model.feature_names)),
        by_name=model.named_features,
        classes=f"np.array({label_values(labels)!r}, dtype={label_type(labels)!r})",
        shift=model.encoder.shift.tolist(),
        spread=model.encoder.spread.tolist(),
        bias=[float(machine.bias) for machine in model.machines],
        rule=model.output.python_source.replace("\n", "\n    "),
        machines=_machines(model, pause),
    )
    return source.encode()


def _settings(model: Model) -> str:
    """For a docstring, which the name of a class must not end."""
    line = ", ".join(f"{name} = {value}" for name, value in model.params.in_use().items())
    return line.replace("\\", "\\\\").replace('"', '\\"')


def _machines(model: Model, pause: Pause) -> str:
    if model.kernel.has_weights:
        weights = np.array([machine.w for machine in model.machines])
        return from_template("linear_machines.py.txt", weights=table_source(weights, pause))
    expand = len(model.feature_names) > _FEW_FEATURES and may_expand_squares(model)
    terms = [np.column_stack([model.places_of(machine), machine.coef]) for machine in model.machines]
    return from_template(
        "kernel_machines.py.txt",
        kernel=kernel_source(model.kernel, "_kernel", expand),
        vectors=table_source(model.vectors, pause),
        terms=table_source(np.concatenate(terms), pause),
        starts=np.cumsum([0, *map(len, terms[:-1])]).tolist(),
    )
