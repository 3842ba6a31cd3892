"""The parts that scene files and model files have in common: columns, settings and scaling."""

from collections.abc import Collection
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, Struct, structs

from svmplayground.errors import InputError
from svmplayground.formats.number_lists import NumberList, numbers
from svmplayground.formats.schema import Finite, Positive, checked, refuse, require_distinct, require_length
from svmplayground.scene.dataset import Dataset
from svmplayground.svm.base.sparse import MOST_COLUMNS
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.encoding.preparation import MOST_INDICATORS, Empty, Levels, Number, Preparation, Text
from svmplayground.svm.encoding.readings import Reading
from svmplayground.svm.encoding.sparse_columns import Sparse, Words
from svmplayground.svm.encoding.sparse_levels import Pairs, Sentences
from svmplayground.svm.kernels.parsing import FormulaError
from svmplayground.svm.models.model import Model
from svmplayground.svm.models.params import SETTINGS, Params

_DEFAULTS_BEFORE_VERSION_3 = {"text": "drop", "missing": "drop"}


class SavedScaling(Struct):
    shift: NumberList
    spread: NumberList


class _SavedNumber(Struct, tag_field="kind", tag="number"):
    fill: Finite | None
    marks_gaps: bool


class _SavedText(Struct, tag_field="kind", tag="text"):
    values: Annotated[tuple[str, ...], Meta(max_length=MOST_INDICATORS)]


class _SavedEmpty(Struct, tag_field="kind", tag="empty"):
    pass


class _SavedWords(Struct, tag_field="kind", tag="words"):
    words: tuple[str, ...]
    rarity: NumberList


class _SavedSparse(Struct, tag_field="kind", tag="sparse"):
    columns: Annotated[int, Meta(ge=1, le=MOST_COLUMNS)]
    spreads: NumberList | None


_SavedPreparation = _SavedNumber | _SavedText | _SavedEmpty | _SavedWords | _SavedSparse


class SavedReading(Struct):
    kind: Literal["number", "date", "time"] = "number"
    unit: str = ""
    decimal: Literal["", ".", ","] = ""
    order: Literal["", "dmy", "mdy"] = ""
    gaps: tuple[str, ...] = ()
    whole_percent: bool = False
    parts: tuple[str, ...] = ()


def read_reading(saved: SavedReading | None, version: int) -> Reading:
    return Reading(*structs.astuple(saved)) if saved else Reading(whole_percent=version < 3)


class SharedFields(Struct, kw_only=True):
    version: int
    params: dict[str, Any]  # `Params` judges the values
    features: Annotated[tuple[str, ...], Meta(min_length=1, description="a list of at least one name")]
    named_features: bool
    label: str | None
    index_base: Literal[0, 1] | None
    scaling: SavedScaling | None
    weight_name: str | None = None
    readings: list[SavedReading] | None = None
    preparation: list[_SavedPreparation] | None = None


def column_fields(owner: Dataset | Model) -> dict[str, Any]:
    return {
        "features": owner.feature_names,
        "named_features": owner.named_features,
        "label": owner.label_name,
        "index_base": owner.index_base,
        **({} if owner.weight_name is None else {"weight_name": owner.weight_name}),
        **({"readings": [own.unusual() for own in owner.readings]} if owner.readings else {}),
    }


def read_columns(saved: SharedFields) -> dict[str, Any]:
    """Keywords for a Dataset or a Model."""
    readings = saved.readings or [None] * len(saved.features) * (saved.version < 3)
    if saved.readings is not None:
        require_length(saved.readings, len(saved.features), "readings")
    return {
        "readings": tuple(read_reading(own, saved.version) for own in readings),
        "feature_names": saved.features,
        "named_features": saved.named_features,
        "label_name": saved.label,
        "index_base": saved.index_base,
        "weight_name": saved.weight_name,
    }


def read_params(saved: SharedFields, required: Collection[str] = ()) -> Params:
    """Return the settings. Those that bear on the model, and those `required`, must be there."""
    given = {name: value for name, value in saved.params.items() if name in SETTINGS}
    given = _DEFAULTS_BEFORE_VERSION_3 | given if saved.version < 3 else given
    for name, resolved in (("gamma", Finite), ("scale", Literal["none", "standard", "minmax"])):
        if name in given:
            checked(given[name], resolved, f"params.{name}")
    try:
        params = Params(**given)
    except FormulaError:  # it names its own place
        raise
    except InputError as error:
        raise InputError(f"params.{error}") from None
    for name in (*required, *params.in_use()):
        if name not in given:
            raise InputError(f"params.{name} is missing.")
    return params


def encoder_fields(encoder: Encoder) -> dict[str, Any]:
    scaling = None if encoder.scale == "none" else {"shift": encoder.shift, "spread": encoder.spread}
    preparation = [column.saved() for column in encoder.columns]
    return {"scaling": scaling} | ({"preparation": preparation} if preparation else {})


def read_encoder(saved: SharedFields, scale: str, levels: Levels | None = None) -> Encoder:
    """`levels` are a scene's. A model knows only the values that have indicators."""
    columns: tuple[Preparation, ...] = ()
    features = len(saved.features)
    if saved.preparation is not None:
        require_length(saved.preparation, features, "preparation")
        columns = tuple(_preparation(own, at, levels) for at, own in enumerate(saved.preparation))
    elif levels:
        refuse("preparation", "a list where there are text columns", None)
    if scale == "none":
        if saved.scaling is not None:
            refuse("scaling", 'null where params.scale is "none"', {})
        return Encoder(scale, np.zeros(features), np.ones(features), columns)
    if saved.scaling is None:
        refuse("scaling", "an object", None)
    shift = numbers(saved.scaling.shift, "scaling.shift", features)
    return Encoder(scale, shift, numbers(saved.scaling.spread, "scaling.spread", features, Positive), columns)


def _preparation(saved: _SavedPreparation, at: int, levels: Levels | None) -> Preparation:
    own, place = levels[at] if levels else None, f"preparation[{at}]"
    if levels is not None and isinstance(saved, _SavedText | _SavedWords | _SavedSparse) != (own is not None):
        raise InputError(f"{place} and levels disagree on whether the column is text.")
    if isinstance(saved, _SavedWords):
        require_distinct(saved.words, f"{place}.words")
        return Words(
            Sentences(own or ()),
            saved.words,
            numbers(saved.rarity, f"{place}.rarity", len(saved.words), Positive),
        )
    if isinstance(saved, _SavedSparse):
        spreads = (
            None
            if saved.spreads is None
            else numbers(saved.spreads, f"{place}.spreads", saved.columns, Positive)
        )
        return Sparse(Pairs(own or ()), saved.columns, spreads)
    if isinstance(saved, _SavedText):
        require_distinct(saved.values, f"{place}.values")
        own = saved.values if own is None else own
        if strangers := set(saved.values).difference(own):
            refuse(f"{place}.values", "among the column's levels", min(strangers))
        return Text(own, tuple(map(own.index, saved.values)))
    return Number(saved.fill, saved.marks_gaps) if isinstance(saved, _SavedNumber) else Empty()
