"""How classes are named and ordered. Importing this loads no numpy."""

import math
import re
from collections.abc import Iterable
from numbers import Integral, Real

MAX_CLASSES = 100

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)


def class_name(label: object) -> str:
    """A label as text; a whole number has no decimal point."""
    if isinstance(label, Real) and not isinstance(label, Integral) and float(label).is_integer():
        return str(int(float(label)))
    return str(label)


def as_number(name: str) -> float | None:
    """The finite number that a class name spells, if it spells one."""
    if _NUMBER.fullmatch(name) and math.isfinite(value := float(name)):
        return value
    return None


def sorted_names(names: Iterable[str]) -> list[str]:
    """Sort class names by number where every name is a number, else as text."""
    by_text = sorted(names)
    if all(as_number(name) is not None for name in by_text):
        return sorted(by_text, key=float)
    return by_text


TRUTHS = dict.fromkeys(("false", "falsch", "faux", "falso"), 0) | dict.fromkeys(
    ("true", "wahr", "vrai", "verdadero"), 1
)
