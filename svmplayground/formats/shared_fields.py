"""The parts that scene files and model files have in common: columns, settings and scaling."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, structs

from svmplayground.errors import InputError
from svmplayground.formats.number_lists import NumberList, numbers
from svmplayground.formats.schema import Finite, Positive, refuse
from svmplayground.scene.dataset import Dataset
from svmplayground.svm.model import Model
from svmplayground.svm.params import Params
from svmplayground.svm.scaling import Scaling

_FIRST_KERNELS = ("linear", "poly", "rbf", "sigmoid")

Setting = Finite | str  # such as "inf"; `Params` judges the value


class SavedParams(Struct, kw_only=True):
    """A field that an older file may lack needs a default. UNSET stands for that of `Params`."""

    kernel: str
    C: Setting
    gamma: Finite | UnsetType = UNSET
    degree: Setting | UnsetType = UNSET
    coef0: Setting | UnsetType | None = UNSET
    multiclass: str
    scale: Literal["none", "standard", "minmax"]
    class_weight: str | dict[str, Positive]
    tol: Setting
    loss: str | UnsetType = UNSET


class SavedScaling(Struct):
    shift: NumberList
    spread: NumberList


class SharedFields(Struct, kw_only=True):
    features: Annotated[tuple[str, ...], Meta(min_length=1, description="a list of at least one name")]
    named_features: bool
    label: str | None
    index_base: Literal[0, 1] | None
    scaling: SavedScaling | None
    weight_name: str | None = None


def column_fields(owner: Dataset | Model) -> dict[str, Any]:
    return {
        "features": owner.feature_names,
        "named_features": owner.named_features,
        "label": owner.label_name,
        "index_base": owner.index_base,
        **({} if owner.weight_name is None else {"weight_name": owner.weight_name}),
    }


def read_columns(saved: SharedFields) -> dict[str, Any]:
    """Keywords for a Dataset or a Model."""
    return {
        "feature_names": saved.features,
        "named_features": saved.named_features,
        "label_name": saved.label,
        "index_base": saved.index_base,
        "weight_name": saved.weight_name,
    }


def least_version(params: Params, weighted: bool) -> int:
    """A file is written in the oldest version that holds it, so that older programs open all that they can."""
    named_weights = not isinstance(params.class_weight, str)
    return (
        2 if weighted or named_weights or params.loss != "hinge" or params.kernel not in _FIRST_KERNELS else 1
    )


def read_params(saved: SavedParams) -> Params:
    given = {name: value for name, value in structs.asdict(saved).items() if value is not UNSET}
    try:
        params = Params(**given)
    except InputError as error:
        raise InputError(f"params.{error}") from None
    for name in ("gamma", "degree", "coef0"):
        if name in params.in_use() and name not in given:
            raise InputError(f"params.{name} is missing.")
    return params


def scaling_field(scaling: Scaling) -> dict[str, Any] | None:
    return None if scaling.kind == "none" else {"shift": scaling.shift, "spread": scaling.spread}


def read_scaling(saved: SavedScaling | None, kind: str, features: int) -> Scaling:
    if kind == "none":
        if saved is not None:
            refuse("scaling", 'null where params.scale is "none"', {})
        return Scaling.none(features)
    if saved is None:
        refuse("scaling", "an object", None)
    shift = numbers(saved.shift, "scaling.shift", features)
    return Scaling(kind, shift, numbers(saved.spread, "scaling.spread", features, Positive))
