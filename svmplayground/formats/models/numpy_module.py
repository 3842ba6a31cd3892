"""A model as a Python module that needs only numpy."""

import numpy as np

from svmplayground.formats.kernel_source import kernel_source, map_source
from svmplayground.formats.models.labels import about_columns, label_type, label_values
from svmplayground.formats.source_code import (
    encoder_source,
    from_template,
    needs_reader,
    standalone_source,
    table_source,
)
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.base.sparse import csr, is_sparse
from svmplayground.svm.kernels.typed import TYPED
from svmplayground.svm.models.model import Model
from svmplayground.svm.models.probability import logistic
from svmplayground.tables.cells.reading import in_order

_FEW_FEATURES = 4  # up to here, exact differences cost little more than a matrix product


def module_bytes(model: Model, labels: np.ndarray, pause: Pause = lambda: None) -> bytes:
    source = from_template(
        "module.py.txt",
        settings=_settings(model),
        about_columns="".join(f"\n{line}" for line in about_columns(model))
        .replace("\\", "\\\\")
        .replace('"', '\\"'),
        features=repr(list(model.feature_names)),
        classes=f"CLASSES = np.array({label_values(labels)!r}, dtype={label_type(labels)!r})\n"
        if len(labels)
        else "",
        about_rule=model.output.rule,
        bias=[float(machine.bias) for machine in model.machines],
        rule=model.output.python_source.replace("\n", "\n    "),
        why_not_finite=model.kernel.why_not_finite,
        probabilities=_probabilities(model),
        machines=_machines(model, pause),
        **_encoding(model),
    )
    return source.encode()


def _probabilities(model: Model) -> str:
    if model.sigmoids is None:
        return ""
    return from_template(
        "module_probabilities.py.txt",
        combine=model.output.combine.__name__,
        functions=standalone_source(logistic, model.output.combine),
        slope=model.sigmoids.slope.tolist(),
        offset=model.sigmoids.offset.tolist(),
    )


def _encoding(model: Model) -> dict[str, str]:
    encoder = model.encoder
    if needs_reader(encoder, model.readings):
        typical = model.filled(np.full(len(encoder.shift), np.nan))
        preparation = encoder_source(
            encoder,
            model.feature_names,
            model.named_features,
            "FEATURES",
            model.readings,
            model.limits,
            typical,
        )
        decision = "    f = _sums(prepared(X)) + BIAS"
        return {"scaling": "", "decision": decision, "preparation": f"{preparation}\n\n"}
    scaling = f"SHIFT = np.array({encoder.shift.tolist()})\nSPREAD = np.array({encoder.spread.tolist()})\n"
    gaps = np.full(len(encoder.shift), np.nan)
    fills = model.filled(gaps) is not gaps
    return {
        "scaling": scaling
        + (f"FILL = np.array({model.filled(gaps).tolist()})  # for a gap\n" if fills else ""),
        "decision": from_template(
            "module_scaling.py.txt",
            table="in_order(X, FEATURES)" if model.named_features else "X",
            filling="    X = np.where(np.isnan(X), FILL, X)\n" if fills else "",
        ).rstrip(),
        "preparation": f"{standalone_source(in_order)}\n\n\n" if model.named_features else "",
    }


def _settings(model: Model) -> str:
    """For a docstring, which the name of a class must not end. Typed text stays out of the code."""
    settings = model.own_params.in_use()
    line = ", ".join(f"{name} = {value}" for name, value in settings.items() if name not in TYPED)
    return line.replace("\\", "\\\\").replace('"', '\\"')


def _machines(model: Model, pause: Pause) -> str:
    if model.encoder.is_sparse:
        sums = model.terms
        cells = (sums.vectors.matrix if is_sparse(sums.vectors) else csr(sums.vectors)).tocsc().tocoo()
        return from_template(
            "sparse_machines.py.txt",
            kernel=kernel_source(model.kernel, "_kernel", False),
            cells=table_source(np.column_stack([cells.col, cells.row, cells.data]), pause),
            count=len(sums.vectors),
            terms=table_source(np.column_stack([sums.places, sums.coef]), pause),
            starts=sums.starts[:-1].tolist(),
        )
    if model.kernel.has_weights:
        weights = np.array([*map(model.weights_of, model.machines)])
        return from_template("linear_machines.py.txt", weights=table_source(weights, pause))
    if model.kernel.map_terms:
        table = table_source(np.array([*map(model.weights_of, model.machines)]), pause)
        return from_template("map_machines.py.txt", phi=map_source(model.kernel, "_phi"), weights=table)
    expand = model.encoder.width > _FEW_FEATURES and may_expand_squares(model)
    terms = [np.column_stack([model.places_of(machine), machine.coef]) for machine in model.machines]
    return from_template(
        "kernel_machines.py.txt",
        kernel=kernel_source(model.kernel, "_kernel", expand),
        vectors=table_source(model.vectors, pause),
        terms=table_source(np.concatenate(terms), pause),
        starts=np.cumsum([0, *map(len, terms[:-1])]).tolist(),
    )


_HARMLESS = 1e-9  # an error in f


def may_expand_squares(model: Model) -> bool:
    """Whether ‖x‖² − 2xᵀz + ‖z‖², about the vectors' mean, keeps every digit of f that matters."""
    if not len(vectors := model.vectors):  # a huge tol leaves none
        return False
    heaviest = max(float(np.abs(machine.coef).sum()) for machine in model.machines)
    farthest = float(np.square(vectors - vectors.mean(axis=0)).sum(axis=1).max())
    return heaviest * model.kernel.distance_sensitivity * farthest * float(np.finfo(float).eps) < _HARMLESS
