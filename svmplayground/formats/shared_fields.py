"""The parts that scene files and model files have in common: columns, settings and scaling."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from svmplayground.errors import InputError
from svmplayground.formats.json_document import LARGEST_WHOLE, Field
from svmplayground.scene.dataset import Dataset
from svmplayground.svm.params import Params
from svmplayground.svm.scaling import Scaling

if TYPE_CHECKING:
    from svmplayground.svm.model import Model


def column_fields(owner: "Dataset | Model") -> dict[str, Any]:
    return {
        "features": owner.feature_names,
        "named_features": owner.named_features,
        "label": owner.label_name,
        "index_base": owner.index_base,
    }


def read_columns(root: Field) -> dict[str, Any]:
    """Keywords for a Dataset or a Model."""
    if not (names := root["features"].texts()):
        root["features"].refuse("a list of at least one name")
    return {
        "feature_names": names,
        "named_features": root["named_features"].flag(),
        "label_name": root["label"].or_none(Field.text),
        "index_base": root["index_base"].or_none(lambda base: base.whole(0, 1)),
    }


def read_params(field: Field, names: Iterable[str]) -> Params:
    """These settings, with γ and the scaling resolved; the others take their defaults."""
    values = {name: field[name].value for name in names}
    for name, value in values.items():
        if isinstance(value, list | dict) or (isinstance(value, int) and abs(value) > LARGEST_WHOLE):
            field[name].refuse("a setting")
    if "gamma" in values:
        field["gamma"].number()
    if values["scale"] == "auto":
        field["scale"].refuse("none, standard or minmax")
    try:
        return Params(**values)
    except InputError as error:
        raise InputError(f"{field.place}.{error}") from None


def scaling_field(scaling: Scaling) -> dict[str, Any] | None:
    return None if scaling.kind == "none" else {"shift": scaling.shift, "spread": scaling.spread}


def read_scaling(field: Field, kind: str, features: int) -> Scaling:
    if kind == "none":
        if field.value is not None:
            field.refuse('null where params.scale is "none"')
        return Scaling.none(features)
    spread = field["spread"].numbers(features)
    if (spread <= 0).any():
        field["spread"].items()[np.argmax(spread <= 0)].refuse("a positive number")
    return Scaling(kind, field["shift"].numbers(features), spread)
