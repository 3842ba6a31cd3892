"""A model as a Python module that needs only numpy."""

from typing import TYPE_CHECKING

import numpy as np

from svmplayground.formats.models.json_model import support_vectors, vector_places
from svmplayground.formats.models.labels import label_type, label_values
from svmplayground.formats.source_code import from_template, table_source
from svmplayground.svm.kernels import PARAMETERS

if TYPE_CHECKING:
    from svmplayground.svm.model import Model

_KERNELS = {
    "poly": "return (GAMMA * (Z @ VECTORS.T) + COEF0) ** DEGREE",
    "sigmoid": "return np.tanh(GAMMA * (Z @ VECTORS.T) + COEF0)",
    "rbf": (
        "# Differences are taken first, since expanding the square would lose digits.\n"
        "    distances = sum(np.subtract.outer(z, v) ** 2 for z, v in zip(Z.T, VECTORS.T))\n"
        "    return np.exp(-GAMMA * distances)"
    ),
}
_RULES = {
    "binary": "return CLASSES[(f >= 0).astype(int)]",
    "ovo": (
        "votes = np.zeros((len(f), len(CLASSES)), dtype=int)\n"
        "    for machine, (earlier, later) in enumerate(zip(*np.triu_indices(len(CLASSES), 1))):\n"
        "        votes[:, later] += f[:, machine] >= 0\n"
        "        votes[:, earlier] += f[:, machine] < 0\n"
        "    return CLASSES[votes.argmax(axis=1)]"
    ),
}


def module_bytes(model: "Model", labels: np.ndarray) -> bytes:
    source = from_template(
        "module.py.txt",
        settings=", ".join(f"{name} = {value}" for name, value in model.params.in_use().items()),
        features=repr(list(model.feature_names)),
        by_name=model.named_features,
        classes=f"np.array({label_values(labels)!r}, dtype={label_type(labels)!r})",
        shift=model.scaling.shift.tolist(),
        spread=model.scaling.spread.tolist(),
        bias=[float(machine.bias) for machine in model.machines],
        rule=_RULES.get(model.mode, "return CLASSES[f.argmax(axis=1)]"),
        machines=_machines(model),
    )
    return source.encode()


def _machines(model: "Model") -> str:
    kernel, settings = model.params.kernel, model.params.in_use()
    if kernel == "linear":
        weights = np.array([machine.w for machine in model.machines])
        return from_template("linear_machines.py.txt", weights=table_source(weights))
    terms = [np.column_stack([vector_places(model, machine), machine.coef]) for machine in model.machines]
    return from_template(
        "kernel_machines.py.txt",
        kernel=_KERNELS[kernel],
        parameters="\n".join(f"{name.upper()} = {settings[name]!r}" for name in PARAMETERS[kernel]),
        vectors=table_source(support_vectors(model)),
        terms=table_source(np.concatenate(terms)),
        starts=np.cumsum([0, *map(len, terms[:-1])]).tolist(),
    )
