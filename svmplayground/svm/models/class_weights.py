"""Weights for classes by name, as people give them."""

import math
import re
import reprlib
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

from svmplayground.errors import InputError
from svmplayground.svm.base.labels import as_number, class_name

PRESETS = ("none", "balanced")

NamedWeights = tuple[tuple[str, float], ...]

# A name may hold commas and equals signs itself: a weight ends where a number is followed by a comma.
_ENTRY = re.compile(r"(.+?)=\s*([+-]?[\d.]+(?:[eE][+-]?\d+)?)\s*(?:,|$)", re.DOTALL)


def checked_class_weight(given: Any) -> str | NamedWeights:
    """Read class weights from a preset, a mapping, pairs, or text such as yes=5,no=1."""
    if isinstance(given, str):
        if given in PRESETS:
            return given
        pairs = _parsed(given)
    elif isinstance(given, Mapping):
        pairs = list(given.items())
    elif isinstance(given, tuple) and all(isinstance(pair, tuple) and len(pair) == 2 for pair in given):
        pairs = list(given)
    else:
        raise _refusal(given)
    weights: dict[str, float] = {}
    for label, weight in pairs:
        name = class_name(label)
        if isinstance(weight, bool) or not isinstance(weight, Real) or not 0 < weight <= 1.7e308:  # type: ignore[operator]
            raise InputError(
                f"class_weight must give “{name}” a positive number, not {reprlib.repr(weight)}."
            )
        if name in weights:
            raise InputError(f"class_weight names “{name}” twice.")
        weights[name] = float(weight)
    return tuple(sorted(weights.items())) or "none"


def _parsed(text: str) -> list[tuple[Any, Any]]:
    pairs: list[tuple[Any, Any]] = []
    place = 0
    while text[place:].strip() or not pairs:
        if not (entry := _ENTRY.match(text, place)):
            raise _refusal(text)
        try:
            pairs.append((entry[1].strip(), float(entry[2])))
        except ValueError:
            raise _refusal(text) from None
        place = entry.end()
    return pairs


def _refusal(given: Any) -> InputError:
    return InputError(
        f"class_weight must be one of none, balanced, or weights by name such as yes=5,no=1, not {reprlib.repr(given)}."
    )


def weight_by_class(weights: NamedWeights, classes: Sequence[str]) -> list[float]:
    """A class that is not named weighs 1."""
    found = {_class_meant(name, classes): weight for name, weight in weights}
    return [found.get(name, 1.0) for name in classes]


def refuse_unknown_classes(class_weight: str | NamedWeights, classes: Sequence[str]) -> None:
    """For what a user has just typed. A scene may keep the weight of a class that has no points now."""
    for name, _ in () if isinstance(class_weight, str) else class_weight:
        if _class_meant(name, classes) is None:
            shown = ", ".join(f"“{each}”" for each in classes[:10]) + ", …" * (len(classes) > 10)
            raise InputError(f"class_weight names “{name}”, which is no class. The classes are {shown}.")


def _class_meant(name: str, classes: Sequence[str]) -> str | None:
    """+1 and 1.0 name the class 1, as they do in a table."""
    if name in classes:
        return name
    number = as_number(name)
    same = [each for each in classes if as_number(each) == (math.nan if number is None else number)]
    return same[0] if len(same) == 1 else None
