"""A model as strict JSON values, for `Model.report()` and the commands."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from svmplayground.svm.models.model import Machine, Model


def model_report(model: Model, warnings: Sequence[str]) -> dict[str, Any]:
    return {
        "status": model.status,
        "classes": list(model.classes),
        "params": model.settings(),
        "n_support": len(model.support),
        "machines": [_machine_report(model, machine) for machine in model.machines],
        "warnings": list(warnings),
    }


def _machine_report(model: Model, machine: Machine) -> dict[str, Any]:
    solution = machine.solution
    entry: dict[str, Any] = {
        "positive": model.classes[machine.positive] if model.classes else None,
        "negative": None if machine.negative is None else model.classes[machine.negative],
        "support": machine.support.tolist(),
        "alpha": (
            np.abs(machine.coef) if model.classes and not model.scheme.is_joint else machine.coef
        ).tolist(),
        "b": _finite(machine.bias) if solution.stop.has_boundary else None,
    }
    if model.params.task.has_classes and not model.params.formulation.has_C:
        entry["C"] = _finite(solution.price_factor) if solution.stop.has_boundary else None
    if model.kernel.has_weights or model.kernel.map_terms:
        entry["w"] = (
            [*map(_finite, model.weights_of(machine).tolist())] if solution.stop.has_boundary else None
        )
    return entry | {
        "margin": _finite(model.margin(machine)),
        "primal": None if model.indefinite else _finite(solution.primal),
        "dual": _finite(solution.dual),
        "iterations": solution.iterations,
    }


def _finite(value: float | None) -> float | None:
    return value + 0.0 if value is not None and math.isfinite(value) else None  # + 0.0 turns −0.0 into 0.0
